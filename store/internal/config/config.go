// Package config owns reckon.yaml: its keys, the built-in definitions, and where
// in the file each entry stands. It checks the form of the file, not its fit to any data.
package config

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"reckon/store/internal/calendar"
	"reckon/store/table"
)

// A Config is the content of the reckon.yaml files that apply to some data.
type Config struct {
	About    string // what the model should know of all the data
	Calendar calendar.Calendar
	Tables   []Table
	KPIs     []KPI // including those that could not be read; see Entry.Err

	// Problems are the faults that belong to no KPI.
	Problems []table.Problem
	// Unsafe says that a fault may have cost a hide, so that no data may be shown.
	Unsafe bool

	parts       []string // the keys of the top level that have been read
	saved       savedState
	hasCalendar bool

	places      map[string]int // of each of KPIs, by its folded name
	listOnce    sync.Once
	definitions []KPI
}

// A Table holds the settings of one dataset.
type Table struct {
	Entry      `json:"-" yaml:"-"`
	About      string            `json:"about,omitempty" jsonschema:"What a row is. The model reads this."`
	Files      List              `json:"files,omitempty" jsonschema:"Stack the files that match, such as orders_*.csv, into this dataset."`
	FileColumn string            `json:"file_column,omitempty" yaml:"file_column" jsonschema:"Add a column of this name with each row's file."`
	Sheets     List              `json:"sheets,omitempty" jsonschema:"The sheets of a workbook to read. By default, all."`
	Header     Scalar            `json:"header,omitempty" jsonschema:"The line or row that holds the header, from 1, or none."`
	Missing    List              `json:"missing,omitempty" jsonschema:"Texts that mean an empty cell, in columns of any type."`
	SQL        string            `json:"sql,omitempty" jsonschema:"One SELECT over other datasets, which makes this one."`
	Unpivot    *Unpivot          `json:"unpivot,omitempty" jsonschema:"Turn columns, such as one for each month, into rows."`
	Where      string            `json:"where,omitempty" jsonschema:"A SQL condition on the rows to keep."`
	Encoding   string            `json:"encoding,omitempty" jsonschema:"For a file that is not UTF-8, such as windows-1252."`
	Time       string            `json:"time,omitempty" jsonschema:"The column that periods apply to, which may be a joined one, or none. By default, the only date column."`
	Joins      map[string]string `json:"joins,omitempty" jsonschema:"From a column to dataset.column, which must be unique."`
	Accept     List              `json:"accept,omitempty" oneof:"currency sign balance repeated aggregate missing unmatched spelling gap overlap layout" jsonschema:"The kinds of doubt that you have checked, and want no more notices on."`
	Columns    map[string]Column `json:"columns,omitempty"`

	// Calendar is that of the whole file, by which labels such as FY2026 are read. Config.Table sets it.
	Calendar calendar.Calendar `json:"-" yaml:"-"`
}

// An Unpivot says which columns become rows.
type Unpivot struct {
	Names   string `json:"names" jsonschema:"The new column that holds the headers."`
	Values  string `json:"values" jsonschema:"The new column that holds the cells."`
	Columns List   `json:"columns,omitempty" jsonschema:"The columns to turn into rows. By default, those whose headers name a period."`
	Keep    List   `json:"keep,omitempty" jsonschema:"The columns not to turn into rows, in place of columns."`
}

// A Column holds the settings of one column.
type Column struct {
	About   string `json:"about,omitempty" jsonschema:"What the column means. The model reads this."`
	Hide    bool   `json:"hide,omitempty" jsonschema:"Never import the column."`
	From    List   `json:"from,omitempty" jsonschema:"The headers that the column goes by in the files."`
	Value   string `json:"value,omitempty" jsonschema:"A SQL expression that is computed for each row."`
	Type    string `json:"type,omitempty" oneof:"number date string"`
	Dates   string `json:"dates,omitempty" oneof:"day-first month-first"`
	Decimal string `json:"decimal,omitempty" oneof:", ." jsonschema:"The decimal mark."`
	Accept  List   `json:"accept,omitempty" oneof:"currency sign balance repeated aggregate missing unmatched spelling gap overlap layout" jsonschema:"The kinds of doubt about the column that you have checked."`

	line, offset int `json:"-"` // where it is written
}

