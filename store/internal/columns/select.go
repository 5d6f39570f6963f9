package columns

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

// A result is the rows of a query.
type result struct {
	*source
	outputs []*rel.Expr
	ordering
}

// output returns the vector of a column. After the outputs, the terms of the ordering count as columns too.
func (r *Run) output(of *result, column int) (*vector.Vector, error) {
	if column >= len(of.outputs) {
		return r.sortKey(of.source, of.terms[column-len(of.outputs)])
	}
	if carriesMore(of.outputs[column]) {
		return nil, errCollation
	}
	return r.vectorOf(of.source, of.outputs[column])
}

// query runs a query that reads nothing from those around it. It gives at most so many rows.
func (r *Run) query(q *rel.Query, most int) (*result, error) {
	if q.Unclear {
		return nil, errNotNative
	}
	offset, count, err := limitsOf(q)
	if err != nil {
		return nil, err
	}
	run := r.selection
	if len(q.Rows) > 0 {
		run = constants
	} else if len(q.Arms) > 0 {
		run = func(q *rel.Query) (*result, error) { return r.compound(q, most != allRows) }
	}
	found, err := run(q)
	if err != nil {
		return nil, err
	}
	if q.Limit == nil && most == allRows {
		return found, nil
	}
	return r.page(found, offset, min(count, most))
}

// selection runs a SELECT up to its LIMIT.
func (r *Run) selection(q *rel.Query) (*result, error) {
	found, err := r.rowsOrGroups(q)
	if err != nil {
		return nil, err
	}
	found.outputs = rel.RewriteAll(q.Selected(), rel.WithoutAliases)
	order, later := termsOf(q.OrderBy), slices.Clone(found.outputs)
	for _, t := range order {
		later = append(later, t.Expr)
	}
	found, err = r.withWindows(found, later)
	if err == nil && q.Distinct {
		found, err = r.distinct(found)
	}
	if err != nil {
		return nil, err
	}
	found.ordering = found.by(order)
	return found, nil
}

// rowsOrGroups runs a SELECT up to and including its HAVING.
func (r *Run) rowsOrGroups(q *rel.Query) (*result, error) {
	var f *flow
	var order ordering
	var err error
	if q.IsGrouped() {
		var g *groups
		g, err = r.groupsOf(q)
		if err != nil {
			return nil, err
		}
		order = orderOfGroups(q)
		f, err = r.join([]member{{source: g.source}}, q.Having)
	} else {
		f, order, err = r.from(q, nil)
		if err == nil && len(q.OrderBy) == 0 && r.loops[q] != nil && f.estimate > 4*float64(f.mostRows())+1e5 {
			err = errStopsEarly
		}
	}
	if err != nil {
		return nil, err
	}
	s, err := f.collect()
	if err == nil && !q.IsGrouped() {
		r.matched[q] = int64(s.rows)
	}
	return &result{source: s, ordering: order}, err
}

// groupsOf groups the rows of a SELECT, unless that was done before.
func (r *Run) groupsOf(q *rel.Query) (*groups, error) {
	return r.groups.get(q, func() (*groups, error) {
		f, _, err := r.from(q, nil)
		if err != nil {
			return nil, err
		}
		keys := appendNew(nil, rel.RewriteAll(q.GroupBy, rel.WithoutAliases)...)
		later := rel.RewriteAll(q.AfterGrouping(), rel.WithoutAliases)
		measures := appendNew(nil, rel.RewriteAll(q.Aggregates(), rel.WithoutAliases)...)
		for _, e := range later {
			measures = appendNew(measures, r.bareColumns(e, keys, q.From)...)
		}
		g, err := r.group(f, keys, measures)
		if err == nil {
			r.matched[q] = g.matched
		}
		return g, err
	})
}

// bareColumns returns the columns of some sources that an expression reads outside any key and any aggregate.
func (r *Run) bareColumns(e *rel.Expr, keys []*rel.Expr, from []*rel.Source) (bare []*rel.Expr) {
	if e.IsAggregate() || indexOf(keys, e) >= 0 {
		return nil
	}
	if e.Op == rel.Column && slices.Contains(from, e.Ref.Source) {
		return []*rel.Expr{e}
	}
	parts := e.Children()
	if e.Query != nil {
		parts = slices.Concat(parts, r.outerColumns(e.Query))
	}
	for _, part := range parts {
		bare = append(bare, r.bareColumns(part, keys, from)...)
	}
	return bare
}

