package kpi

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"time"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// This file finds the members that over_time: last leaves out, because they have no row on the last date.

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

// noticeAbsent says when members have rows earlier in a period, but none on
// the last date, which is the only one that counts.
// They must be missing from all the rows, since a member may merely have ceased
// to pass a filter, and also from those that count.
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
		q.notice("Only the rows of the last date count, %s, but %d of %d values of %q have rows earlier in the "+
			"period and none on that date.\nTo count each with its own latest row, add each: [%s] to the KPI.",
			a.day, a.absent, a.members, a.column, table.YAMLText(a.column))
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
	// Of the periods with one last date, the longest stands for all.
	// The latest periods stand for any that pass the limit.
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
		rows, err := q.lookAtSpans(ctx, src, spans,
			plan.Plan{Dataset: src.Dataset, Where: where, Measures: countsOf(fields), Limit: maxPeriodsChecked})
		if err != nil {
			return nil, err
		}
		slices.SortFunc(rows, func(a, b []table.Value) int { return a[0].Compare(b[0]) })
		found[i] = rows
	}
	for i, last := range lastDates {
		inPeriod, atEnd := found[0][i][1:], found[1][i][1:]
		if at := absentColumn(inPeriod, atEnd, len(whole[last])); at > 0 {
			absences = append(absences, absence{day(last), fields[at-1].Column.Name,
				inPeriod[at].Int() - atEnd[at].Int(), inPeriod[at].Int()})
		}
	}
	return absences, nil
}

const maxPeriodsChecked = 100

// absentColumn takes the number of rows, and then of each identifier's values,
// in a period with so many dates and on its last.
// It returns the place of an identifier that has lost values, or 0.
// One that tells the rows apart and has lost none clears the others.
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
