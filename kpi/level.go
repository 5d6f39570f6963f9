package kpi

import (
	"context"
	"slices"
	"strings"
	"time"

	"reckon/store/plan"
	"reckon/store/table"
)

// This file has the rules for levels, such as a balance or a headcount, which do not add up over time.

// choosesDates reports whether the source's timing goes by the dates on which the dataset has rows.
func (src *source) choosesDates() bool {
	return src.timing.Average || src.timing.Last && src.timing.Each == nil
}

func (src *source) datesIn(days plan.Range) []time.Time {
	first, _ := slices.BinarySearchFunc(src.dates, days.From, time.Time.Compare)
	end, _ := slices.BinarySearchFunc(src.dates, days.To.AddDate(0, 0, 1), time.Time.Compare)
	return src.dates[first:max(first, end)]
}

// span returns the days whose rows give the source's value in a period. It reports false if there is no value.
func (src *source) span(p period, s side) (span plan.Span, hasValue bool) {
	days := s.days(p)
	on := func(day time.Time) plan.Span { return plan.Span{To: p.label, Days: plan.Range{From: day, To: day}} }
	switch dates := src.datesIn(days); {
	case src.timing.Until != nil:
		return on(earliest(days.To, src.dated.To)), !s.starts(p).After(src.dated.To)
	case src.timing.Each != nil:
		return on(days.To), !s.starts(p).After(src.dated.To) && !days.To.Before(src.dated.From)
	case !src.choosesDates():
		return plan.Span{To: p.label, Days: days}, !s.isEarlier || days.Within(src.data).Days() > 0
	case len(dates) == 0:
		return span, false
	case src.timing.Last:
		return on(dates[len(dates)-1]), true
	default:
		return plan.Span{To: p.label, Days: days, Dates: len(dates)}, true
	}
}

// shownPeriods returns the periods of the rows and of the total, and those that
// they are compared with, as periods of their own.
func (q *question) shownPeriods(src *source) (shown []period) {
	if !q.ranged {
		return []period{{own: src.dated, days: src.dated}}
	}
	periods := q.periods
	if q.grain != "" {
		periods = append(slices.Clip(periods), q.whole())
	}
	for _, p := range periods {
		shown = append(shown, p)
		if src.terms(q.compared) != nil {
			earlier := side{isEarlier: true}
			shown = append(shown, period{own: plan.Range{From: earlier.starts(p), To: p.earlier.To}, days: p.earlier})
		}
	}
	return shown
}

// lookAtSpans runs a plan of counts over a source's rows for each of the spans.
// The rows come by the first count, the highest first. Each starts with the last day of its span.
func (q *question) lookAtSpans(
	ctx context.Context, src *source, spans plan.Spans, p plan.Plan,
) ([][]table.Value, error) {
	m := plan.Merge{Limit: p.Limit, Sort: []plan.Order{{Output: 1 + len(p.Keys), Descending: true}}}
	spans.Time = src.time
	spans.List = slices.Clone(spans.List)
	for i := range spans.List {
		spans.List[i].To = day(spans.List[i].Days.To)
	}
	slices.SortFunc(spans.List, func(a, b plan.Span) int { return strings.Compare(a.To, b.To) })
	spans.List = slices.CompactFunc(spans.List, func(a, b plan.Span) bool { return a.To == b.To })
	for _, span := range spans.List {
		m.Periods = append(m.Periods, span.To)
	}
	if m.Periods == nil {
		return nil, nil
	}
	m.Parts = []plan.Part{{Name: "counted", Plan: p, Spans: &spans}}
	m.Columns = append([]string{periodColumn}, p.Names()...)
	found, err := q.inquiry.LookMerge(ctx, m)
	if err != nil {
		return nil, err
	}
	return found.Rows, nil
}

var countOfRows = plan.Output{Name: "number of rows", Expr: plan.Aggregate{Func: plan.Count}}

// noticeTies says when several rows share the latest time of a member of each, and so all count.
func (q *question) noticeTies(ctx context.Context, src *source) error {
	var keys []plan.Output
	for _, f := range src.timing.Each {
		keys = append(keys, plan.Output{Name: written(f), Expr: f})
	}
	// Most data has no ties at any time, which is far quicker to find than those of each period.
	p := plan.Plan{Dataset: src.Dataset, Measures: []plan.Output{countOfRows}, Limit: 1,
		Sort: []plan.Order{{Output: len(keys) + 1, Descending: true}}}
	p.Keys = append(slices.Clip(keys), plan.Output{Name: "the time", Expr: *src.time})
	if most, err := q.inquiry.Fact(ctx, p); err != nil || len(most) == 0 || most[0][len(p.Keys)].Int() == 1 {
		return err
	}

	spans := plan.Spans{Timing: src.timing}
	for _, p := range q.shownPeriods(src) {
		if span, hasValue := src.span(p, side{}); hasValue {
			spans.List = append(spans.List, span)
		}
	}
	p = plan.Plan{Dataset: src.Dataset, Where: q.counted(src), Keys: keys, Measures: []plan.Output{countOfRows},
		Limit: 1}
	most, err := q.lookAtSpans(ctx, src, spans, p)
	if len(most) > 0 && most[0][1+len(keys)].Int() > 1 {
		q.notice("Several rows of %s share the latest %q of a member, and all of them count: %s has %s such rows, "+
			"as of %s.\nIf each of them is a balance of something else, add the column that says what to each. "+
			"If only one should count, give it a later time.",
			src.Dataset.Name, src.time.Column.Name, describeKey(most[0][1:1+len(keys)]),
			most[0][1+len(keys)], most[0][0])
	}
	return err
}
