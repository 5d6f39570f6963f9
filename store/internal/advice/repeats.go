package advice

import (
	"fmt"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
)

// repeatedRows warns of sums, averages and counts of keys over rows that a join repeats.
func repeatedRows(r *review) {
	s := newSolver(r)
	for _, n := range r.nodes {
		e, q := n.Expr, n.in
		readsOneDataset := len(q.From) == 1 && q.From[0].Dataset != nil
		if len(e.Args) == 0 || e.Distinct || q.Unclear || readsOneDataset || !e.Function().Adds && !r.countsKey(n) {
			continue
		}
		keys := q.GroupBy
		if e.Window != nil {
			if !r.spend(len(q.Outputs)) || q.IsGrouped() {
				continue // it reads groups, not the join's rows
			}
			keys = e.Window.PartitionKeys()
		}
		arg, group := r.read(q, e.Args[0]), r.read(q, keys...)
		if arg.opaque || group.opaque || len(arg.amounts) == 0 {
			continue
		}
		known := slices.Concat(group.all(), arg.tests, r.read(q, e.Filter).all())
		rows, by := s.tally(q, s.solve(q, arg.amounts, known))
		// The average of one value is the same however often it is repeated.
		if rows == many && (e.IsCall("sum", "total", "count") || !s.fixes(s.solve(q, nil, known), arg.amounts)) {
			warnRepeated(r, n, keys, arg.amounts[0].Source, by)
		}
	}
}

// countsKey reports whether a node of SQL counts a column that tells the rows of its table apart,
// as if to count those rows.
func (r *review) countsKey(n node) bool {
	if !n.IsCall("count") || !r.written || n.Args[0].Ref.Column() == nil {
		return false
	}
	ref := n.Args[0].Ref
	unique, ok := r.unique(originOf(ref))
	return ok && unique && (ref.Source.Join != rel.LeftJoin || !r.pointsAt(ref))
}

// pointsAt reports whether a query joins on the column.
// To count it after an outer join is to count the rows that match.
func (r *review) pointsAt(key rel.Ref) bool {
	return key.Source.On.Has(func(e *rel.Expr) bool { return e.Ref == key })
}

// warnRepeated says how often the rows of a source count, unless the data shows that it is only once.
func warnRepeated(r *review, n node, keys []*rel.Expr, source *rel.Source, by string) {
	d := doubt.Doubt{Kind: doubt.Repeated, Dataset: title(source), Joined: by}
	d.Fault = fault(d.Kind, d.Dataset, by)
	often := ""
	if row := r.identity(source); row != nil && r.mayProbe() && len(r.read(n.in, n.Args[0]).tests) == 0 {
		most := r.most(rowsOf(n.in, n.Filter, isNotNull(row)), append(slices.Clone(keys), row), countRows())
		if most == 1 {
			return
		}
		if most > 1 {
			often = fmt.Sprintf(", up to %s times", numeral(most))
		}
	}
	remedy := "Aggregate each table by the join key in a subquery of its own, and join the results."
	if n.IsCall("count") {
		remedy = fmt.Sprintf("To count the rows of %s, write count(DISTINCT %s).", d.Dataset, n.Args[0])
	} else if !r.written {
		remedy = fmt.Sprintf("To count each row once, take it from %s itself, as a KPI does with from: %[1]s. "+
			"Or make it the KPI's target.", d.Dataset)
	}
	r.warnAbout(d, "%s counts the same row more than once: a join repeats it for each matching row of %s%s.\n%s",
		n.Expr, by, often, remedy)
}

// identity returns what tells the rows of a dataset's source apart: the key by which it is looked up,
// or else its row number. It may be nil.
func (r *review) identity(source *rel.Source) *rel.Expr {
	if source.Dataset == nil || source.Dataset.Remote {
		return nil
	}
	if on := source.On; on != nil && on.Op == rel.Equal {
		for _, side := range on.Args {
			if side.Ref.Source != source || side.Ref.Column() == nil {
				continue
			}
			if unique, _ := r.unique(originOf(side.Ref)); unique {
				return side
			}
		}
	}
	if rel.RowIDName(source.Dataset) == "" {
		return nil
	}
	return source.Column(rel.RowID)
}
