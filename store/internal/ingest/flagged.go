package ingest

import (
	"context"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/totals"
)

// flagRows leaves out the rows that are proved not to be data, and gives the others the labels of their groups.
func (p *part) flagRows(ctx context.Context) (totals.Findings, error) {
	if p.found.rows < 2 || len(p.found.tallies) == 0 {
		return totals.Findings{}, nil
	}
	t := totals.Table{
		Rows: p.found.rows, Labelled: p.found.labelled, Working: &p.budget.Working,
		Scan: func(visit func(*grid.Row) bool) error { return p.scanTallied(ctx, visit) },
	}
	for place, tally := range p.found.tallies {
		t.Columns = append(t.Columns, totals.Column{
			Shape: tally.Shape(), IsText: p.isText(place), Filled: tally.Filled(), Figures: p.figures(place),
		})
	}
	last := p.found.last
	_, err := p.Scan(last.At, last.At+1, func(row *grid.Row) bool {
		t.Last = row.Clone()
		t.Last.Line, t.Last.LastLine = last.Line, last.Line
		return false
	})
	if err != nil {
		return totals.Findings{}, err
	}
	found, err := totals.Find(t)
	if IsDatabase(p.file.Name) {
		found = asRecords(found)
	}
	for _, row := range found.Rows {
		if row.Kind.IsProved() {
			p.dropped = append(p.dropped, row.At)
			p.markStale(row.At, row.At)
		}
	}
	for _, g := range found.Groupings {
		if g.Fills == nil {
			p.unfilled = append(p.unfilled, g.Place)
		} else {
			p.repairs.groupings = append(p.repairs.groupings, g)
			p.markStale(g.Fills[0].First, g.Fills[len(g.Fills)-1].Last)
		}
	}
	return found, err
}

// scanTallied visits the rows that were tallied, with their true lines.
// It also visits the totals that were left out as slipped, as one with fewer cells than the rows above it is.
func (p *part) scanTallied(ctx context.Context, visit func(*grid.Row) bool) error {
	more := true
	for _, c := range p.chunks {
		err := p.rescan(ctx, c, func(row *grid.Row) bool {
			_, leftOut := slices.BinarySearch(c.found.leftOut, row.At)
			if leftOut && (row.At >= p.layout.Notes || p.layout.Repeats(row) || !totals.HasLabel(row.Cells)) {
				return true
			}
			row.Line, row.LastLine = row.Line+c.line, row.LastLine+c.line
			more = visit(row)
			return more
		})
		if !more {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}
