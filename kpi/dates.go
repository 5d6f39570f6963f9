package kpi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// This file finds the dates of a source.

// timeField returns the column that periods apply to.
// One that holds labels, such as Jan 2026, stands for their first days.
func (src *source) timeField() (*plan.Field, error) {
	f, found := datasetTime(src.Scope)
	if src.timing.Time != nil {
		f, found = *src.timing.Time, true
	}
	holder := endOf(src.Dataset, f)
	switch {
	case !found:
		return nil, src.noTime()
	case f.Column.Type == table.Date:
		return &f, nil
	case len(f.Column.Doubts) == 0 && !holder.Remote:
		return &plan.Field{Via: f.Via, Column: &table.Column{Name: f.Column.Name, Type: table.Date}}, nil
	}
	text := fmt.Sprintf("%q in %s is not a date column, so periods cannot apply to it. "+
		"If it holds years, quarters or months such as 2026-07, put this in reckon.yaml: "+
		"tables: {%[2]s: {columns: {%[3]s: {type: date}}}}",
		f.Column.Name, holder.Name, table.YAMLText(f.Column.Name))
	return nil, errors.New(strings.Join(append([]string{text}, f.Column.Doubts...), " "))
}

func datasetTime(scope plan.Scope) (plan.Field, bool) {
	f, err := scope.Field(scope.Dataset.Time)
	return f, err == nil && scope.Dataset.Time != ""
}

// endOf returns the dataset that holds a field of d.
func endOf(d *table.Dataset, f plan.Field) *table.Dataset {
	if len(f.Via) == 0 {
		return d
	}
	return f.Via[len(f.Via)-1].To
}

const maxSuggestedDates = 5

// noTime says why a dataset has no column that periods apply to, and how to give it one.
func (src *source) noTime() error {
	d := src.Dataset
	var dates, doubts []string
	for _, c := range d.Columns {
		switch c.Type {
		case table.Date:
			dates = append(dates, c.Name)
		case table.String:
			doubts = append(doubts, c.Doubts...)
		}
	}
	if len(dates) > 0 {
		return fmt.Errorf("It is not settled which dates of %s the periods apply to: %s. "+
			"Name one in reckon.yaml: tables: {%[1]s: {time: %[3]s}}",
			d.Name, strings.Join(dates, ", "), table.YAMLText(dates[0]))
	}
	for _, f := range src.fields() {
		if f.Column.Type == table.Date && len(dates) < maxSuggestedDates {
			dates = append(dates, src.nameOf(f, ""))
		}
	}
	text := fmt.Sprintf("%s has no date column, so it has no periods. "+
		"A column of years, quarters or months such as 2026-07 becomes one with this in reckon.yaml: "+
		"tables: {%[1]s: {columns: {COLUMN: {type: date}}}}",
		d.Name)
	if len(dates) > 0 {
		text = fmt.Sprintf("%s has no date column, but it joins these: %s. "+
			"Name the one that periods apply to in reckon.yaml: tables: {%[1]s: {time: %[3]s}}",
			d.Name, strings.Join(dates, ", "), table.YAMLText(dates[0]))
	}
	return errors.New(strings.Join(append([]string{text}, doubts...), " "))
}

func (src *source) bucket(g plan.Grain) plan.Bucket {
	return plan.Bucket{Field: *src.time, Grain: g, Calendar: src.Calendar}
}

// readDates finds the days on which the source's dataset has rows.
func (src *source) readDates(ctx context.Context, inquiry *store.Inquiry) (err error) {
	const allDays = 10_000 * 366
	src.time, err = src.timeField()
	if err != nil {
		return err
	}
	byDay := []plan.Output{{Name: "day", Expr: src.bucket(plan.Day)}}
	days, err := inquiry.Fact(ctx, plan.Plan{Dataset: src.Dataset, Limit: allDays, Keys: byDay})
	if err != nil {
		return err
	}
	for _, row := range days {
		if date, ok := plan.DayOf(row[0].String()); ok {
			src.dates = append(src.dates, date)
		}
	}
	if src.dates == nil {
		return fmt.Errorf("No row of %s has a date in %q, so it has no periods.",
			src.Dataset.Name, src.time.Column.Name)
	}
	src.dated = plan.Range{From: src.dates[0], To: src.dates[len(src.dates)-1]}
	src.data = src.dated
	src.findCadence()
	if src.timing.Until != nil { // what is open is known for each day up to today
		src.dated = plan.Range{From: earliest(src.dated.From, today()), To: today()}
		src.data = src.dated
	}
	src.hasUndated = len(src.dates) < len(days)
	if src.choosesDates() && src.time.Column.Timed {
		src.onceADay, err = src.isOnceADay(ctx, inquiry)
	}
	return err
}

// findCadence finds whether the data has one date for each month, quarter or year, the first or the last day.
// Each date then stands for all of its period.
func (src *source) findCadence() {
	span := src.dated
	for _, grain := range []plan.Grain{plan.Year, plan.Quarter, plan.Month} {
		for _, c := range []plan.Calendar{src.Calendar, {}} {
			first, last := c.Period(grain, span.From), c.Period(grain, span.To)
			atStarts := first.From.Equal(span.From) && last.From.Equal(span.To)
			atEnds := first.To.Equal(span.From) && last.To.Equal(span.To)
			if (atStarts || atEnds) && first != last && src.periodsWithRows(c, grain) == len(src.dates) {
				src.cadence, src.cadenceCalendar, src.data = grain, c, c.Whole(grain, span)
				return
			}
		}
	}
}

func (src *source) periodsWithRows(c plan.Calendar, grain plan.Grain) (count int) {
	var period plan.Range
	for i, date := range src.dates {
		if i == 0 || date.After(period.To) {
			period = c.Period(grain, date)
			count++
		}
	}
	return count
}
