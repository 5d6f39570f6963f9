// Package config owns reckon.yaml: its keys, the built-in definitions, and where
// in the file each entry stands. It checks the form of the file, not its fit to any data.
package config

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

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
	// Unsafe says that a hide may have been lost to a mistake, so no data may be shown.
	Unsafe bool

	parts       []string // the keys of the top level that have been read
	saved       savedState
	hasCalendar bool

	places      map[string]int // the index in KPIs, by folded name
	listOnce    sync.Once
	definitions []KPI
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
	reasons := []string{
		"No data is shown until reckon.yaml is put right, because a mistake there could uncover a hidden column.",
	}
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

// Definitions returns the KPIs, and then the built-in ones that they do not replace.
// It must not be called before the last Add.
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

// Definition looks a name up among the Definitions, ignoring case.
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
