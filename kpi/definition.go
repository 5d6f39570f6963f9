package kpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// A definition is a KPI with its names resolved against a snapshot.
type definition struct {
	store.Definition
	scope     plan.Scope
	measures  []plan.Output // the value, then those of also
	fractions []string      // the measures whose format is percent
	target    *target
}

// define resolves an entry. It reads no data; check does.
func define(s *store.Snapshot, entry store.Definition) (*definition, error) {
	r := &resolver{snapshot: s, entries: s.Definitions()}
	d, err := r.value(entry)
	if err != nil || d.SQL != "" {
		return d, err
	}
	for _, name := range entry.Also {
		other, err := r.other(name, d)
		if err != nil {
			return nil, entry.Wrap("also", err)
		}
		d.addMeasure(other)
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

func (d *definition) addMeasure(of *definition) {
	measure := of.measures[0]
	if slices.ContainsFunc(d.measures, func(o plan.Output) bool { return strings.EqualFold(o.Name, measure.Name) }) {
		measure.Name = of.Name
	}
	if d.measures = append(d.measures, measure); of.Format == "percent" {
		d.fractions = append(d.fractions, measure.Name)
	}
}

// A resolver follows KPIs that are built on other KPIs.
type resolver struct {
	snapshot *store.Snapshot
	entries  []store.Definition
	open     []string // the KPIs being resolved, outermost first
	visits   int
}

// maxVisits bounds how many KPIs one is built from, counting repeats, which can double at each level.
const maxVisits = 100

// value resolves the parts of an entry that another KPI can build on.
func (r *resolver) value(entry store.Definition) (*definition, error) {
	if entry.Err != nil {
		return nil, entry.Err
	}
	d := &definition{Definition: entry}
	if entry.SQL != "" {
		return d, d.checkSQLKeys()
	}
	if entry.From == "" || entry.Value == "" || entry.Params != nil {
		return nil, entry.Wrap("", errors.New("A KPI needs either from and value, such as {from: orders, value: sum(revenue)}, or sql. Only sql takes params."))
	}
	dataset, err := r.snapshot.Dataset(entry.From)
	if err != nil {
		return nil, entry.Wrap("from", err)
	}
	d.scope = plan.Scope{Datasets: r.snapshot.Datasets(), Dataset: dataset}

	r.open = append(r.open, entry.Name)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	var where plan.All
	if entry.Where != "" {
		if where, err = parseWhere(entry.Where, d.scope); err != nil {
			return nil, entry.Wrap("where", err)
		}
	}
	value, err := parseValue(entry.Value, d.scope, func(name string) (plan.Expr, error) {
		other, err := r.other(name, d)
		if err != nil {
			return nil, err
		}
		return other.measures[0].Expr, nil
	})
	if err != nil {
		return nil, entry.Wrap("value", err)
	}
	d.measures = []plan.Output{{Name: cmp.Or(entry.Label, entry.Name), Expr: restrict(value, where)}}
	if entry.Format == "percent" {
		d.fractions = []string{d.measures[0].Name}
	}
	return d, nil
}

// other resolves a KPI that user builds on.
func (r *resolver) other(name string, user *definition) (*definition, error) {
	entry, found := find(r.entries, name)
	_, notColumn := user.scope.Field(name)
	switch r.visits++; {
	case notColumn == nil && (!found || entry.Name == user.Name):
		return nil, fmt.Errorf("%q is a column, so it needs an aggregate around it, such as sum(%[1]s).", name)
	case !found:
		return nil, r.unknown(name, user)
	case slices.Contains(r.open, entry.Name):
		return nil, fmt.Errorf("These KPIs form a cycle: %s -> %s. Write one of them out.", strings.Join(r.open, " -> "), entry.Name)
	case r.visits > maxVisits:
		return nil, fmt.Errorf("The KPI is built from more than %d others. Write some of them out.", maxVisits)
	}
	other, err := r.value(entry)
	if err == nil && other.scope.Dataset != user.scope.Dataset {
		return nil, fmt.Errorf("%s is not a KPI with from: %s, so the two cannot be combined. Use a sql KPI.", entry.Name, user.scope.Dataset.Name)
	}
	return other, err
}

func (r *resolver) unknown(name string, user *definition) error {
	unknown := &table.UnknownError{Kind: "KPI", Name: name}
	for _, entry := range r.entries {
		if strings.EqualFold(entry.From, user.From) && entry.Name != user.Name {
			unknown.Choices = append(unknown.Choices, entry.Name)
		}
	}
	return unknown
}

// restrict makes each aggregate in a value count only the rows that pass where.
// Groups with no such rows stay in the result, so that the lowest is not missed.
func restrict(value plan.Expr, where plan.All) plan.Expr {
	switch e := value.(type) {
	case plan.Arithmetic:
		return plan.Arithmetic{Op: e.Op, Left: restrict(e.Left, where), Right: restrict(e.Right, where)}
	case plan.Aggregate:
		e.Where = slices.Concat(where, e.Where)
		return e
	default:
		return value
	}
}

// sharedConditions returns the conditions that every aggregate in a value has,
// whether from the KPI's own where or from those of the KPIs that it is built on.
func sharedConditions(value plan.Expr) (shared plan.All) {
	first := true
	plan.Walk(value, func(e plan.Expr) {
		a, ok := e.(plan.Aggregate)
		if !ok {
			return
		}
		own := conjuncts(a.Where)
		if first {
			shared, first = own, false
			return
		}
		shared = slices.DeleteFunc(shared, func(c plan.Expr) bool {
			return !slices.ContainsFunc(own, func(other plan.Expr) bool { return reflect.DeepEqual(c, other) })
		})
	})
	return shared
}

// check reports what only the data can show: repeated keys, and SQL that the engine refuses.
// It does not scan a remote table.
func (d *definition) check(ctx context.Context, s *store.Snapshot) error {
	if d.SQL != "" {
		return d.checkSQL(ctx, s)
	}
	if d.scope.Dataset.Rows < 0 {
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
	return Summary{d.Name, text + d.describeParams()}
}
