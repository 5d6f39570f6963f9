package header

import (
	"bytes"
	"slices"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
)

// A section is a table among others above and below it, with what its first rows are like.
type section struct {
	Table
	spans    []grid.Span
	firstRow int // the line that the spans begin at

	header   *grid.Row // or nil
	body     rows      // all that are known
	sample   rows      // the first few of them
	shapes   []infer.Shape
	typed    bool  // some column holds numbers, dates or codes
	valuesAt []int // the columns that hold only values, and not just years
	ragged   bool  // its rows leave off their last cells
	width    int
	cells    int
	names    map[string]bool
}

func newSection(start Start, line int, header *grid.Row, body rows) *section {
	s := &section{Table: Table{Start: start, Line: line}, header: header, body: body, names: map[string]bool{}}
	s.sample = body.block(spacingOf(body))
	s.shapes, s.width, s.cells = s.sample.shapes(), s.sample.usual((*grid.Row).Extent), s.sample.usual(length)
	s.typed = slices.ContainsFunc(s.shapes, infer.Shape.IsValue)
	s.ragged = s.sample.count(func(row *grid.Row) bool { return len(row.Cells) < s.cells && row.Filled() > 1 }) > 1
	for column := range s.shapes {
		hasFigure := func(row grid.Row) bool { return isFigure(row.Cell(column)) }
		if s.holdsOnlyValues(column) && slices.ContainsFunc(s.sample, hasFigure) {
			s.valuesAt = append(s.valuesAt, column)
		}
	}
	if header != nil {
		s.width = max(s.width, header.Extent())
		for _, cell := range header.Cells {
			s.names[NameKey(cell)] = len(cell) > 0
		}
	}
	return s
}

func sectionOf(l *Layout) *section { return newSection(l.Start, l.Line(), l.Header, l.First) }

// NameKey returns what the names in a header are matched by: the Name of a cell, in lower case.
func NameKey(cell []byte) string { return strings.ToLower(Name(cell)) }

// keyOf returns a text that is the same for headers that differ only in case and spaces.
func keyOf(row *grid.Row) string {
	var key strings.Builder
	for _, cell := range row.Cells[:row.Extent()] {
		key.WriteString(NameKey(cell) + "\x00")
	}
	return key.String()
}

// spacingOf returns the least distance between two of the rows: 1, unless a blank line follows each.
func spacingOf(h rows) int {
	for i := 1; i < min(len(h), lookBelow); i++ {
		if h[i].Line-h[i-1].LastLine != 2 {
			return 1
		}
		if i > 1 {
			return 2
		}
	}
	return 1
}

// untilGap returns the first few rows, up to a blank line.
func (h rows) untilGap(spacing int) rows {
	end := min(len(h), 1)
	for end < min(len(h), lookBelow) && h[end].Line <= h[end-1].LastLine+spacing {
		end++
	}
	return h[:end]
}

// block returns the first few rows, as far as they are one table: up to a blank line, or to words after values.
func (h rows) block(spacing int) rows {
	h = h.untilGap(spacing)
	values := false
	for i := range h {
		if values && !hasValue(&h[i]) && mayHead(&h[i]) {
			return h[:i]
		}
		values = values || hasValue(&h[i])
	}
	return h
}

func hasValue(row *grid.Row) bool { return slices.ContainsFunc(row.Cells, infer.IsValue) }

// mayHead reports whether a row, seen alone, could be the header of several columns.
func mayHead(row *grid.Row) bool {
	for i := 1; i < len(row.Cells); i++ {
		if len(row.Cells[i]) > 0 && bytes.Equal(row.Cells[i], row.Cells[i-1]) {
			return false
		}
	}
	names := 0
	for _, cell := range row.Cells {
		if infer.ShapeOf(cell) > infer.Missing {
			names++
		}
	}
	return names > 1 && isNames(row) && !isComment(row)
}

// isPlain reports whether a row is data at a glance. It is quick, since it is asked of every row.
func (s *section) isPlain(row *grid.Row) bool {
	named := false
	for _, column := range s.valuesAt {
		cell := row.Cell(column)
		if isFigure(cell) {
			return true
		}
		named = named || infer.ShapeOf(cell) > infer.Missing
	}
	cells := len(row.Cells)
	switch {
	case named || cells > s.cells || cells < s.cells && !s.ragged:
		return false
	case s.valuesAt == nil && cells == s.cells:
		return true
	}
	return row.Filled() > 1
}

