package header

import (
	"bytes"
	"slices"
	"strconv"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// headedBy returns the new section that a row is the header of, or nil.
// If the row only may be a header, it notes its line in Headers.
//
// A header is proved by repeating names of the one before, by rows under it that cannot belong
// to the table before, or by being set off from that table with names where both have only values.
func (s *scanner) headedBy(row *grid.Row, below rows) *section {
	current, above := s.current, s.isAboveBody(row)
	titled := len(s.titlesAbove(row, nil)) > 0
	// A blank line proves little in a table that has others.
	setOff := titled || s.hasGapAbove(row) && (current == nil || current.gaps == 0)
	shares := current != nil && current.sharesNames(row)
	if current != nil && !shares && !setOff &&
		(!s.hasGapAbove(row) || len(row.Cells) == current.cells) && !namesValues(row, below) {
		return nil // as most rows do, before any costly look
	}
	if above {
		below = below[:len(below)-below.count(func(r *grid.Row) bool { return r.At >= s.layout.Start.At })]
	}
	if len(below) > 0 && below[0].Line > row.LastLine+s.spacing && isNames(&below[0]) {
		below = nil // they have a title or a header of their own
	}
	next := newSection(Start{At: row.At, Role: Begins}, row.Line, new(*row), slices.Clone(below.block(s.spacing)))
	inNotes := s.layout != nil && row.At >= s.layout.Notes
	switch {
	case shares && (next.isHeaded() || (titled || s.hasGapAbove(row)) && len(next.sample) == 0):
		return next
	case shares || !next.isHeaded():
		return nil
	case (current == nil || above || inNotes) && !next.standsAlone(inNotes):
		return nil
	case current == nil && next.valueColumns() < 2 && next.sample.holdAnyOf(row):
		return nil
	case current == nil:
		return next
	}
	unlike, several := current.isUnlike(next), next.sample.count(isRecord) > 1
	recurs := current.sample.holdAnyOf(row) || next.sample.holdAnyOf(row) ||
		!unlike && below.untilGap(s.spacing).holdAnyOf(row)
	named := namedColumns(current, next)
	switch {
	case recurs && (!unlike || next.valueColumns() < 2):
	// Its words are data, unless they label each row of the next table.
	case unlike && next.typed && (several || setOff), unlike && several && setOff, named > 0 && setOff:
		return next
	case named > 1,
		unlike && (next.typed || titled || s.hasGapAbove(row)),
		titled && !next.typed && slices.ContainsFunc(s.loose, looseRow.hasGap):
		s.Headers = append(s.Headers, row.Line)
	}
	return nil
}

// namesValues reports whether one of the next two rows has values, and a row has a cell over each of them.
func namesValues(row *grid.Row, below rows) bool {
	at := slices.IndexFunc(below[:min(len(below), 2)], func(next grid.Row) bool { return hasValue(&next) })
	if at < 0 {
		return false
	}
	for i, cell := range below[at].Cells {
		if i > 0 && len(row.Cell(i)) == 0 && infer.IsValue(cell) {
			return false
		}
	}
	return true
}

// namedColumns counts the columns in which the next section's header is the one name among values, above and below.
func namedColumns(current, next *section) int {
	named := 0
	for i, cell := range next.header.Cells {
		before := next.header.Cell(max(0, i-1))
		isName := len(cell) > 0 && (!isYear(cell) || current.names[string(cell)] || isNextYear(cell, before))
		if isName && current.holdsOnlyValues(i) && next.holdsOnlyValues(i) {
			named++
		}
	}
	return named
}

// isNextYear reports whether two cells are consecutive years. That tells a series of years from amounts such as 2010.
func isNextYear(cell, before []byte) bool {
	year, _ := strconv.Atoi(string(cell))
	return string(before) == strconv.Itoa(year-1) || string(before) == strconv.Itoa(year+1)
}

// isHeaded reports whether the header names all of the rows under it, as a title or a row of data would not.
func (s *section) isHeaded() bool {
	unnamed := min(s.header.First(), 1) // an index may have no name
	if s.header.Filled()+unnamed < s.sample.usual((*grid.Row).Filled) || s.sample.count(isRecord) == 0 {
		return false
	}
	h := append(rows{*s.header}, s.sample...)
	if s.typed && mayHead(&h[1]) && !hasValue(&h[1]) && !h.isUnits(1) {
		return false // the header is the next row
	}
	for i, shape := range s.shapes {
		if shape.IsValue() && i >= unnamed && !h.isNameOver(0, column{i, shape}) {
			return false
		}
	}
	return s.typed || !h[1:].resemble(s.header)
}

// standsAlone reports whether the section is more than a list of keys and values, such as preambles and footers are.
// under says that it lies under a table, where such lists are shorter than above one.
func (s *section) standsAlone(under bool) bool {
	records := s.sample.count(isRecord)
	if s.header.Filled() > 2 {
		return s.typed || records > 1
	}
	first, second := s.header.First(), s.header.Extent()-1
	hasDigit := func(row grid.Row) bool { return bytes.ContainsAny(row.Cell(second), "0123456789") }
	switch {
	case records < 2:
		return false
	case !s.typed:
		return (under || records > 3) && !hasDigit(*s.header) && !slices.ContainsFunc(s.sample, hasDigit)
	case !s.holdsOnlyValues(first) && !s.holdsOnlyValues(second):
		return false
	}
	sameStyle := bytes.Equal(outline(s.sample[0].Cell(second)), outline(s.sample[1].Cell(second)))
	return records > 2 || s.shape(second) != infer.Dated && (under || sameStyle)
}
