package kpi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"reckon/store/plan"
)

// This file reads the words for ranges and windows.

// today is the user's date, as a midnight in UTC.
func today() time.Time {
	year, month, day := time.Now().Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func spanOf(days plan.Range) *Span { return &Span{day(days.From), day(days.To)} }

var (
	relativePeriod = regexp.MustCompile(`^(this|last|latest)[_ ](week|month|quarter|year)$`)
	toDate         = map[string]plan.Grain{
		"ytd": plan.Year, "qtd": plan.Quarter, "mtd": plan.Month,
		"year_to_date": plan.Year, "quarter_to_date": plan.Quarter, "month_to_date": plan.Month,
	}
	windowLength = regexp.MustCompile(`^(\d{1,5})[_ ]*(day|week|month|quarter|year)s?$`)
)

func keyword(text string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(text)), " ", "_")
}

// A wantedRange is the range that a request names.
type wantedRange struct {
	days plan.Range // an end that is left open is the zero time
	// In place of days, it may be the period that holds the data's last date, or the part of it up to that date.
	latest, toDate plan.Grain
}

func readRange(r Request, c plan.Calendar) (w wantedRange, err error) {
	if r.Period != "" && r.From+r.To != "" {
		return w, errors.New("Give either period, or from and to, but not both.")
	}
	if grain := toDate[keyword(r.Period)]; grain != "" {
		return wantedRange{toDate: grain}, nil
	}
	if match := relativePeriod.FindStringSubmatch(keyword(r.Period)); match != nil {
		switch grain := plan.Grain(match[2]); match[1] {
		case "this":
			w.days = c.Period(grain, today())
		case "last":
			w.days = c.Period(grain, today()).Back(1, grain)
		default:
			w.latest = grain
		}
		return w, nil
	}
	from, err := readPeriod(cmp.Or(r.Period, r.From), c)
	if err != nil {
		return w, err
	}
	to, err := readPeriod(cmp.Or(r.Period, r.To), c)
	w.days = plan.Range{From: from.From, To: to.To}
	if err == nil && !w.days.To.IsZero() && w.days.Days() == 0 {
		err = fmt.Errorf("The range %s ends before it starts. Swap from and to.", w.days)
	}
	return w, err
}

func readPeriod(text string, c plan.Calendar) (plan.Range, error) {
	period, ok := c.ParsePeriod(text)
	if ok || text == "" {
		return period, nil
	}
	if _, isFiscal, ok := c.ParseLabel(text); ok && isFiscal && !c.IsFiscal(plan.Year) {
		return period, fmt.Errorf("%.40q is a fiscal period, but reckon.yaml does not say when the year starts. "+
			"Give from and to, or put this there: %s", text, calendarExample)
	}
	return period, fmt.Errorf("%.40q is not a period. Write a year, quarter or month as 2026, 2026-Q3 or 2026-09, "+
		"and a day as YYYY-MM-DD. period also takes FY2026, FY2026-Q1, ytd, qtd, mtd, and this_, "+
		"last_ or latest_ with week, month, quarter or year.", text)
}

const calendarExample = "calendar: {year_starts: July, year_named_by: end}"

// A window is the span of days that ends with each period of a result.
type window struct {
	calendar plan.Calendar
	grain    plan.Grain
	length   int // in periods of the grain, or 0 for a window from the start of the one that holds its end
}

// readWindow returns nil for "".
func readWindow(text string, c plan.Calendar) (*window, error) {
	if text == "" {
		return nil, nil
	}
	if grain := toDate[keyword(text)]; grain != "" {
		return &window{calendar: c, grain: grain}, nil
	}
	const mostYears = 100
	if match := windowLength.FindStringSubmatch(keyword(text)); match != nil {
		w := &window{calendar: c, grain: plan.Grain(match[2])}
		w.length, _ = strconv.Atoi(match[1])
		if w.length > 0 && !dayBack(today(), w.length, w.grain).Before(dayBack(today(), mostYears, plan.Year)) {
			return w, nil
		}
	}
	return nil, fmt.Errorf("%.40q is not a window. Use year_to_date, quarter_to_date, month_to_date, "+
		"or a length of up to %d years, such as 12 months or 28 days.", text, mostYears)
}

// ending returns the window whose last day this is.
func (w window) ending(last time.Time) plan.Range {
	if w.length == 0 {
		return plan.Range{From: w.calendar.Period(w.grain, last).From, To: last}
	}
	return plan.Range{From: dayBack(last, w.length, w.grain).AddDate(0, 0, 1), To: last}
}

// earlier returns the window that the one which ends on this day is compared with.
func (w window) earlier(last time.Time, compare string) plan.Range {
	switch {
	case compare == compareYearAgo:
		return w.ending(dayBack(last, 1, plan.Year))
	case w.length == 0:
		return w.ending(dayBack(last, 1, w.grain))
	default:
		return w.ending(dayBack(last, w.length, w.grain))
	}
}

// dayBack returns the same date n periods before. In months, the end of a month stays one.
func dayBack(day time.Time, n int, g plan.Grain) time.Time {
	return plan.Range{From: plan.Month.Period(day).From, To: day}.Back(n, g).To
}
