package kpi

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// targetPart asks for the targets of the by members, and moves a share of each into each period.
func (q *question) targetPart(by []plan.Output, periods []period) (plan.Part, error) {
	t := q.target
	part := plan.Part{Name: targetColumn, Plan: t.rows(), Dated: q.members.periods != nil, Moves: []plan.Move{}}
	part.Plan.Measures = []plan.Output{{Name: targetColumn, Expr: plan.Aggregate{Func: plan.Sum, Of: t.column}}}
	var err error
	if part.Plan.Keys, err = t.keys(by); err != nil {
		return part, err
	}
	// A filter must narrow the target too. The KPI's own where does if it can: region = 'North', but not status = 'paid'.
	for i, condition := range slices.Concat(q.filters, q.value.Where) {
		if translated, err := t.condition(condition); err == nil {
			part.Plan.Where = append(part.Plan.Where, translated)
		} else if i < len(q.filters) {
			return part, err
		}
	}

	if part.Dated {
		part.Plan.Keys = slices.Insert(part.Plan.Keys, 0, plan.Output{Name: "target period", Expr: *t.time})
	}
	sources := slices.SortedFunc(maps.Keys(q.members.periods), table.Value.Compare)
	for _, p := range periods {
		if !part.Dated {
			part.Moves = append(part.Moves, plan.Move{To: p.label, Share: q.share(p.days)})
		}
		for _, source := range sources {
			if days := q.members.periods[source].Within(p.days); days.Days() > 0 {
				from := plan.Literal{Value: source, Date: t.time.Column.Type == table.Date}
				part.Moves = append(part.Moves, plan.Move{From: from, To: p.label, Share: q.share(days)})
			}
		}
	}
	return part, nil
}

func (q *question) share(days plan.Range) float64 {
	if q.time == nil {
		return 1
	}
	return days.Share(q.target.per)
}

// noticeTarget says which target was used, and which share of it.
func (q *question) noticeTarget() {
	t, name := q.target, q.target.scope.Dataset.Name
	source := name + "." + t.column.Column.Name
	switch share := strconv.FormatFloat(q.share(q.days), 'g', 6, 64); {
	case q.time == nil:
		q.notice("All of %s is compared with one %s's target, %s.", q.scope.Dataset.Name, t.per, source)
	case q.members.periods != nil:
		q.notice("The range is %s, or %s × a %s. The target is %s for each %[3]s in it, by %[5]q; part of a %[3]s gets its share.", q.days, share, t.per, source, t.time.Column.Name)
	default:
		q.notice("The range is %s, so the target is %s × %s, which is per %s.", q.days, share, source, t.per)
	}
	if column := q.members.maybeTime; column != "" {
		q.notice("Each target is taken to hold for every %s. If %q says which %[1]s it is for, put this in reckon.yaml: "+
			"tables: {%[3]s: {time: %[4]s}}; otherwise use time: none", t.per, column, name, table.YAMLText(column))
	}
	if shared := sharedName(q.scope.Dataset, t); t.links == nil && !t.sameRows && shared != "" {
		q.notice("No join leads from %s to %s, so its target is taken to be for everything. If it is for one member, declare the join in reckon.yaml: "+
			"tables: {%[1]s: {joins: {%[3]s: %[4]s}}}", q.scope.Dataset.Name, name, table.YAMLText(shared), table.YAMLText(name+"."+shared))
	}
}

// noticeLacking says who has rows but no target.
func (q *question) noticeLacking(ctx context.Context) error {
	t, dated := q.target, q.members.periods != nil
	p := q.over(q.days)
	p.Where = slices.Concat(p.Where, q.value.Where)
	if dated {
		p.Keys = []plan.Output{{Name: periodColumn, Expr: plan.Bucket{Field: *q.time, Grain: t.per}}}
	}
	for _, l := range t.links {
		p.Keys = append(p.Keys, plan.Output{Name: l.own.Name, Expr: l.actual})
	}
	if p.Keys == nil {
		return nil
	}
	active, err := q.inquiry.Look(ctx, p)
	if err != nil {
		return err
	}
	var lacking []string
	for _, key := range active.Rows {
		if !q.members.has[q.members.index.id(key)] {
			lacking = append(lacking, spell(key))
		}
	}
	if lacking != nil {
		q.notice("Some rows have no target (%d in all): %s. The total counts their %s against the others' targets, which raises its attainment.",
			len(lacking), strings.Join(lacking[:min(len(lacking), 5)], ", "), q.measures[0].Name)
	}
	return nil
}

// sharedName returns a column of the table of targets that d has too, and that could join them; or "".
func sharedName(d *table.Dataset, t *target) string {
	for _, c := range t.scope.Dataset.Columns {
		if _, err := d.Column(c.Name); err == nil && c.Type != table.Date && c.Name != t.column.Column.Name {
			return c.Name
		}
	}
	return ""
}
