package kpi

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// actuals returns the source that the target is tied to.
func (q *question) actuals() *source { return q.sources[q.target.source] }

// targetPart asks for the targets of the by members, and moves a share of each into each period.
func (q *question) targetPart(v view) (plan.Part, error) {
	t, src := q.target, q.actuals()
	part := plan.Part{Name: targetColumn, Plan: t.rows(), Dated: q.members.periods != nil, Moves: []plan.Move{}}
	part.Plan.Measures = []plan.Output{{Name: targetColumn, Expr: plan.Aggregate{Func: plan.Sum, Of: t.column}}}
	var err error
	part.Plan.Keys, err = t.keys(v.keys(src))
	if err != nil {
		return part, err
	}
	// A filter must narrow the target too.
	// The KPI's own where does if it can: region = 'North', but not status = 'paid'.
	for i, condition := range slices.Concat(src.filters, t.where) {
		if translated, err := t.condition(condition); err == nil {
			part.Plan.Where = append(part.Plan.Where, translated)
		} else if i < len(src.filters) {
			return part, err
		}
	}

	if part.Dated {
		part.Plan.Keys = slices.Insert(part.Plan.Keys, 0, plan.Output{Name: "target period", Expr: *t.time})
	}
	dates := slices.SortedFunc(maps.Keys(q.members.periods), table.Value.Compare)
	for _, p := range v.periods {
		if !part.Dated {
			part.Moves = append(part.Moves, plan.Move{To: p.label, Share: q.share(p.days, p.days)})
		}
		for _, date := range dates {
			if share := q.share(p.days, q.members.periods[date]); share > 0 {
				from := plan.Literal{Value: date, Date: t.time.Column.Type == table.Date}
				part.Moves = append(part.Moves, plan.Move{From: from, To: p.label, Share: share})
			}
		}
	}
	return part, nil
}

// share returns how many times a target counts in a row that covers some days.
// held are the days that the target is for.
func (q *question) share(days, held plan.Range) float64 {
	t, both := q.target, held.Within(days)
	switch {
	case t.timeless:
		return 1
	case both.Days() == 0:
		return 0
	case t.timing.Average && len(q.actuals().datesIn(days)) > 0:
		return float64(len(q.actuals().datesIn(both))) / float64(len(q.actuals().datesIn(days)))
	case t.timing.Average:
		return both.Share(t.per) / days.Share(t.per)
	case t.isLevel() && both.To.Equal(days.To):
		return 1
	case t.isLevel():
		return 0
	default:
		return both.Share(t.per)
	}
}

// noticeTarget says which target was used and which share of it, and what may be wrong with it.
func (q *question) noticeTarget(ctx context.Context) error {
	t, name, days, actuals := q.target, q.target.scope.Dataset.Name, q.whole().days, q.actuals().Dataset
	source, span := name+"."+t.column.Column.Name, "range"
	if q.window != nil {
		span = "total's window"
	}
	switch share := strconv.FormatFloat(q.share(days, days), 'g', 6, 64); {
	case t.timeless:
		q.notice("All of %s is compared with one %s's target, %s.", actuals.Name, t.per, source)
	case t.timing.Average:
		q.notice("The target is the mean of %s over the dates that are averaged.", source)
	case t.isLevel():
		q.notice("The target is %s for the %s that holds the period's last day. It is not added up over time.",
			source, t.per)
	case q.members.periods != nil:
		text := fmt.Sprintf("The %s is %s. Each %s in it has its own target in %s, dated by %q.",
			span, days, t.per, source, t.time.Column.Name)
		if q.isProrated() {
			text += fmt.Sprintf(" Part of a %s gets its share.", t.per)
		}
		q.noticeShare(text)
	default:
		q.noticeShare(fmt.Sprintf("The %s is %s, so the target is %s × %s, which is per %s.",
			span, days, share, source, t.per))
	}
	if column := q.members.maybeTime; column != "" {
		q.notice("Each target is taken to hold for every %s.\n"+
			"If %q says which %[1]s it is for, put this in reckon.yaml: "+
			"tables: {%[3]s: {time: %[4]s}}; otherwise use time: none", t.per, column, name, table.YAMLText(column))
	}
	if date := q.members.ofOtherYear; !date.IsNull() {
		q.notice("The targets in %s may go by another business year: that for %s is taken to be for %s.\n"+
			"If so, set year_starts in reckon.yaml, as in %s", name, date, q.members.periods[date], calendarExample)
	}
	if shared := sharedName(actuals, t); t.links == nil && !t.sameRows && shared != "" {
		q.notice("No join leads from %s to %s, so its target is taken to be for everything.\n"+
			"If it is for one member, declare the join in reckon.yaml: tables: {%[1]s: {joins: {%[3]s: %[4]s}}}",
			actuals.Name, name, table.YAMLText(shared), table.YAMLText(name+"."+shared))
	}
	return q.noticeLacking(ctx)
}