// SortsGroups reports whether SQLite finds the groups of a SELECT by sorting.
// It does not where its rows are in a fitting order already.
func SortsGroups(q *rel.Query) bool {
	isRowID := func(e *rel.Expr) bool { return e.Resolved().Ref.Index == rel.RowID }
	isSorted := func(inner *rel.Query) bool {
		return len(inner.OrderBy) > 0 || slices.ContainsFunc(inner.Selected(), isRowID)
	}
	readsSorted := func(s *rel.Source) bool { return slices.ContainsFunc(s.Query.Queries(), isSorted) }
	return len(q.GroupBy) == 0 || !slices.ContainsFunc(q.GroupBy, isRowID) && !slices.ContainsFunc(q.From, readsSorted)
}

// orderOfGroups returns the order in which SQLite gives the groups of a SELECT.
func orderOfGroups(q *rel.Query) ordering {
	if !SortsGroups(q) || slices.ContainsFunc(q.AfterGrouping(), (*rel.Expr).HasWindow) {
		return ordering{}
	}
	terms := ascending(rel.RewriteAll(q.GroupBy, rel.WithoutAliases))
	for i := 0; i < len(terms) && len(terms) == len(q.OrderBy); i++ { // it takes the directions of an ORDER BY as long
		descending := q.OrderBy[i].Descending
		terms[i].Direction = vector.Direction{Descending: descending, NullsLast: descending}
	}
	return ordering{terms, true}
}

// from joins and filters the sources of a SELECT. outer, unless it is nil, is joined in front of them.
func (r *Run) from(q *rel.Query, outer *member) (*flow, ordering, error) {
	var members []member
	if outer != nil {
		members = append(members, *outer)
	} else if len(q.From) == 0 {
		members = append(members, member{source: new(values).source(1)})
	}
	var orders []ordering
	for _, s := range q.From {
		m := member{
			on:           s.On,
			keepsEarlier: s.Join == rel.LeftJoin || s.Join == rel.FullJoin,
			keepsOwn:     s.Join == rel.RightJoin || s.Join == rel.FullJoin,
		}
		if m.keepsOwn && outer != nil {
			return nil, ordering{}, errCorrelated
		}
		if err := r.engine.ReadAhead(r.ctx, readWhole(q, s)); err != nil {
			return nil, ordering{}, err
		}
		source, order, err := r.sourceOf(s, len(q.From) > 1 || outer != nil)
		if err != nil {
			return nil, ordering{}, err
		}
		m.source = source
		members, orders = append(members, m), append(orders, order)
	}
	f, err := r.join(members, q.Where)
	if err != nil {
		return nil, ordering{}, err
	}
	return f, r.orderOfJoin(q, f, orders), nil
}

// readWhole returns the stored columns of a source that a SELECT reads in all its rows, to filter, join or group them.
func readWhole(q *rel.Query, s *rel.Source) (columns []*table.Column) {
	for _, clause := range slices.Concat(q.Conditions(), q.GroupBy, q.Aggregates()) {
		for e := range clause.Resolved().Parts() {
			if c := e.Ref.Column(); c != nil && e.Ref.Source == s && !c.Timed && !slices.Contains(columns, c) {
				columns = append(columns, c)
			}
		}
	}
	return columns
}

// sourceOf returns the rows of a table in a FROM clause.
// For one that is joined, it is worth having SQLite run what the arrays decline.
func (r *Run) sourceOf(s *rel.Source, isJoined bool) (*source, ordering, error) {
	switch {
	case s.Dataset != nil:
		stored, err := r.dataset(s)
		return stored, ordering{settled: true}, err
	case s.Query == nil:
		return nil, ordering{}, refusal("it reads a table function or a recursion")
	case len(r.outerColumns(s.Query)) > 0:
		return nil, ordering{}, errCorrelated
	case s.Query.Limit != nil && len(s.Query.OrderBy) == 0 && !s.Query.IsGrouped() && !isJoined:
		return nil, ordering{}, errStopsEarly // and it may apply that LIMIT after an ORDER BY outside
	}
	run := r.nativeResult
	if isJoined {
		run = r.anyResult
	}
	found, err := run(s.Query)
	if err != nil {
		return nil, ordering{}, err
	}
	// SQLite may drop the ORDER BY of a subquery, or turn a join in it around because of a condition outside.
	listsJoin := func(q *rel.Query) bool { return len(q.From) > 1 && !q.IsGrouped() }
	order := ordering{settled: found.settled && len(s.Query.OrderBy) == 0 &&
		(s.Query.IsGrouped() || !slices.ContainsFunc(s.Query.Queries(), listsJoin))}
	for i := 0; i < len(found.terms) && order.settled; i++ {
		column := &rel.Expr{Op: rel.Column, Ref: rel.Ref{Source: s, Index: len(found.outputs) + i}}
		order.terms = append(order.terms, term{column, found.terms[i].Direction})
	}
	return r.derived(s, found), order, nil
}
