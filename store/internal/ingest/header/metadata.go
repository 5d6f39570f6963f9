package header

import (
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
)

const maxMetadata = 30 // rows

// describing returns the rows from at that describe the columns and are no data: units, or more than that.
func (h rows) describing(at int) rows {
	count := h.metadata(at)
	if count == 0 && h.isUnits(at) {
		count = 1
	}
	return h[at : at+count]
}

// metadata counts the rows from at on that are metadata. Each begins with a key of its own, such as "Release date"
// or "Ticker", where the rows under them begin with a date or a number. At least half must have no value at all,
// and the last must have no value that fits its column.
func (h rows) metadata(at int) int {
	keyed := h[at:min(len(h), at+maxMetadata)]
	end := slices.IndexFunc(keyed, func(row grid.Row) bool { return !isKey(row.Cell(0)) })
	if end <= 0 || len(h)-at-end < 2 {
		return 0
	}
	typed := h.typedColumns(at + end - 1)
	isUnlike := func(row grid.Row) bool {
		return isKey(row.Cell(0)) && !totals.HasLabel(row.Cells) || infer.ShapeOf(row.Cell(0)) <= infer.Missing
	}
	if len(typed) == 0 || typed[len(typed)-1].index == 0 ||
		slices.ContainsFunc(h[at+end:min(len(h), at+end+3)], isUnlike) {
		return 0
	}
	count, bare := 0, 0
	seen := map[string]bool{}
	for _, name := range h[at-1].Cells {
		seen[string(name)] = true
	}
	for i, row := range keyed[:end] {
		if seen[string(row.Cells[0])] || h.gapAbove(at+i) {
			return 0 // they are a table of their own
		}
		seen[string(row.Cells[0])] = true
		if !slices.ContainsFunc(row.Cells, infer.IsValue) {
			bare++
		}
		if !slices.ContainsFunc(typed, func(c column) bool { return infer.ShapeOf(row.Cell(c.index)) == c.shape }) {
			count = i + 1
		}
	}
	if 2*bare < count {
		return 0
	}
	return count
}

// isKey reports whether a cell is words, and not a period such as 2026 Q1.
func isKey(cell []byte) bool {
	return infer.ShapeOf(cell) == infer.Worded && !isYear(cell[:min(len(cell), 4)])
}

// aboveMetadata returns the header of a table that seems to begin at a row.
// That row may be in the middle of the metadata under an earlier one.
func (h rows) aboveMetadata(at int) int {
	top := at
	for i := at - 1; i >= max(0, at-maxMetadata); i-- {
		if h.gapAbove(i+1) || h[i].Extent() > h[at].Extent() || isComment(&h[i]) {
			break
		}
		if h[i].Filled() == h[at].Extent() && isNames(&h[i]) && h.metadata(i+1) > at-i {
			top = i
		}
	}
	return top
}
