package kpi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

const maxDecimals = 12

// A definition is a KPI with its names resolved against a snapshot.
type definition struct {
	store.Definition
	measures []measure // the value, then those of also
	target   *target
}

// A measure is a column of the result that is computed from the data.
type measure struct {
	store.Measure
	name   string
	format table.Format
}

// define resolves an entry. What only the data can show is left to check.
func define(ctx context.Context, s *store.Snapshot, entry store.Definition) (*definition, error) {
	d := &definition{Definition: entry}
	if entry.SQL != "" && entry.Err == nil {
		return d, d.checkSQLKeys()
	}
	measures, err := s.Measures(ctx, entry)
	if err != nil {
		return nil, err
	}
	for _, m := range measures {
		if err := d.addMeasure(m); err != nil {
			return nil, err
		}
	}
	all := newSources(s, d.measures)
	if err := all.checkTimings(ctx, s); err != nil {
		return nil, entry.Wrap("", err)
	}
	if err := all.splitBy(entry.By, nil); err != nil {
		return nil, entry.Wrap("by", err)
	}
	if entry.Target != nil {
		d.target, err = newTarget(s, d, all)
		if err != nil {
			return nil, entry.Wrap("target", err)
		}
	}
	return d, nil
}

func (d *definition) value() measure { return d.measures[0] }

func (d *definition) addMeasure(m store.Measure) error {
	name := cmp.Or(m.KPI.Label, m.KPI.Name)
	if slices.ContainsFunc(d.measures, func(other measure) bool { return strings.EqualFold(other.name, name) }) {
		name = m.KPI.Name
	}
	format := table.Format{Unit: cmp.Or(m.KPI.Unit, m.Unit), Better: m.KPI.Better, Percent: m.KPI.Format == "percent"}
	if format.Percent {
		format.Unit = ""
	}
	if m.KPI.Decimals != "" {
		decimals, err := strconv.Atoi(string(m.KPI.Decimals))
		if err != nil || decimals < 0 || decimals > maxDecimals {
			return m.KPI.Wrap("decimals", fmt.Errorf("decimals takes a whole number from 0 to %d.", maxDecimals))
		}
		format.Decimals = &decimals
	}
	d.measures = append(d.measures, measure{m, name, format})
	return nil
}

// addKPIs adds the values of more KPIs, except those that it has.
func (d *definition) addKPIs(ctx context.Context, s *store.Snapshot, names []string) error {
	for _, name := range names {
		entry, err := find(ctx, s, name)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(d.measures, func(m measure) bool { return m.KPI.Name == entry.Name }) {
			continue
		}
		if entry.SQL != "" {
			return fmt.Errorf("%s is a fixed SELECT, so it cannot be a column of another KPI. Ask for it by itself.",
				entry.Name)
		}
		measures, err := s.Measures(ctx, entry)
		if err != nil {
			return err
		}
		if err := d.addMeasure(measures[0]); err != nil {
			return err
		}
	}
	return newSources(s, d.measures).checkTimings(ctx, s)
}

// check reports what only the data can show: repeated keys, and SQL that the engine refuses.
// It does not scan a remote table.
func (d *definition) check(ctx context.Context, s *store.Snapshot) error {
	if d.SQL != "" {
		return d.checkSQL(ctx, s)
	}
	all := newSources(s, d.measures)
	if all[0].Dataset.Remote {
		return nil
	}
	if d.target != nil {
		if _, err := d.target.members(ctx, s); err != nil {
			return d.Wrap("target", err)
		}
	}
	_ = all.splitBy(d.By, nil) // define has resolved them
	for _, src := range all {
		p := plan.Plan{Dataset: src.Dataset, Keys: src.by, Measures: src.terms(d.measures)}
		if err := s.CheckJoins(ctx, p); err != nil {
			return d.Wrap("by", err)
		}
	}
	return nil
}

// summary describes the KPI by its about text, or else by its definition.
func (d *definition) summary() Summary {
	text := d.About
	switch {
	case text == "" && d.SQL != "":
		text = strings.Join(strings.Fields(d.SQL), " ")
	case text == "":
		text = d.describeValue()
	}
	return Summary{Name: d.Name, Description: text + d.describeParams(), Saved: d.IsSaved()}
}

func (d *definition) describeValue() string {
	text := d.Value
	if d.From != "" {
		text += " of " + d.From
	}
	if d.Where != "" {
		text += " where " + d.Where
	}
	switch {
	case d.Open != nil:
		text += ", open from " + d.Open.From + " until " + d.Open.Until
	case d.Each != nil:
		text += ", from the latest row of each " + strings.Join(d.Each, " and ")
	case d.OverTime == "last":
		text += ", on the period's last date"
	case d.OverTime == "average":
		text += ", averaged over the period's dates"
	}
	if d.Time != "" {
		text += ", dated by " + d.Time
	}
	if len(d.By) > 0 {
		text += ", by " + strings.Join(d.By, ", ")
	}
	if d.Target != nil {
		text += ", against " + d.Target.Column + " per " + d.Target.Per
	}
	return text
}
