package header

import (
	"bytes"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// indexOf returns the row that a table with this start begins with.
func (h rows) indexOf(start Start) int {
	switch start.Role {
	case Unknown:
		return h.locate()
	case IsData:
		// Only comments, and titles that are set off, can be told from data.
		at := h.firstWide()
		if h.gapAbove(at) || h[:at].count(isComment) == at {
			return at
		}
		return 0
	}
	return max(0, slices.IndexFunc(h, func(row grid.Row) bool { return row.At >= start.At }))
}

// locate returns the row that the table begins with: the first that could be
// a header, unless a later one has the better claim.
func (h rows) locate() int {
	at := h.firstWide()
	// Any line that begins with # belongs to the comments right above it.
	for at > 0 && at+1 < len(h) && isMarked(&h[at-1]) && isMarked(&h[at]) {
		at++
	}
	widest := h[at].Extent()
	for next := at + 1; next < len(h); next++ {
		if isComment(&h[next]) {
			continue
		}
		if h.outgrows(at, next, widest) || h.restarts(at, next) {
			at = next
		}
		widest = max(widest, h[next].Extent())
	}
	// Some programs mark the header itself as a comment.
	if at > 0 {
		above := &h[at-1]
		isWide := above.Filled() >= h[at:].usual((*grid.Row).Extent)
		if (isComment(above) || isMarked(above)) && isWide && isNames(above) && h.isData(at) {
			return at - 1
		}
	}
	return h.aboveMetadata(at)
}

// firstWide returns the first row of several cells, unless the table has one column.
func (h rows) firstWide() int {
	isWide := func(row grid.Row) bool { return row.Filled() > 1 }
	first := slices.IndexFunc(h, func(row grid.Row) bool { return isWide(row) && !isComment(&row) })
	lone := slices.IndexFunc(h, func(row grid.Row) bool { return !isComment(&row) })
	if first < 0 {
		if lone < 0 {
			return max(0, slices.IndexFunc(h, isWide))
		}
		return lone
	}
	wide := h[first:].count(func(row *grid.Row) bool { return row.Filled() > 1 })
	if 2*wide < len(h)-first && !h.gapAbove(first) {
		return lone
	}
	if isNames(&h[first]) {
		return first
	}
	// A header can leave all its names empty but one, as over an index and a value. Headings of groups may follow it.
	for at := first - 1; at > 0 && h[at].First() == 0 && !h.gapAbove(at+1) && !h.gapAbove(at); at-- {
		if h[at-1].First() > 0 && h[at-1].Extent() == h[first].Extent() && isNames(&h[at-1]) {
			return at - 1
		}
	}
	if first > 0 && (h[first-1].First() > 0 || len(h[first-1].Cells) == 2) && !h.gapAbove(first) {
		return first - 1
	}
	return first
}

// isComment reports whether a row begins like "# Exported today" or "Account:".
func isComment(row *grid.Row) bool {
	first := row.Cell(row.First())
	if bytes.HasSuffix(first, []byte(":")) {
		return !bytes.HasSuffix(row.Cell(row.Extent()-1), []byte(":")) || row.Filled() == 1
	}
	return bytes.HasPrefix(first, []byte("#")) && row.Filled() == 1 ||
		bytes.HasPrefix(first, []byte("# ")) ||
		isMarked(row) && (first[1] == '#' || bytes.Count(first, []byte(" ")) > 1)
}

// isMarked reports whether a row begins with a # that is not part of a number, such as #1001.
func isMarked(row *grid.Row) bool {
	first := row.Cell(row.First())
	return len(first) > 1 && first[0] == '#' && infer.ShapeOf(bytes.TrimSpace(first[1:])) == infer.Worded
}

// outgrows reports whether next is the header of a table that is wider than all rows from at to it.
func (h rows) outgrows(at, next, widest int) bool {
	row := &h[next]
	if row.Extent() <= widest || row.Filled() < widest || !isNames(row) {
		return false
	}
	below := h.under(next)
	if wide := below.count(func(r *grid.Row) bool { return len(r.Cells) > widest }); 2*wide < len(below) {
		return false
	}
	if len(below) == 0 { // a table without rows, or only a long last row
		return h.gapAbove(next) && (next-at < 2 || !isNames(&h[at]))
	}
	// A table is not the preamble of a shorter one, and a row with an extra cell is not a header.
	if above := next - at; widest > 2 && above > lookBelow && above > len(h)-next && h.hasValuesUnderNames(at) {
		return false
	}
	return h.gapAbove(next) || widest <= 2 && row.Extent() > 3 || h.hasValuesUnderNames(next) ||
		!isNames(&h[at]) || 2*h[at].Filled() <= row.Filled()
}

// restarts reports whether the table really begins at next: that row is a header over values,
// and the rows from at up to it are unlike those values.
func (h rows) restarts(at, next int) bool {
	row, before := &h[next], &h[next-1]
	if next-at > maxPreamble || next+1 == len(h) || row.Filled() < min(2, h[next+1].Filled()) {
		return false
	}
	if !isNames(row) || !isDistinct(row) {
		return false
	}
	if !h.gapAbove(next) && hasDateUnderDate(before, row) {
		return false
	}
	typed := h.typedColumns(next)
	if len(typed) == 0 { // a table of text, under a title that is no header
		return h.gapAbove(next) && !h.gapAbove(next+1) &&
			h[at].First() == 0 && h[at].Filled() < row.Filled() && next-at < lookBelow
	}
	isUnnamed := func(c column) bool { return !namesColumn(row.Cell(c.index), c.shape) }
	if h.outweighs(at, next) || slices.ContainsFunc(typed, isUnnamed) {
		return false
	}
	alike := h[at:next].count(func(r *grid.Row) bool {
		return !slices.ContainsFunc(typed, func(c column) bool { return infer.ShapeOf(r.Cell(c.index)) != c.shape })
	})
	switch {
	case row.Filled() < h.under(next).usual((*grid.Row).Filled) || sameCells(row, &h[at]):
		return false
	case h.gapAbove(next) && !h.gapAbove(next+1):
		return 2*alike <= next-at || !isNames(&h[at])
	default:
		marked := before.Filled() == 1 && row.Filled() > 1 || bytes.HasPrefix(before.Cell(0), []byte("#"))
		return alike == 0 && (marked || !isNames(&h[at]) || len(typed) > 1 && next-at > 1)
	}
}

func hasDateUnderDate(upper, lower *grid.Row) bool {
	if upper.Filled() != lower.Filled() {
		return false
	}
	for i, cell := range lower.Cells {
		if infer.ShapeOf(cell) == infer.Dated && infer.ShapeOf(upper.Cell(i)) == infer.Dated {
			return true
		}
	}
	return false
}

// outweighs reports whether the rows from at to next are the file's table, and those from next a summary under it.
func (h rows) outweighs(at, next int) bool {
	above := next - at
	return above > max(2, len(h)-next) && (above > lookBelow || h[at].Filled() > h[next].Filled()) &&
		isNames(&h[at]) && h[:next].hasValuesUnderNames(at)
}

// maxPreamble bounds the work of restarts. Preambles that are narrower than their table have no bound.
const maxPreamble = 200
