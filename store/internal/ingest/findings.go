package ingest

import (
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// findings are what a survey learns from some rows.
type findings struct {
	tallies  []infer.Tally // by cell
	rows     int64         // that were tallied
	last     grid.Row      // of these, without its cells
	labelled bool          // one of them is labelled as a total

	// Rows that were tallied, but are not written like the others.
	short, long, padded       lines // padded rows have extra cells, all empty
	openQuotes, spanningCells lines
	uneven                    bool  // some are not of the usual width
	misfits                   lines // have lost a cell that does not fit its column

	// Rows that were left out. The last two kinds could show a hidden value.
	repeats, notes, slipped, otherTable lines
	leftOut                             []int64 // the positions of all but another table's, rising
}

// leaveOut counts a row among those of a kind that is not data.
func (f *findings) leaveOut(row *grid.Row, kind *lines) {
	kind.add(row.Line)
	f.leftOut = append(f.leftOut, row.At)
}

// tally counts a row as data.
func (p *part) tally(f *findings, row *grid.Row) {
	f.rows++
	if p.Separator != 0 {
		p.noteFlaws(f, row)
	}
	for i, cell := range row.Cells {
		if len(cell) > 0 {
			if i >= len(f.tallies) {
				p.grow(f, i+1)
			}
			f.tallies[i].Add(cell, row.Kind(i), row.Line)
		}
	}
}

// noteFlaws counts a row of delimited text whose quotes or number of cells are wrong.
func (p *part) noteFlaws(f *findings, row *grid.Row) {
	switch row.Flaw {
	case grid.OpenQuote:
		f.openQuotes.add(row.Line)
	case grid.MaySpan:
		f.spanningCells.add(row.Line)
	}
	f.uneven = f.uneven || len(row.Cells) != p.width
	columns := len(p.layout.Names)
	switch {
	case len(row.Cells) < p.width && row.Extent() < columns:
		f.short.add(row.Line)
	case row.Extent() > columns:
		f.long.add(row.Line)
	case len(row.Cells) > p.width:
		f.padded.add(row.Line)
	}
}

// tallyType returns the type that a column is known to have before its survey, or "".
func (p *part) tallyType(place int) table.Type {
	if p.field(place).Type == "" && p.missing == nil && place < len(p.layout.Wordy) && p.layout.Wordy[place] {
		return table.String
	}
	return p.field(place).Type
}

// grow gives f tallies for so many cells.
func (p *part) grow(f *findings, cells int) {
	for i := len(f.tallies); i < cells; i++ {
		f.tallies = append(f.tallies, infer.NewTally(p.tallyType(i)))
	}
}

// mergeChunks sets the findings of the part to those of all its chunks.
func (p *part) mergeChunks() {
	p.found = findings{}
	p.grow(&p.found, len(p.layout.Names))
	for _, c := range p.chunks {
		p.merge(&c.found, c.line)
	}
}

// merge adds the findings of the next chunk, which follows so many lines.
func (p *part) merge(f *findings, lines int) {
	all := &p.found
	p.grow(all, len(f.tallies))
	for i := range f.tallies {
		all.tallies[i].Merge(&f.tallies[i], lines)
	}
	all.rows += f.rows
	if f.rows > 0 {
		all.last = grid.Row{At: f.last.At, Line: f.last.Line + lines}
	}
	all.labelled, all.uneven = all.labelled || f.labelled, all.uneven || f.uneven
	all.leftOut = append(all.leftOut, f.leftOut...)
	later := f.kinds()
	for i, kind := range all.kinds() {
		kind.merge(*later[i], lines)
	}
}

func (f *findings) kinds() []*lines {
	return []*lines{
		&f.short, &f.long, &f.padded, &f.openQuotes, &f.spanningCells, &f.misfits,
		&f.repeats, &f.notes, &f.slipped, &f.otherTable,
	}
}
