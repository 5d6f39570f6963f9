package advice

import (
	"slices"

	"reckon/store/internal/rel"
)

// ungroupedColumns warns of a column that stands for an arbitrary row of its group, which Trino refuses itself.
func ungroupedColumns(r *review) {
	s := newSolver(r)
	for _, q := range r.queries {
		if !r.sqlite() || q.Unclear || !q.IsGrouped() || picksOneRow(q) {
			continue
		}
		// Another rule reports these keys, and which rows they group is unclear.
		isMistaken := func(key *rel.Expr) bool { return isConstant(key) || hiddenAlias(q, key) != nil }
		varies := func(e *rel.Expr) bool {
			if !r.spend(len(q.Outputs)) || hiddenAlias(q, e) != nil || slices.ContainsFunc(q.GroupBy, isMistaken) {
				return false
			}
			// A key of the column's own table settles it without a look at the rows.
			isComputed := func(key *rel.Expr) bool { return key.Resolved().Op != rel.Column }
			keys := slices.DeleteFunc(slices.Clone(q.GroupBy), isComputed)
			if s.fixes(s.solve(q, nil, r.read(q, keys...).all()), []rel.Ref{e.Ref}) {
				return false
			}
			return r.most(rowsOf(q), q.GroupBy, countDistinct(e)) > 1
		}
		if e := firstVarying(r, q, varies); e != nil && len(q.GroupBy) == 0 {
			r.warn("%q stands beside an aggregate with no GROUP BY, "+
				"so the result is one row for all the data, with the %[1]q of an arbitrary row.\n"+
				"Add GROUP BY for a row for each value, or leave the column out.", e.Ref.Name())
		} else if e != nil {
			r.warn("%q has several values in a group, so the result shows that of an arbitrary row.\n"+
				"Put an aggregate around it, or add it to GROUP BY.", e.Ref.Name())
		}
		bare := q.BareColumns(q.Having)
		if at := slices.IndexFunc(bare, varies); at >= 0 {
			r.warn("HAVING tests the %q of an arbitrary row of each group.\n"+
				"To choose rows, move the condition to WHERE. To choose groups, test an aggregate of the column.",
				bare[at].Ref.Name())
		}
	}
}

// firstVarying returns the first bare column in the select list or the order whose arbitrary value shows, or nil.
func firstVarying(r *review, q *rel.Query, varies func(*rel.Expr) bool) *rel.Expr {
	outputs := q.Selected()
	for _, term := range q.OrderBy {
		outputs = append(outputs, term.Expr)
	}
	for _, output := range outputs {
		bare := q.BareColumns(output)
		at := slices.IndexFunc(bare, varies)
		if at < 0 {
			continue
		}
		// Beside GROUP BY strftime('%Y-%m', day), year(day) has one value in each group.
		if output == bare[at] || output.Has(isAggregateOrWindow) ||
			r.most(rowsOf(q), q.GroupBy, countDistinct(output)) > 1 {
			return bare[at]
		}
	}
	return nil
}

// picksOneRow reports whether the query has one min or max, whose row then gives the bare columns.
func picksOneRow(q *rel.Query) bool {
	picks := slices.DeleteFunc(q.Aggregates(), func(call *rel.Expr) bool { return !call.PicksRow() })
	return len(picks) > 0 && !slices.ContainsFunc(picks, func(call *rel.Expr) bool { return !rel.Same(call, picks[0]) })
}
