package ingest

import (
	"cmp"
	"context"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/pages"
)

// chargeEvery is how many bytes of rows a chunk may write before they count against the budget.
const chargeEvery = 64 << 10

// noPlace is past the end of any row.
const noPlace = grid.MaxColumns + 1

// A slot says where a part's rows hold a column, and how to read it.
type slot struct {
	place    int    // noPlace if the rows lack the column
	constant string // what it then holds in all of them
	infer.Reader
}

// write gives each chunk its pages, in parallel, for a table in which firstRow rows come before the part.
// It reads only the chunks whose rows were not yet written with these slots.
func (p *part) write(ctx context.Context, slots []slot, firstRow int64) error {
	fitting := slices.Equal(p.slots, slots)
	p.slots = slots
	firstRows := make([]int64, len(p.chunks))
	var unwritten int64
	for i, c := range p.chunks {
		if !fitting {
			p.discard(c)
		}
		if c.pages == nil {
			unwritten += c.rows
		}
		firstRows[i], firstRow = firstRow, firstRow+c.rows
	}
	// Even NULL takes a byte.
	if err := p.budget.Stored.Check(unwritten * int64(len(slots))); err != nil {
		return err
	}
	return inParallel(ctx, len(p.chunks), func(i int) error {
		c := p.chunks[i]
		defer p.progress(c, 1-c.reported)
		if c.pages == nil {
			if err := p.writeChunk(ctx, c, firstRows[i]); err != nil {
				return err
			}
		}
		if !c.final {
			c.pages.Renumber(firstRows[i]) // where this works, it saves a copy
		}
		c.pages, c.final = c.pages.Moved(firstRows[i]), true
		return p.charge(c, 0)
	})
}

func (p *part) writeChunk(ctx context.Context, c *chunk, firstRow int64) error {
	c.pages = pages.NewWriter(firstRow)
	slots := slices.Clone(p.slots)
	var tooLarge error
	err := p.rescan(ctx, c, func(row *grid.Row) bool {
		writeRow(c.pages, slots, row)
		tooLarge = p.charge(c, chargeEvery)
		return tooLarge == nil
	})
	return cmp.Or(tooLarge, err)
}

func writeRow(w *pages.Writer, slots []slot, row *grid.Row) {
	for i := range slots {
		if s := &slots[i]; s.place < len(row.Cells) {
			s.Write(w, row.Cells[s.place], row.Kind(s.place))
		} else {
			s.writeConstant(w)
		}
	}
	w.EndRow()
}

func (s *slot) writeConstant(w *pages.Writer) {
	if s.constant == "" {
		w.Null()
	} else {
		s.Write(w, []byte(s.constant), grid.Untyped)
	}
}

// charge counts the chunk's new rows against the budget, if they take more than least bytes.
func (p *part) charge(c *chunk, least int64) error {
	due := c.pages.Size() - c.charged
	if due <= least {
		return nil
	}
	if err := p.budget.Stored.Spend(due); err != nil {
		return err
	}
	c.charged += due
	return nil
}

// discard lets go of the chunk's pages.
func (p *part) discard(c *chunk) {
	p.budget.Stored.Refund(c.charged)
	c.pages, c.charged, c.final = nil, 0, false
}

// join makes one table of parts that were written one after the other.
func join(parts []*part) *pages.Table {
	var writers []*pages.Writer
	for _, p := range parts {
		for _, c := range p.chunks {
			writers = append(writers, c.pages)
		}
	}
	return pages.Join(writers...)
}
