package kpi

import (
	"errors"
	"fmt"
	"strings"

	"reckon/store"
	"reckon/store/plan"
)

// A target is a KPI's target with its names resolved.
type target struct {
	scope  plan.Scope // of the table that holds it
	column plan.Field
	per    plan.Grain
	links  []link

	sameRows bool        // it lies in the KPI's own dataset, beside the actuals
	timeless bool        // the KPI's dataset has no dates, and is taken to be one period
	time     *plan.Field // of the target's table, or nil
}

func newTarget(s *store.Snapshot, d *definition, by []plan.Output) (*target, error) {
	if !d.value.AddsUp {
		return nil, errors.New("A target is shared out over days and added up over members, so the value must be a sum or a count, not a ratio, an average or a distinct count.")
	}
	t := &target{scope: d.scope, per: plan.Grain(d.Target.Per), timeless: d.scope.Dataset.TimeDeclared && d.scope.Dataset.Time == ""}
	if _, err := timeField(d.scope.Dataset); err != nil && !t.timeless {
		return nil, fmt.Errorf("%w If all of it is one %s, use tables: {%s: {time: none}}", err, t.per, t.scope.Dataset.Name)
	}

	name := d.Target.Column
	if _, notOwn := d.scope.Dataset.Column(name); notOwn != nil {
		if dataset, column, qualified := strings.Cut(name, "."); qualified {
			var err error
			if t.scope.Dataset, err = s.Dataset(dataset); err != nil {
				return nil, err
			}
			name = column
		}
	}
	column, err := t.scope.Dataset.Column(name)
	if err != nil {
		return nil, err
	}
	t.column = plan.Field{Column: column}
	if _, err := t.column.Aggregate(plan.Sum); err != nil {
		return nil, err
	}
	if column, err := t.scope.Dataset.Column(t.scope.Dataset.Time); err == nil {
		t.time = &plan.Field{Column: column}
	}

	if t.sameRows = t.scope.Dataset == d.scope.Dataset; !t.sameRows {
		t.links, err = chooseLinks(findLinks(d.scope, t.scope), fieldsOf(by, d.value.Where))
		return t, err
	}
	for _, key := range by {
		if f := key.Expr.(plan.Field); len(f.Via) == 0 {
			t.links = append(t.links, link{actual: f, own: f.Column})
		}
	}
	return t, nil
}

// fieldsOf returns the fields that a KPI is grouped by or, if there are none, those of its conditions.
func fieldsOf(by []plan.Output, where plan.All) (fields []plan.Field) {
	for _, key := range by {
		fields = append(fields, key.Expr.(plan.Field))
	}
	if fields == nil {
		fields = fieldsIn(where)
	}
	return fields
}

func fieldsIn(e plan.Expr) (fields []plan.Field) {
	plan.Walk(e, func(e plan.Expr) {
		if f, ok := e.(plan.Field); ok {
			fields = append(fields, f)
		}
	})
	return fields
}

// rows returns the plan for the rows of the target's table that hold a target.
func (t *target) rows() plan.Plan {
	return plan.Plan{Dataset: t.scope.Dataset, Where: plan.All{plan.IsNull{Of: t.column, Not: true}}, Limit: maxGroups}
}
