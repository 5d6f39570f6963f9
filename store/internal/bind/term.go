package bind

import (
	"errors"
	"fmt"
	"slices"

	"reckon/store/internal/config"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// A Term is a part of a KPI's value whose aggregates all read the same rows: those of one dataset,
// chosen by one timing.
// Terms are aggregated apart, so that no join can multiply one.
type Term struct {
	Dataset *table.Dataset
	Timing  plan.Timing
	Value   plan.Expr
	// Where has the conditions that all of the measure's aggregates over Dataset have, whether
	// from the KPI's own where or from those of the KPIs that it is built on.
	Where plan.All
}

// A term is a Term while it is being bound.
type term struct {
	joiner *joiner
	timing plan.Timing
	tree   *rel.Expr
}

// export takes all the terms of the measure.
func (t term) export(all []term) Term {
	var trees []*rel.Expr
	for _, other := range all {
		if other.joiner == t.joiner {
			trees = append(trees, other.tree)
		}
	}
	exported := Term{Dataset: t.joiner.query.From[0].Dataset, Timing: t.timing, Value: t.joiner.formula(t.tree)}
	for _, condition := range sharedConditions(trees) {
		exported.Where = append(exported.Where, t.joiner.formula(condition))
	}
	return exported
}

// addTerm returns the column that stands for the term in a value.
func (r *resolver) addTerm(name string, t term) *rel.Expr {
	r.bound = append(r.bound, t)
	r.terms.Query.Select(name, t.tree)
	column := r.terms.Column(len(r.bound) - 1)
	column.Text = name
	return column
}

func (r *resolver) isTerm(e *rel.Expr) bool { return r.terms != nil && e.Ref.Source == r.terms }

func (r *resolver) termOf(column *rel.Expr) term { return r.bound[column.Ref.Index] }

// termLike adds a term over the same rows as the one that the column stands for.
func (r *resolver) termLike(column, tree *rel.Expr) *rel.Expr {
	t := r.termOf(column)
	t.tree = tree
	return r.addTerm(column.Text, t)
}

func (r *resolver) isOfOtherDataset(e *rel.Expr) bool {
	return r.isTerm(e) && r.termOf(e).joiner != r.joiner
}

// readsRows reports whether a part of a value has an aggregate or a term in it.
func readsRows(e *rel.Expr) bool {
	return e.Has(func(part *rel.Expr) bool { return part.IsAggregate() || part.Op == rel.Column })
}

func hasTiming(k config.KPI) bool {
	return k.Time != "" || k.OverTime != "" || k.Each != nil || k.Open != nil
}

// standsApart reports whether a KPI reads other rows than the one that is built on it.
// If not, it shares that one's timing.
func (r *resolver) standsApart(k config.KPI) bool {
	d, _ := r.datasetOf(k) // find has checked it
	return d != r.scope.Dataset || hasTiming(k)
}

// apart binds a KPI over its own dataset and with its own timing, and returns its value over terms.
func (r *resolver) apart(k config.KPI) (*rel.Expr, error) {
	d, err := r.datasetOf(k)
	if err != nil {
		return nil, err
	}
	outerScope, outerJoiner := r.scope, r.joiner
	defer func() { r.scope, r.joiner = outerScope, outerJoiner }()
	if r.joiners[d] == nil {
		r.joiners[d] = newJoiner(d)
	}
	r.scope = plan.Scope{Datasets: r.Datasets, Dataset: d, Calendar: plan.Calendar(r.Config.Calendar)}
	r.joiner = r.joiners[d]

	value, err := r.value(k)
	if err != nil {
		return nil, err
	}
	timing, err := r.timing(k)
	switch {
	case err != nil:
		return nil, err
	case hasTiming(k) && !value.Has((*rel.Expr).IsAggregate):
		return nil, k.Wrap("value", errors.New("The KPIs in this value have their own dataset, time or over_time, "+
			"so this KPI's time, over_time and open would apply to nothing. Write their aggregates out."))
	case timing.Average && isTextOrDate(value):
		return nil, k.Wrap("over_time", fmt.Errorf("An average needs numbers, but %s.", describe(value)))
	}
	return rel.Rewrite(value, func(e *rel.Expr) *rel.Expr {
		if e.Has((*rel.Expr).IsAggregate) && !e.Has(r.isTerm) {
			return r.addTerm(k.Name, term{r.joiner, timing, e})
		}
		return nil
	}), nil
}

// timing resolves the keys that say how a KPI's rows belong to a period.
func (r *resolver) timing(k config.KPI) (plan.Timing, error) {
	t := plan.Timing{Last: k.OverTime == "last", Average: k.OverTime == "average"}
	var failure error
	field := func(key, name string) *plan.Field {
		f, err := r.scope.Field(name)
		if failure == nil {
			failure = k.Wrap(key, err)
		}
		return &f
	}
	switch {
	case k.Open != nil && (k.Time != "" || k.OverTime != "" || k.Each != nil):
		return t, k.Wrap("open", errors.New("open says by itself on which days a row counts. "+
			"Leave out time, over_time and each."))
	case k.Open != nil:
		t.Time, t.Until = field("open.from", k.Open.From), field("open.until", k.Open.Until)
	case k.Each != nil && !t.Last:
		return t, k.Wrap("each", errors.New("each goes with over_time: last."))
	case k.Time != "":
		t.Time = field("time", k.Time)
	}
	for _, name := range k.Each {
		t.Each = append(t.Each, *field("each", name))
	}
	return t, failure
}

// sharedConditions returns the conditions that every aggregate in the values has.
func sharedConditions(values []*rel.Expr) (shared []*rel.Expr) {
	var aggregates []*rel.Expr
	for _, value := range values {
		aggregates = slices.AppendSeq(aggregates, value.Parts())
	}
	aggregates = slices.DeleteFunc(aggregates, func(e *rel.Expr) bool { return !e.IsAggregate() })
	for i, e := range aggregates {
		own := e.Filter.Conjuncts()
		if i == 0 {
			shared = own
		}
		shared = slices.DeleteFunc(slices.Clone(shared), func(c *rel.Expr) bool {
			return !slices.ContainsFunc(own, func(other *rel.Expr) bool { return rel.Same(c, other) })
		})
	}
	return shared
}
