// Package table owns the words that every part of reckon shares: datasets,
// columns, values and results. It holds no data and runs nothing.
package table

import (
	"strings"
	"time"
)

// Type is a column's type as users see it.
type Type string

// The column types. Dates are text, YYYY-MM-DD or YYYY-MM-DD HH:MM:SS.
const (
	Number Type = "number"
	Date   Type = "date"
	String Type = "string"
)

// A Column describes one column of a dataset.
type Column struct {
	Name  string
	Type  Type
	Whole bool   // a number column in which no value has a fraction
	Exact bool   // a number column of decimals, which may have more digits than a real
	Timed bool   // a date column whose values carry a time of day
	Unit  string // such as "$", "EUR" or "%", where the file gave one
	About string

	// FromUsualLabels says that some of a date column's values were years or quarters with no FY,
	// such as 2026 or 2026-Q3.
	FromUsualLabels bool

	// Doubts are the notices that go with every result that uses the column,
	// such as an ambiguous date order or a conversion to UTC.
	Doubts []string
}

// A Dataset describes one table. It never changes once a snapshot holds it.
type Dataset struct {
	Name    string
	About   string
	Rows    int64 // -1 where they are not counted
	Remote  bool  // the rows are on a cluster: slow to read, free to change at any time, and in no order
	Columns []Column
	Joins   []Join
	Sources []Source
	Files   []FileRows // of a stacked dataset, in the order of their rows

	Time         string // the column that periods apply to, which may be a joined one such as orders.date, or ""
	TimeDeclared bool   // reckon.yaml names that column, or says that there is none
	Saved        bool   // some of its settings come from reckon.saved.yaml

	// Notices say what the import did to the file, such as leaving out a total row.
	Notices []string
	// Doubts are the notices that go with every result that uses the dataset,
	// such as a file that could not be read.
	Doubts []string
}

// A Join leads from a column to the one row of another dataset whose Key equals it.
type Join struct {
	Column  string
	Dataset string
	Key     string
}

// A Source is a file that a dataset was read from.
type Source struct {
	File     string // its path from the data folder
	Modified time.Time
}

// FileRows says how many rows were read from one file of a stacked dataset.
type FileRows struct {
	File string `json:"file"`
	Rows int64  `json:"rows"`
}

// A Problem is a file or a definition that could not be used.
type Problem struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	Err    error  `json:"-"` // the error behind Reason, for errors.Is; may be nil
}

// A Notice is something to know about the data as a whole, such as a file that was passed over.
type Notice struct {
	Text  string // whole sentences
	Cause error  // what kind of notice it is, for errors.Is; may be nil
}

// Column returns the column of that name, ignoring case, or an error that lists the choices.
func (d *Dataset) Column(name string) (*Column, error) {
	for i := range d.Columns {
		if strings.EqualFold(d.Columns[i].Name, name) {
			return &d.Columns[i], nil
		}
	}
	return nil, &UnknownError{Kind: "column", Name: name, In: d.Name, Choices: d.ColumnNames()}
}

// ColumnNames returns the names of the columns, in order.
func (d *Dataset) ColumnNames() []string {
	names := make([]string, len(d.Columns))
	for i, c := range d.Columns {
		names[i] = c.Name
	}
	return names
}

// Datasets is a catalog, ordered by name.
type Datasets []*Dataset

// Find returns the dataset of that name, ignoring case, or an error that lists the choices.
func (all Datasets) Find(name string) (*Dataset, error) {
	for _, d := range all {
		if strings.EqualFold(d.Name, name) {
			return d, nil
		}
	}
	return nil, &UnknownError{Kind: "dataset", Name: name, Choices: all.Names()}
}

// Names returns the names of the datasets, in order.
func (all Datasets) Names() []string {
	names := make([]string, len(all))
	for i, d := range all {
		names[i] = d.Name
	}
	return names
}
