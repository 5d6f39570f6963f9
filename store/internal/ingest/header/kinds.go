package header

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

func isYear(cell []byte) bool {
	year, err := strconv.Atoi(string(cell))
	return err == nil && year >= 1800 && year <= 2100
}

// isNames reports whether a row holds only words, or words and a series of years or dates.
func isNames(row *grid.Row) bool {
	periods := 0
	for _, cell := range row.Cells {
		shape := infer.ShapeOf(cell)
		switch {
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
func (h rows) isData(at int) bool {
	row := &h[at]
	if countsColumns(row) {
		return false
	}
	if at+1 == len(h) {
		return isLoneRecord(row)
	}
	alike, named := false, false
	for _, c := range h.typedColumns(at) {
		shape := infer.ShapeOf(row.Cell(c.index))
		if shape == infer.Dated && c.shape == infer.Dated {
			return true // a date is no name for other dates, whatever stands beside it
		}
		alike, named = alike || shape.IsValue(), named || h.isNameOver(at, c)
	}
	return alike && !named
}

// isLoneRecord reports whether a row with none under it is data: it has no word, or a value that cannot be a name.
func isLoneRecord(row *grid.Row) bool {
	mayName := func(cell []byte) bool { return infer.ShapeOf(cell) == infer.Worded || isYear(cell) }
	isValue := func(cell []byte) bool { return infer.IsValue(cell) && !isYear(cell) }
	if !slices.ContainsFunc(row.Cells, mayName) {
		return row.Filled() > 0
	}
	return slices.ContainsFunc(row.Cells, isValue) && (!isNames(row) || isValue(row.Cell(0)))
}

// isNameOver reports whether the row at names a column. A year is no name over other years.
func (h rows) isNameOver(at int, c column) bool {
	cell := h[at].Cell(c.index)
	isOther := func(row grid.Row) bool { return len(row.Cell(c.index)) > 0 && !isYear(row.Cell(c.index)) }
	return namesColumn(cell, c.shape) && (!isYear(cell) || slices.ContainsFunc(h.under(at), isOther))
}

// countsColumns reports whether a row numbers its columns, as "region,1,2,3" and "0,1,2" do.
func countsColumns(row *grid.Row) bool {
	cells := row.Cells[:row.Extent()]
	start := slices.IndexFunc(cells, infer.IsValue)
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
func (h rows) isGroups(at int) bool {
	if at+2 >= len(h) || !isNames(&h[at+1]) || h.metadata(at+1) > 2 {
		return false
	}
	upper, lower := &h[at], &h[at+1]
	spanned := 0
	for i := 1; i < lower.Extent(); i++ {
		if len(lower.Cells[i]) > 0 && (len(upper.Cell(i)) == 0 || bytes.Equal(upper.Cell(i), upper.Cell(i-1))) {
			spanned++
		}
	}
	if lower.Extent() > len(upper.Cells) && upper.Filled() == len(upper.Cells) {
		return false
	}
	typed, named := h.typedColumns(at+1), 0
	for _, c := range typed {
		switch {
		case h.isNameOver(at+1, c):
			named++
		case len(lower.Cell(c.index)) > 0:
			return false
		}
	}
	if spanned == 0 { // both rows are full, so only words over several columns of values tell that the lower is no data
		return named > 1 && isDistinct(lower) && lower.Filled() >= upper.Filled() && !h.isUnits(at+1)
	}
	return named > 0
}

// completes reports whether a header needs the row above it to tell its columns apart.
func completes(upper, lower *grid.Row) bool {
	return !isComment(upper) && upper.Extent() > 1 && upper.Extent() <= len(lower.Cells) &&
		(!isDistinct(lower) || lower.First() > upper.First())
}

// resemble reports whether the header could be one more of these rows: it has no name for any
// column of values or, in a table that is all text, one of its names recurs or is built like the cells under it.
func (h rows) resemble(header *grid.Row) bool {
	if len(h) == 0 {
		return false
	}
	if slices.ContainsFunc(h[0].Cells, infer.IsValue) {
		for i, shape := range h[:min(len(h), lookBelow)].shapes() {
			if shape.IsValue() && (infer.ShapeOf(header.Cell(i)) > infer.Missing || i == 0 || i >= header.Extent()) {
				return false
			}
		}
		return header.Filled() < header.Extent()-header.First()
	}
	for i, name := range header.Cells {
		differs := func(row grid.Row) bool { return !bytes.Equal(outline(row.Cell(i)), outline(name)) }
		recurs := func(row grid.Row) bool {
			return bytes.Equal(row.Cell(i), name) && (!sameCells(&row, header) || header.Filled() == 1)
		}
		if len(name) > 0 && slices.ContainsFunc(h, recurs) ||
			bytes.ContainsAny(name, "@0123456789") && !slices.ContainsFunc(h[:min(len(h), lookBelow)], differs) {
			return true
		}
	}
	return false
}

// outline returns a cell with "a" for each run of letters and "0" for each of digits.
func outline(cell []byte) []byte {
	return slices.Compact(bytes.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r):
			return 'a'
		case unicode.IsDigit(r):
			return '0'
		}
		return r
	}, cell))
}

// isProse reports whether all rows are single cells, and the first and most others are phrases.
func (h rows) isProse() bool {
	isPhrase := func(row *grid.Row) bool { return bytes.Count(row.Cell(row.First()), []byte(" ")) > 1 }
	phrases := h.count(isPhrase)
	return len(h) <= lookBelow && !slices.ContainsFunc(h, func(row grid.Row) bool { return row.Filled() > 1 }) &&
		(isPhrase(&h[0]) && 2*phrases > len(h) || len(h) == 1)
}

// wordy reports for each column whether it begins with so many words, and nothing else, that it must be text.
func (h rows) wordy(columns int) []bool {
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
			if words == enough {
				wordy[i] = true
				break
			}
		}
	}
	return wordy
}
