package header

import (
	"slices"
	"sort"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/totals"
)

// declaredTables returns the tables that the sheet declares, with any that stand outside of them.
// It returns nil if none is declared.
func (d *divider) declaredTables() ([]Table, error) {
	declared := d.usableDeclarations()
	if len(declared) == 0 || len(declared) > MaxTables {
		d.TooMany = len(declared) > 0
		return nil, nil
	}
	var lines []int
	var positions []int64
	err := d.each(d.View, func(row *grid.Row) bool {
		lines, positions = append(lines, row.Line), append(positions, row.At)
		return true
	})
	if err != nil {
		return nil, err
	}
	positions = append(positions, d.View.Bounds().To)

	var tables []Table
	rest := d.View
	for _, t := range declared {
		top := sort.SearchInts(lines, t.Top)
		body := sort.SearchInts(lines, t.Bottom-t.Totals+1)
		bottom := sort.SearchInts(lines, t.Bottom+1)
		if top >= body {
			continue
		}
		start := Start{At: positions[top], Role: Heads}
		if !t.HasHeader {
			start.Role = IsData
		}
		view := d.View.Rows(lines[top], grid.Span{From: positions[top], To: positions[body]})
		tables = append(tables, Table{
			View:  view.Columns(t.Left, t.Right),
			Start: start, Line: lines[top], Name: t.Name, Totals: slices.Clone(lines[body:bottom]),
		})
		withTotals := grid.Span{From: positions[top], To: positions[bottom]}
		rest.Holes = append(rest.Holes, grid.Area{Span: withTotals, Left: t.Left, Right: t.Right})
	}
	if tables == nil {
		return nil, nil
	}
	others, err := d.tablesOutside(rest)
	return append(tables, others...), err
}

// usableDeclarations returns the declared tables that are not overruled by what is known of the header.
func (d *divider) usableDeclarations() []grid.Table {
	l := d.Layout
	line := l.Line()
	var declared []grid.Table
	for _, t := range d.Sheet.Tables {
		if !t.HasHeader && l.Header != nil && line == t.Top-1 {
			t.Top, t.HasHeader = line, true // its header was typed above it
		}
		if (t.Top >= line || !d.SkipAbove) && (t.Left == 0 || !d.KeepColumns) {
			declared = append(declared, t)
		}
	}
	mustMatch := l.Start.Role == Heads || d.SkipAbove || d.KeepColumns
	if mustMatch && !slices.ContainsFunc(declared, func(t grid.Table) bool { return t.Top == line }) {
		return nil
	}
	return declared
}

// tablesOutside finds the tables among the cells that no declared one holds, and notes the lines of what is left.
func (d *divider) tablesOutside(rest grid.View) ([]Table, error) {
	l, err := Find(rest.Of(d.Source), Start{}, d.Working)
	if l == nil {
		return nil, err
	}
	if l.Start.At != d.Layout.Start.At || l.Header == nil || l.Header.Filled() < 2 || !sectionOf(l).typed {
		l = nil // it has no more claim to be a header than any other row
	}
	tables, err := d.tablesIn(rest, l)
	if err != nil {
		return nil, err
	}
	return tables, d.each(rest, func(row *grid.Row) bool {
		if slices.ContainsFunc(tables, func(t Table) bool { return t.View.Holds(row.At) && row.At >= t.Start.At }) {
			return true
		}
		d.Outside = append(d.Outside, row.Line)
		inBody := row.At >= d.Layout.Body && row.At < d.Layout.Notes
		if inBody && (row.Filled() > 1 || hasValue(row)) && !totals.HasLabel(row.Cells) {
			d.Strays = append(d.Strays, row.Line)
		}
		return true
	})
}
