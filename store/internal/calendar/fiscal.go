package calendar

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"time"
)

// A Calendar says where a business starts its years and weeks. The zero Calendar has
// the usual years and quarters, and weeks from Monday, as the methods of Grain and Range do.
type Calendar struct {
	YearStarts   time.Month // 0 where years are not fiscal
	NamedByStart bool       // a fiscal year has the number of its first month's year, and not of its last month's
	WeekShift    int        // by how many days the week's start follows Monday

	// Fault says why the calendar's settings cannot be used, or is "". If it is set, no result may depend on them.
	Fault string
}

// IsFiscal reports whether periods of the grain are fiscal ones.
func (c Calendar) IsFiscal(g Grain) bool { return c.YearStarts != 0 && (g == Quarter || g == Year) }

// MonthShift returns by how many months the year's start follows January.
func (c Calendar) MonthShift() int { return max(0, int(c.YearStarts)-1) }

// YearShift returns what to add to the year in which a fiscal year starts, to get its number.
func (c Calendar) YearShift() int {
	if c.YearStarts > time.January && !c.NamedByStart {
		return 1
	}
	return 0
}

// monthInYear shifts the day's month back so that the fiscal year starts in January,
// and returns that month's first day.
func (c Calendar) monthInYear(day time.Time) time.Time {
	return firstOf(day.Year(), int(day.Month())-c.MonthShift())
}

// FiscalYear returns the number of the year that holds the day.
func (c Calendar) FiscalYear(day time.Time) int { return c.monthInYear(day).Year() + c.YearShift() }

// FiscalQuarter returns the number of the quarter that holds the day, from 1 to 4.
func (c Calendar) FiscalQuarter(day time.Time) int { return QuarterOf(c.monthInYear(day)) }

// Period returns the period that holds the day.
func (c Calendar) Period(g Grain, day time.Time) Range {
	switch {
	case c.IsFiscal(g):
		return g.Period(c.monthInYear(day)).Back(-c.MonthShift(), Month)
	case g == Week:
		return g.Period(day.AddDate(0, 0, -c.WeekShift)).Back(-c.WeekShift, Day)
	default:
		return g.Period(day)
	}
}

// Label names the period that holds the day. A fiscal one is FY2026 or FY2026-Q1, and a week is named by its first day.
func (c Calendar) Label(g Grain, day time.Time) string {
	switch {
	case c.IsFiscal(g) && g == Year:
		return fmt.Sprintf("FY%d", c.FiscalYear(day))
	case c.IsFiscal(g):
		return fmt.Sprintf("FY%d-Q%d", c.FiscalYear(day), c.FiscalQuarter(day))
	case g == Week:
		return Day.Label(c.Period(g, day).From)
	default:
		return g.Label(day)
	}
}

// Whole returns r widened to whole periods.
func (c Calendar) Whole(g Grain, r Range) Range {
	return Range{c.Period(g, r.From).From, c.Period(g, r.To).To}
}

// Split yields the part of r in each period that it touches.
func (c Calendar) Split(g Grain, r Range) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for day := r.From; !day.After(r.To); {
			part := c.Period(g, day).Within(r)
			if !yield(part) {
				return
			}
			day = part.To.AddDate(0, 0, 1)
		}
	}
}

var fiscalPeriod = regexp.MustCompile(`(?i)^\s*FY ?\d{4}([- ]?Q[1-4])?\s*$`)

// ParsePeriod is like the function of that name. Where years are fiscal, it also reads FY2026 and FY2026-Q1.
func (c Calendar) ParsePeriod(text string) (Range, bool) {
	if c.YearStarts != 0 && fiscalPeriod.MatchString(text) {
		return c.ParseLabel(text)
	}
	return ParsePeriod(text)
}

// ParseLabel is like the function of that name, but a label with FY stands for the days of the fiscal period.
func (c Calendar) ParseLabel(text string) (Range, bool) {
	period, ok := ParseLabel(text)
	if !ok || !IsFiscalLabel(text) {
		return period, ok
	}
	return c.fiscal(period), c.Fault == ""
}

// fiscal returns the days of the fiscal period whose label, read without its FY, gave the range named.
func (c Calendar) fiscal(named Range) Range {
	return named.Back(12*c.YearShift()-c.MonthShift(), Month)
}

// IsFiscalLabel reports whether the label of a period names a fiscal one.
func IsFiscalLabel(label string) bool { return strings.Contains(strings.ToLower(label), "fy") }

// IsUsualLabel reports whether a label names a quarter, a half or a year without FY,
// which some people mean as a fiscal one.
func IsUsualLabel(label string) bool {
	const longestMonth = 31
	period, ok := ParseLabel(label)
	return ok && period.Days() > longestMonth && !IsFiscalLabel(label)
}
