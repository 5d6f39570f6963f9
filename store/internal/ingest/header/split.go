package header

import (
	"cmp"
	"context"
	"slices"

	"reckon/store/internal/ingest/grid"
)

// MaxTables is how many tables one sheet is split into, at most.
const MaxTables = 100

// A Table is one of the tables of a sheet.
type Table struct {
	View  grid.View
	Start Start
	Line  int    // of its header
	Name  string // that the sheet gives it, or ""

	Between  []int // the lines of its repeated headers and of their titles, which View leaves out
	Headings []int // those of Between that say something new of the rows under them
	Totals   []int // the lines that the sheet declares to be its totals, which View leaves out

	gaps int // blank lines among its rows
}

// A Split is a sheet, divided into its tables.
type Split struct {
	Tables []Table // the one whose header Find chose, and then the others from the top
	Signs
}

// Signs are what may be other tables, and were not made into any.
type Signs struct {
	Headers []int // the lines that may be headers
	Beside  []int // the lines of headers that may be those of two tables side by side
	TooMany bool  // there are more than MaxTables

	Outside []int // the lines with cells that belong to no table, beside or between declared ones
	Strays  []int // those of Outside that look like data
}

// A Sheet is what Divide works on.
type Sheet struct {
	grid.Sheet
	View    grid.View // the part of it that may be read
	Layout  *Layout   // of that part, taken as one table
	Working *grid.Allowance

	SkipAbove   bool // rows above the Layout's header are no table
	KeepColumns bool // columns must keep their numbers
}

// A divider holds the state of one Divide.
type divider struct {
	Sheet
	Split
	ctx context.Context
}

// Divide finds the tables of a sheet: those that it declares, those one below another, and those side by side.
func Divide(ctx context.Context, sheet Sheet) (Split, error) {
	d := &divider{Sheet: sheet, ctx: ctx}
	tables, err := d.declaredTables()
	if err == nil && tables == nil {
		tables, err = d.tablesIn(sheet.View, sheet.Layout)
	}
	if err != nil {
		return Split{}, err
	}
	if d.TooMany || len(tables) > MaxTables {
		return Split{Signs: Signs{TooMany: true}}, nil
	}
	slices.SortStableFunc(tables, func(a, b Table) int {
		return cmp.Or(cmp.Compare(a.Start.At, b.Start.At), cmp.Compare(a.View.Left, b.View.Left))
	})
	if at := indexOfFirst(tables, sheet.Layout); at > 0 {
		tables = slices.Concat(tables[at:at+1], tables[:at], tables[at+1:])
	}
	d.Split.Tables = tables
	return d.Split, nil
}

// indexOfFirst returns the table with the layout's header, or else with its first row, or -1.
func indexOfFirst(tables []Table, l *Layout) int {
	at := slices.IndexFunc(tables, func(t Table) bool { return t.Start.At >= l.Start.At && t.Start.At < l.Body })
	if at < 0 && len(l.First) > 0 {
		return slices.IndexFunc(tables, func(t Table) bool { return t.View.Holds(l.First[0].At) })
	}
	return at
}

// tablesIn divides a view from top to bottom, and each section from left to right. The layout may be nil.
func (d *divider) tablesIn(view grid.View, l *Layout) ([]Table, error) {
	sections, err := d.sections(view, l)
	if err != nil {
		return nil, err
	}
	var tables []Table
	for _, s := range sections {
		beside, err := d.sideBySide(s)
		if err != nil {
			return nil, err
		}
		tables = append(tables, beside...)
	}
	return tables, nil
}

// each visits the rows of a view, until visit returns false or the work is cancelled.
func (d *divider) each(view grid.View, visit func(*grid.Row) bool) error {
	const checkEvery = 1024
	visited := 0
	err := grid.Each(view.Of(d.Source), func(row *grid.Row) bool {
		visited++
		return visit(row) && (visited%checkEvery > 0 || d.ctx.Err() == nil)
	})
	return cmp.Or(err, d.ctx.Err())
}
