package advice

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A pointer is a join by which the rows of one source each name a row of a whole dataset.
type pointer struct {
	from, to      *rel.Source
	columns, keys []*rel.Expr  // of from and of to, pair by pair
	origins, ends []rel.Origin // the stored columns behind those
	conditions    []*rel.Expr  // that set each pair equal
	after         *pointer     // that leads to from, or nil
	declared      bool
}

// withoutCaseOrTrim returns the column inside lower, upper and trim.
func withoutCaseOrTrim(e *rel.Expr) *rel.Expr {
	for e.IsCall("lower", "upper", "trim") && len(e.Args) == 1 {
		e = e.Args[0]
	}
	return e
}

// equalColumns returns each pair of sources whose columns a query sets equal, once in each direction.
func (r *review) equalColumns(q *rel.Query) (pairs []*pointer) {
	for _, condition := range q.Conditions() {
		if condition.Op != rel.Equal || !r.spend(len(pairs)) {
			continue
		}
		for i, side := range condition.Args {
			column, key := withoutCaseOrTrim(side), withoutCaseOrTrim(condition.Args[1-i])
			from, to := column.Ref.Source, key.Ref.Source
			if from == to || !slices.Contains(q.From, from) || !slices.Contains(q.From, to) {
				continue
			}
			at := slices.IndexFunc(pairs, func(p *pointer) bool { return p.from == from && p.to == to })
			if at < 0 {
				at, pairs = len(pairs), append(pairs, &pointer{from: from, to: to})
			}
			pairs[at].columns, pairs[at].keys = append(pairs[at].columns, column), append(pairs[at].keys, key)
			pairs[at].conditions = append(pairs[at].conditions, condition)
		}
	}
	return pairs
}

// points reports whether the keys are unique in a whole dataset, and the other side points at them.
// Where that is unique too, only a declared join says so.
func (r *review) points(p *pointer) bool {
	p.origins, p.ends = nil, nil
	for i, key := range p.keys {
		end, isWhole := rel.Origin{Dataset: p.to.Dataset, Column: key.Ref.Column()}, key.Ref.Column() != nil
		if p.to.Query != nil && key.Ref.Output() != nil {
			end, isWhole = r.wholeColumn(p.to.Query, key.Ref.Index)
		}
		t := r.trace(p.columns[i])
		if !isWhole || len(t.origins) != 1 || t.altered || t.computed {
			return false
		}
		if i > 0 && t.origins[0].Dataset != p.origins[0].Dataset {
			return false
		}
		if a, b := kindOf(t.origins[0]), kindOf(end); a != b && (a.IsDate() || b.IsDate()) {
			return false // other rules report a date that is compared with something else
		}
		p.origins, p.ends = append(p.origins, t.origins[0]), append(p.ends, end)
	}
	from, to := p.origins[0].Dataset, p.ends[0].Dataset
	if from.Remote || r.isFiltered(to) {
		return false
	}
	if unique, ok := r.unique(p.ends...); !ok || !unique {
		return false
	}
	join := table.Join{Column: p.origins[0].Column.Name, Dataset: to.Name, Key: p.ends[0].Column.Name}
	p.declared = slices.Contains(from.Joins, join) ||
		r.defining != nil && !r.defining.BySQL && p.to.Join == rel.LeftJoin
	if p.declared {
		return true
	}
	unique, ok := r.unique(p.origins...)
	return ok && !unique && from != to
}

// unique reports whether no two rows of a dataset have the same values in some of its columns.
func (r *review) unique(origins ...rel.Origin) (unique, ok bool) {
	var columns []*table.Column
	for _, o := range origins {
		columns = append(columns, o.Column)
	}
	if !r.mayAsk() {
		return false, false
	}
	return r.Facts.Unique(r.ctx, origins[0].Dataset, columns)
}

// isFiltered reports whether reckon.yaml may have left rows out of a dataset on purpose.
func (r *review) isFiltered(d *table.Dataset) bool {
	return r.Config != nil && r.Config.Table(d.Name).Where+r.Config.Table(d.Name).SQL != ""
}

// lookupSource returns a source by which a probe looks up rows of d. Its schema keeps a WITH table from hiding it.
func lookupSource(d *table.Dataset) *rel.Source {
	return &rel.Source{Name: d.Name, Schema: "main", Alias: "pointed at", Dataset: d, Join: rel.LeftJoin}
}

// follow joins a probe to the dataset that the pointer leads to, and returns that dataset's source.
// columns are the probe's expressions for the pointing columns.
func (p *pointer) follow(probe *rel.Query, columns []*rel.Expr) *rel.Source {
	to := probe.Read(lookupSource(p.ends[0].Dataset))
	for i, condition := range p.conditions {
		to.On = rel.All(to.On, rel.Rewrite(condition, func(e *rel.Expr) *rel.Expr {
			switch e {
			case p.columns[i]:
				return columns[i]
			case p.keys[i]:
				return to.Column(placeOf(p.ends[i]))
			}
			return nil
		}))
	}
	return to
}

// unmatchedIn is like follow, and returns the condition that a row matches nothing.
func (p *pointer) unmatchedIn(probe *rel.Query, columns []*rel.Expr) *rel.Expr {
	conditions := []*rel.Expr{rel.NewIsNull(p.follow(probe, columns).Column(placeOf(p.ends[0])))}
	for _, column := range columns {
		conditions = append(conditions, isNotNull(column))
	}
	return rel.All(conditions...)
}

// rows returns a probe over the rows at stake, its expressions for the pointing columns, and the rows' source.
// Where the pointing dataset is itself looked up, they are those that look it up.
func (p *pointer) rows(hops int) (probe *rel.Query, columns []*rel.Expr, first *rel.Source) {
	const mostHops = 4
	if p.after == nil || p.from.Dataset == nil || hops == mostHops {
		probe, onto := ownRows(p.from)
		return probe, rel.RewriteAll(p.columns, onto), p.from
	}
	probe, columns, first = p.after.rows(hops + 1)
	own := p.after.follow(probe, columns)
	onto := func(e *rel.Expr) *rel.Expr {
		if e.Ref.Source != p.from {
			return nil
		}
		return own.Column(e.Ref.Index)
	}
	probe.Where = rel.All(append(rel.RewriteAll(ownConditions(p.from), onto), probe.Where)...)
	return probe, rel.RewriteAll(p.columns, onto), first
}
