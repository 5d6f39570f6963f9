package plan

import (
	"fmt"
	"iter"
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

// Label spells the period that holds the day: 2026-09-01, 2026-09, 2026-Q3 or 2026.
func (g Grain) Label(day time.Time) string {
	switch g {
	case Year:
		return day.Format("2006")
	case Quarter:
		return day.Format("2006-Q") + strconv.Itoa((int(day.Month())+2)/3)
	case Month:
		return day.Format("2006-01")
	default:
		return g.Period(day).From.Format(time.DateOnly)
	}
}

// A Range is the days from From to To, both included. Each is a midnight in UTC.
type Range struct{ From, To time.Time }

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

func (r Range) String() string {
	return r.From.Format(time.DateOnly) + " to " + r.To.Format(time.DateOnly)
}

// Days returns how many days r covers, which is 0 when it ends before it starts.
func (r Range) Days() int { return max(0, int((r.To.Unix()-r.From.Unix())/(24*60*60))+1) }

// Within returns the days of r that are also in other.
func (r Range) Within(other Range) Range {
	if other.From.After(r.From) {
		r.From = other.From
	}
	if other.To.Before(r.To) {
		r.To = other.To
	}
	return r
}

// Whole returns r widened to whole periods.
func (r Range) Whole(g Grain) Range { return Range{g.Period(r.From).From, g.Period(r.To).To} }

// Split yields the part of r in each period that it touches.
func (r Range) Split(g Grain) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for day := r.From; !day.After(r.To); {
			part := g.Period(day).Within(r)
			if !yield(part) {
				return
			}
			day = part.To.AddDate(0, 0, 1)
		}
	}
}

// Share reports how many months, quarters or years r covers.
// A month is a third of a quarter, and part of a month counts by days.
func (r Range) Share(per Grain) float64 {
	months := 0.0
	for part := range r.Split(Month) {
		months += float64(part.Days()) / float64(Month.Period(part.From).Days())
	}
	return months / float64(per.Months())
}

// Back returns r moved back by n periods. A month that r covers whole stays
// whole, and a day that the earlier month lacks becomes its last.
func (r Range) Back(n int, g Grain) Range {
	months := n * g.Months()
	if months == 0 {
		days := n * g.Period(r.From).Days()
		return Range{r.From.AddDate(0, 0, -days), r.To.AddDate(0, 0, -days)}
	}
	move := func(from time.Time, day int) time.Time {
		return dayWithin(firstOf(from.Year(), int(from.Month())-months), day)
	}
	lastDay := r.To.Day()
	if last := Month.Period(r.To); last.Within(r) == last {
		lastDay = 31
	}
	return Range{move(r.From, r.From.Day()), move(r.To, lastDay)}
}

// Previous returns the range that r is compared with: as many whole months before,
// the same first days of the month before, or else as many days before.
func (r Range) Previous() Range {
	months := 12*(r.To.Year()-r.From.Year()) + int(r.To.Month()-r.From.Month()) + 1
	if r == r.Whole(Month) || r.From.Day() == 1 && months == 1 {
		return r.Back(months, Month)
	}
	return r.Back(r.Days(), Day)
}
