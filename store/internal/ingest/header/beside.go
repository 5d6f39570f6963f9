package header

import (
	"math"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// A strip is the columns between two that are empty all the way down.
type strip struct {
	left, right int
	lastCell    int64 // the position of the last row that has any cell in it
	lastRecord  int64 // and of the last that has several, and is no total

	layout   *Layout
	sections []*section // nil if it is no table by itself
}

// of returns the strip's cells in a row.
func (s *strip) of(row *grid.Row) *grid.Row {
	return &grid.Row{Cells: row.Cells[min(s.left, len(row.Cells)):min(s.right, len(row.Cells))]}
}

// filledColumns marks the columns that any of the rows fills.
type filledColumns []bool

func (f *filledColumns) add(row *grid.Row) {
	for i, cell := range row.Cells[:row.Extent()] {
		if i == len(*f) {
			*f = append(*f, false)
		}
		(*f)[i] = (*f)[i] || len(cell) > 0
	}
}

func (f filledColumns) strips() []*strip {
	var strips []*strip
	for i, filled := range f {
		if filled && (i == 0 || !f[i-1]) {
			strips = append(strips, &strip{left: i})
		}
		if filled {
			strips[len(strips)-1].right = i + 1
		}
	}
	return strips
}

// hasGutter reports whether an empty column divides the section's first rows.
func (s *section) hasGutter() bool {
	var filled filledColumns
	if s.header != nil {
		filled.add(s.header)
	}
	for i := range s.body {
		filled.add(&s.body[i])
	}
	return s.header != nil && len(filled.strips()) > 1
}

// sideBySide returns the tables that stand beside each other in a section, or else the section itself.
// An empty column alone proves nothing, since many a table has one as a spacer.
func (d *divider) sideBySide(s *section) ([]Table, error) {
	if d.KeepColumns || !s.hasGutter() {
		return []Table{s.Table}, nil
	}
	strips, err := d.stripsOf(s)
	if err != nil {
		return nil, err
	}
	var groups []*strip // each with the strips on its right that are no table of their own
	for _, next := range strips {
		if len(groups) > 0 && !d.standApart(groups[len(groups)-1], next) {
			continue
		}
		groups = append(groups, next)
	}
	if len(groups) < 2 {
		return []Table{s.Table}, nil
	}
	var tables []Table
	for i, group := range groups {
		right := math.MaxInt
		if i+1 < len(groups) {
			right = strips[slices.Index(strips, groups[i+1])-1].right
		}
		for _, inner := range group.sections {
			inner.View.Right = s.View.Columns(group.left, right).Right
			inner.Between = slices.Concat(s.Between, inner.Between)
			tables = append(tables, inner.Table)
		}
	}
	return tables, nil
}

// stripsOf measures the strips of a section, and divides those that could be tables.
func (d *divider) stripsOf(s *section) ([]*strip, error) {
	var filled filledColumns
	err := d.each(s.View, func(row *grid.Row) bool {
		if row.At >= s.Start.At {
			filled.add(row)
		}
		return true
	})
	strips := filled.strips()
	if err != nil || len(strips) < 2 || len(strips) > MaxTables {
		return nil, err
	}
	if first := strips[0]; first.right-first.left == 1 { // a column of labels belongs with what follows
		strips[1].left = first.left
		strips = strips[1:]
	}
	err = d.each(s.View, func(row *grid.Row) bool {
		for _, strip := range strips {
			cells := strip.of(row)
			if cells.Extent() > 0 {
				strip.lastCell = row.At
			}
			if isRecord(cells) {
				strip.lastRecord = row.At
			}
		}
		return true
	})
	for _, strip := range strips {
		if err == nil && strip.right-strip.left > 1 {
			err = d.divideStrip(strip, s)
		}
	}
	return strips, err
}

func (d *divider) divideStrip(strip *strip, s *section) error {
	view, start := s.View.Columns(strip.left, strip.right), Start{}
	if s.Start.Role == Heads && strip.of(s.header).Extent() > 0 {
		start = s.Start
	}
	l, err := Find(view.Of(d.Source), start, d.Working)
	if err != nil || l == nil || l.Header == nil || l.Doubtful || len(l.First) == 0 {
		return err
	}
	signs := len(d.Headers)
	strip.layout = l
	strip.sections, err = d.sections(view, l)
	d.Headers = d.Headers[:signs]
	return err
}

// standApart reports whether two strips are proved to be separate tables.
// If they only may be, it notes their line in Beside.
func (d *divider) standApart(left, right *strip) bool {
	if left.sections == nil || right.sections == nil {
		return false
	}
	a, b := left.sections[0], right.sections[0]
	uneven := right.lastCell < left.lastRecord || left.lastCell < right.lastRecord
	sameKey := keyOf(a.header) == keyOf(b.header)
	isLabel := func(shape infer.Shape) bool { return shape == infer.Worded || shape == infer.Dated }
	switch {
	case !slices.ContainsFunc(b.shapes, isLabel) && a.Line == b.Line && a.shape(0) != b.shape(0):
		return false // more figures for the same rows
	case b.gaps > a.gaps:
		return false // cells that only some rows have
	case a.Line != b.Line || len(right.sections) > 1 || len(left.sections) > 1:
		return b.typed || b.standsAlone(true)
	case (sameKey || len(left.layout.Skipped) > 0 && len(right.layout.Skipped) > 0) && isLabel(b.shape(0)):
		return true
	case uneven && (b.typed || len(b.body) > 1 && max(len(a.body)-len(b.body), len(b.body)-len(a.body)) > 1):
		return true
	case uneven || a.typed && b.typed && isLabel(b.shape(0)):
		d.Beside = append(d.Beside, a.Line)
	}
	return false
}

// RepeatsItsNames reports whether the header is one run of several names, twice or more, with no empty column between.
func (l *Layout) RepeatsItsNames() bool {
	names := slices.DeleteFunc(slices.Clone(l.Names), func(name string) bool { return name == "" })
	if len(names) == 0 || l.Header == nil || l.Header.Extent()-l.Header.First() != len(names) {
		return false
	}
	run := slices.Index(names[1:], names[0]) + 1
	return run > 1 && len(names)%run == 0 && slices.Equal(names[run:], names[:len(names)-run])
}
