package slips

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strconv"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
)

// A heading is a cell that names a hidden column. Whether or not its table is found, the cells under it must not show.

// Names reports whether a cell is the name of a hidden column.
type Names func(cell []byte) bool

// FindHeading returns the position of the first row under a table's header that has a heading in a visible column,
// or one past all rows. A fault in the source is left to the survey, which comes upon it too.
func FindHeading(ctx context.Context, source grid.Source, l *header.Layout, names Names, hidden []int) (int64, error) {
	t := newTable(l, names)
	end, lastLine := int64(math.MaxInt64), math.MaxInt-1
	_ = grid.Each(source, func(row *grid.Row) bool {
		if row.At < l.Start.At || l.Header != nil && row.At <= l.Header.At {
			return true
		}
		t.broken, lastLine = t.broken || row.Line > lastLine+1, row.LastLine
		for place, cell := range row.Cells {
			if names(cell) && !slices.Contains(hidden, place) && !t.holdsAsValue(row, place) {
				end = row.At
				return false
			}
		}
		return ctx.Err() == nil
	})
	if end >= l.Notes {
		end = math.MaxInt64 // notes are left out anyway
	}
	return end, ctx.Err()
}

// A table tells a heading from a value that is written like one,
// as "email" is in a column that says how to reach someone.
type table struct {
	layout  *header.Layout
	usual   []look       // by place, in the first rows, up to a blank line or a row of names
	asValue map[int]bool // the places where such a value has been seen
	broken  bool         // a blank line has been passed, so the rows may be those of other tables
}

// maxHeadings is how many different rows, among a table's first, may have a hidden name at one place.
// If more do, the name is a value there.
const maxHeadings = 3

func newTable(l *header.Layout, names Names) *table {
	t := &table{layout: l, asValue: map[int]bool{}}
	var sample []*grid.Row
	for i := range l.First[:min(len(l.First), sampleRows)] {
		row := &l.First[i]
		if i > 0 {
			above := &l.First[i-1]
			if row.Line > above.LastLine+1 || hasData(above) && !hasData(row) && row.Filled() > 1 {
				break
			}
		}
		sample = append(sample, row)
	}
	for place := range l.Names {
		t.usual = append(t.usual, usualLooks(sample, place))
	}
	wordings := map[int][]string{} // of the different rows that have a hidden name at each place
	for _, row := range sample {
		for place, cell := range row.Cells {
			if !names(cell) || t.holdsAsValue(row, place) {
				continue
			}
			wording := string(bytes.Join(row.Cells, nil))
			if !slices.Contains(wordings[place], wording) {
				wordings[place] = append(wordings[place], wording)
			}
			t.asValue[place] = t.asValue[place] || len(wordings[place]) > maxHeadings
		}
	}
	return t
}

// holdsAsValue reports whether a row is shown to be data of the table at a place, and remembers it.
func (t *table) holdsAsValue(row *grid.Row, place int) bool {
	if !t.isNamed(place) || t.usual[place] != blank && t.usual[place]&words == 0 {
		return false
	}
	// Where there is any sign of other tables, an empty cell may be the space between two.
	alone := !t.broken && t.layout.Header != nil && row.Extent() <= len(t.usual) && !t.hasMisfitWord(row)
	inTable := func(i int) bool { return t.isNamed(i) && (alone || len(row.Cell(i)) > 0) }
	from, to := stretch(row, place, inTable)
	for i := from; i < to; i++ {
		if isData(row.Cells[i]) && t.usual[i]&lookOf(row.Cells[i]) != 0 {
			t.asValue[place] = true
			return true
		}
	}
	return t.asValue[place] && row.Filled() > 1 && !t.hasMisfitWord(row)
}

func (t *table) isNamed(place int) bool {
	return place < len(t.usual) && (t.layout.Header == nil || t.layout.Names[place] != "")
}

// hasMisfitWord reports whether a row has words where the table has data.
func (t *table) hasMisfitWord(row *grid.Row) bool {
	for place, usual := range t.usual {
		if usual != blank && usual&(words|mixed) == 0 && lookOf(row.Cell(place))&(words|mixed) != 0 {
			return true
		}
	}
	return false
}

// stretch returns the places around one, as far as they all pass a test.
func stretch(row *grid.Row, place int, passes func(int) bool) (from, to int) {
	from, to = place, place+1
	for from > 0 && passes(from-1) {
		from--
	}
	for to < len(row.Cells) && passes(to) {
		to++
	}
	return from, to
}

// isData reports whether a cell cannot be the name of a column.
func isData(cell []byte) bool {
	year, _ := strconv.Atoi(string(cell))
	return lookOf(cell)&^(words|mixed) != 0 && (year < 1800 || year > 2100)
}

func hasData(row *grid.Row) bool { return slices.ContainsFunc(row.Cells, isData) }

// Around returns the cells between the empty ones on either side of a place.
func Around(row *grid.Row, place int) [][]byte {
	if place >= len(row.Cells) {
		return nil
	}
	from, to := stretch(row, place, func(i int) bool { return len(row.Cells[i]) > 0 })
	return row.Cells[from:to]
}

// A Cover is the cells under a heading, down to the next blank line.
type Cover struct {
	grid.Span
	Place int
	Line  int // of the heading
}

// FindCovers returns the covers of the headings before a position.
func FindCovers(ctx context.Context, source grid.Source, before int64, names Names) ([]Cover, error) {
	var covers []Cover
	ended, lastLine := 0, 0
	err := grid.Each(source, func(row *grid.Row) bool {
		for ; row.Line > lastLine+1 && ended < len(covers); ended++ {
			covers[ended].To = row.At
		}
		lastLine = row.LastLine
		for place, cell := range row.Cells {
			if names(cell) && !slices.ContainsFunc(Around(row, place), isData) {
				covers = append(covers, Cover{grid.Span{From: row.At + 1, To: math.MaxInt64}, place, row.Line})
			}
		}
		return row.At < before && ctx.Err() == nil
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return covers, err
}
