package columns

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// The arrays join in an order of their own. Rows that no ORDER BY sorts must still come as they do from SQLite,
// whose loops give them in the order of one source's rows, and within that of the next one's.

// A Loop is SQLite's pass over one source of a join.
type Loop struct {
	Source *rel.Source
	// ByColumns says that matches come in the order of the columns that the query reads, before the source's own order.
	ByColumns bool
	// IsMerged says that the source is a subquery, and the loop is over the dataset behind it, which has other columns.
	IsMerged bool
}

// Nest tells the run how SQLite nests its loops over all sources of a SELECT, from the outside in.
func (r *Run) Nest(q *rel.Query, loops []Loop) { r.loops[q] = loops }

// orderOfJoin returns the order in which SQLite gives the joined rows of a SELECT, given that of each of its sources.
func (r *Run) orderOfJoin(q *rel.Query, f *flow, own []ordering) ordering {
	if len(q.From) == 0 {
		return ordering{settled: true}
	}
	if !f.isShuffled() && scansFirstSource(q) {
		return own[0]
	}
	order := ordering{settled: r.loops[q] != nil}
	for _, loop := range r.loops[q] {
		s := loop.Source
		of, number := own[slices.Index(q.From, s)], s.Column(rel.RowID)
		order.settled = order.settled && of.settled
		if loop.ByColumns {
			order.settled = order.settled && !loop.IsMerged
			order.terms = append(order.terms, ascending(columnsRead(q, s))...)
		}
		if len(of.terms) > 0 { // the rows that a RIGHT JOIN adds come last
			order.terms = append(order.terms, term{Expr: rel.NewIsNull(number)})
		}
		order.terms = append(append(order.terms, of.terms...), term{number, vector.Direction{NullsLast: true}})
	}
	if !order.settled {
		return ordering{}
	}
	return order
}

// scansFirstSource reports whether SQLite is sure to go through the rows of a SELECT's first source in their order.
// It may turn a join around, also a LEFT JOIN whose rows without a match a later condition would drop.
func scansFirstSource(q *rel.Query) bool {
	picksRows := func(e *rel.Expr) bool {
		return e.Op == rel.Column && (e.Ref.Index == rel.RowID || slices.Contains(q.From[1:], e.Ref.Source))
	}
	return all(q.From[1:], func(s *rel.Source) bool { return s.Join == rel.LeftJoin }) &&
		!rel.WithoutAliases(q.Where).Has(picksRows)
}

// columnsRead returns the columns of a source that a query reads, in the source's order.
func columnsRead(q *rel.Query, s *rel.Source) (columns []*rel.Expr) {
	isRead := map[rel.Ref]bool{}
	for _, inner := range q.Queries() {
		for _, clause := range inner.Clauses() {
			for e := range clause.Parts() {
				isRead[e.Ref] = true
			}
		}
	}
	// SQLite does not tell apart the columns from this one on.
	const firstUntracked = 63
	readsUntracked := false
	for i := s.Width() - 1; i >= firstUntracked; i-- {
		readsUntracked = readsUntracked || isRead[rel.Ref{Source: s, Index: i}]
	}
	for i := range s.Width() {
		if isRead[rel.Ref{Source: s, Index: i}] || i >= firstUntracked && readsUntracked {
			columns = append(columns, s.Column(i))
		}
	}
	return columns
}
