package header

import (
	"bytes"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

const lookBelow = 20 // rows that show what a column holds

// rows are consecutive rows of a file, without the blank ones.
type rows []grid.Row

func (h rows) gapAbove(at int) bool { return at > 0 && h[at].Line > h[at-1].LastLine+1 }

// under returns the first few rows after at.
func (h rows) under(at int) rows { return h[at+1 : min(len(h), at+1+lookBelow)] }

func (h rows) count(is func(*grid.Row) bool) int {
	n := 0
	for i := range h {
		if is(&h[i]) {
			n++
		}
	}
	return n
}

// usual returns the most common measure of the rows. Of two that tie, it returns the greater.
func (h rows) usual(measure func(*grid.Row) int) int {
	best, seen := 0, map[int]int{}
	for i := range h {
		n := measure(&h[i])
		seen[n]++
		if seen[n] > seen[best] || seen[n] == seen[best] && n > best {
			best = n
		}
	}
	return best
}

func length(row *grid.Row) int { return len(row.Cells) }

// shapes returns what each column mostly holds.
func (h rows) shapes() []infer.Shape {
	shapes := make([]infer.Shape, h.usual(length))
	for i := range shapes {
		tally := infer.NewTally("")
		for _, row := range h {
			if len(row.Cell(i)) > 0 {
				tally.Add(row.Cells[i], grid.Untyped, 0)
			}
		}
		shapes[i] = tally.Shape()
	}
	return shapes
}

// A column is one that holds numbers, dates or codes.
type column struct {
	index int
	shape infer.Shape
}

// typedColumns returns the columns that hold values in the rows under at.
func (h rows) typedColumns(at int) []column {
	var typed []column
	for i, shape := range h.under(at).shapes() {
		if shape.IsValue() {
			typed = append(typed, column{i, shape})
		}
	}
	return typed
}

func (h rows) hasValuesUnderNames(at int) bool {
	isNamed := func(c column) bool { return namesColumn(h[at].Cell(c.index), c.shape) }
	return slices.ContainsFunc(h.typedColumns(at), isNamed)
}

func sameCells(a, b *grid.Row) bool {
	return slices.EqualFunc(a.Cells[:a.Extent()], b.Cells[:b.Extent()], bytes.Equal)
}
