package calendar

import (
	"iter"
	"time"
)

// A Range is the days from From to To, both included. Each is a midnight in UTC.
type Range struct{ From, To time.Time }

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
func (r Range) Whole(g Grain) Range { return Calendar{}.Whole(g, r) }

// Split yields the part of r in each period that it touches.
func (r Range) Split(g Grain) iter.Seq[Range] { return Calendar{}.Split(g, r) }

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
	if g.Months() == 0 {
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
