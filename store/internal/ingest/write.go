package ingest

import (
	"context"
	"slices"
	"sync/atomic"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/pages"
)

// A slot says where a part's rows hold a column, and how to read it.
type slot struct {
	place int // past any row's end if the part lacks the column
	infer.Reader
}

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
	const share = 16 // of the first chunk that is looked at
	sample := &chunk{to: p.chunks[0].to/share + 1}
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

// startDraft gives a chunk a writer, and returns its slots, unless the forecast is failing.
func (p *part) startDraft(c *chunk) []slot {
	if c.draft = nil; p.forecast == nil || p.forecast.failing.Load() {
		return nil
	}
	c.draft = pages.NewWriter(int64(float64(c.from) * p.forecast.density))
	return slices.Clone(p.forecast.slots)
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

// write converts the rows of all chunks, in parallel.
func write(ctx context.Context, parts []*part, slots map[*part][]slot) (*pages.Table, error) {
	type job struct {
		*part
		chunk    *chunk
		firstRow int64
	}
	var jobs []job
	var rows int64
	for _, p := range parts {
		foreseen := p.forecast != nil && slices.Equal(p.forecast.slots, slots[p])
		for _, c := range p.chunks {
			if !foreseen {
				c.draft = nil
			}
			jobs, rows = append(jobs, job{p, c, rows}), rows+c.rows
		}
	}
	writers := make([]*pages.Writer, len(jobs))
	err := inParallel(ctx, len(jobs), func(i int) error {
		j := jobs[i]
		defer j.progress(j.chunk, 1-j.chunk.reported)
		if writers[i], j.chunk.draft = j.chunk.draft, nil; writers[i] != nil && writers[i].Renumber(j.firstRow) {
			return nil
		}
		w, own := pages.NewWriter(j.firstRow), slices.Clone(slots[j.part])
		writers[i] = w
		return j.rescan(ctx, j.chunk, func(row *grid.Row) { j.writeRow(w, own, row) })
	})
	if err != nil {
		return nil, err
	}
	return pages.Join(writers...), nil
}

func (p *part) writeRow(w *pages.Writer, slots []slot, row *grid.Row) {
	cells := p.safeCells(row)
	for i := range slots {
		if s := &slots[i]; s.place < len(cells) {
			s.Write(w, cells[s.place], row.Kind(s.place))
		} else {
			w.Null()
		}
	}
	w.EndRow()
}
