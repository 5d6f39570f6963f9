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

	source int         // the place among the KPI's sources of that which it is tied to
	timing plan.Timing // of that source
	where  plan.All    // the KPI's own conditions on that source's rows

	sameRows bool        // it lies in the KPI's own dataset, beside the actuals
	timeless bool        // the KPI's dataset has no dates, and is taken to be one period
	time     *plan.Field // of the target's table, or nil
}

// isLevel reports whether the target is a level to be at, and not an amount to reach over a period.
func (t *target) isLevel() bool { return t.timing.IsLevel() }

// newTarget takes the KPI's sources, split by its own by.
func newTarget(s *store.Snapshot, d *definition, all sources) (*target, error) {
	value := d.value()
	if !value.AddsUp {
		return nil, errors.New("A target is shared out over days and added up over members, " +
			"so the value must be a sum or a count, not a ratio, an average or a distinct count.")
	}
	// Of the datasets of a value that is made of several, the first counts that a join ties to the target.
	var chosen *target
	for i, src := range all.behind(value) {
		if src.timing.IsLevel() != all[0].timing.IsLevel() || src.timing.Average != all[0].timing.Average {
			return nil, errors.New("A target needs the parts of the value to be alike over time: all added up, " +
				"all on one day, or all averaged.")
		}
		t := &target{scope: src.Scope, per: plan.Grain(d.Target.Per), source: i, timing: src.timing}
		t.where = src.where(value)
		if err := t.resolve(s, d.Target.Column, src); err != nil {
			return nil, err
		}
		if chosen == nil || chosen.links == nil && t.links != nil {
			chosen = t
		}
	}
	_, err := chosen.keys(all[chosen.source].by)
	return chosen, err
}

// resolve finds the target's column, its time, and how it is tied to the actuals.
func (t *target) resolve(s *store.Snapshot, name string, actuals *source) error {
	t.timeless = actuals.Dataset.TimeDeclared && actuals.Dataset.Time == "" && actuals.timing.Time == nil
	if _, err := actuals.timeField(); err != nil && !t.timeless {
		return fmt.Errorf("%w If all of it is one %s, use tables: {%s: {time: none}}", err, t.per, actuals.Dataset.Name)
	}
	if _, notOwn := actuals.Dataset.Column(name); notOwn != nil {
		if dataset, column, qualified := strings.Cut(name, "."); qualified {
			var err error
			t.scope.Dataset, err = s.Dataset(dataset)
			if err != nil {
				return err
			}
			name = column
		}
	}
	column, err := t.scope.Dataset.Column(name)
	if err != nil {
		return err
	}
	t.column = plan.Field{Column: column}
	if _, err := t.column.Aggregate(plan.Sum); err != nil {
		return err
	}
	t.sameRows = t.scope.Dataset == actuals.Dataset
	if time, found := datasetTime(t.scope); t.sameRows && t.timing.Time != nil && t.timing.Until == nil {
		t.time = t.timing.Time
	} else if found {
		t.time = &time
	}

	if !t.sameRows {
		t.links, err = chooseLinks(findLinks(actuals.Scope, t.scope), fieldsOf(actuals.by, t.where))
		return err
	}
	for _, key := range actuals.by {
		if f := key.Expr.(plan.Field); len(f.Via) == 0 {
			t.links = append(t.links, link{actual: f, own: f.Column})
		}
	}
	return nil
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