// noticeShare adds the notice on how the target was worked out. A reader is told only that it was prorated, if it was.
func (q *question) noticeShare(notice string) {
	caveat := ""
	if q.isProrated() {
		caveat = fmt.Sprintf("Targets are set for each %s, and part of a %[1]s gets its share.", q.target.per)
	}
	q.inquiry.Remark(notice, caveat)
}

// isProrated reports whether a row covers only a part of some target's period.
func (q *question) isProrated() bool {
	isPart := func(p period) bool { return p.days != q.calendar.Whole(q.target.per, p.days) }
	return slices.ContainsFunc(q.periods, isPart)
}

// noticeLacking says who has rows but no target.
func (q *question) noticeLacking(ctx context.Context) error {
	active, err := q.activeMembers(ctx)
	var lacking []string
	for _, key := range active {
		if !q.members.has[q.members.index.id(key)] {
			lacking = append(lacking, describeKey(key))
		}
	}
	if lacking != nil {
		q.notice("Some rows have no target (%d in all): %s. "+
			"The total counts their %s against the others' targets, which raises its attainment.",
			len(lacking), strings.Join(lacking[:min(len(lacking), 5)], ", "), q.value().name)
	}
	return err
}

// activeMembers returns the keys of the targets that the total's rows call for: the
// period if targets are dated, and the links' values.
func (q *question) activeMembers(ctx context.Context) ([][]table.Value, error) {
	t, dated, whole := q.target, q.members.periods != nil, q.whole()
	src := q.actuals()
	p := plan.Plan{Dataset: src.Dataset, Where: slices.Concat(src.filters, t.where), Limit: maxGroups}
	for _, l := range t.links {
		p.Keys = append(p.Keys, plan.Output{Name: l.own.Name, Expr: l.actual})
	}
	if t.isLevel() && !t.timing.Average {
		span, hasValue := src.span(whole, side{})
		if !hasValue {
			return nil, nil
		}
		p.Measures = []plan.Output{countOfRows}
		rows, err := q.lookAtSpans(ctx, src, plan.Spans{Timing: src.timing, List: []plan.Span{span}}, p)
		for i, row := range rows {
			row[0] = table.Text(q.calendar.Label(t.per, whole.days.To))
			rows[i] = row[:len(row)-1]
			if !dated {
				rows[i] = rows[i][1:]
			}
		}
		return rows, err
	}
	if !t.timeless {
		p.Where = append(p.Where, src.time.During(whole.days))
	}
	if dated {
		p.Keys = slices.Insert(p.Keys, 0, plan.Output{Name: periodColumn, Expr: src.bucket(t.per)})
	}
	if p.Keys == nil {
		return nil, nil
	}
	active, err := q.inquiry.Look(ctx, p)
	if err != nil {
		return nil, err
	}
	return active.Rows, nil
}

// noticeEmptyPeriods warns when a stray date stretches the default range, and with it the target.
func (q *question) noticeEmptyPeriods() {
	per := q.target.per
	if filled, periods := q.actuals().periodsWithRows(q.calendar, per), int(q.days.Share(per)+0.5); filled < periods {
		q.notice("Only %d of the %d %ss from the first date to the last hold any rows, "+
			"yet the targets of all are counted.\nLook for a stray date, or give a period.", filled, periods, per)
	}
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
