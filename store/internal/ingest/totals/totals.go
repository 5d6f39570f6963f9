// Package totals tells the rows of a table that are data from those that only report on them:
// totals, results, balances, headings and stray lines.
//
// A row is left out on proof, which is arithmetic that chance hardly explains. Words and empty cells
// say which rows to try first and how much proof they need. Where there is only a sign, the row stays, in doubt.
package totals

import (
	"slices"
	"sync"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// A Column is what the tally of one place in the rows shows.
type Column struct {
	Shape  infer.Shape
	IsText bool // whatever most of its cells are
	Filled int64
	infer.Figures
}

// A Table is the rows that Find looks at.
type Table struct {
	Columns  []Column
	Rows     int64
	Labelled bool     // HasLabel holds for some row
	Last     grid.Row // the last row

	// Scan visits the rows in order, with their true lines, until visit returns false.
	Scan    func(visit func(*grid.Row) bool) error
	Working *grid.Allowance
}

// A Kind is what a row is.
type Kind uint8

// The kinds of row. Those up to Title are proved, and should be left out. The others are in doubt.
const (
	Data    Kind = iota
	Total        // the sum of other rows
	Derived      // worked out from other rows in another way, as an average or a profit is
	Balance      // what an account held before or after other rows
	Note         // words in a column of values, and no value
	Title        // only a label, which the rows of its group are to get

	MaybeLabelled // labelled as a total, but the other rows do not add up to it
	MaybeTotal    // equal to the sum of other rows, with no other sign or by too few digits
	MaybeDerived
	MaybeBalance
	MaybeSummary // placed and shaped like a total or a balance
	Heading      // no figure, above the rows of a group
	Fragment     // none of the values that the other rows have
)

// IsProved reports whether rows of the kind are certainly not data.
func (k Kind) IsProved() bool { return k != Data && k <= Title }

// A FlaggedRow is not data, or may not be.
type FlaggedRow struct {
	grid.Row
	Kind     Kind
	Name     int  // the place of the cell that names it, or -1
	Namesake bool // it is in doubt, and a row of data has that cell too
}

// A Fill is the label of a group, for the rows between two positions that lack it.
type Fill struct {
	First, Last int64
	Cell        []byte
	Kind        grid.Kind
}

// A Grouping is a column that names each group of rows only once, at its top.
type Grouping struct {
	Place int
	Fills []Fill // in order; nil unless totals prove where the groups end
}

// Findings are what is not plain data in a table.
type Findings struct {
	Rows      []FlaggedRow // in order
	Groupings []Grouping
}

// Find examines a table. Of a long one it first looks at the first rows and the last,
// and reads the others only if those, or the tallies, give a reason.
func Find(t Table) (Findings, error) {
	o := newOutline(t)
	defer func() { t.Working.Refund(o.spent) }()
	if err := o.sketch(); err != nil {
		return Findings{}, err
	}
	if err := o.judge(); err != nil || o.rest == nil {
		return o.findings(), err
	}
	if !t.Labelled && !o.hidesStrayLines() && !slices.ContainsFunc(o.rows, (*entry).isFlagged) {
		if hides, err := o.hidesSubtotals(); !hides {
			return o.findings(), err
		}
	}
	o, err := o.readAll()
	if err == nil {
		err = o.judge()
	}
	return o.findings(), err
}

// judge gives each row its kind. Each step sees only the rows that the earlier ones left as data.
func (o *outline) judge() error {
	o.prepare()
	o.findNotes()
	o.findBalances()
	o.findStatistics()
	o.findMarked()
	if o.rest == nil {
		if err := o.findByPeers(); err != nil {
			return err
		}
	}
	// A statistic or a result among the rows hides the totals that cover it.
	for _, find := range []func() bool{o.findStatistics, o.findResults} {
		if find() {
			o.findMarked()
		}
	}
	if o.findUnmarked() {
		o.findResults()
	}
	o.findSuspects()
	o.findGroupings()
	o.findHeadings()
	o.findDescriptions()
	o.findFragments()
	o.findFooters()
	return nil
}

func (o *outline) findings() Findings {
	f := Findings{Groupings: o.groupings}
	count := 0
	for _, e := range o.rows {
		if e.isFlagged() {
			count++
		}
	}
	if count == 0 {
		return f
	}
	ofData := sync.OnceValue(o.cellsOfData)
	f.Rows = make([]FlaggedRow, 0, count)
	for _, e := range o.rows {
		if !e.isFlagged() {
			continue
		}
		row := FlaggedRow{Row: e.Row, Kind: e.kind, Name: -1}
		if e.namePlace >= 0 && (e.unique || e.label != None || e.role != noRole) {
			row.Name = e.namePlace
			row.Namesake = !e.kind.IsProved() && ofData()[string(e.Cells[e.namePlace])]
		}
		f.Rows = append(f.Rows, row)
	}
	return f
}

func (o *outline) cellsOfData() map[string]bool {
	cells := map[string]bool{}
	for _, e := range o.rows {
		if e.kind == Data {
			for _, cell := range e.Cells {
				cells[string(cell)] = true
			}
		}
	}
	return cells
}
