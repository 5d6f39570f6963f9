package advice

import "context"

// A suspect is a use of a column that is a mistake or not by what the column holds.
type suspect struct {
	origin
	judge func(Extent)
}

func (r *analysis) suspect(o origin, judge func(Extent)) {
	if len(r.suspects) < maxLooks {
		r.suspects = append(r.suspects, suspect{o, judge})
	}
}

func (r *analysis) checkExtents(ctx context.Context) {
	for _, s := range r.suspects {
		if r.Facts == nil || ctx.Err() != nil {
			return
		}
		if extent, ok := r.Facts.Extent(ctx, s.dataset, s.column.Name); ok {
			s.judge(extent)
		}
	}
}

// checkExclusion warns of NOT IN over every row of a column that has a NULL.
func (r *analysis) checkExclusion(in *expr) {
	if len(in.args) != 2 || in.args[1].result == nil || len(in.args[1].result.fields) != 1 {
		return
	}
	subquery := in.args[1].result
	rel, i := subquery, 0
	for rel.dataset == nil {
		c := rel.core
		if c == nil || c.odd || c.aggregates || rel.limited || rel.partial || !r.spend(1) ||
			len(c.sources) != 1 || len(c.conditions)+len(c.having) > 0 || c.outputs[i].ref.source != c.sources[0] {
			return
		}
		rel, i = c.sources[0].relation, c.outputs[i].ref.index
	}
	r.suspect(origin{rel.dataset, &rel.dataset.Columns[i]}, func(x Extent) {
		if x.HasNull {
			r.warn("%s NOT IN (...) is never true, because the subquery gives a NULL. Add WHERE %q IS NOT NULL to the subquery, or use NOT EXISTS.",
				in.args[0], subquery.core.outputs[0].name)
		}
	})
}
