package ingest

import (
	"context"
	"slices"
	"sort"

	"reckon/store/internal/ingest/grid"
)

// review settles the rows that the survey held back: each is left out with a notice, or tallied.
func (p *part) review(ctx context.Context) error {
	p.remarkOnLayout()
	var repeats lines
	held := slices.DeleteFunc(p.found.held, func(row grid.Row) bool {
		if !p.layout.Repeats(&row) {
			return false
		}
		repeats.add(row.Line)
		p.dropped = append(p.dropped, row.At)
		return true
	})
	if repeats.count > 0 {
		p.notice("Left out %s repeating the header (%s).", repeats.rows(), repeats)
	}
	held = p.dropNotes(held)
	p.dropSlipped()
	if err := p.dropTotals(ctx, held); err != nil {
		return err
	}
	slices.Sort(p.dropped)
	for _, row := range held {
		switch {
		case p.isDropped(row.At):
		case p.mayUncover(&row):
			p.found.leaveOut(&row)
		default:
			p.tally(&p.found, &row)
			p.chunks[sort.Search(len(p.chunks), func(i int) bool { return p.chunks[i].scanned.End > row.At })].rows++
		}
	}
	p.dropSlipped()
	p.found.held = nil
	p.remarkOnRows()
	return nil
}

// dropSlipped adds the rows found to have slipped to the dropped ones, and puts these in order.
func (p *part) dropSlipped() {
	p.dropped, p.found.slippedAt = append(p.dropped, p.found.slippedAt...), nil
	slices.Sort(p.dropped)
}

func (p *part) isDropped(at int64) bool {
	_, found := slices.BinarySearch(p.dropped, at)
	return found
}

// dropNotes leaves out the notes under the table, and returns the other rows.
func (p *part) dropNotes(held []grid.Row) []grid.Row {
	start := slices.IndexFunc(held, func(row grid.Row) bool { return row.At == p.layout.Notes })
	if start < 0 {
		return held
	}
	var notes lines
	for _, note := range held[start:] {
		if p.slips != nil && p.slips.IsJoined(&note) {
			p.found.leaveOut(&note)
			continue
		}
		notes.add(note.Line)
		p.dropped = append(p.dropped, note.At)
	}
	if notes.count > 0 {
		p.notice("Left out %s of notes under the table (%s)%s.", notes.rows(), notes, p.showing(&held[start]))
	}
	return held[:start]
}

// rescan visits the data rows of a chunk that was surveyed. It fails if the chunk is no longer what it was then.
// Once visit has returned false, its result means nothing.
func (p *part) rescan(ctx context.Context, c *chunk, visit func(*grid.Row) bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	scanned, err := p.Scan(c.from, c.to, func(row *grid.Row) bool {
		return row.At < p.layout.Body || row.At >= p.end || p.isDropped(row.At) || visit(row)
	})
	if err != nil || scanned != c.scanned {
		return grid.ErrChanged
	}
	return nil
}
