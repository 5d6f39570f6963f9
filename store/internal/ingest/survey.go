package ingest

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/slips"
	"reckon/store/internal/ingest/totals"
	"reckon/store/internal/pages"
)

const (
	chunkSize      = 1 << 20
	chunkPerColumn = 32 << 10 // keeps a wide table's tallies small beside its data

	// Bytes of working memory.
	perTally = 640
)

// A part is one table of one file, on its way into a dataset.
type part struct {
	grid.Sheet
	file    File
	index   int // among the file's sheets
	options Options
	budget  *grid.Budget
	size    int64 // its share of the file, for progress
	layout  *header.Layout
	origin
	end int64 // the position from which rows belong to another table, and are left out

	fields   []field
	added    []added
	missing  *missingTexts // or nil
	hides    bool          // the settings hide a column, which this part may or may not have
	slips    *slips.Judge  // nil unless a hidden value could slip into another column
	chunks   []*chunk
	forecast *forecast // or nil
	slots    []slot    // that the chunks' pages are written with
	found    findings
	width    int     // the number of cells in a sound row
	dropped  []int64 // the positions of the rows that are not data, rising
	repairs  repairs
	unfilled []int // the places of the columns that seem to name each group of rows only once

	notices []string
	doubts  []doubt.Doubt // filterWithout their dataset, which a part does not know
}

// A chunk is the rows that one goroutine takes at a time.
type chunk struct {
	from, to int64
	scanned  grid.Scanned
	line     int      // the number of lines before it
	found    findings // only during the survey
	stale    bool     // the review has changed some of its rows, so its findings are out of date
	rows     int64    // that are data
	reported float64  // the share of it that progress has told of

	pages   *pages.Writer // or nil
	final   bool          // the pages are no longer a draft: a table may share them, so they never change
	charged int64         // the bytes of them that were counted against the budget
}

// survey reads every row once, and leaves the part knowing which are data and what their cells hold.
func (p *part) survey(ctx context.Context, s Settings) error {
	if err := p.nameFields(s); err != nil {
		return err
	}
	p.missing = newMissingTexts(s.Missing)
	if err := p.watchHidden(ctx, s); err != nil {
		return err
	}
	cuts, err := p.Cuts(cmp.Or(p.options.chunkSize, max(chunkSize, int64(len(p.layout.Names))*chunkPerColumn)))
	if err != nil {
		return err
	}
	errs := make([]error, len(cuts)-1)
	for i := range errs {
		p.chunks = append(p.chunks, &chunk{from: cuts[i], to: cuts[i+1]})
	}
	p.width = p.layout.UsualWidth()
	p.makeForecast()
	err = inParallel(ctx, len(errs), func(i int) error {
		// A chunk may have been cut inside a quoted cell, so its error counts only once that is ruled out below.
		errs[i] = p.surveyChunk(p.chunks[i])
		p.progress(p.chunks[i], 0.5)
		if p.chunks[i].pages != nil {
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
			errs[i] = p.surveyChunk(c)
		}
		if errs[i] != nil {
			return shift(errs[i], lines)
		}
		c.line = lines
		start, lines = c.scanned.End, lines+c.scanned.Lines
	}
	p.mergeChunks()
	if err := p.review(ctx, s.Dataset); err != nil {
		return err
	}
	if err := p.inspect(ctx); err != nil {
		return err
	}
	return p.budget.Working.Spend(p.surveySize())
}

// surveySize returns about how many bytes the findings take.
func (p *part) surveySize() int64 { return perTally * int64(len(p.found.tallies)) }

// surveyChunk sets the findings of a chunk, and perhaps its draft.
func (p *part) surveyChunk(c *chunk) error {
	c.found = findings{}
	f := &c.found
	add := p.startDraft(c, f)
	// Both are false until the review.
	dropping, repairing := p.dropped != nil, p.repairs.groupings != nil || p.repairs.typed != nil
	var err error
	c.scanned, err = p.Scan(c.from, c.to, func(row *grid.Row) bool {
		switch {
		case row.At < p.layout.Body:
		case row.At >= p.end:
			f.otherTable.add(row.Line)
		case dropping && p.isDropped(row.At):
		case p.layout.Repeats(row):
			f.leaveOut(row, &f.repeats)
		case row.At >= p.layout.Notes && (p.slips == nil || !p.slips.IsJoined(row)):
			f.leaveOut(row, &f.notes)
		case p.mayUncover(row):
			f.leaveOut(row, &f.slipped)
			f.labelled = f.labelled || totals.HasLabel(row.Cells)
		default:
			f.labelled = f.labelled || totals.HasLabel(row.Cells)
			if repairing && p.repair(row) {
				f.misfits.add(row.Line)
			}
			add(row)
			f.last.At, f.last.Line = row.At, row.Line
		}
		return true
	})
	c.rows = f.rows
	p.checkDraft(c, f)
	return err
}

// surveyAgain brings the findings of the stale chunks up to date, and then those of the part.
func (p *part) surveyAgain(ctx context.Context) error {
	if !slices.ContainsFunc(p.chunks, func(c *chunk) bool { return c.stale }) {
		return nil
	}
	err := inParallel(ctx, len(p.chunks), func(i int) error {
		c := p.chunks[i]
		if !c.stale {
			return nil
		}
		before := c.scanned
		c.stale = false
		if err := p.surveyChunk(c); err != nil || c.scanned != before {
			return grid.ErrChanged
		}
		return nil
	})
	p.mergeChunks()
	return err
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
