package kpi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"reckon/store/plan"
	"reckon/store/table"
)

// maxGroups bounds the rows of a plan that lists members or their targets.
const maxGroups = 200_000

// A view is one table of a question's figures: its rows, its total, or the ranking of its members.
type view struct {
	grain   plan.Grain // or "", with one period
	periods []period
	split   bool // by the question's by columns

	top   [][]table.Value
	sort  []plan.Sort // terms on columns that the view lacks are passed over
	limit int         // in place of the row cap
	// unchecked says that its numbers are no part of the answer, so that it gathers no doubts.
	unchecked bool
}

func (v view) keys(src *source) []plan.Output {
	if !v.split {
		return nil
	}
	return src.by
}

func (v view) labels() (labels []string) {
	for _, p := range v.periods {
		if v.grain != "" {
			labels = append(labels, p.label)
		}
	}
	return labels
}

// run computes a view.
func (q *question) run(ctx context.Context, v view) (*table.Result, error) {
	m, err := q.merge(v)
	if err != nil {
		return nil, err
	}
	// With nothing to merge, one plan gives the rows in their order, and their total.
	only := m.Parts[0]
	if len(m.Parts) == 1 && only.Spans == nil && m.Periods == nil && m.Derived == nil && m.Top == nil {
		p, keys := only.Plan, len(only.Plan.Keys)
		p.Sort, p.Limit, p.WithTotal = m.Sort, v.limit, keys > 0 && !v.unchecked
		if p.Sort == nil && keys > 0 {
			p.Sort = []plan.Order{{Output: keys, Descending: true}}
		}
		if v.unchecked {
			return q.inquiry.Look(ctx, p)
		}
		return q.inquiry.Run(ctx, p)
	}
	rows, err := q.inquiry.LookMerge(ctx, m)
	if err == nil && !v.unchecked {
		q.inquiry.ReviewMerge(ctx, m)
	}
	return rows, err
}

func (q *question) merge(v view) (plan.Merge, error) {
	m := plan.Merge{Columns: q.resultNames(v), Periods: v.labels(), Top: v.top, Limit: v.limit}
	for _, term := range v.sort {
		if at := slices.Index(m.Columns, term.Column); at >= 0 {
			m.Sort = append(m.Sort, plan.Order{Output: at, Descending: keyword(term.Direction) == "desc"})
		}
	}
	m.Parts = q.parts(v, side{name: "actual"}, q.measures)
	if q.target != nil {
		part, err := q.targetPart(v)
		if err != nil {
			return m, err
		}
		m.Parts = append(m.Parts, part)
	}
	m.Parts = append(m.Parts, q.parts(v, side{name: previousColumn, isEarlier: true}, q.compared)...)

	for _, measure := range slices.Concat(q.measures, q.compared) {
		var terms []plan.Expr
		for i := range measure.Terms {
			terms = append(terms, plan.Ref(measure.termName(i)))
		}
		if !measure.IsOneTerm() {
			m.Derived = append(m.Derived, plan.Output{Name: measure.name, Expr: measure.Over(terms)})
		}
	}
	for _, c := range q.columns {
		if c.formula != nil {
			m.Derived = append(m.Derived, plan.Output{Name: c.name, Expr: c.formula})
		}
	}
	return m, nil
}

// A side is the periods of a view, or those that they are compared with.
type side struct {
	name      string
	isEarlier bool
}

func (s side) days(p period) plan.Range {
	if s.isEarlier {
		return p.earlier
	}
	return p.days
}

// starts returns the first day of the period itself, which a window may reach back beyond.
func (s side) starts(p period) time.Time {
	days := s.days(p)
	if start := days.To.AddDate(0, 0, 1-p.own.Days()); p.own != p.days && start.After(days.From) {
		return start
	}
	return days.From
}

// parts returns one for each source that the measures read.
func (q *question) parts(v view, s side, measures []measure) (parts []plan.Part) {
	for _, src := range q.sources {
		p := plan.Plan{Dataset: src.Dataset, Where: slices.Clip(src.filters), Limit: maxGroups}
		p.Keys, p.Measures = v.keys(src), src.terms(measures)
		if p.Measures == nil {
			continue
		}
		part := plan.Part{Name: s.name, Plan: p}
		if parts != nil {
			part.Name = fmt.Sprint(s.name, " ", len(parts)+1)
		}
		switch {
		case src.time == nil:
		case src.timing.IsLevel() || q.window != nil && v.grain != "":
			q.addSpans(&part, src, v, s)
		default:
			q.addPeriods(&part, src, v, s)
		}
		parts = append(parts, part)
	}
	return parts
}

// addPeriods has a part group its rows by period. An earlier period is moved to the one that is
// compared with it, unless it lies wholly outside the data, and so has no value.
func (q *question) addPeriods(part *plan.Part, src *source, v view, s side) {
	days := plan.Range{From: s.days(v.periods[0]).From, To: s.days(v.periods[len(v.periods)-1]).To}
	part.Plan.Where = append(part.Plan.Where, src.time.During(days))
	if v.grain != "" {
		part.Plan.Keys = slices.Concat([]plan.Output{{Name: periodColumn, Expr: src.bucket(v.grain)}}, part.Plan.Keys)
	}
	if !s.isEarlier {
		return
	}
	part.Dated, part.Fills, part.Moves = v.grain != "", true, []plan.Move{}
	for _, p := range v.periods {
		move := plan.Move{To: p.label, Share: 1}
		if part.Dated {
			move.From.Value = table.Text(q.calendar.Label(v.grain, p.earlier.From))
		}
		if p.earlier.Within(src.data).Days() > 0 {
			part.Moves = append(part.Moves, move)
		}
	}
}

// addSpans tells a part which days each period covers, and narrows its rows to those.
func (q *question) addSpans(part *plan.Part, src *source, v view, s side) {
	part.Spans = &plan.Spans{Timing: src.timing, OnceADay: src.onceADay}
	part.Spans.Time = src.time
	var all plan.Range
	var lastDates []plan.Literal
	for _, p := range v.periods {
		if !q.ranged {
			p = period{own: src.dated, days: src.dated}
		}
		span, hasValue := src.span(p, s)
		if !hasValue {
			continue
		}
		part.Spans.List = append(part.Spans.List, span)
		all = plan.Range{From: cmp.Or(all.From, span.Days.From), To: span.Days.To}
		lastDates = append(lastDates, plan.Literal{Value: table.Text(day(span.Days.To))})
	}
	condition := src.time.During(all)
	switch {
	case src.timing.Until != nil || src.timing.Each != nil:
		condition, _ = src.time.Compare("<=", table.Text(day(all.To))) // a day is always a date
	case src.timing.Last && len(lastDates) > 1:
		condition = plan.All{condition, plan.In{Of: src.bucket(plan.Day), Values: slices.Compact(lastDates)}}
	}
	part.Plan.Where = append(part.Plan.Where, condition)
}
