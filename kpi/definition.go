package kpi

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"reckon/store"
	"reckon/store/plan"
)

// A definition is a KPI with its names resolved against a snapshot.
type definition struct {
	store.Definition
	scope     plan.Scope
	value     store.Measure
	measures  []plan.Output // the value, then those of also
	fractions []string      // the measures whose format is percent
	target    *target
}

// define resolves an entry. It reads no data; check does.
func define(ctx context.Context, s *store.Snapshot, entry store.Definition) (*definition, error) {
	d := &definition{Definition: entry}
	if entry.SQL != "" && entry.Err == nil {
		return d, d.checkSQLKeys()
	}
	measures, err := s.Measures(ctx, entry)
	if err != nil {
		return nil, err
	}
	d.value, d.scope = measures[0], plan.Scope{Datasets: s.Datasets(), Dataset: measures[0].Dataset}
	for _, m := range measures {
		d.addMeasure(m)
	}
	by, err := d.scope.Columns(entry.By, nil)
	if err != nil {
		return nil, entry.Wrap("by", err)
	}
	if entry.Target != nil {
		if d.target, err = newTarget(s, d, by); err == nil {
			_, err = d.target.keys(by)
		}
	}
	if err != nil {
		return nil, entry.Wrap("target", err)
	}
	return d, nil
}

func (d *definition) addMeasure(m store.Measure) {
	name := cmp.Or(m.KPI.Label, m.KPI.Name)
	if slices.ContainsFunc(d.measures, func(o plan.Output) bool { return strings.EqualFold(o.Name, name) }) {
		name = m.KPI.Name
	}
	d.measures = append(d.measures, plan.Output{Name: name, Expr: m.Value})
	if m.KPI.Format == "percent" {
		d.fractions = append(d.fractions, name)
	}
}

// check reports what only the data can show: repeated keys, and SQL that the engine refuses.
// It does not scan a remote table.
func (d *definition) check(ctx context.Context, s *store.Snapshot) error {
	if d.SQL != "" {
		return d.checkSQL(ctx, s)
	}
	if d.scope.Dataset.Remote {
		return nil
	}
	if d.target != nil {
		if _, err := d.target.members(ctx, s); err != nil {
			return d.Wrap("target", err)
		}
	}
	by, _ := d.scope.Columns(d.By, nil) // define has resolved them
	return d.Wrap("by", s.CheckJoins(ctx, plan.Plan{Dataset: d.scope.Dataset, Keys: by, Measures: d.measures}))
}

// summary describes the KPI by its about text, or else by its definition.
func (d *definition) summary() Summary {
	text := d.About
	switch {
	case text == "" && d.SQL != "":
		text = strings.Join(strings.Fields(d.SQL), " ")
	case text == "":
		text = d.Value + " of " + d.scope.Dataset.Name
		if d.Where != "" {
			text += " where " + d.Where
		}
		if len(d.By) > 0 {
			text += ", by " + strings.Join(d.By, ", ")
		}
		if d.Target != nil {
			text += ", against " + d.Target.Column + " per " + d.Target.Per
		}
	}
	return Summary{Name: d.Name, Description: text + d.describeParams(), Saved: d.IsSaved()}
}
