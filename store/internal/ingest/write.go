package ingest

import (
	"context"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/pages"
)

// A slot says where a part's rows hold a column, and how to read it.
type slot struct {
	place int // past any row's end if the part lacks the column
	infer.Reader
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
