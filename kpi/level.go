package kpi

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/store"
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

// shownPeriods returns the periods of the rows and of the total, and those that they are compared with, as periods of their own.
func (q *question) shownPeriods(src *source) (shown []period) {
	if !q.ranged {
		return []period{{own: src.dated, days: src.dated}}
	}
	periods, _ := q.periods()
	if q.grain != "" {
		periods = append(periods, q.whole())
	}
	for _, p := range periods {
		shown = append(shown, p)
		if q.compared != nil && src.terms(q.compared) != nil {
			earlier := side{isEarlier: true}
			shown = append(shown, period{own: plan.Range{From: earlier.starts(p), To: p.earlier.To}, days: p.earlier})
		}
	}
	return shown
}

// lookAtSpans runs a plan of counts over a source's rows for each of the spans.
// The rows come by the first count, the highest first. Each starts with the last day of its span.
func (q *question) lookAtSpans(ctx context.Context, src *source, spans plan.Spans, p plan.Plan) ([][]table.Value, error) {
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
	m.Parts, m.Columns = []plan.Part{{Name: "counted", Plan: p, Spans: &spans}}, append([]string{periodColumn}, p.Names()...)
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
	p := plan.Plan{Dataset: src.Dataset, Measures: []plan.Output{countOfRows}, Limit: 1, Sort: []plan.Order{{Output: len(keys) + 1, Descending: true}}}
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
	p = plan.Plan{Dataset: src.Dataset, Where: q.counted(src), Keys: keys, Measures: []plan.Output{countOfRows}, Limit: 1}
	most, err := q.lookAtSpans(ctx, src, spans, p)
	if len(most) > 0 && most[0][1+len(keys)].Int() > 1 {
		q.notice("Several rows of %s share the latest %q of a member, and all of them count: %s has %s such rows, as of %s.\n"+
			"If each of them is a balance of something else, add the column that says what to each. If only one should count, give it a later time.",
			src.Dataset.Name, src.time.Column.Name, spell(most[0][1:1+len(keys)]), most[0][1+len(keys)], most[0][0])
	}
	return err
}

// maxIdentifiers bounds the columns that are tried as those that tell members apart.
const maxIdentifiers = 12

// identifiers returns the columns that may say what a row is the balance of: joining columns, texts,
// whole numbers that are named as keys, and those that the result is split by.
func (src *source) identifiers() (fields []plan.Field) {
	for _, f := range src.fields() {
		joins := slices.ContainsFunc(src.Dataset.Joins, func(j table.Join) bool { return j.Column == f.Column.Name })
		mayIdentify := joins || f.Column.Type == table.String || f.Column.Whole && keyName.MatchString(f.Column.Name)
		mayIdentify = mayIdentify || slices.ContainsFunc(fieldsOf(src.by, nil), f.Equal)
		if len(f.Via) == 0 && mayIdentify && f.Column.Name != src.time.Column.Name && len(fields) < maxIdentifiers {
			fields = append(fields, f)
		}
	}
	return fields
}

// isOnceADay reports whether some identifier tells the rows of each day apart, and is not just a number for each row.
func (src *source) isOnceADay(ctx context.Context, inquiry *store.Inquiry) (bool, error) {
	p := plan.Plan{Dataset: src.Dataset, Limit: len(src.dates) + 1, Measures: countsOf(src.identifiers())}
	all, err := inquiry.Fact(ctx, p)
	if err != nil {
		return false, err
	}
	p.Keys = []plan.Output{{Name: periodColumn, Expr: src.bucket(plan.Day)}}
	days, err := inquiry.Fact(ctx, p)
	if err != nil {
		return false, err
	}
	for i := 1; i < len(p.Measures); i++ {
		repeats := func(counts []table.Value) bool { return counts[i].Int() < counts[0].Int() }
		if repeats(all[0]) && !slices.ContainsFunc(days, func(row []table.Value) bool { return repeats(row[1:]) }) {
			return true, nil
		}
	}
	return false, nil
}

// countsOf returns the number of rows, and then that of each field's values.
func countsOf(fields []plan.Field) []plan.Output {
	counts := []plan.Output{countOfRows}
	for _, f := range fields {
		counts = append(counts, plan.Output{Name: f.Column.Name, Expr: plan.Aggregate{Func: plan.CountDistinct, Of: f}})
	}
	return counts
}

