package plan

import (
	"iter"
	"time"

	"reckon/store/internal/calendar"
)

// This file is the public face of package calendar, which does the work.

// A Grain is the length of a period.
type Grain string

// The grains. Unless a Calendar says otherwise, a week starts on Monday and a year in January.
const (
	Day     = Grain(calendar.Day)
	Week    = Grain(calendar.Week)
	Month   = Grain(calendar.Month)
	Quarter = Grain(calendar.Quarter)
	Year    = Grain(calendar.Year)
)

// ParseGrain returns the grain of that name, ignoring case.
func ParseGrain(name string) (Grain, error) {
	g, err := calendar.ParseGrain(name)
	return Grain(g), err
}

// Months returns the length of the grain in months, or 0 for a day or a week.
func (g Grain) Months() int { return calendar.Grain(g).Months() }

// Period returns the period that holds the day.
func (g Grain) Period(day time.Time) Range { return Range(calendar.Grain(g).Period(day)) }

// Label names the period that holds the day: 2026-09-01, 2026-09, 2026-Q3 or 2026.
func (g Grain) Label(day time.Time) string { return calendar.Grain(g).Label(day) }

// A Range is the days from From to To, both included. Each is a midnight in UTC.
type Range struct{ From, To time.Time }

// DayOf returns the day of a stored date or timestamp.
func DayOf(text string) (time.Time, bool) { return calendar.DayOf(text) }

// ParsePeriod reads 2026, 2026-Q3, 2026-09 or 2026-09-01. A day past the end of
// its month, such as 2026-09-31, is the month's last day.
func ParsePeriod(text string) (Range, bool) {
	r, ok := calendar.ParsePeriod(text)
	return Range(r), ok
}

func (r Range) String() string { return calendar.Range(r).String() }

// Days returns how many days r covers, which is 0 when it ends before it starts.
func (r Range) Days() int { return calendar.Range(r).Days() }

// Within returns the days of r that are also in other.
func (r Range) Within(other Range) Range {
	return Range(calendar.Range(r).Within(calendar.Range(other)))
}

// Whole returns r widened to whole periods.
func (r Range) Whole(g Grain) Range { return Range(calendar.Range(r).Whole(calendar.Grain(g))) }

// Split yields the part of r in each period that it touches.
func (r Range) Split(g Grain) iter.Seq[Range] { return Calendar{}.Split(g, r) }

// Share reports how many months, quarters or years r covers.
// A month is a third of a quarter, and part of a month counts by days.
func (r Range) Share(per Grain) float64 { return calendar.Range(r).Share(calendar.Grain(per)) }

// Back returns r moved back by n periods. A month that r covers whole stays
// whole, and a day that the earlier month lacks becomes its last.
func (r Range) Back(n int, g Grain) Range {
	return Range(calendar.Range(r).Back(n, calendar.Grain(g)))
}

// Previous returns the range that r is compared with: as many whole months before,
// the same first days of the month before, or else as many days before.
func (r Range) Previous() Range { return Range(calendar.Range(r).Previous()) }

// A Calendar says where a business starts its years and weeks. The zero Calendar is the usual one.
type Calendar calendar.Calendar

// IsFiscal reports whether periods of the grain are fiscal ones.
func (c Calendar) IsFiscal(g Grain) bool { return calendar.Calendar(c).IsFiscal(calendar.Grain(g)) }

// Period returns the period that holds the day.
func (c Calendar) Period(g Grain, day time.Time) Range {
	return Range(calendar.Calendar(c).Period(calendar.Grain(g), day))
}

// Label names the period that holds the day. A fiscal one is FY2026 or FY2026-Q1.
func (c Calendar) Label(g Grain, day time.Time) string {
	return calendar.Calendar(c).Label(calendar.Grain(g), day)
}

// Whole returns r widened to whole periods.
func (c Calendar) Whole(g Grain, r Range) Range {
	return Range(calendar.Calendar(c).Whole(calendar.Grain(g), calendar.Range(r)))
}

// Split yields the part of r in each period that it touches.
func (c Calendar) Split(g Grain, r Range) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for part := range calendar.Calendar(c).Split(calendar.Grain(g), calendar.Range(r)) {
			if !yield(Range(part)) {
				return
			}
		}
	}
}

// ParsePeriod is like the function of that name. Where years are fiscal, it also reads FY2026 and FY2026-Q1.
func (c Calendar) ParsePeriod(text string) (Range, bool) {
	r, ok := calendar.Calendar(c).ParsePeriod(text)
	return Range(r), ok
}

// ParseLabel reads a period in the data, which may also be written as Jan 2026, Jan-26, Q1 2026 or FY26.
func (c Calendar) ParseLabel(text string) (r Range, isFiscal, ok bool) {
	found, ok := calendar.Calendar(c).ParseLabel(text)
	return Range(found), calendar.IsFiscalLabel(text), ok
}