// UnmarshalYAML notes where the column is written, since a map keeps no order.
func (c *Column) UnmarshalYAML(node *yaml.Node) error {
	type plain Column
	c.line, c.offset = node.Line, node.Column
	return node.Decode((*plain)(c))
}

// Column returns the settings of a column, ignoring case. They are empty if it has none.
func (t Table) Column(name string) Column {
	for key, c := range t.Columns {
		if strings.EqualFold(key, name) {
			return c
		}
	}
	return Column{}
}

// ColumnNames returns the names of the columns that have settings, sorted.
func (t Table) ColumnNames() []string { return slices.Sorted(maps.Keys(t.Columns)) }

// FileKeys returns the paths of the keys that are set and say which files to read, or how to find their cells.
func (t Table) FileKeys() []string {
	isSet := map[string]bool{
		"files": len(t.Files) > 0, "file_column": t.FileColumn != "", "sheets": len(t.Sheets) > 0,
		"header": t.Header != "", "missing": len(t.Missing) > 0, "encoding": t.Encoding != "",
	}
	for name, c := range t.Columns {
		isSet["columns."+name+".from"] = len(c.From) > 0
	}
	maps.DeleteFunc(isSet, func(_ string, set bool) bool { return !set })
	return slices.Sorted(maps.Keys(isSet))
}

// Shapes reports whether the table has a where, an unpivot or a computed column.
func (t Table) Shapes() bool { return t.Where != "" || t.Unpivot != nil || t.Computed() != nil }

// Computed returns the names of the columns that have a value, in the order written.
func (t Table) Computed() []string {
	var names []string
	for name, c := range t.Columns {
		if c.Value != "" {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		x, y := t.Columns[a], t.Columns[b]
		return cmp.Or(x.line-y.line, x.offset-y.offset, strings.Compare(a, b))
	})
	return names
}

// A KPI is the definition of a named number: either From and Value, or SQL.
type KPI struct {
	Entry  `json:"-" yaml:"-"`
	About  string           `json:"about,omitempty" jsonschema:"What the KPI means. The model reads this."`
	From   string           `json:"from,omitempty" jsonschema:"The dataset. A KPI that is made only of others needs none."`
	Value  string           `json:"value,omitempty" jsonschema:"A SQL expression over aggregates and other KPIs, such as sum(revenue)."`
	Where  string           `json:"where,omitempty" jsonschema:"A SQL condition on the rows that count."`
	Label  string           `json:"label,omitempty" jsonschema:"The value's column. By default, the KPI's name."`
	By     List             `json:"by,omitempty" jsonschema:"The columns to group by, unless a call names others."`
	Also   List             `json:"also,omitempty" jsonschema:"More KPIs, as more columns."`
	Format string           `json:"format,omitempty" oneof:"number percent" jsonschema:"With percent, people see 0.5 as 50%."`
	Target *Target          `json:"target,omitempty"`
	SQL    string           `json:"sql,omitempty" jsonschema:"One SELECT, in place of from and value."`
	Params map[string]Param `json:"params,omitempty" jsonschema:"The :names in sql."`

	Time     string     `json:"time,omitempty" jsonschema:"The date column that its periods apply to, in place of the dataset's."`
	OverTime string     `json:"over_time,omitempty" yaml:"over_time" oneof:"last average" jsonschema:"For a balance or a level, which does not add up over dates."`
	Each     List       `json:"each,omitempty" jsonschema:"With over_time: last, the columns that make a member, each of which counts with its own latest row."`
	Open     *OpenDates `json:"open,omitempty" jsonschema:"Count each row for as long as it is open, as for a headcount."`

	Unit     string `json:"unit,omitempty" jsonschema:"What people see beside the value, such as € or kg."`
	Decimals Scalar `json:"decimals,omitempty" jsonschema:"How many decimals people see, from 0 to 12."`
	Better   string `json:"better,omitempty" oneof:"higher lower" jsonschema:"Which way is good news."`
}

