package ingest

import (
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// findings are what a survey learns from some rows.
type findings struct {
	tallies []infer.Tally // by cell
	rows    int64         // that were tallied
	last    grid.Row      // of these, without its cells

	held                      []grid.Row // may not be data, so not tallied
	short, long               lines
	openQuotes, spanningCells lines

	// The rows that were left out because they could show a hidden value.
	slipped, otherTable lines
	slippedAt           []int64
}

// leaveOut counts a row whose cells may have slipped.
func (f *findings) leaveOut(row *grid.Row) {
	f.slipped.add(row.Line)
	f.slippedAt = append(f.slippedAt, row.At)
}

// tally counts a row as data.
func (p *part) tally(f *findings, row *grid.Row) {
	f.rows++
	if width := len(p.layout.Names); p.Separator != 0 && (len(row.Cells) != width || row.Flaw != grid.Sound) {
		switch row.Flaw {
		case grid.OpenQuote:
			f.openQuotes.add(row.Line)
		case grid.MaySpan:
			f.spanningCells.add(row.Line)
		}
		switch {
		case len(row.Cells) < width:
			f.short.add(row.Line)
		case row.Extent() > width:
			f.long.add(row.Line)
		}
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

// merge adds the findings of the next chunk, which follows so many lines.
func (p *part) merge(f *findings, lines int) {
	all := &p.found
	p.grow(all, len(f.tallies))
	for i := range f.tallies {
		all.tallies[i].Merge(&f.tallies[i], lines)
	}
	if all.rows += f.rows; f.rows > 0 {
		all.last = grid.Row{At: f.last.At, Line: f.last.Line + lines, LastLine: f.last.LastLine + lines}
	}
	for _, row := range f.held {
		row.Line, row.LastLine = row.Line+lines, row.LastLine+lines
		all.held = append(all.held, row)
	}
	all.short.merge(f.short, lines)
	all.long.merge(f.long, lines)
	all.slipped.merge(f.slipped, lines)
	all.otherTable.merge(f.otherTable, lines)
	all.slippedAt = append(all.slippedAt, f.slippedAt...)
	all.openQuotes.merge(f.openQuotes, lines)
	all.spanningCells.merge(f.spanningCells, lines)
}
