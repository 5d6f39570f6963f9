// Package slips finds the rows in which a hidden value may stand in a visible column.
//
// No one sign is proof: ordinary files have short rows, gaps, and words among
// their numbers. So a row is suspect where its signs agree that cells have moved.
package slips

import (
	"bytes"
	"cmp"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
)

const sampleRows = 200

// A Judge knows what the rows of one table are like. It is safe for concurrent use.
type Judge struct {
	layout    *header.Layout
	hidden    []int // places, rising
	separator byte  // 0 in a workbook, where the number of a row's cells means nothing
	width     int
	places    map[string]int // of the names in the header

	usual  []look // by place; blank where the first rows have nothing
	spaced bool   // the file puts spaces after its separators
	ragged bool   // it leaves the empty cells off the ends of its rows
}

// NewJudge learns from the first rows of a table, which hides the cells at some places.
func NewJudge(layout *header.Layout, hidden []int, separator byte) *Judge {
	j := &Judge{layout: layout, hidden: hidden, separator: separator, width: len(layout.Names)}
	j.places = placesByName(layout)
	var sample []*grid.Row
	spaced, short := 0, 0
	for i := range layout.First[:min(len(layout.First), sampleRows)] {
		row := &layout.First[i]
		if j.renames(row) {
			break
		}
		if row.Extent() > j.width || row.At >= layout.Notes || layout.Repeats(row) || j.IsJoined(row) {
			continue
		}
		sample = append(sample, row)
		if row.Spaced {
			spaced++
		}
		if j.isShort(row) {
			short++
		}
	}
	j.spaced = layout.Header != nil && layout.Header.Spaced || isFrequent(spaced, len(sample))
	j.ragged = short > 1
	// Rows that are not broken show best what each column looks like.
	whole := slices.DeleteFunc(slices.Clone(sample), j.isBroken)
	for place := range max(j.width, j.lastHidden()+1) {
		j.usual = append(j.usual, cmp.Or(usualLooks(whole, place), usualLooks(sample, place)))
	}
	return j
}

// MayUncover reports whether the cells of a row cannot be placed with certainty.
func (j *Judge) MayUncover(row *grid.Row) bool {
	switch {
	case row.Flaw == grid.MaySpan || j.IsJoined(row):
		return true
	case j.separator != 0 && row.Extent() > len(j.usual):
		return true
	case j.isBroken(row) && j.hasMisfitCell(row):
		return true
	case j.isShort(row):
		mayLackCell := func(h int) bool { return j.mayLackCellBefore(row, h) }
		return len(row.Cells) == 1 || slices.ContainsFunc(j.hidden, mayLackCell)
	}
	return slices.ContainsFunc(j.hidden, func(h int) bool { return j.mayHaveMoved(row, h) })
}

// IsJoined reports whether one cell holds several, as when a whole line is quoted or has another separator,
// or stray quotes enclose a line end.
func (j *Judge) IsJoined(row *grid.Row) bool {
	last := row.Extent() - 1
	if !j.isShort(row) && last >= j.lastHidden() && row.Line == row.LastLine {
		return false
	}
	for place, cell := range row.Cells {
		n := j.separators(cell)
		switch {
		case n == 0 || j.isHidden(place):
		case place < j.lastHidden() && (j.isShort(row) && !j.ragged || place == last && place+n >= j.width-1):
			return true
		case n >= j.width-1 && bytes.ContainsAny(cell, "\r\n"):
			return true
		}
	}
	return false
}

// separators returns how often the commonest separator is in a cell, not counting the commas of prose and numbers.
func (j *Judge) separators(cell []byte) int {
	most := 0
	for _, separator := range []byte{',', ';', '\t', '|', j.separator} {
		n := bytes.Count(cell, []byte{separator})
		if separator == ',' && !j.spaced {
			n -= bytes.Count(cell, []byte(", "))
		}
		most = max(most, n)
	}
	if most > 0 && lookOf(cell)&values != 0 {
		return 0
	}
	return most
}

// mayLackCellBefore reports whether a short row would also fit if its missing cells came before the hidden one at h.
func (j *Judge) mayLackCellBefore(row *grid.Row, h int) bool {
	for shift := 1; shift <= min(h, j.width-len(row.Cells)); shift++ {
		moved := lookOf(row.Cell(h - shift))
		if moved == blank || j.isHidden(h-shift) {
			continue
		}
		fits := j.fits(moved, h)
		if h >= len(row.Cells) && !j.ragged { // nothing shows where the hidden value is, so any text may be it
			fits = fits || moved&values == 0 && j.usual[h]&values == 0
		}
		for place := h - shift + 1; fits && place < len(row.Cells); place++ {
			fits = j.fits(lookOf(row.Cells[place]), place+shift)
		}
		if fits {
			return true
		}
	}
	return false
}

// mayHaveMoved reports whether the value of the hidden column at h may be in another cell of a row that lacks none.
func (j *Judge) mayHaveMoved(row *grid.Row, h int) bool {
	own := lookOf(row.Cell(h))
	displaced := !j.fits(own, h)
	vacant := displaced || own == blank
	from, to := 0, min(len(row.Cells), len(j.usual))
	if !vacant {
		from, to = max(from, h-1), min(to, h+2)
	}
	for place := from; place < to; place++ {
		if j.isHidden(place) {
			continue
		}
		l := lookOf(row.Cells[place])
		misfit, alike, near := !j.fits(l, place), l != blank && j.fits(l, h), place == h-1 || place == h+1
		if misfit && vacant && (alike || near) || alike && near && (misfit || displaced || j.isBroken(row)) {
			return true
		}
	}
	return false
}

// fits reports whether a look would not stand out at a place.
func (j *Judge) fits(l look, place int) bool {
	return l == blank || place >= len(j.usual) || j.usual[place] == blank || j.usual[place]&l != 0
}

func (j *Judge) hasMisfitCell(row *grid.Row) bool {
	for place, cell := range row.Cells {
		if !j.fits(lookOf(cell), place) {
			return true
		}
	}
	return false
}

// isBroken reports whether a row is written unlike the others, whatever its cells hold.
func (j *Judge) isBroken(row *grid.Row) bool {
	return j.isShort(row) || j.separator != 0 && len(row.Cells) > max(j.layout.Cells, j.lastHidden()+1) ||
		row.Spaced && !j.spaced || row.Flaw != grid.Sound
}

func (j *Judge) isShort(row *grid.Row) bool { return j.separator != 0 && len(row.Cells) < j.width }

func (j *Judge) isHidden(place int) bool { return slices.Contains(j.hidden, place) }

func (j *Judge) lastHidden() int { return j.hidden[len(j.hidden)-1] }
