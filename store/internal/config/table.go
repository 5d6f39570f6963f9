package config

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"reckon/store/internal/calendar"
)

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

	// Calendar is the calendar of the whole Config, by which labels such as FY2026 are read. Config.Table sets it.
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

// SetsType reports whether any key says what type the column has.
func (c Column) SetsType() bool { return c.Type != "" || c.Dates != "" || c.Decimal != "" }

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
func (t Table) Shapes() bool { return t.Where != "" || t.Unpivot != nil || len(t.Computed()) > 0 }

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
