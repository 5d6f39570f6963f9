package ingest

import (
	"context"
	"fmt"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// inspect looks at the data rows again for what is too rare to slow the survey down for:
// the marks of a workbook's cells, and codes that merge as numbers. Most parts need neither.
func (p *part) inspect(ctx context.Context) error {
	searches := map[int]*infer.CodeSearch{}
	for place := range p.found.tallies {
		if search := p.found.tallies[place].SearchCodes(); search != nil {
			searches[place] = search
		}
	}
	var hiddenRows lines
	for _, c := range p.chunks {
		if !p.Marked && len(searches) == 0 {
			break
		}
		err := p.rescan(ctx, c, func(row *grid.Row) bool {
			for place, search := range searches {
				if !search.Add(row.Cell(place), row.Kind(place)) {
					delete(searches, place)
				}
			}
			var marks grid.Marks
			for place, cell := range row.Cells[:min(len(row.Cells), len(p.found.tallies))] {
				if len(cell) > 0 {
					p.found.tallies[place].Mark(cell, row.Marks(place))
					marks |= row.Marks(place)
				}
			}
			if marks.Has(grid.InHiddenRow) {
				hiddenRows.add(row.Line)
			}
			return true
		})
		if err != nil {
			return err
		}
	}
	if hiddenRows.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: hiddenRows.count,
			Fact: fmt.Sprintf("Kept %s that the workbook has hidden or filtered out (%s), "+
				"so counts and sums can differ from what it shows.",
				hiddenRows.rows(), hiddenRows),
			Remedy: "If they do not count, filter them out or delete them. If they do, unhide them.",
		})
	}
	return nil
}
