package kpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/store/plan"
	"reckon/store/table"
)

const (
	comparePrevious = "previous"
	compareYearAgo  = "year_ago"
)

// timeField returns the column that periods apply to. One that holds labels, such as Jan 2026, stands for their first days.
func timeField(d *table.Dataset) (*plan.Field, error) {
	column, err := d.Column(d.Time)
	if err == nil && column.Type == table.Date {
		return &plan.Field{Column: column}, nil
	}
	if err == nil && len(column.Doubts) == 0 && !d.Remote {
		return &plan.Field{Column: &table.Column{Name: column.Name, Type: table.Date}}, nil
	}
	if err == nil {
		return nil, errors.New(strings.Join(append([]string{fmt.Sprintf("%q in %s is not a date column, so periods cannot apply to it. If it holds years, quarters or months such as 2026-07, "+
			"put this in reckon.yaml: tables: {%[2]s: {columns: {%[3]s: {type: date}}}}", column.Name, d.Name, table.YAMLText(column.Name))}, column.Doubts...), " "))
	}
	var dates, doubts []string
	for _, c := range d.Columns {
		switch c.Type {
		case table.Date:
			dates = append(dates, c.Name)
		case table.String:
			doubts = append(doubts, c.Doubts...)
		}
	}
	if len(dates) == 0 {
		return nil, errors.New(strings.Join(append([]string{fmt.Sprintf("%s has no date column, so it has no periods. "+
			"A column of years, quarters or months such as 2026-07 becomes one with this in reckon.yaml: tables: {%[1]s: {columns: {COLUMN: {type: date}}}}", d.Name)}, doubts...), " "))
	}
	return nil, fmt.Errorf("It is not settled which dates of %s the periods apply to: %s. Name one in reckon.yaml: tables: {%[1]s: {time: %[3]s}}", d.Name, strings.Join(dates, ", "), table.YAMLText(dates[0]))
}

// requested returns the range that the request names. An end that it leaves open is the zero time.
func requested(r Request) (days plan.Range, err error) {
	if r.Period != "" && r.From+r.To != "" {
		return days, errors.New("Give either period, or from and to, but not both.")
	}
	read := func(text string) plan.Range {
		period, ok := plan.ParsePeriod(text)
		if !ok && text != "" {
			err = fmt.Errorf("%.40q is not a period. Write a year, quarter or month as 2026, 2026-Q3 or 2026-09, and a day as YYYY-MM-DD.", text)
		}
		return period
	}
	days = plan.Range{From: read(cmp.Or(r.Period, r.From)).From, To: read(cmp.Or(r.Period, r.To)).To}
	if err == nil && !days.To.IsZero() && days.Days() == 0 {
		err = fmt.Errorf("The range %s ends before it starts. Swap from and to.", days)
	}
	return days, err
}

// settleRange decides whether a range applies and which, and says where the data falls short of it.
func (q *question) settleRange(ctx context.Context, r Request) (err error) {
	if q.days, err = requested(r); err != nil {
		return err
	}
	given := r.Period+r.From+r.To != ""
	timed := q.target != nil && !q.target.timeless
	if !given && !timed && q.grain == "" {
		if q.compare != "" {
			return errors.New("compare needs something to compare. Add a period such as 2026-09, or from and to, or a grain.")
		}
		return nil
	}
	if q.time, err = timeField(q.scope.Dataset); err != nil {
		return err
	}
	isTime := func(f plan.Field) bool { return f.Column.Name == q.time.Column.Name && f.Via.Equal(q.time.Via) }
	if slices.ContainsFunc(fieldsIn(q.filters), isTime) {
		if q.compare != "" {
			return fmt.Errorf("A filter on %q would also cut the period compared with. Use period, or from and to, in its place.", q.time.Column.Name)
		} else if q.grain != "" {
			q.notice("The filter on %q leaves rows out of periods that are still listed, and then look low or empty. Use period, or from and to, in its place.", q.time.Column.Name)
		}
	}
	undated, err := q.readSpan(ctx)
	if err != nil {
		return err
	}

	// An open end is the data's, widened to the periods that the question counts in.
	span := q.data
	if timed {
		span = span.Whole(q.target.per)
	} else if q.grain != "" {
		span = span.Whole(q.grain)
	}
	if q.days.From.IsZero() {
		if q.days.From = span.From; !q.days.To.IsZero() && q.days.To.Before(span.From) {
			q.days.From = q.days.To
		}
	}
	if q.days.To.IsZero() {
		if q.days.To = span.To; span.To.Before(q.days.From) {
			q.days.To = q.days.From
		}
	}

	q.noticeCoverage()
	if undated > 0 {
		q.notice("Rows of %s with no date in %q fall outside every range and are not counted: %d of them.", q.scope.Dataset.Name, q.time.Column.Name, undated)
	}
	if !given && timed {
		return q.noticeEmptyPeriods(ctx)
	}
	return nil
}

