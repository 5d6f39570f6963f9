// Package calendar owns periods: where each starts and ends, how it is labelled, and how
// ranges of days are split, shared out and moved. Engines, dialects and charts all ask it.
package calendar

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Grain is the length of a period.
type Grain string

// The grains. A week starts on Monday.
const (
	Day     Grain = "day"
	Week    Grain = "week"
	Month   Grain = "month"
	Quarter Grain = "quarter"
	Year    Grain = "year"
)

// ParseGrain returns the grain of that name, ignoring case.
func ParseGrain(name string) (Grain, error) {
	switch g := Grain(strings.ToLower(name)); g {
	case Day, Week, Month, Quarter, Year:
		return g, nil
	}
	return "", fmt.Errorf("%.40q is not a grain. Use day, week, month, quarter or year.", name)
}

// Months returns the length of the grain in months, or 0 for a day or a week.
func (g Grain) Months() int {
	switch g {
	case Month:
		return 1
	case Quarter:
		return 3
	case Year:
		return 12
	default:
		return 0
	}
}

// Period returns the period that holds the day.
func (g Grain) Period(day time.Time) Range {
	if n := g.Months(); n > 0 {
		from := firstOf(day.Year(), (int(day.Month())-1)/n*n+1)
		return Range{from, from.AddDate(0, n, -1)}
	}
	if g == Week {
		monday := day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
		return Range{monday, monday.AddDate(0, 0, 6)}
	}
	return Range{day, day}
}

// A Part is a piece of a label. It is fixed text, unless it is one of the constants below.
type Part string

// The parts of a label that depend on the date.
const (
	YearDigits   Part = "YYYY"
	QuarterDigit Part = "q"
	MonthDigits  Part = "MM"
	DayDigits    Part = "DD"
)

// Layout returns the parts of a period's label, which are those of the period's first day.
func (g Grain) Layout() []Part {
	switch g {
	case Year:
		return []Part{YearDigits}
	case Quarter:
		return []Part{YearDigits, "-Q", QuarterDigit}
	case Month:
		return []Part{YearDigits, "-", MonthDigits}
	default:
		return []Part{YearDigits, "-", MonthDigits, "-", DayDigits}
	}
}

// Pattern returns the layout as one text, such as YYYY-MM.
func (g Grain) Pattern() string {
	var pattern strings.Builder
	for _, part := range g.Layout() {
		pattern.WriteString(string(part))
	}
	return pattern.String()
}

// LabelNeedsFirstDay reports whether a period's other days would give another label than its first.
func (g Grain) LabelNeedsFirstDay() bool { return g == Week }

// Label names the period that holds the day: 2026-09-01, 2026-09, 2026-Q3 or 2026.
func (g Grain) Label(day time.Time) string {
	first := g.Period(day).From
	var label strings.Builder
	for _, part := range g.Layout() {
		switch part {
		case YearDigits:
			label.WriteString(first.Format("2006"))
		case QuarterDigit:
			label.WriteString(strconv.Itoa(QuarterOf(first)))
		case MonthDigits:
			label.WriteString(first.Format("01"))
		case DayDigits:
			label.WriteString(first.Format("02"))
		default:
			label.WriteString(string(part))
		}
	}
	return label.String()
}

// QuarterOf returns the number of the day's quarter, from 1 to 4.
func QuarterOf(day time.Time) int { return (int(day.Month()) + 2) / 3 }

func firstOf(year, month int) time.Time {
	return time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC)
}

// DayOf returns the day of a stored date or timestamp.
func DayOf(text string) (time.Time, bool) {
	day, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return day, err == nil
}

var periodPattern = regexp.MustCompile(`^(\d{4})(?:[- ]?[Qq]([1-4])|-(0?[1-9]|1[0-2])(?:-(0?[1-9]|[12]\d|3[01]))?)?$`)

// ParsePeriod reads 2026, 2026-Q3, 2026-09 or 2026-09-01. A day past the end of
// its month, such as 2026-09-31, is the month's last day.
func ParsePeriod(text string) (Range, bool) {
	match := periodPattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return Range{}, false
	}
	var n [5]int
	for i, digits := range match {
		n[i], _ = strconv.Atoi(digits) // a part that is absent is 0
	}
	switch year, quarter, month, day := n[1], n[2], n[3], n[4]; {
	case day > 0:
		return Day.Period(dayWithin(firstOf(year, month), day)), true
	case month > 0:
		return Month.Period(firstOf(year, month)), true
	case quarter > 0:
		return Quarter.Period(firstOf(year, 3*quarter)), true
	default:
		return Year.Period(firstOf(year, 1)), true
	}
}

// dayWithin returns that day of the month that starts on first, or its last day.
func dayWithin(first time.Time, day int) time.Time {
	return first.AddDate(0, 0, min(day, Month.Period(first).To.Day())-1)
}
