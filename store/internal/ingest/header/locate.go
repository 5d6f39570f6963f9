package header

import (
	"bytes"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

const lookBelow = 20 // rows that show what a column holds

// A head is the first rows of a file, without the blank ones.
type head []grid.Row

// locate returns the row that the table begins with: the first that could be
// a header, unless a later one has the better claim.
func (h head) locate() int {
	at := h.firstWide()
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
	if at > 0 && isComment(&h[at-1]) && h[at-1].Filled() >= h[at:].usual((*grid.Row).Extent) && isNames(&h[at-1]) && h.isData(at) {
		return at - 1
	}
	return at
}

// firstWide returns the first row of several cells, unless the table has one column.
func (h head) firstWide() int {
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
	// A header can leave all its names empty but one, as over an index and a value.
	if first > 0 && (h[first-1].First() > 0 || len(h[first-1].Cells) == 2) && !h.gapAbove(first) && !isNames(&h[first]) {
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
	return bytes.HasPrefix(first, []byte("#")) && (row.Filled() == 1 || len(first) > 1 && (first[1] == ' ' || first[1] == '#'))
}

// outgrows reports whether next is the header of a table that is wider than all rows from at to it.
func (h head) outgrows(at, next, widest int) bool {
	row := &h[next]
	if row.Extent() <= widest || row.Filled() < widest || !isNames(row) {
		return false
	}
	below := h[next+1 : min(len(h), next+1+lookBelow)]
	if wide := below.count(func(r *grid.Row) bool { return len(r.Cells) > widest }); 2*wide < len(below) || len(below) == 0 && !h.gapAbove(next) {
		return false
	}
	// A table is not the preamble of a shorter one, and a row with an extra cell is not a header.
	if above := next - at; widest > 2 && above > lookBelow && above > len(h)-next && h.hasValuesUnderNames(at) {
		return false
	}
	return h.gapAbove(next) || widest <= 2 && row.Extent() > 3 || h.hasValuesUnderNames(next) || !isNames(&h[at]) || 2*h[at].Filled() <= row.Filled()
}

// restarts reports whether next is a header over values that the rows from at to it are unlike.
func (h head) restarts(at, next int) bool {
	row, before := &h[next], &h[next-1]
	if next-at > maxPreamble || next+1 == len(h) || row.Filled() < min(2, h[next+1].Filled()) || !isNames(row) || !isDistinct(row) {
		return false
	}
	typed := h.typedColumns(next)
	if len(typed) == 0 || slices.ContainsFunc(typed, func(c column) bool { return !namesColumn(row.Cell(c.index), c.shape) }) {
		return false
	}
	alike := h[at:next].count(func(r *grid.Row) bool {
		return !slices.ContainsFunc(typed, func(c column) bool { return infer.ShapeOf(r.Cell(c.index)) != c.shape })
	})
	switch {
	case row.Filled() < h[next+1:min(len(h), next+1+lookBelow)].usual((*grid.Row).Filled) || sameCells(row, &h[at]):
		return false
	case h.gapAbove(next) && !h.gapAbove(next+1):
		return 2*alike <= next-at || !isNames(&h[at])
	default:
		marked := before.Filled() == 1 && row.Filled() > 1 || bytes.HasPrefix(before.Cell(0), []byte("#"))
		return alike == 0 && (marked || !isNames(&h[at]) || len(typed) > 1 && next-at > 1)
	}
}

// maxPreamble bounds the work of restarts. Preambles that are narrower than their table have no bound.
const maxPreamble = 200

func (h head) gapAbove(at int) bool { return at > 0 && h[at].Line > h[at-1].LastLine+1 }

func (h head) count(is func(*grid.Row) bool) int {
	n := 0
	for i := range h {
		if is(&h[i]) {
			n++
		}
	}
	return n
}

// usual returns the commonest measure of a row, and of two that tie the greater.
func (h head) usual(measure func(*grid.Row) int) int {
	best, seen := 0, map[int]int{}
	for i := range h {
		n := measure(&h[i])
		if seen[n]++; seen[n] > seen[best] || seen[n] == seen[best] && n > best {
			best = n
		}
	}
	return best
}

// A column is one that holds numbers, dates or codes.
type column struct {
	index int
	shape infer.Shape
}

// typedColumns returns the columns that hold values in the rows under at.
func (h head) typedColumns(at int) []column {
	below := h[at+1 : min(len(h), at+1+lookBelow)]
	var typed []column
	for i := range below.usual(func(row *grid.Row) int { return len(row.Cells) }) {
		tally := infer.NewTally("")
		for _, row := range below {
			if len(row.Cell(i)) > 0 {
				tally.Add(row.Cells[i], grid.Untyped, 0)
			}
		}
		if shape := tally.Shape(); shape.IsValue() {
			typed = append(typed, column{i, shape})
		}
	}
	return typed
}

func (h head) hasValuesUnderNames(at int) bool {
	return slices.ContainsFunc(h.typedColumns(at), func(c column) bool { return namesColumn(h[at].Cell(c.index), c.shape) })
}

func sameCells(a, b *grid.Row) bool {
	return slices.EqualFunc(a.Cells[:a.Extent()], b.Cells[:b.Extent()], bytes.Equal)
}
