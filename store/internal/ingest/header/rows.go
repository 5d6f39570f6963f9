package header

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/number"
)

func isYear(cell []byte) bool {
	year, err := strconv.Atoi(string(cell))
	return err == nil && year >= 1800 && year <= 2100
}

// isNames reports whether a row holds only words, or words and a series of years or dates.
func isNames(row *grid.Row) bool {
	periods := 0
	for _, cell := range row.Cells {
		switch shape := infer.ShapeOf(cell); {
		case shape == infer.Dated || shape == infer.Numeric && isYear(cell):
			periods++
		case shape.IsValue():
			return false
		}
	}
	return periods != 1
}

// namesColumn reports whether a cell stands out from the values under it.
func namesColumn(cell []byte, under infer.Shape) bool {
	shape := infer.ShapeOf(cell)
	return shape == infer.Worded || under == infer.Numeric && (shape == infer.Dated || isYear(cell))
}

func isDistinct(row *grid.Row) bool {
	seen := map[string]bool{}
	for _, cell := range row.Cells {
		if len(cell) > 0 && seen[string(cell)] {
			return false
		}
		seen[string(cell)] = true
	}
	return true
}

// isData reports whether the table has no header: its first row has values
// where the rows under it have, and a name over none of them.
func (h head) isData(at int) bool {
	row := &h[at]
	if countsColumns(row) {
		return false
	}
	if at+1 == len(h) {
		return !slices.ContainsFunc(row.Cells, func(cell []byte) bool { return infer.ShapeOf(cell) == infer.Worded || isYear(cell) }) &&
			row.Filled() > 0
	}
	alike := 0
	for _, c := range h.typedColumns(at) {
		cell := row.Cell(c.index)
		if namesColumn(cell, c.shape) && !(isYear(cell) && h.holdsYears(at+1, c.index)) {
			return false
		}
		if infer.ShapeOf(cell).IsValue() {
			alike++
		}
	}
	return alike > 0
}

func (h head) holdsYears(from, column int) bool {
	below := h[from:min(len(h), from+lookBelow)]
	return !slices.ContainsFunc(below, func(row grid.Row) bool { return len(row.Cell(column)) > 0 && !isYear(row.Cell(column)) })
}

// countsColumns reports whether a row numbers its columns, as "region,1,2,3" and "0,1,2" do.
func countsColumns(row *grid.Row) bool {
	cells := row.Cells[:row.Extent()]
	start := slices.IndexFunc(cells, func(cell []byte) bool { return infer.ShapeOf(cell).IsValue() })
	if start < 0 || len(cells)-start < 3 {
		return false
	}
	first := 1
	if start == 0 || string(cells[start]) == "0" {
		first = 0
	}
	for i, cell := range cells[start:] {
		if string(cell) != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// isGroups reports whether the row at names groups of the columns that the next row names.
func (h head) isGroups(at int) bool {
	if at+2 >= len(h) || !isNames(&h[at+1]) {
		return false
	}
	upper, lower := &h[at], &h[at+1]
	spanned := 0
	for i := 1; i < lower.Extent(); i++ {
		if len(lower.Cells[i]) > 0 && (len(upper.Cell(i)) == 0 || bytes.Equal(upper.Cell(i), upper.Cell(i-1))) {
			spanned++
		}
	}
	if spanned == 0 || lower.Extent() > len(upper.Cells) && upper.Filled() == len(upper.Cells) {
		return false
	}
	typed, named := h.typedColumns(at+1), 0
	for _, c := range typed {
		switch cell := lower.Cell(c.index); {
		case namesColumn(cell, c.shape) && !(isYear(cell) && h.holdsYears(at+2, c.index)):
			named++
		case len(cell) > 0:
			return false
		}
	}
	return named > 0
}

// completes reports whether a header needs the row above it to tell its columns apart.
func completes(upper, lower *grid.Row) bool {
	return !isComment(upper) && upper.Extent() > 1 && upper.Extent() <= len(lower.Cells) && (!isDistinct(lower) || lower.First() > upper.First())
}

var unit = regexp.MustCompile(`^(?:[(\[].*[)\]]|°.{0,2}|\S{1,4}/(?:[shLl]|k?[gm][²³23]?|min|day|yr|unit|kWh)|[kcmµMG]?(?:[mglLsVAWNJ]|Wh|Pa|Hz)[²³23]?|` +
	`(?i:t|h|d|min|sec|hrs?|hours|days|years|pcs|pieces|units?|count|lbs?|oz|ft|mi|mph|hPa|bar|psi|ppm|rpm|deg|degC|percent|dollars|euros))$`)

// isUnits reports whether the row at, under the header, gives the units of the columns.
func (h head) isUnits(at int) bool {
	if at+1 >= len(h) || slices.ContainsFunc(h[at].Cells, func(cell []byte) bool { return infer.ShapeOf(cell).IsValue() }) {
		return false
	}
	row, typed := &h[at], h.typedColumns(at)
	var known, unknown, dashes, labels, blanks int
	for i := range max(row.Extent(), h[at+1].Extent()) {
		cell := row.Cell(i)
		overValues := slices.ContainsFunc(typed, func(c column) bool { return c.index == i })
		shape := infer.ShapeOf(cell)
		isUnit := shape == infer.Worded && (number.IsUnit(cell) || unit.Match(cell))
		switch {
		case !overValues && shape == infer.Worded && !isUnit:
			labels++
		case !overValues:
			blanks++
		case string(cell) == "-":
			dashes++
		case isUnit:
			known++
		case shape == infer.Worded:
			unknown++
		}
	}
	if known > labels && known >= unknown {
		return true
	}
	// Other words are units only in a row that has nothing to say of the columns of text.
	return labels == 0 && (blanks > 0 && known+unknown+dashes > 0 || known+unknown > 1 && isDistinct(row))
}

// echoes reports whether a name in the header is also a value of its column, in a table that is all text.
func (h head) echoes(header *grid.Row) bool {
	if len(h) == 0 || slices.ContainsFunc(h[0].Cells, func(cell []byte) bool { return infer.ShapeOf(cell).IsValue() }) {
		return false
	}
	return slices.ContainsFunc(h, func(row grid.Row) bool {
		for i, cell := range row.Cells {
			if len(cell) > 0 && bytes.Equal(cell, header.Cell(i)) {
				return !sameCells(&row, header) || header.Filled() == 1
			}
		}
		return false
	})
}

// isProse reports whether all rows are single cells, and the first and most others are phrases.
func (h head) isProse() bool {
	isPhrase := func(row *grid.Row) bool { return bytes.Count(row.Cell(row.First()), []byte(" ")) > 1 }
	phrases := h.count(isPhrase)
	return len(h) <= lookBelow && !slices.ContainsFunc(h, func(row grid.Row) bool { return row.Filled() > 1 }) &&
		(isPhrase(&h[0]) && 2*phrases > len(h) || len(h) == 1)
}

func (h head) wordy(columns int) []bool {
	const enough = 200
	wordy := make([]bool, columns)
	for i := range wordy {
		words := 0
		for _, row := range h {
			if shape := infer.ShapeOf(row.Cell(i)); shape == infer.Worded {
				words++
			} else if shape != infer.Empty {
				break
			}
			if wordy[i] = words == enough; wordy[i] {
				break
			}
		}
	}
	return wordy
}
