package kpi

import (
	"context"
	"fmt"
	"slices"

	"reckon/store/plan"
	"reckon/store/table"
)

// maxGroups bounds the rows of a plan that lists members or their targets.
const maxGroups = 200_000

// A period is the part of the range that one label of the result stands for.
type period struct {
	label string // "" where the result is not split by period
	days  plan.Range
}

// periods splits the range. It stops one past the row cap, since each member has a row in each period.
func (q *question) periods(grain plan.Grain) []period {
	if grain == "" {
		return []period{{"", q.days}}
	}
	var periods []period
	for days := range q.days.Split(grain) {
		periods = append(periods, period{grain.Label(days.From), days})
		if len(periods) > q.snapshot.MaxRows() {
			break
		}
	}
	for _, p := range []period{periods[0], periods[len(periods)-1]} {
		if p.days != p.days.Whole(grain) {
			q.notice("The range cuts the %s %s short: its figures cover only %s.", grain, p.label, p.days)
		}
	}
	return periods
}

// slice computes the KPI for each period of grain, which may be "", and each member of by.
func (q *question) slice(ctx context.Context, by []plan.Output, grain plan.Grain) (*table.Result, error) {
	periods := q.periods(grain)
	days := plan.Range{From: periods[0].days.From, To: periods[len(periods)-1].days.To}
	actual := q.over(days)
	actual.Keys, actual.Measures = by, q.measures
	if grain != "" {
		actual.Keys = slices.Insert(slices.Clone(by), 0, plan.Output{Name: periodColumn, Expr: plan.Bucket{Field: *q.time, Grain: grain}})
	} else if q.target == nil && q.compare == "" { // nothing to merge, so the engine can rank
		actual.Limit = q.snapshot.MaxRows()
		if len(by) > 0 {
			actual.Sort, actual.WithTotal = []plan.Order{{Output: len(by), Descending: true}}, true
		}
		return q.inquiry.Run(ctx, actual)
	}

	m := plan.Merge{
		Parts:   []plan.Part{{Name: "actual", Plan: actual}},
		Columns: append(plan.Plan{Keys: actual.Keys}.Names(), q.columns...),
	}
	for _, p := range periods {
		if grain != "" {
			m.Periods = append(m.Periods, p.label)
		}
	}
	value := plan.Ref(q.measures[0].Name)
	if q.target != nil {
		part, err := q.targetPart(by, periods)
		if err != nil {
			return nil, err
		}
		m.Parts = append(m.Parts, part)
		m.Derived = append(m.Derived, plan.Output{Name: attainmentColumn, Expr: plan.Arithmetic{Op: '/', Left: value, Right: plan.Ref(targetColumn)}})
	}
	if q.compare != "" {
		previous := plan.Ref(previousColumn)
		m.Parts = append(m.Parts, q.previousPart(actual, days, periods, grain))
		m.Derived = append(m.Derived, plan.Output{Name: changeColumn, Expr: plan.Arithmetic{
			Op: '/', Left: plan.Arithmetic{Op: '-', Left: value, Right: previous}, Right: plan.Abs{Of: previous},
		}})
	}

	result, err := q.inquiry.RunMerge(ctx, m)
	if err == nil && days != q.days && !result.Truncated {
		return nil, fmt.Errorf("The range has more %ss than the %d rows that a result can hold, and none of the first has data. "+
			"Start the range later, or use a longer grain.", grain, q.snapshot.MaxRows())
	}
	return result, err
}

// previousPart asks for the value over the earlier range, and moves each earlier period to the one that follows it.
// A period whose earlier one lies wholly outside the data gets no move, and so no previous value.
func (q *question) previousPart(actual plan.Plan, days plan.Range, periods []period, grain plan.Grain) plan.Part {
	earlier := q.earlier(days, grain)
	part := plan.Part{Name: previousColumn, Plan: q.over(earlier), Dated: grain != "", Fills: true, Moves: []plan.Move{}}
	part.Plan.Keys, part.Plan.Measures = actual.Keys, []plan.Output{{Name: previousColumn, Expr: q.measures[0].Expr}}
	if grain != "" && q.days != q.days.Whole(grain) {
		q.notice("The rows are compared with the %ss in %s, and the total with %s.", grain, earlier, q.earlier(q.days, ""))
	}
	for _, p := range periods {
		compared, move := earlier, plan.Move{To: p.label, Share: 1}
		if grain != "" {
			start := q.earlier(p.days, grain).From
			compared, move.From.Value = grain.Period(start).Within(earlier), table.Text(grain.Label(start))
		}
		covered := compared.Within(q.data)
		if covered.Days() == 0 {
			continue
		}
		part.Moves = append(part.Moves, move)
		if covered != compared {
			q.notice("The data covers only part of the period compared with: %s of %s. The change may mislead.", covered, compared)
		}
	}
	return part
}
