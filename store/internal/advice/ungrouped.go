package advice

import (
	"context"
	"slices"
)

// checkUngrouped warns of a column beside an aggregate with no GROUP BY, which Trino refuses itself.
// The filters may leave one value of any column that the columns they test determine.
func (r *analysis) checkUngrouped(ctx context.Context) {
	if !r.sqlite() || r.Facts == nil {
		return
	}
	asked := 0
	for _, c := range r.folds {
		if c.odd || c.picksRow || slices.ContainsFunc(c.sources, func(s *source) bool { return s.relation.dataset == nil }) {
			continue
		}
		for _, bare := range r.read(c, c.outputs...).all() {
			filters := filtersOn(bare, c.conditions)
			tested := r.read(c, filters...)
			if tested.opaque || slices.ContainsFunc(tested.all(), func(col ref) bool { return col == bare || col.source != bare.source }) {
				continue
			}
			if asked++; asked > maxLooks || ctx.Err() != nil {
				return
			}
			var keys []string
			for _, col := range tested.all() {
				keys = append(keys, col.field().name)
			}
			if determined, ok := r.Facts.Determines(ctx, bare.source.relation.dataset, distinct(keys), equalities(filters), bare.field().name); ok && !determined {
				r.warn("%q stands beside an aggregate with no GROUP BY, so the result is one row for all the data, with the %[1]q of an arbitrary row. "+
					"Add GROUP BY for a row for each value, or leave the column out.", bare.field().name)
				break
			}
		}
	}
}

// filtersOn returns the conditions that may leave one value of col: all but joins, and lists of its own values.
func filtersOn(col ref, conditions []*expr) (filters []*expr) {
	for _, e := range conditions {
		switch {
		case e.op == "and":
			filters = append(filters, filtersOn(col, e.args)...)
		case e.op == "=" && e.args[0].ref.source != nil && e.args[1].ref.source != nil &&
			e.args[0].ref.source != e.args[1].ref.source && e.args[0].ref.source.core == e.args[1].ref.source.core:
		case e.op == opIn && !e.negated && e.args[0].ref == col && len(e.args) > 2:
		default:
			filters = append(filters, e)
		}
	}
	return filters
}

// equalities returns the constant that each column is tested to equal.
func equalities(filters []*expr) map[string]string {
	equal := map[string]string{}
	for _, e := range filters {
		if e.op == "=" && e.args[0].ref.source != nil && e.args[0].ref.source.core == e.scope.core && (e.args[1].op == opString || e.args[1].op == opNumber) {
			equal[e.args[0].ref.field().name] = e.args[1].name
		}
	}
	return equal
}
