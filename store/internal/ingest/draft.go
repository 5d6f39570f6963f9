package ingest

import (
	"slices"
	"sync/atomic"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/pages"
)

// minDrafted is the size in bytes from which a part of a single chunk is worth a forecast.
const minDrafted = 64 << 10

// A forecast is the columns that a part's first rows suggest. With it the
// survey writes a draft of each chunk, which saves reading the chunk again if
// the forecast holds. It decides nothing: a draft is used only where it equals
// what would be written anyway.
type forecast struct {
	density float64 // rows for each step of position
	failing atomic.Bool
}

// makeForecast surveys the first rows, and sets the slots to those that they suggest. A small part gets no forecast.
func (p *part) makeForecast() {
	sample := &chunk{to: p.chunks[0].to}
	if len(p.chunks) < 2 && sample.to < minDrafted {
		return
	}
	if sample.to > 4096 {
		sample.to /= 16 // all cores wait for it
	}
	if err := p.surveyChunk(sample); err == nil && sample.rows > 0 {
		p.slots = p.slotsFor(&sample.found)
		p.forecast = &forecast{density: float64(sample.rows) / float64(sample.scanned.End)}
	}
}

// slotsFor returns the slots that a part would have if these were all its rows.
func (p *part) slotsFor(f *findings) []slot {
	p.grow(f, len(p.layout.Names))
	var slots []slot
	for _, place := range p.used(f) {
		if field := p.field(place); !field.Hide {
			d := infer.Decide(field.request(""), []*infer.Group{{Tally: f.tallies[place], Separator: p.Separator}})
			slots = append(slots, p.slotAt(place, d.Readers[0]))
		}
	}
	return append(slots, p.addedSlots()...)
}

// startDraft returns a function that tallies a data row of the chunk.
// Unless the forecast is failing, the function also adds the row to the chunk's draft.
func (p *part) startDraft(c *chunk, f *findings) func(*grid.Row) {
	p.discard(c)
	if p.forecast == nil || p.forecast.failing.Load() {
		return func(row *grid.Row) { p.tally(f, row) }
	}
	c.pages = pages.NewWriter(int64(float64(c.from) * p.forecast.density))
	slots, width := slices.Clone(p.slots), len(p.layout.Names)
	var readers []infer.Reader
	for _, s := range slots {
		readers = append(readers, s.Reader)
	}
	oneToOne := len(slots) == width && slots[width-1].place == width-1 // each cell of a sound row has its column
	p.grow(f, width)
	return func(row *grid.Row) {
		switch {
		case c.pages == nil || 8*len(row.Cells) < len(slots):
			// A row this short takes far more room in a table than in its file, so no more are written
			// until all have been counted against the limit.
			p.discard(c)
			p.tally(f, row)
			return
		case oneToOne && len(row.Cells) == width && width == p.width && row.Flaw == grid.Sound:
			f.rows++
			infer.Draft(c.pages, row, f.tallies, readers)
		default:
			p.tally(f, row)
			writeRow(c.pages, slots, row)
		}
		if c.pages.Size()-c.charged > chargeEvery && p.charge(c, 0) != nil {
			p.discard(c)
			p.forecast.failing.Store(true)
		}
	}
}

// checkDraft discards a draft that is too large, and stops further ones once a chunk differs from the forecast.
func (p *part) checkDraft(c *chunk, f *findings) {
	if c.pages != nil && !slices.Equal(p.slotsFor(f), p.slots) {
		p.forecast.failing.Store(true)
	}
	if c.pages != nil && p.charge(c, 0) != nil {
		p.discard(c)
	}
}
