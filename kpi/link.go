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
	for _, path := range shortest(actuals, func(last plan.Hop) bool { return last.To == targets.Dataset }) {
		links = append(links, newLink(path, path[len(path)-1].Key, nil))
	}
	if links != nil {
		return links
	}
	for _, own := range shortest(targets, func(plan.Hop) bool { return true }) {
		sameKey := shortest(actuals, func(last plan.Hop) bool { return last.Key == own[0].Key })
		for _, path := range sameKey {
			links = append(links, newLink(path, own[0].From, own))
		}
		if sameKey != nil {
			continue
		}
		// The two sides may know a row by different keys, as sales know a category by its id and a budget by its name.
		for _, path := range shortest(actuals, func(last plan.Hop) bool { return last.To == own[0].To }) {
			links = append(links, link{plan.Field{Via: path, Column: own[0].Key}, own[0].From, path, own})
		}
	}
	return links
}

func newLink(via plan.Path, own *table.Column, ownVia plan.Path) link {
	last := len(via) - 1
	return link{plan.Field{Via: via[:last], Column: via[last].From}, own, via, ownVia}
}

// shortest returns the paths with the fewest joins among those whose last one passes the test.
func shortest(s plan.Scope, ends func(last plan.Hop) bool) (paths []plan.Path) {
	for _, path := range s.Paths() {
		if ends(path[len(path)-1]) && (paths == nil || len(path) == len(paths[0])) {
			paths = append(paths, path)
		}
	}
	return paths
}

// rivals reports whether two links would tie one column to two of the other side.
func (l link) rivals(other link) bool { return (l.own == other.own) != l.actual.Equal(other.actual) }

func (l link) leadsTo(f plan.Field) bool {
	return f.Equal(l.actual) || l.via != nil && len(f.Via) >= len(l.via) && f.Via[:len(l.via)].Equal(l.via)
}

// chooseLinks settles between rivals, such as a flight's origin and its destination for a
// target by airport. Names that are the same on both sides win, and else what the KPI itself uses.
func chooseLinks(links []link, used []plan.Field) ([]link, error) {
	for _, preferred := range []func(link) bool{
		func(l link) bool { return strings.EqualFold(l.own.Name, l.actual.Column.Name) },
		func(l link) bool { return slices.ContainsFunc(used, l.leadsTo) },
	} {
		all := slices.Clone(links)
		links = slices.DeleteFunc(links, func(l link) bool {
			return !preferred(l) && slices.ContainsFunc(all, func(other link) bool {
				return l.rivals(other) && preferred(other)
			})
		})
	}
	for _, l := range links {
		if at := slices.IndexFunc(links, l.rivals); at >= 0 {
			return nil, fmt.Errorf("The target could be matched through %s = %s, or through %s = %s. "+
				"Name just one of the dataset's columns in the KPI's by, or keep only one of the joins.",
				written(l.actual), l.own.Name, written(links[at].actual), links[at].own.Name)
		}
	}
	return links, nil
}

// written returns the name of a field by the joining columns that lead to it.
func written(f plan.Field) string {
	var steps []string
	for _, hop := range f.Via {
		steps = append(steps, hop.From.Name)
	}
	return strings.Join(append(steps, f.Column.Name), ".")
}

// translate returns the field of the target's side that stands for one of the KPI's.
func (t *target) translate(f plan.Field) (plan.Field, error) {
	if t.sameRows && (t.time == nil || !f.Equal(*t.time)) {
		return f, nil
	}
	var splits []string
	for _, l := range t.links {
		if f.Equal(l.actual) {
			return plan.Field{Column: l.own}, nil
		}
		if l.leadsTo(f) {
			return plan.Field{Via: slices.Concat(l.ownVia, f.Via[len(l.via):]), Column: f.Column}, nil
		}
		if last := len(l.via) - 1; l.ownVia != nil && f.Equal(plan.Field{Via: l.via[:last], Column: l.via[last].From}) {
			return plan.Field{Via: l.ownVia, Column: l.via[last].Key}, nil
		}
		splits = append(splits, l.actual.Column.Name)
	}
	way := "Use period, from, to and grain for dates."
	if f.Column.Type != table.Date && splits == nil {
		way = "If " + t.scope.Dataset.Name + " has such a column, declare a join to it in reckon.yaml. " +
			"For the actuals alone, use query."
	} else if f.Column.Type != table.Date {
		way = "It is split by " + strings.Join(splits, " and ") + ". For the actuals alone, use query."
	}
	return f, fmt.Errorf("The target is not split by %q, so it cannot be grouped or filtered by that. %s",
		f.Column.Name, way)
}

// keys translates the by columns.
func (t *target) keys(by []plan.Output) ([]plan.Output, error) {
	keys := slices.Clone(by)
	for i := range keys {
		var err error
		keys[i].Expr, err = t.translate(keys[i].Expr.(plan.Field))
		if err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// A formula is a condition of a store.Measure. It can be put to other fields: one for each that plan.Walk finds in it.
type formula interface{ WithFields([]plan.Expr) plan.Expr }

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
	case formula:
		var fields []plan.Expr
		for _, f := range fieldsIn(e) {
			fields = append(fields, within(f))
		}
		e = c.WithFields(fields)
	case plan.All:
		e = plan.All(each(c))
	case plan.Any:
		e = plan.Any(each(c))
	}
	return e, err
}