// noticeAbsent says when members have rows earlier in a period, but none on the last date, which is the only one that counts.
// They must be missing from all the rows, since a member may merely have ceased to pass a filter, and also from those that count.
func (q *question) noticeAbsent(ctx context.Context, src *source) error {
	absences, err := q.absences(ctx, src, nil)
	if where := q.counted(src); len(absences) > 0 && len(where) > 0 {
		all := absences
		absences, err = q.absences(ctx, src, where)
		absences = slices.DeleteFunc(absences, func(a absence) bool {
			return !slices.ContainsFunc(all, func(other absence) bool { return other.day == a.day })
		})
	}
	if len(absences) > 0 {
		a := absences[len(absences)-1]
		q.notice("Only the rows of the last date count, %s, but %d of %d values of %q have rows earlier in the period and none on that date.\n"+
			"To count each with its own latest row, add each: [%s] to the KPI.", a.day, a.absent, a.members, a.column, table.YAMLText(a.column))
	}
	return err
}

// An absence says how many of a column's members in a period have no row on its last date.
type absence struct {
	day, column     string
	absent, members int64
}

// absences returns those among the rows that meet the conditions, by date.
func (q *question) absences(ctx context.Context, src *source, where plan.All) (absences []absence, err error) {
	fields := src.identifiers()
	if fields == nil {
		return nil, nil
	}
	// Of the periods with one last date, the longest stands for all. The latest periods stand for any that pass the limit.
	whole := map[time.Time][]time.Time{}
	for _, p := range q.shownPeriods(src) {
		if dates := src.datesIn(p.days); len(dates) > 1 && len(dates) > len(whole[dates[len(dates)-1]]) {
			whole[dates[len(dates)-1]] = dates
		}
	}
	lastDates := slices.SortedFunc(maps.Keys(whole), time.Time.Compare)
	lastDates = lastDates[max(0, len(lastDates)-maxPeriodsChecked):]
	var periods, ends plan.Spans
	for _, last := range lastDates {
		periods.List = append(periods.List, plan.Span{Days: plan.Range{From: whole[last][0], To: last}})
		ends.List = append(ends.List, plan.Span{Days: plan.Range{From: last, To: last}})
	}
	var found [2][][]table.Value
	for i, spans := range []plan.Spans{periods, ends} {
		rows, err := q.lookAtSpans(ctx, src, spans, plan.Plan{Dataset: src.Dataset, Where: where, Measures: countsOf(fields), Limit: maxPeriodsChecked})
		if err != nil {
			return nil, err
		}
		slices.SortFunc(rows, func(a, b []table.Value) int { return a[0].Compare(b[0]) })
		found[i] = rows
	}
	for i, last := range lastDates {
		inPeriod, atEnd := found[0][i][1:], found[1][i][1:]
		if at := absentColumn(inPeriod, atEnd, len(whole[last])); at > 0 {
			absences = append(absences, absence{day(last), fields[at-1].Column.Name, inPeriod[at].Int() - atEnd[at].Int(), inPeriod[at].Int()})
		}
	}
	return absences, nil
}

const maxPeriodsChecked = 100

// absentColumn takes the number of rows, and then of each identifier's values, in a period with so many dates and on its last.
// It returns the place of an identifier that has lost values, or 0. One that tells the rows apart and has lost none clears the others.
func absentColumn(inPeriod, atEnd []table.Value, dates int) (absent int) {
	rows := inPeriod[0].Int()
	for i := len(inPeriod) - 1; i > 0; i-- {
		members := inPeriod[i].Int()
		isRowNumber := members == rows && rows == int64(dates)*atEnd[0].Int() && atEnd[0].Int() > 1
		switch {
		case atEnd[i].Int() < members && !isRowNumber && (absent == 0 || members < rows):
			absent = i
		case atEnd[i].Int() == members && members == atEnd[0].Int() && rows <= int64(dates)*members:
			return 0
		}
	}
	return absent
}

var keyName = regexp.MustCompile(`(?i)(id|key|code|no|nr|number|sku|account)$`)
