package grid

import (
	"errors"
	"math"
	"slices"
	"sort"
)

// A Span is the rows of a Source that begin at From or later and before To.
type Span struct{ From, To int64 }

// Holds reports whether a position is in the span.
func (s Span) Holds(at int64) bool { return at >= s.From && at < s.To }

// An Area is the cells of some rows, from the column Left up to the one before Right.
type Area struct {
	Span
	Left, Right int
}

// A View selects the cells of one table in a Source. Rows keep their positions and their lines.
type View struct {
	Spans       []Span // rising; the first begins at a row, or at 0
	Line        int    // of the row that it begins at
	Left, Right int
	Holes       []Area // are empty
}

// Everything returns the view that leaves nothing out.
func Everything() View { return View{Spans: []Span{{0, math.MaxInt64}}, Right: math.MaxInt} }

// Bounds returns the span from the view's first row to its last.
func (v View) Bounds() Span { return Span{v.Spans[0].From, v.Spans[len(v.Spans)-1].To} }

// Holds reports whether the view has the row at a position.
func (v View) Holds(at int64) bool {
	i := sort.Search(len(v.Spans), func(i int) bool { return v.Spans[i].To > at })
	return i < len(v.Spans) && v.Spans[i].Holds(at)
}

// Rows narrows the view to the rows in the spans, of which it must have at least one.
// line is that of the row at which the first span begins.
func (v View) Rows(line int, spans ...Span) View {
	own := v.Spans
	if spans[0].From > own[0].From {
		v.Line = line
	}
	v.Spans = nil
	for len(own) > 0 && len(spans) > 0 {
		if both := (Span{max(own[0].From, spans[0].From), min(own[0].To, spans[0].To)}); both.From < both.To {
			v.Spans = append(v.Spans, both)
		}
		if own[0].To < spans[0].To {
			own = own[1:]
		} else {
			spans = spans[1:]
		}
	}
	return v
}

// Columns returns the view's own columns from left up to the one before right.
func (v View) Columns(left, right int) View {
	v.Left, v.Right = v.Left+left, v.Left+min(right, v.Right-v.Left)
	return v
}

func (v View) cutsCells() bool { return v.Left > 0 || v.Right < math.MaxInt || v.Holes != nil }

// Of returns the source as the view shows it.
func (v View) Of(source Source) Source {
	if !v.cutsCells() && slices.Equal(v.Spans, Everything().Spans) {
		return source
	}
	s := &viewed{View: v, source: source}
	if from := v.Bounds().From; from > 0 {
		// A fault here is met again by the first real scan.
		_, _ = source.Scan(from, from+1, func(row *Row) bool {
			s.linesBefore = v.Line - row.Line
			return false
		})
	}
	return s
}

// viewed implements Source. Its first chunk begins at 0, and passes over all before the view without reading it.
type viewed struct {
	View
	source      Source
	linesBefore int
}

func (s *viewed) Cuts(size int64) ([]int64, error) {
	all, err := s.source.Cuts(size)
	if err != nil {
		return nil, err
	}
	bounds, cuts := s.Bounds(), []int64{0}
	end := min(bounds.To, all[len(all)-1])
	for _, cut := range all {
		if cut > bounds.From && cut < end {
			cuts = append(cuts, cut)
		}
	}
	return append(cuts, end), nil
}

func (s *viewed) Tail() (int64, error) {
	cuts, err := s.Cuts(blockSize)
	if err != nil {
		return 0, err
	}
	return cuts[max(0, len(cuts)-3)], nil // the last chunk may hold a single row
}

func (s *viewed) Scan(from, to int64, visit func(*Row) bool) (Scanned, error) {
	bounds, lines, cuts := s.Bounds(), 0, s.cutsCells()
	if from < bounds.From {
		if to <= bounds.From {
			return Scanned{End: to}, nil
		}
		from, lines = bounds.From, s.linesBefore
	}
	var shown Row
	scanned, err := s.source.Scan(from, min(to, bounds.To), func(row *Row) bool {
		if !s.Holds(row.At) {
			return true
		}
		shown = *row
		shown.Line, shown.LastLine = row.Line+lines, row.LastLine+lines
		if cuts {
			s.cut(&shown)
		}
		return cuts && shown.Extent() == 0 || visit(&shown)
	})
	if at, ok := errors.AsType[*LineError](err); ok {
		at.Line += lines
	}
	scanned.Lines += lines
	return scanned, err
}

// cut takes from a row the cells that the view leaves out.
func (v View) cut(row *Row) {
	for _, hole := range v.Holes {
		if hole.Holds(row.At) {
			clear(within(row.Cells, hole.Left, hole.Right))
		}
	}
	row.Cells, row.Kinds = within(row.Cells, v.Left, v.Right), within(row.Kinds, v.Left, v.Right)
}

func within[T any](cells []T, left, right int) []T {
	return cells[min(left, len(cells)):min(right, len(cells))]
}

// End returns the position after a source's last row.
func End(source Source) (int64, error) {
	cuts, err := source.Cuts(math.MaxInt64 / 2)
	if err != nil {
		return 0, err
	}
	return cuts[len(cuts)-1], nil
}

// Each calls visit with the rows of a source, until it returns false.
func Each(source Source, visit func(*Row) bool) error {
	end, err := End(source)
	if err == nil {
		_, err = source.Scan(0, end, visit)
	}
	return err
}
