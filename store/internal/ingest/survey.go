package ingest

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

const (
	chunkSize      = 1 << 20
	chunkPerColumn = 32 << 10 // keeps a wide table's tallies small beside its data
)

// A part is one table of one file, on its way into a dataset.
type part struct {
	grid.Sheet
	file    File
	options Options
	size    int64 // its share of the file, for progress
	layout  *header.Layout

	fields      []field
	firstHidden int  // among fields, or -1
	hides       bool // the settings hide a column, which this part may or may not have
	chunks      []*chunk
	forecast    *forecast // or nil
	found       findings
	dropped     []int64 // the positions of the rows that are not data, rising

	remarks []remark
}

// A chunk is the rows that one goroutine takes at a time.
type chunk struct {
	from, to int64
	scanned  grid.Scanned
	rows     int64         // that are data
	draft    *pages.Writer // or nil
	reported float64       // the share of it that progress has told of
}

// findings are what a survey learns from some rows.
type findings struct {
	tallies []infer.Tally // by cell
	rows    int64         // that were tallied
	last    grid.Row      // of these, without its cells

	held                      []grid.Row // may not be data, so not tallied
	short, long, masked       lines
	openQuotes, spanningCells lines
}

// survey reads every row once, and leaves the part knowing which are data and what their cells hold.
func (p *part) survey(ctx context.Context, s Settings) error {
	p.nameFields(s)
	cuts, err := p.Cuts(cmp.Or(p.options.chunkSize, max(chunkSize, int64(len(p.layout.Names))*chunkPerColumn)))
	if err != nil {
		return err
	}
	found, errs := make([]findings, len(cuts)-1), make([]error, len(cuts)-1)
	for i := range found {
		p.chunks = append(p.chunks, &chunk{from: cuts[i], to: cuts[i+1]})
	}
	p.foresee()
	err = inParallel(ctx, len(found), func(i int) error {
		found[i], errs[i] = p.surveyChunk(p.chunks[i]) // an error counts only once the cut is proved
		if p.progress(p.chunks[i], 0.5); p.chunks[i].draft != nil {
			p.progress(p.chunks[i], 0.4) // little is left to do
		}
		return nil
	})
	if err != nil {
		return err
	}
	var start int64
	lines := 0
	for i, c := range p.chunks {
		if c.from != start { // the cut fell inside a quoted cell
			if err := ctx.Err(); err != nil {
				return err
			}
			c.from = start
			found[i], errs[i] = p.surveyChunk(c)
		}
		if errs[i] != nil {
			return shift(errs[i], lines)
		}
		p.merge(&found[i], lines)
		start, lines = c.scanned.End, lines+c.scanned.Lines
	}
	p.grow(&p.found, len(p.layout.Names))
	return p.review(ctx)
}

func (p *part) surveyChunk(c *chunk) (f findings, err error) {
	slots := p.startDraft(c)
	c.scanned, err = p.Scan(c.from, c.to, func(row *grid.Row) bool {
		switch {
		case row.At < p.layout.Body:
		case row.At >= p.layout.Notes || p.layout.Repeats(row) || totals.HasLabel(row.Cells):
			f.held = append(f.held, row.Clone())
		default:
			p.tally(&f, row)
			f.last.At, f.last.Line, f.last.LastLine = row.At, row.Line, row.LastLine
			if c.draft != nil {
				p.writeRow(c.draft, slots, row)
			}
		}
		return true
	})
	c.rows = f.rows
	p.checkDraft(c, &f)
	return f, err
}

// tally counts a row as data.
func (p *part) tally(f *findings, row *grid.Row) {
	f.rows++
	if width := len(p.layout.Names); p.Separator != 0 && (len(row.Cells) != width || row.Flaw != grid.Sound) {
		switch {
		case row.Flaw == grid.OpenQuote:
			f.openQuotes.add(row.Line)
		case row.Flaw == grid.MaySpan:
			f.spanningCells.add(row.Line)
		}
		switch {
		case len(p.safeCells(row)) < len(row.Cells):
			f.masked.add(row.Line)
		case len(row.Cells) < width:
			f.short.add(row.Line)
		case row.Extent() > width:
			f.long.add(row.Line)
		}
	}
	for i, cell := range p.safeCells(row) {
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
	if p.fields[place].Type == "" && place < len(p.layout.Wordy) && p.layout.Wordy[place] {
		return table.String
	}
	return p.fields[place].Type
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
	all.masked.merge(f.masked, lines)
	all.openQuotes.merge(f.openQuotes, lines)
	all.spanningCells.merge(f.spanningCells, lines)
}

// progress reports a further share of a chunk as dealt with.
func (p *part) progress(c *chunk, share float64) {
	c.reported += share
	if end := p.chunks[len(p.chunks)-1].to; p.options.Progress != nil && end > 0 {
		p.options.Progress(int64(float64(max(0, c.to-c.from)) / float64(end) * float64(p.size) * share))
	}
}

// inParallel runs the jobs from 0 to n on all cores, up to the first error.
func inParallel(ctx context.Context, n int, job func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return job(i) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
