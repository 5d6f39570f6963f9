package columns

import (
	"math"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

// A term is an expression to sort by.
type term struct {
	*rel.Expr
	vector.Direction
}

func termsOf(order []rel.Order) []term {
	terms := make([]term, len(order))
	for i, o := range order {
		nullsLast := o.Nulls == "LAST" || o.Nulls == "" && o.Descending
		terms[i] = term{rel.WithoutAliases(o.Expr), vector.Direction{Descending: o.Descending, NullsLast: nullsLast}}
	}
	return terms
}

func ascending(list []*rel.Expr) []term {
	terms := make([]term, len(list))
	for i, e := range list {
		terms[i].Expr = e
	}
	return terms
}

// An ordering says how the rows of a source come into the order that SQLite gives them.
// They are sorted only when that shows.
type ordering struct {
	terms []term
	// settled says that rows which the terms do not tell apart are in SQLite's order already.
	settled bool
}

// by returns the ordering after a sort by some terms, in which ties keep their order.
func (o ordering) by(terms []term) ordering {
	all := slices.Clip(terms)
	for _, t := range o.terms {
		if o.settled && !hasTerm(all, t.Expr) {
			all = append(all, t)
		}
	}
	return ordering{all, o.settled}
}

func hasTerm(terms []term, e *rel.Expr) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return rel.Same(t.Expr, e) })
}

// sorted are the rows of a source in the order of some terms.
type sorted struct {
	rows []int32
	keys [][]uint64 // for each term, by row
}

// tie reports whether the row at a place, from 0, equals the one before it in the first so many terms.
func (s *sorted) tie(place, terms int) bool {
	if place == 0 {
		return false
	}
	a, b := s.rows[place-1], s.rows[place]
	for _, key := range s.keys[:terms] {
		if key[a] != key[b] {
			return false
		}
	}
	return true
}

func (r *Run) sortKey(s *source, t term) (*vector.Vector, error) {
	if carriesMore(t.Expr) {
		return nil, errCollation
	}
	return r.vectorOf(s, t.Expr)
}

func (r *Run) sort(s *source, terms []term) (*sorted, error) {
	if err := r.spend(8 * s.rows * (len(terms) + 2)); err != nil {
		return nil, err
	}
	keys := make([][]uint64, len(terms))
	for i, t := range terms {
		v, err := r.sortKey(s, t)
		if err != nil {
			return nil, err
		}
		keys[i], err = v.SortKeys(r.ctx, t.Direction)
		if err != nil {
			return nil, err
		}
	}
	rows, err := vector.Sort(r.ctx, s.rows, keys)
	return &sorted{rows, keys}, err
}

// leading returns a source whose first count rows, once it is sorted, are those of s. It has few others.
func (r *Run) leading(s *source, terms []term, count int) (*source, error) {
	const worthwhile = 8 // rows for each that is wanted
	if s.rows/worthwhile <= count {
		return s, nil
	}
	var sure, level []int32 // nil stands for all
	tied := s
	for _, t := range terms {
		if tied.rows/worthwhile <= count {
			break
		}
		v, err := r.sortKey(tied, t)
		if err != nil {
			return nil, err
		}
		before, equal, err := v.Leading(r.ctx, count-len(sure), t.Direction)
		if err != nil {
			return nil, err
		}
		if len(before) > 0 {
			sure = append(sure, compose(level, before)...)
		}
		if len(equal) < tied.rows {
			level = compose(level, equal)
			tied = r.subset(s, level)
		}
	}
	if tied.rows/worthwhile > count { // they tie in every term
		level = compose(level, vector.Sequence(count))
	}
	return r.subset(s, append(sure, level...)), nil
}

// page returns count rows of a result, after the first so many, in SQLite's order.
func (r *Run) page(of *result, offset, count int) (*result, error) {
	offset = min(offset, of.rows)
	end := offset + min(count, of.rows-offset)
	o := of.ordering
	for n := 1; n <= len(o.terms); n++ { // where the terms have all the outputs, no tie can be seen
		if all(of.outputs, func(e *rel.Expr) bool { return hasTerm(o.terms[:n], e) && of.hasNoTwins(e) }) {
			o = ordering{o.terms[:n], true}
		}
	}
	switch {
	case of.rows <= 1 || offset == end, len(o.terms) == 0 && o.settled:
		if end-offset == of.rows {
			return &result{of.source, of.outputs, ordering{settled: true}}, nil
		}
		return &result{r.subset(of.source, vector.Sequence(end)[offset:]), of.outputs, ordering{settled: true}}, nil
	case len(o.terms) == 0:
		return nil, errOrder
	}
	first, err := r.leading(of.source, o.terms, end+1)
	if err != nil {
		return nil, err
	}
	s, err := r.sort(first, o.terms)
	if err != nil {
		return nil, err
	}
	for place := offset; !o.settled && place <= min(end, first.rows-1); place++ {
		if s.tie(place, len(o.terms)) {
			return nil, errOrder
		}
	}
	return &result{r.subset(first, s.rows[offset:end]), of.outputs, ordering{settled: true}}, nil
}

// hasNoTwins reports whether values of an output that are equal are sure to look the same, which 1 and 1.0 do not.
func (of *result) hasNoTwins(e *rel.Expr) bool {
	known := of.fetched.of(e)
	return known != nil && known.Kind != vector.Mixed || e.Ref.Column() != nil ||
		e.Type.Kind != rel.Unknown && e.Type.Kind != rel.Number
}

// limitsOf returns a query's OFFSET and LIMIT.
func limitsOf(q *rel.Query) (offset, count int, err error) {
	limits := []int{0, math.MaxInt32}
	for i, e := range []*rel.Expr{q.Offset, q.Limit} {
		if e == nil {
			continue
		}
		if e.Op != rel.Literal || e.Value.Kind() != table.KindInt {
			return 0, 0, refusal("its LIMIT or OFFSET is no plain number")
		}
		if n := e.Value.Int(); n >= 0 {
			limits[i] = int(min(n, math.MaxInt32))
		}
	}
	return limits[0], limits[1], nil
}

// distinct keeps the first of the rows that have the same outputs.
func (r *Run) distinct(of *result) (*result, error) {
	var err error
	if of.settled && len(of.terms) > 0 {
		of, err = r.page(of, 0, of.rows)
		if err != nil {
			return nil, err
		}
	}
	_, rows, err := r.distinctValues(of.source, of.outputs)
	return &result{rows, of.outputs, ordering{settled: of.settled}}, err
}

// distinctValues returns the sets of values that some expressions have, and the source that holds each set once.
func (r *Run) distinctValues(of *source, list []*rel.Expr) (*sets, *source, error) {
	if slices.ContainsFunc(list, carriesMore) {
		return nil, nil, errCollation
	}
	vectors, err := r.vectorsOf(of, list)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(vectors, (*vector.Vector).HasTwins) {
		return nil, nil, errTwins
	}
	s, err := r.number(vectors, of.rows)
	if err != nil {
		return nil, nil, err
	}
	var held values
	for i, e := range list {
		held.add(e, s.Vector(i))
	}
	return s, held.source(s.Len()), nil
}
