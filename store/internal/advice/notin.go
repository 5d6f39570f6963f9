package advice

import (
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
)

// excludedNulls warns of NOT IN over every row of a column that has a NULL.
func excludedNulls(r *review) {
	for _, n := range r.nodes {
		in := n.Expr
		if in.Op == rel.Not {
			in = rel.Negation(in.Args[0])
		}
		if in.Op != rel.In || !in.Negated || in.Query == nil || len(in.Query.Outputs) != 1 {
			continue
		}
		origin, found := r.wholeColumn(in.Query, 0)
		if !found || !r.mayAsk() {
			continue
		}
		if extent, ok := r.Facts.Extent(r.ctx, origin.Dataset, origin.Column); ok && extent.HasNull {
			r.warnAbout(about(doubt.Missing, origin),
				"%s NOT IN (...) is never true, because the subquery gives a NULL.\n"+
					"Add WHERE %q IS NOT NULL to the subquery, or use NOT EXISTS.",
				in.Args[0], in.Query.Outputs[0].Name)
		}
	}
}

// wholeColumn returns the stored column of which a query's column gives every value, if there is one.
func (r *review) wholeColumn(q *rel.Query, column int) (rel.Origin, bool) {
	for q.IsSelect() && r.spend(1) {
		ref := q.Outputs[column].Expr.Ref
		if q.Unclear || q.Open || len(q.From) != 1 || ref.Source != q.From[0] ||
			q.Where != nil || q.Having != nil || q.Limit != nil || len(q.Aggregates()) > 0 {
			break
		}
		if ref.Output() == nil {
			return originOf(ref), ref.Column() != nil
		}
		q, column = ref.Source.Query, ref.Index
	}
	return rel.Origin{}, false
}
