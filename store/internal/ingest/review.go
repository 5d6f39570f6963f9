package ingest

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"sort"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
)

const maxFootnotes = 30

// isLone reports whether a row is a single text in a wider table, as a footnote is.
func (p *part) isLone(row *grid.Row) bool {
	if n := len(row.Cells); n > 1 && len(row.Cells[0]) > 0 && len(row.Cells[1]) > 0 || p.Columns != nil || len(p.layout.Names) < 2 {
		return false
	}
	first := row.First()
	return first == row.Extent()-1 && !slices.ContainsFunc(p.layout.Names[:min(first, len(p.layout.Names))], func(name string) bool { return name != "" }) &&
		(first == 0 || p.layout.Header != nil) && infer.ShapeOf(row.Cells[first]) == infer.Worded
}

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
		p.notice("Left out %s that repeat the header (%s).", repeats.rows(), repeats)
	}
	held = p.dropFootnotes(held)
	slices.Sort(p.dropped)
	if err := p.dropTotals(ctx, held); err != nil {
		return err
	}
	slices.Sort(p.dropped)
	for _, row := range held {
		if !p.isDropped(row.At) {
			p.tally(&p.found, &row)
			p.chunks[sort.Search(len(p.chunks), func(i int) bool { return p.chunks[i].scanned.End > row.At })].rows++
		}
	}
	p.found.held = nil
	p.remarkOnRows()
	return nil
}

func (p *part) isDropped(at int64) bool {
	_, found := slices.BinarySearch(p.dropped, at)
	return found
}

var footnote = regexp.MustCompile("^(?:[#*]+ |```|©|(?i:sources?|notes?|generated|exported|printed|end of)\\b.* )|: ")

// dropFootnotes leaves out the lone texts under the table, from the first that cannot be a short row.
func (p *part) dropFootnotes(held []grid.Row) (rest []grid.Row) {
	start := len(held)
	for start > 0 && held[start-1].At > p.found.last.At && p.isLone(&held[start-1]) {
		start--
	}
	if p.found.rows == 0 || len(held)-start > maxFootnotes {
		return held
	}
	for i := start; i < len(held); i++ {
		row, before := &held[i], &p.found.last
		if i > 0 && held[i-1].At > before.At {
			before = &held[i-1]
		}
		text := row.Cells[row.First()]
		setOff := row.Line > before.LastLine+1 && bytes.ContainsRune(text, ' ') || totals.HasLabel(before.Cells)
		if setOff || footnote.Match(text) || row.First() < len(p.found.tallies) && p.found.tallies[row.First()].Shape().IsValue() {
			var notes lines
			for _, note := range held[i:] {
				notes.add(note.Line)
				p.dropped = append(p.dropped, note.At)
			}
			p.notice("Left out %s of notes under the table (%s)%s.", notes.rows(), notes, p.showing(text))
			return held[:i]
		}
	}
	return held
}

// rescan visits the data rows of a chunk that was surveyed, and fails if it is no longer what it was then.
func (p *part) rescan(ctx context.Context, c *chunk, visit func(*grid.Row)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	scanned, err := p.Scan(c.from, c.to, func(row *grid.Row) bool {
		if row.At >= p.layout.Body && !p.isDropped(row.At) {
			visit(row)
		}
		return true
	})
	if err != nil || scanned != c.scanned {
		return grid.ErrChanged
	}
	return nil
}
