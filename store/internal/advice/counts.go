package advice

import (
	"slices"

	"reckon/store/internal/rel"
)

// countedConditions warns of count over what is never NULL for the rows that it is meant to leave out.
func countedConditions(r *review) {
	for _, n := range r.nodes {
		if !n.IsCall("count") || len(n.Args) != 1 || n.Distinct {
			continue
		}
		arg := n.Args[0].Resolved()
		tests, results := arg.Branches()
		orNull := arg.Op == rel.Or && slices.ContainsFunc(arg.Args, (*rel.Expr).IsNull)
		elseZero := len(results) > 1 && len(results) > len(tests) && results[len(results)-1].IsNumber(0)
		switch {
		case arg.Op.IsCondition() && !orNull:
			r.warn("%s counts the rows where the condition is false too.\n"+
				"Write count(*) FILTER (WHERE %s).", n.Expr, arg)
		case elseZero && arg.Op != rel.Switch:
			r.warn("%s counts the rows that get 0 too.\n"+
				"Write count(*) FILTER (WHERE %s), or use sum.", n.Expr, tests[0])
		}
	}
}

// countedOuterRows warns of count(*) over a LEFT JOIN to many rows, which gives 1 where there are none.
func countedOuterRows(r *review) {
	for _, n := range r.nodes {
		if !n.IsCall("count") || n.Window != nil || n.Filter != nil || len(n.Args) == 1 && !isConstant(n.Args[0]) {
			continue
		}
		for _, p := range r.equalColumns(n.in) {
			column := p.columns[0]
			if p.from.Join != rel.LeftJoin || column.Ref.Column() == nil || r.countsFrom(p.from) ||
				slices.Index(n.in.From, p.to) > slices.Index(n.in.From, p.from) {
				continue
			}
			var origins []rel.Origin
			for _, c := range p.columns {
				origins = append(origins, rel.Origin{Dataset: p.from.Dataset, Column: c.Ref.Column()})
			}
			if slices.ContainsFunc(origins, func(o rel.Origin) bool { return o.Column == nil }) {
				continue
			}
			if unique, ok := r.unique(origins...); !ok || unique {
				continue
			}
			if alone, all, _ := r.share(rowsOf(n.in), rel.NewIsNull(column)); alone > 0 && alone < all {
				r.warn("%s counts 1, not 0, for each row of %s that has no row of %s: %s of them.\nWrite count(%s.%s).",
					n.Expr, title(p.to), title(p.from), numeral(alone), p.from.Label(), quoteName(column.Ref.Name()))
			}
		}
	}
}

// countsFrom reports whether the query also counts a column of the source, or tests one for NULL.
func (r *review) countsFrom(source *rel.Source) bool {
	return slices.ContainsFunc(r.nodes, func(n node) bool {
		return (n.IsCall("count") && !n.Distinct || n.Op == rel.Is) && len(n.Args) > 0 && n.Args[0].Ref.Source == source
	})
}
