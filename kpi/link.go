package kpi

import (
	"fmt"
	"slices"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// A link is one thing that a target is split by: a field of the KPI's dataset,
// and the column of the target's table that holds the same values.
type link struct {
	actual plan.Field
	own    *table.Column
	// Both sides reach one dataset, the actuals by via and the targets by ownVia, and share all that lies beyond.
	via, ownVia plan.Path
}

// findLinks returns how the KPI's dataset and the target's table are tied: by joins to the
// table, or else by joins from both to a third. With neither, the target is for everything.
func findLinks(actuals, targets plan.Scope) []link {
	var links []link
	depth := 0
	for _, path := range actuals.Paths() {
		if last := path[len(path)-1]; last.To == targets.Dataset && (links == nil || len(path) == depth) {
			depth = len(path)
			links = append(links, link{plan.Field{Via: path[:depth-1], Column: last.From}, last.Key, path, nil})
		}
	}
	if links != nil {
		return links
	}
	for _, own := range targets.Paths() {
		at := slices.IndexFunc(actuals.Paths(), func(p plan.Path) bool { return p[len(p)-1].Key == own[0].Key })
		if len(own) == 1 && at >= 0 {
			path := actuals.Paths()[at]
			links = append(links, link{plan.Field{Via: path[:len(path)-1], Column: path[len(path)-1].From}, own[0].From, path, own})
		}
	}
	return links
}

// translate returns the field of the target's side that stands for one of the KPI's.
func (t *target) translate(f plan.Field) (plan.Field, error) {
	if t.sameRows && f.Column.Name != t.scope.Dataset.Time {
		return f, nil
	}
	var splits []string
	for _, l := range t.links {
		if f.Equal(l.actual) {
			return plan.Field{Column: l.own}, nil
		}
		if l.via != nil && len(f.Via) >= len(l.via) && f.Via[:len(l.via)].Equal(l.via) {
			return plan.Field{Via: slices.Concat(l.ownVia, f.Via[len(l.via):]), Column: f.Column}, nil
		}
		splits = append(splits, l.actual.Column.Name)
	}
	way := "Use period, from, to and grain for dates."
	if f.Column.Type != table.Date && splits == nil {
		way = "If " + t.scope.Dataset.Name + " has such a column, declare a join to it in reckon.yaml. For the actuals alone, use query."
	} else if f.Column.Type != table.Date {
		way = "It is split by " + strings.Join(splits, " and ") + ". For the actuals alone, use query."
	}
	return f, fmt.Errorf("The target is not split by %q, so it cannot be grouped or filtered by that. %s", f.Column.Name, way)
}

// keys translates the by columns.
func (t *target) keys(by []plan.Output) ([]plan.Output, error) {
	keys := slices.Clone(by)
	for i := range keys {
		var err error
		if keys[i].Expr, err = t.translate(keys[i].Expr.(plan.Field)); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// condition translates a condition, or a value within one.
func (t *target) condition(e plan.Expr) (_ plan.Expr, err error) {
	within := func(e plan.Expr) plan.Expr {
		translated, failure := t.condition(e)
		if err == nil {
			err = failure
		}
		return translated
	}
	each := func(all []plan.Expr) []plan.Expr {
		all = slices.Clone(all)
		for i := range all {
			all[i] = within(all[i])
		}
		return all
	}
	switch c := e.(type) {
	case plan.Field:
		return t.translate(c)
	case plan.Contains:
		c.Field, err = t.translate(c.Field)
		e = c
	case plan.In:
		c.Of = within(c.Of)
		e = c
	case plan.IsNull:
		c.Of = within(c.Of)
		e = c
	case plan.Comparison:
		e = plan.Comparison{Op: c.Op, Left: within(c.Left), Right: within(c.Right)}
	case plan.Arithmetic:
		e = plan.Arithmetic{Op: c.Op, Left: within(c.Left), Right: within(c.Right)}
	case plan.All:
		e = plan.All(each(c))
	case plan.Any:
		e = plan.Any(each(c))
	}
	return e, err
}
