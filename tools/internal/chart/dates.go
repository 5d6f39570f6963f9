package chart

import (
	"strings"
	"time"

	"reckon/store/plan"
)

// A grain is the length of time that a date stands for.
type grain int

const (
	second grain = iota
	minute
	day
	month
	quarter
	year
)

// The calendar labels the periods. It knows nothing shorter than a day.
var (
	periods      = map[grain]plan.Grain{day: plan.Day, month: plan.Month, quarter: plan.Quarter, year: plan.Year}
	clockLayouts = map[grain]string{second: time.DateTime, minute: "2006-01-02 15:04"}
)

const fiscalPrefix = "FY"

// parseDate reads a date or a period as results write them, and returns its start.
// FY2026-Q1 is placed where 2026-Q1 is, which keeps fiscal periods in order and evenly spaced.
func parseDate(text string) (at time.Time, g grain, ok bool) {
	if period, isFiscal := strings.CutPrefix(text, fiscalPrefix); isFiscal && len(period) <= len("2026-Q1") {
		at, g, ok = parseDate(period)
		return at, g, ok && g >= quarter
	}
	for g, layout := range clockLayouts {
		if len(text) == len(layout) {
			at, err := time.Parse(layout, strings.Replace(text, "T", " ", 1))
			return at, g, err == nil
		}
	}
	days, isPeriod := plan.ParsePeriod(text)
	for g, period := range periods {
		if isPeriod && period.Label(days.From) == text {
			// Four digits far from our time, alone or before a month, are more likely a code.
			return days.From, g, g == day || g == quarter || days.From.Year() >= 1500 && days.From.Year() <= 2200
		}
	}
	return at, g, false
}

func (g grain) label(at time.Time) string {
	if period, isPeriod := periods[g]; isPeriod {
		return period.Label(at)
	}
	return at.Format(clockLayouts[g])
}

// monthNames labels months by name, with the year under the first of each year.
func monthNames(places []float64) []tick {
	var ticks []tick
	year := 0
	for _, place := range places {
		at, layout := time.Unix(int64(place), 0).UTC(), "Jan"
		if at.Year() != year {
			year, layout = at.Year(), "Jan\n2006"
		}
		ticks = append(ticks, tick{place, at.Format(layout)})
	}
	return ticks
}

// A stride is a round distance between ticks: so many seconds, or so many months.
type stride struct {
	grain           grain // of its labels
	seconds, months int64
}

const (
	secondsInDay   = 24 * 60 * 60
	secondsInMonth = 2_629_746 // on average
)

var strides = func() (all []stride) {
	for _, n := range []int64{1, 5, 15, 30} {
		all = append(all, stride{grain: second, seconds: n})
	}
	for _, n := range []int64{1, 5, 15, 30, 60, 2 * 60, 3 * 60, 6 * 60, 12 * 60} {
		all = append(all, stride{grain: minute, seconds: n * 60})
	}
	for _, n := range []int64{1, 2, 3, 7, 14} {
		all = append(all, stride{grain: day, seconds: n * secondsInDay})
	}
	for _, n := range []int64{1, 2, 3, 6} {
		all = append(all, stride{grain: month, months: n})
	}
	for _, n := range []int64{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000} {
		all = append(all, stride{grain: year, months: n * 12})
	}
	return all
}()

// roundDates returns the closest round dates between two others whose labels fit.
func (c *column) roundDates(first, last float64, fit func([]tick) bool) []tick {
	const mostTicks = 40
	from, to, g := int64(first), int64(last), c.grain
	for _, s := range strides {
		if g == quarter && s.grain == month && s.months%3 == 0 {
			s.grain = quarter
		}
		if s.grain < g || (to-from)/(s.seconds+s.months*secondsInMonth) > mostTicks {
			continue
		}
		if round := s.ticks(from, to, c.prefix()); len(round) > 1 && fit(round) {
			return round
		}
	}
	return []tick{{first, c.label(first)}}
}

func (s stride) ticks(from, to int64, prefix string) []tick {
	first := time.Unix(from, 0).UTC()
	at := first.Truncate(time.Duration(s.seconds) * time.Second)
	if s.months > 0 {
		at = plan.Year.Period(first).From.AddDate(-first.Year()%int(max(s.months/12, 1)), 0, 0)
	} else if s.seconds%(7*secondsInDay) == 0 {
		at = plan.Week.Period(at).From
	}
	var ticks []tick
	for ; at.Unix() <= to; at = at.AddDate(0, int(s.months), 0).Add(time.Duration(s.seconds) * time.Second) {
		if at.Unix() >= from {
			ticks = append(ticks, tick{float64(at.Unix()), prefix + s.grain.label(at)})
		}
	}
	return ticks
}
