package ingest

import (
	"context"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/totals"
)

// addFormulaSums adds a doubt on the rows that pass for data, though a formula there sums other rows of its column.
// Their numbers may be too round to show it.
func (p *part) addFormulaSums(ctx context.Context, found *totals.Findings) error {
	if len(p.Sums) == 0 {
		return nil
	}
	isFlagged := map[int64]bool{}
	for _, row := range found.Rows {
		isFlagged[row.At] = true
	}
	return p.scanTallied(ctx, func(row *grid.Row) bool {
		place, isSum := p.Sums[row.Line]
		if isSum && !isFlagged[row.At] && place >= p.view.Left && len(row.Cell(place-p.view.Left)) > 0 {
			found.Rows = append(found.Rows, totals.FlaggedRow{Row: row.Clone(), Kind: totals.MaybeTotal, Name: -1})
		}
		return true
	})
}
