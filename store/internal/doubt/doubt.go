// Package doubt owns what may be wrong with a number: a typed value that is tied to a dataset,
// a column or a join, or to a query itself. Its messages name no tool and no flag: the caller adds those.
package doubt

import (
	"slices"
	"strings"

	"reckon/store/table"
)

// A Kind is the sort of thing that may be wrong.
type Kind string

// The kinds.
const (
	File      Kind = "file"      // a file is left out, out of date or still being written
	Layout    Kind = "layout"    // rows or cells may have been taken for something that they are not
	Aggregate Kind = "aggregate" // a row may be the total of others
	Missing   Kind = "missing"   // some values are not there
	Reading   Kind = "reading"   // values can be read in more than one way, or were converted
	Currency  Kind = "currency"  // amounts are in different units
	Sign      Kind = "sign"      // debits and credits are both positive
	Balance   Kind = "balance"   // a level is added up over time
	Unmatched Kind = "unmatched" // rows point at a key that is not there
	Gap       Kind = "gap"       // a period or a file is absent
	Overlap   Kind = "overlap"   // files hold the same rows
	Spelling  Kind = "spelling"  // one thing is spelled in several ways
	Repeated  Kind = "repeated"  // a row or an amount counts more than once
	Settings  Kind = "settings"  // reckon.yaml does not fit the data
	Saved     Kind = "saved"     // a definition that a model saved changes the data
	Query     Kind = "query"     // the SQL runs, but may not mean what its author did
	Skipped   Kind = "skipped"   // a check ran out of time
)

// A Doubt is one reason why a number may be wrong.
type Doubt struct {
	Kind Kind

	// What it is about: a dataset, one of its columns, or its join to another table.
	// All are "" for a query's own mistake.
	Dataset, Column, Joined string
	// Beside is another column of the dataset that has a part in it, such as the one with the currencies, or "".
	Beside string
	// Fault is an optional key. Doubts with the same key describe one fault, and only one of them is shown.
	Fault string
	// WhenAdded says that it goes only with the results that add up the column.
	WhenAdded bool
	// LooksLikeDates says that the column was read as numbers, though they may be meant as dates.
	LooksLikeDates bool
	// Silences is set where a saved accept setting hides a doubt and this one reports that.
	// It is the hidden doubt's kind.
	Silences Kind
	// Output is the one column of a definition's result that it is about, or "".
	Output string

	Rows int64 // how many rows are at stake, or 0 where they were not counted

	Fact   string // whole sentences on what may be wrong, which any reader can follow
	Remedy string // whole sentences on what to change in the file, in reckon.yaml or in the SQL; or ""
	Filter string // a condition that leaves out the rows at stake, and so settles the doubt as part of a where; or ""
	// OtherFilter is an optional alternative to Filter: it settles the doubt by leaving out other rows.
	OtherFilter string
}

// String returns the doubt as a notice.
func (d Doubt) String() string { return strings.TrimSpace(d.Fact + " " + d.Remedy) }

// Notices returns each doubt as a notice, with no repeats.
func Notices(doubts []Doubt) []string {
	var notices []string
	for _, d := range doubts {
		notices = append(notices, d.String())
	}
	return Join(notices)
}

// An Index holds the doubts about the datasets of one snapshot. The zero Index has none.
type Index struct{ about map[subject][]Doubt }

type subject struct{ dataset, column string }

// NewIndex indexes the doubts, and writes each as a sentence into the Doubts of its dataset or column.
func NewIndex(datasets table.Datasets, doubts []Doubt) Index {
	x := Index{map[subject][]Doubt{}}
	for _, d := range doubts {
		key := subject{d.Dataset, d.Column}
		x.about[key] = append(x.about[key], d)
	}
	for _, d := range datasets {
		d.Doubts = Notices(x.OfDataset(d))
		for i := range d.Columns {
			doubts := slices.Clone(x.OfColumn(d, &d.Columns[i]))
			d.Columns[i].Doubts = Notices(slices.DeleteFunc(doubts, func(one Doubt) bool { return one.WhenAdded }))
		}
	}
	return x
}

// OfDataset returns the doubts that go with every result that reads the dataset.
func (x Index) OfDataset(d *table.Dataset) []Doubt { return x.about[subject{d.Name, ""}] }

// OfColumn returns the doubts that go with every result that depends on the column.
func (x Index) OfColumn(d *table.Dataset, c *table.Column) []Doubt {
	return x.about[subject{d.Name, c.Name}]
}
