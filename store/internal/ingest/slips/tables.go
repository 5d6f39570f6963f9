package slips

import (
	"context"
	"math"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/infer"
)

// FindOtherTable returns the position of the first row that heads a table with other columns, or one past all rows.
// A fault in the source is left to the survey, which comes upon it too.
func (j *Judge) FindOtherTable(ctx context.Context, source grid.Source) (int64, error) {
	end := int64(math.MaxInt64)
	sourceEnd, err := grid.End(source)
	if err != nil {
		return end, err
	}
	lastLine, gapBefore := math.MaxInt-1, false
	_, _ = source.Scan(0, sourceEnd, func(row *grid.Row) bool {
		gap := row.Line > lastLine+1
		setOff := gap && !gapBefore // some files have a blank line after every row
		lastLine, gapBefore = row.LastLine, gap
		if row.At < j.layout.Body || row.At == j.layout.Notes {
			return row.At < j.layout.Body
		}
		if j.renames(row) || setOff && j.isNames(row) {
			end = row.At
			return false
		}
		return ctx.Err() == nil
	})
	return end, ctx.Err()
}

// renames reports whether a row has names from the header, but not those of the hidden columns at their places.
func (j *Judge) renames(row *grid.Row) bool {
	if slices.ContainsFunc(row.Cells, infer.IsValue) {
		return false
	}
	known, hiddenName := map[int]bool{}, false
	for _, cell := range row.Cells {
		if place, ok := j.places[header.NameKey(cell)]; ok {
			known[place], hiddenName = true, hiddenName || j.isHidden(place)
		}
	}
	// One name alone may well be a value, as "email" is of a column that says how to reach someone.
	return (len(known) > 1 || hiddenName && j.hasMisfitCell(row)) && !j.keepsHidden(row)
}

// isNames reports whether a row has words all over the table, even where other rows never have.
func (j *Judge) isNames(row *grid.Row) bool {
	isData := func(cell []byte) bool { return lookOf(cell)&^(words|mixed) != 0 }
	return row.Filled() > max(1, j.width/2) && !slices.ContainsFunc(row.Cells, isData) &&
		j.hasMisfitCell(row) && !j.keepsHidden(row)
}

// keepsHidden reports whether a row names the hidden columns at their places, and nowhere else.
func (j *Judge) keepsHidden(row *grid.Row) bool {
	for place := range max(len(row.Cells), j.width) {
		named, ok := j.places[header.NameKey(row.Cell(place))]
		if j.isHidden(place) != (ok && j.isHidden(named)) {
			return false
		}
	}
	return true
}

// placesByName returns where the header has each of its names.
func placesByName(layout *header.Layout) map[string]int {
	places := map[string]int{}
	for _, row := range []*grid.Row{layout.Groups, layout.Header} {
		for place := 0; row != nil && place < len(row.Cells); place++ {
			places[header.NameKey(row.Cells[place])] = place
		}
	}
	delete(places, "")
	return places
}
