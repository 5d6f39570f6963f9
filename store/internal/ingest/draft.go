package ingest

import (
	"slices"
	"sync/atomic"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/pages"
)

// A forecast is the columns that a part's first rows suggest. With it the
// survey writes a draft of each chunk, which saves reading the chunk again if
// the forecast holds. It decides nothing: a draft is used only where it equals
// what would be written anyway.
type forecast struct {
	slots   []slot
	density float64 // rows for each step of position
	failing atomic.Bool
}

// foresee makes the forecast for a part of several chunks.
func (p *part) foresee() {
	if len(p.chunks) < 2 {
		return
	}
	sample := &chunk{to: p.chunks[0].to}
	if sample.to > 4096 {
		sample.to /= 16 // all cores wait for it
	}
	if f, err := p.surveyChunk(sample); err == nil && f.rows > 0 {
		p.forecast = &forecast{slots: p.slotsFor(&f), density: float64(f.rows) / float64(sample.scanned.End)}
	}
}

// slotsFor returns the slots that a part would have if these were all its rows.
func (p *part) slotsFor(f *findings) []slot {
	p.grow(f, len(p.layout.Names))
	var slots []slot
	for _, place := range p.used(f) {
		if field := p.fields[place]; !field.Hide {
			d := infer.Decide(field.request(""), []*infer.Group{{Tally: f.tallies[place], Separator: p.Separator}})
			slots = append(slots, slot{place, d.Readers[0]})
		}
	}
	return slots
}

// startDraft returns what tallies a data row of a chunk and, unless the forecast is failing, adds it to the chunk's draft.
func (p *part) startDraft(c *chunk, f *findings) func(*grid.Row) {
	if c.draft = nil; p.forecast == nil || p.forecast.failing.Load() {
		return func(row *grid.Row) { p.tally(f, row) }
	}
	c.draft = pages.NewWriter(int64(float64(c.from) * p.forecast.density))
	slots, width := slices.Clone(p.forecast.slots), len(p.layout.Names)
	var readers []infer.Reader
	for _, s := range slots {
		readers = append(readers, s.Reader)
	}
	oneToOne := len(slots) == width && slots[width-1].place == width-1 && p.firstHidden < 0 // each cell of a sound row has its column
	p.grow(f, width)
	return func(row *grid.Row) {
		if oneToOne && len(row.Cells) == width && row.Flaw == grid.Sound {
			f.rows++
			infer.Draft(c.draft, row, f.tallies, readers)
			return
		}
		p.tally(f, row)
		p.writeRow(c.draft, slots, row)
	}
}

// checkDraft discards a draft that lacks rows, and stops further ones once a chunk differs from the forecast.
func (p *part) checkDraft(c *chunk, f *findings) {
	if c.draft != nil && !slices.Equal(p.slotsFor(f), p.forecast.slots) {
		p.forecast.failing.Store(true)
	}
	if len(f.held) > 0 {
		c.draft = nil
	}
}
