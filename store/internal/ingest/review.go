package ingest

import (
	"context"
	"math"
	"slices"

	"reckon/store/internal/ingest/grid"
)

// review settles what a row cannot show by itself: whether it sums up others, and whether its cells fit
// their columns. The chunks in which that changes a row are surveyed again.
func (p *part) review(ctx context.Context, dataset string) error {
	p.remarkOnLayout()
	if p.found.notes.count > 0 && !slices.Contains(p.found.leftOut, p.layout.Notes) {
		// What looked like notes was read from the middle of a quoted cell.
		p.markStale(p.layout.Notes, math.MaxInt64)
		p.layout.Notes = math.MaxInt64
		if err := p.surveyAgain(ctx); err != nil {
			return err
		}
	}
	p.remarkOnLeftOut()
	flagged, err := p.flagRows(ctx)
	if err == nil {
		err = p.addFormulaSums(ctx, &flagged)
	}
	if err != nil {
		return err
	}
	if err := p.surveyAgain(ctx); err != nil {
		return err
	}
	if err := p.emptyMisfits(ctx); err != nil {
		return err
	}
	p.remarkOnFlagged(flagged, dataset)
	p.remarkOnRows()
	p.dropped = append(p.dropped, p.found.leftOut...)
	p.found.leftOut = nil
	slices.Sort(p.dropped)
	for _, c := range p.chunks {
		c.found = findings{}
	}
	return nil
}

// markStale marks the chunks that have rows between two positions, both included.
func (p *part) markStale(first, last int64) {
	from, _ := slices.BinarySearchFunc(p.chunks, first, func(c *chunk, at int64) int {
		if c.scanned.End <= at {
			return -1
		}
		return 1
	})
	for i := from; i < len(p.chunks) && p.chunks[i].from <= last; i++ {
		p.chunks[i].stale = true
	}
}

func (p *part) isDropped(at int64) bool {
	if len(p.dropped) == 0 {
		return false
	}
	_, found := slices.BinarySearch(p.dropped, at)
	return found
}

// rescan visits the data rows of a chunk that was surveyed. It fails if the chunk is no longer what it was then.
// Once visit has returned false, its result means nothing.
func (p *part) rescan(ctx context.Context, c *chunk, visit func(*grid.Row) bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	scanned, err := p.Scan(c.from, c.to, func(row *grid.Row) bool {
		if row.At < p.layout.Body || row.At >= p.end || p.isDropped(row.At) {
			return true
		}
		p.repair(row)
		return visit(row)
	})
	if err != nil || scanned != c.scanned {
		return grid.ErrChanged
	}
	return nil
}