// OpenDates name the dates between which a row counts.
type OpenDates struct {
	From  string `json:"from" jsonschema:"The date column of its first day."`
	Until string `json:"until" jsonschema:"The date column of the first day on which it no longer counts. Empty means still open."`
}

// A Target says where a KPI's target is.
type Target struct {
	Column string `json:"column" jsonschema:"As dataset.column."`
	Per    string `json:"per" oneof:"month quarter year" jsonschema:"The period that one target is for."`
}

// A Param declares a parameter of a SQL KPI.
type Param struct {
	Type    string  `json:"type" oneof:"number string date"`
	Default *Scalar `json:"default,omitempty"`
}

// A List is a YAML list of texts, or one text.
type List []string

// A Scalar is a text, number or date, as it was written.
type Scalar string

// An Entry is the name and place of a table's or a KPI's definition.
type Entry struct {
	Name string `json:"-"`
	File string `json:"-"` // "" for a built-in one
	Err  error  `json:"-"` // why the definition could not be read, or nil

	lines map[string]int // by key path, such as "columns.zip"; "" is the entry itself
	origin
}

// Wrap returns err with the file and line of one of the entry's keys in front.
func (e Entry) Wrap(key string, err error) error {
	if e.File == "" || err == nil {
		return err
	}
	line, found := e.lines[key]
	if !found {
		line = e.lines[""]
	}
	return fmt.Errorf("%s line %d, %s: %w", e.fileOf(key), line, e.Name, err)
}

// Table returns the settings of the named dataset, which are empty if it has none.
func (c *Config) Table(name string) Table {
	for _, t := range c.Tables {
		if strings.EqualFold(t.Name, name) {
			t.Calendar = c.Calendar
			return t
		}
	}
	return Table{}
}

// Err returns why no data may be shown, or nil.
func (c *Config) Err() error {
	if !c.Unsafe {
		return nil
	}
	reasons := []string{"No data is shown until reckon.yaml is put right, because a mistake there could uncover a hidden column."}
	for _, p := range c.Problems {
		reasons = append(reasons, p.Reason)
	}
	return errors.New(strings.Join(reasons, "\n"))
}

var (
	//go:embed builtin.yaml
	builtInText   []byte
	builtInConfig Config
	readBuiltIn   sync.Once
)

// builtIn returns the definitions that apply wherever their datasets and columns exist.
func builtIn() *Config {
	readBuiltIn.Do(func() { builtInConfig.Add("", builtInText) })
	return &builtInConfig
}

// Definitions returns the KPIs, and then the built-in ones that they do not replace. It must not be called before the last Add.
func (c *Config) Definitions() []KPI {
	c.listOnce.Do(func() {
		c.definitions = slices.Clip(c.KPIs)
		for _, k := range builtIn().KPIs {
			if c.indexOfKPI(k.Name) < 0 {
				c.definitions = append(c.definitions, k)
			}
		}
	})
	return c.definitions
}

// Definition returns the one of Definitions that has the name, ignoring case.
func (c *Config) Definition(name string) (KPI, bool) {
	for _, in := range []*Config{c, builtIn()} {
		if at := in.indexOfKPI(name); at >= 0 {
			return in.KPIs[at], true
		}
	}
	return KPI{}, false
}

func (c *Config) indexOfKPI(name string) int {
	if at, found := c.places[foldName(name)]; found {
		return at
	}
	return -1
}

func foldName(name string) string { return strings.ToLower(strings.ToUpper(name)) }
