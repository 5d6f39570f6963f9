package columns

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// A source is some rows, which hold the values of some expressions: a dataset's columns, a subquery's,
// those of joined rows, or the keys and aggregates of groups. Nothing is read or worked out until it is asked for.
type source struct {
	rows  int
	holds func(e *rel.Expr) bool
	// fetch returns the values of an expression that is held, in some rows. nil stands for all.
	fetch func(e *rel.Expr, rows []int32) (*vector.Vector, error)

	fetched values
}

// values are the vectors of some expressions.
type values struct {
	exprs   []*rel.Expr
	vectors []*vector.Vector
}

func (v *values) add(e *rel.Expr, vector *vector.Vector) {
	v.exprs, v.vectors = append(v.exprs, e), append(v.vectors, vector)
}

// of returns the vector of an expression, or nil.
func (v *values) of(e *rel.Expr) *vector.Vector {
	if at := indexOf(v.exprs, e); at >= 0 {
		return v.vectors[at]
	}
	return nil
}

func indexOf(list []*rel.Expr, e *rel.Expr) int {
	return slices.IndexFunc(list, func(other *rel.Expr) bool { return rel.Same(e, other) })
}

// appendNew adds to a list those expressions that it does not have yet.
func appendNew(list []*rel.Expr, more ...*rel.Expr) []*rel.Expr {
	for _, e := range more {
		if indexOf(list, e) < 0 {
			list = append(list, e)
		}
	}
	return list
}

// source returns the source that holds the values, which have so many rows.
func (v *values) source(rows int) *source {
	return &source{rows: rows, holds: func(e *rel.Expr) bool { return v.of(e) != nil }, fetched: *v}
}

// read returns the values of an expression that is held, in some rows. nil stands for all.
func (s *source) read(e *rel.Expr, rows []int32) (*vector.Vector, error) {
	known := s.fetched.of(e)
	switch {
	case known != nil && rows == nil:
		return known, nil
	case known != nil:
		return known.Take(rows), nil
	}
	v, err := s.fetch(e, rows)
	if err == nil && rows == nil {
		s.fetched.add(e, v)
	}
	return v, err
}

// wholeSource returns a source whose values can only be had for all rows at once.
func wholeSource(rows int, holds func(*rel.Expr) bool, whole func(*rel.Expr) (*vector.Vector, error)) *source {
	s := &source{rows: rows, holds: holds}
	s.fetch = func(e *rel.Expr, some []int32) (*vector.Vector, error) {
		if some == nil {
			return whole(e)
		}
		v, err := s.read(e, nil)
		if err != nil {
			return nil, err
		}
		return v.Take(some), nil
	}
	return s
}

// A selection is some rows of a source. nil stands for all.
type selection struct {
	from *source
	rows []int32
}

// beside returns the source whose rows are those of some selections, side by side. Each has count rows.
func (r *Run) beside(count int, selections ...selection) *source {
	holder := func(e *rel.Expr) int {
		return slices.IndexFunc(selections, func(s selection) bool { return s.from.holds(e) })
	}
	return &source{
		rows:  count,
		holds: func(e *rel.Expr) bool { return holder(e) >= 0 },
		fetch: func(e *rel.Expr, rows []int32) (*vector.Vector, error) {
			s := selections[holder(e)]
			rows = compose(s.rows, rows)
			if err := r.spend(8 * len(rows)); err != nil {
				return nil, err
			}
			return s.from.read(e, rows)
		},
	}
}

// subset returns the source of some rows of another.
func (r *Run) subset(s *source, rows []int32) *source {
	if rows == nil {
		rows = []int32{}
	}
	return r.beside(len(rows), selection{s, rows})
}

// compose returns the rows that are at some places of a list, from 1. For either, nil stands for all.
func compose(list, places []int32) []int32 {
	if list == nil {
		return places
	}
	if places == nil {
		return list
	}
	rows := make([]int32, len(places))
	for i, place := range places {
		if place != 0 {
			rows[i] = list[place-1]
		}
	}
	return rows
}

func columnsOf(s *rel.Source) func(*rel.Expr) bool {
	return func(e *rel.Expr) bool { return e.Op == rel.Column && e.Ref.Source == s }
}

// dataset returns the source of a stored table.
func (r *Run) dataset(s *rel.Source) (*source, error) {
	d, rows := s.Dataset, -1
	for i := 0; i < len(d.Columns) && rows < 0; i++ {
		if part := r.engine.places[&d.Columns[i]]; part.Table != nil {
			rows = part.Rows()
		}
	}
	if rows < 0 || r.engine.afford(4*rows) != nil || rows >= maxRows {
		return nil, errMemory
	}
	fetch := func(e *rel.Expr, some []int32) (*vector.Vector, error) {
		c := field{Column: e.Ref.Column()}
		if isDayOf(e) {
			c = field{e.Args[0].Ref.Column(), true}
		}
		switch {
		case e.Ref.Index == rel.RowID:
			return r.rowNumbers(rows, some)
		case r.engine.places[c.Column].Table == nil:
			return nil, errNotNative
		case some == nil:
			return r.engine.stored(r.ctx, c)
		default:
			return r.engine.storedAt(r.ctx, c, some)
		}
	}
	holds := func(e *rel.Expr) bool { return columnsOf(s)(e) || isDayOf(e) && e.Args[0].Ref.Source == s }
	return &source{rows: rows, holds: holds, fetch: fetch}, nil
}

// rowNumbers returns the vector of the numbers of some of count rows. nil stands for all.
func (r *Run) rowNumbers(count int, rows []int32) (*vector.Vector, error) {
	if rows == nil {
		rows = vector.Sequence(count)
	}
	words := make([]int64, len(rows)+1)
	for i, row := range rows {
		words[i+1] = int64(row)
		if row == 0 {
			words[i+1] = vector.Null
		}
	}
	return vector.New(vector.Int, words, nil), r.spend(8 * len(words))
}

// derived returns the source that reads a result as the table s.
// Its columns are the outputs, and then the terms of the order.
func (r *Run) derived(s *rel.Source, from *result) *source {
	// The columns of the same few rows share one subset.
	// In a chain of subqueries, the work would otherwise double at each.
	some := result{outputs: from.outputs, ordering: from.ordering}
	var someRows []int32
	fetch := func(e *rel.Expr, rows []int32) (*vector.Vector, error) {
		if e.Ref.Index == rel.RowID {
			return r.rowNumbers(from.rows, rows)
		}
		if rows == nil {
			return r.output(from, e.Ref.Index)
		}
		if slices.Contains(rows, 0) || len(rows) > from.rows/2 {
			whole, err := r.output(from, e.Ref.Index)
			if err != nil {
				return nil, err
			}
			return whole.Take(rows), nil
		}
		if some.source == nil || !slices.Equal(rows, someRows) {
			some.source, someRows = r.subset(from.source, rows), rows
		}
		return r.output(&some, e.Ref.Index)
	}
	return &source{rows: from.rows, holds: columnsOf(s), fetch: fetch}
}