// isFigure reports whether a cell has digits, and is neither a year nor a name such as Q1.
func isFigure(cell []byte) bool {
	if len(cell) > 0 && cell[0]-'0' <= 9 {
		return len(cell) != len("2026") || !isYear(cell)
	}
	digits := 0
	for _, b := range cell {
		if b-'0' <= 9 {
			digits++
		}
	}
	return digits > 1 || digits == 1 && (cell[0]|0x20)-'a' > 'z'-'a'
}

// compare counts the cells of a row that are like the values in their columns, and those that are words among values.
func (s *section) compare(row *grid.Row) (alike, words int) {
	for i, usual := range s.shapes {
		shape := infer.ShapeOf(row.Cell(i))
		switch {
		case !usual.IsValue() || shape <= infer.Missing:
		case family(shape) == family(usual):
			alike++
		default:
			words++
		}
	}
	return alike, words
}

// family returns one shape for numbers and codes, which stand side by side in many a column.
func family(shape infer.Shape) infer.Shape {
	if shape == infer.Coded {
		return infer.Numeric
	}
	return shape
}

// fits reports whether a row could be data of the section.
func (s *section) fits(row *grid.Row) bool {
	alike, words := s.compare(row)
	filled := row.Filled()
	return alike > words || alike > 0 && filled >= s.width || words == 0 && filled > 1 && 2*filled > s.width
}

// sharesNames reports whether several cells of a row, and half of all, are names from the section's header.
func (s *section) sharesNames(row *grid.Row) bool {
	shared := 0
	for _, cell := range row.Cells {
		if s.names[NameKey(cell)] {
			shared++
		}
	}
	return shared > 1 && 2*shared >= row.Filled()
}

// isUnlike reports whether the rows of two sections cannot be those of one table:
// a column holds another sort of value, or is always filled in one and never in the other.
func (s *section) isUnlike(other *section) bool {
	for i := range max(len(s.shapes), len(other.shapes)) {
		own, others := family(s.shape(i)), family(other.shape(i))
		switch {
		case own == others:
		case own > infer.Missing && others > infer.Missing:
			return true
		case own == infer.Empty && i >= s.width && other.sample.alwaysFill(i),
			others == infer.Empty && s.sample.alwaysFill(i):
			return true
		}
	}
	return false
}

func (s *section) shape(column int) infer.Shape {
	if column < len(s.shapes) {
		return s.shapes[column]
	}
	return infer.Empty
}

func (h rows) alwaysFill(column int) bool {
	return !slices.ContainsFunc(h, func(row grid.Row) bool { return isRecord(&row) && len(row.Cell(column)) == 0 })
}

// isRecord reports whether a row is neither a lone cell nor a total.
func isRecord(row *grid.Row) bool { return row.Filled() > 1 && !totals.HasLabel(row.Cells) }

// holdsOnlyValues reports whether a column of the first rows has values, and no word.
func (s *section) holdsOnlyValues(column int) bool {
	isWord := func(row grid.Row) bool { return isRecord(&row) && infer.ShapeOf(row.Cell(column)) == infer.Worded }
	return s.shape(column).IsValue() && !slices.ContainsFunc(s.sample, isWord)
}

// holdAnyOf reports whether a word of the row stands in the same column of these.
func (h rows) holdAnyOf(row *grid.Row) bool {
	for i, cell := range row.Cells {
		holds := func(other grid.Row) bool { return bytes.Equal(other.Cell(i), cell) }
		if infer.ShapeOf(cell) == infer.Worded && slices.ContainsFunc(h, holds) {
			return true
		}
	}
	return false
}

func (s *section) valueColumns() int {
	return len(slices.DeleteFunc(slices.Clone(s.shapes), func(shape infer.Shape) bool { return !shape.IsValue() }))
}

// sharesYear reports whether a row has words, and no value but a year that the section's header has too.
func (s *section) sharesYear(row *grid.Row) bool {
	isOther := func(cell []byte) bool { return infer.IsValue(cell) && (!isYear(cell) || !s.names[string(cell)]) }
	return row.Filled() > 1 && slices.ContainsFunc(row.Cells, isYear) &&
		!slices.ContainsFunc(row.Cells, isOther) && !infer.IsValue(row.Cell(0))
}
