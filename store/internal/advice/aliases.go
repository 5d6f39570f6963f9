package advice

import (
	"strings"

	"reckon/store/internal/rel"
)

// hiddenAliases warns where a name is both a column's and an aggregate's, as in sum(units) AS units, and SQLite takes
// the column: in HAVING, in the select list, in a window and inside a term of ORDER BY. Trino refuses those itself.
func hiddenAliases(r *review) {
	for _, q := range r.queries {
		if !r.sqlite() || !q.IsGrouped() {
			continue
		}
		for _, e := range q.BareColumns(q.AfterGrouping()...) {
			if !r.spend(len(q.Outputs)) {
				return
			}
			o := hiddenAlias(q, e)
			if o == nil || isExtremeOf(q, o, e) {
				continue
			}
			r.warn("%s is the name of both a column and %s. "+
				"Outside the aggregate, SQLite reads the column, from an arbitrary row of each group.\n"+
				"Write %[2]s again there, or give it a name that no column has.", e, o.Expr)
		}
	}
}

// hiddenAlias returns the result column that has an aggregate and the bare name of the column e, or nil.
func hiddenAlias(q *rel.Query, e *rel.Expr) *rel.Output {
	for _, o := range q.Outputs {
		if o.Aliased && e.Table == "" && strings.EqualFold(o.Name, e.Name) && o.Expr.Has((*rel.Expr).IsAggregate) {
			return o
		}
	}
	return nil
}

// isExtremeOf reports whether o is the query's only min or max, and of e. Then SQLite reads e from that very row.
func isExtremeOf(q *rel.Query, o *rel.Output, e *rel.Expr) bool {
	for _, a := range q.Aggregates() {
		if a.PicksRow() && !rel.Same(a, o.Expr) {
			return false
		}
	}
	return o.Expr.PicksRow() && o.Expr.Filter == nil && len(o.Expr.Args) == 1 && rel.Same(o.Expr.Args[0], e)
}
