package advice

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// ungroupedColumns warns of a column that stands for an arbitrary row of its group, which Trino refuses itself:
// one beside an aggregate with no GROUP BY, and one that HAVING tests.
func ungroupedColumns(r *review) {
	for _, q := range r.queries {
		aggregates := q.Aggregates()
		if !r.sqlite() || q.Unclear || slices.ContainsFunc(aggregates, (*rel.Expr).PicksRow) ||
			slices.ContainsFunc(q.From, func(s *rel.Source) bool { return s.Dataset == nil }) {
			continue
		}
		varies := func(e *rel.Expr) bool {
			return r.spend(len(q.Outputs)) && hiddenAlias(q, e) == nil && variesInGroup(r, q, e.Ref)
		}
		if bare := q.BareColumns(q.Selected()...); len(aggregates) > 0 && len(q.GroupBy) == 0 {
			if at := slices.IndexFunc(bare, varies); at >= 0 {
				r.warn("%q stands beside an aggregate with no GROUP BY, so the result is one row for all the data, with the %[1]q of an arbitrary row.\n"+
					"Add GROUP BY for a row for each value, or leave the column out.", bare[at].Ref.Name())
			}
		}
		bare := q.BareColumns(q.Having)
		if at := slices.IndexFunc(bare, varies); at >= 0 {
			r.warn("HAVING tests the %q of an arbitrary row of each group.\n"+
				"To choose rows, move the condition to WHERE. To choose groups, test an aggregate of the column.", bare[at].Ref.Name())
		}
	}
}

// variesInGroup reports whether a stored column is known to have several values in a group. The keys, and the
// filters, may leave one value of any column that the columns they read determine.
func variesInGroup(r *review, q *rel.Query, bare rel.Ref) bool {
	filters := filtersOn(bare, q.Conditions())
	tested := r.read(q, slices.Concat(filters, q.GroupBy)...)
	var keys []*table.Column
	for _, c := range tested.all() {
		if c == bare || c.Source != bare.Source || c.Column() == nil {
			return false
		}
		if !slices.Contains(keys, c.Column()) {
			keys = append(keys, c.Column())
		}
	}
	if tested.opaque || bare.Column() == nil || !r.mayLook() {
		return false
	}
	equal := map[*table.Column]table.Value{}
	for _, e := range filters {
		if e.Op == rel.Equal && e.Args[0].Ref.Source == bare.Source && isConstant(e.Args[1]) {
			equal[e.Args[0].Ref.Column()] = e.Args[1].Type.Constant
		}
	}
	determined, ok := r.Facts.Determines(r.ctx, bare.Source.Dataset, keys, equal, bare.Column())
	return ok && !determined
}

// filtersOn returns the conditions that may leave one value of a column: all but joins, and lists of its own values.
func filtersOn(column rel.Ref, conditions []*rel.Expr) []*rel.Expr {
	return slices.DeleteFunc(conditions, func(e *rel.Expr) bool {
		if e.Op == rel.Equal {
			a, b := e.Args[0].Ref.Source, e.Args[1].Ref.Source
			return a != nil && b != nil && a != b && a.Owner == b.Owner
		}
		return e.Op == rel.In && !e.Negated && e.Args[0].Ref == column && len(e.Args) > 2
	})
}