// noticeCoverage says where the data falls short of the range.
func (q *question) noticeCoverage() {
	name := q.scope.Dataset.Name
	if q.data.Within(q.days).Days() == 0 {
		q.notice("The data in %s starts on %s and ends on %s, so it has nothing in the range, %s. A 0 here means no data.", name, day(q.data.From), day(q.data.To), q.days)
		return
	}
	if q.data.To.Before(q.days.To) {
		q.notice("The data in %s ends on %s, before the range does (%s), so the last figures may be incomplete.", name, day(q.data.To), day(q.days.To))
	}
	if plan.Month.Period(q.data.From).From.After(q.days.From) {
		q.notice("The data in %s starts on %s, after the range does (%s), so the first figures may be incomplete.", name, day(q.data.From), day(q.days.From))
	}
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

// readSpan finds the dataset's first and last day, and counts the rows that pass the filters but have no date.
func (q *question) readSpan(ctx context.Context) (undated int64, err error) {
	span, err := q.inquiry.Look(ctx, plan.Plan{Dataset: q.scope.Dataset, Limit: 1, Measures: []plan.Output{
		{Name: "first", Expr: plan.Aggregate{Func: plan.Min, Of: *q.time}},
		{Name: "last", Expr: plan.Aggregate{Func: plan.Max, Of: *q.time}},
		{Name: "undated", Expr: plan.Aggregate{Func: plan.Count, Where: append(plan.All{plan.IsNull{Of: *q.time}}, q.filters...)}},
	}})
	if err != nil {
		return 0, err
	}
	first, dated := plan.DayOf(span.Rows[0][0].String())
	last, _ := plan.DayOf(span.Rows[0][1].String())
	if q.data = (plan.Range{From: first, To: last}); !dated {
		return 0, fmt.Errorf("No row of %s has a date in %q, so it has no periods.", q.scope.Dataset.Name, q.time.Column.Name)
	}
	return span.Rows[0][2].Int(), q.widenToPeriods(ctx)
}

// widenToPeriods makes the span of data that has one date for each month, quarter or year cover those periods whole.
// Such a date, the first or the last day, stands for all of its period.
func (q *question) widenToPeriods(ctx context.Context) error {
	for _, grain := range []plan.Grain{plan.Year, plan.Quarter, plan.Month} {
		first, last := grain.Period(q.data.From), grain.Period(q.data.To)
		atStarts, atEnds := first.From.Equal(q.data.From) && last.From.Equal(q.data.To), first.To.Equal(q.data.From) && last.To.Equal(q.data.To)
		if !atStarts && !atEnds || first == last {
			continue
		}
		distinct := func(g plan.Grain) plan.Output {
			return plan.Output{Name: string(g), Expr: plan.Aggregate{Func: plan.CountDistinct, Of: plan.Bucket{Field: *q.time, Grain: g}}}
		}
		counts, err := q.inquiry.Look(ctx, plan.Plan{Dataset: q.scope.Dataset, Limit: 1, Measures: []plan.Output{distinct(plan.Day), distinct(grain)}})
		if err != nil {
			return err
		}
		if counts.Rows[0][0] == counts.Rows[0][1] {
			q.data = q.data.Whole(grain)
			return nil
		}
	}
	return nil
}

// noticeEmptyPeriods warns when a stray date stretches the default range, and with it the target.
func (q *question) noticeEmptyPeriods(ctx context.Context) error {
	per := q.target.per
	periods := int64(q.days.Share(per) + 0.5)
	if periods <= 2 { // the first and the last hold data
		return nil
	}
	filled, err := q.inquiry.Look(ctx, plan.Plan{Dataset: q.scope.Dataset, Limit: 1, Measures: []plan.Output{
		{Name: "periods", Expr: plan.Aggregate{Func: plan.CountDistinct, Of: plan.Bucket{Field: *q.time, Grain: per}}},
	}})
	if err == nil && filled.Rows[0][0].Int() < periods {
		q.notice("Only %d of the %d %ss from the first date to the last hold any rows, yet the targets of all are counted. Look for a stray date, or give a period.", filled.Rows[0][0].Int(), periods, per)
	}
	return err
}

// earlier returns the range that days is compared with when the result is split by grain, which may be "".
func (q *question) earlier(days plan.Range, grain plan.Grain) plan.Range {
	switch {
	case q.compare == compareYearAgo && grain == plan.Week:
		return days.Back(52, plan.Week)
	case q.compare == compareYearAgo:
		return days.Back(1, plan.Year)
	case grain != "":
		return days.Back(1, grain)
	default:
		return days.Previous()
	}
}
