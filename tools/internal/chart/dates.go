package chart

import (
	"fmt"
	"regexp"
	"strings"
	"time"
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

var (
	layouts     = [...]string{second: time.DateTime, minute: "2006-01-02 15:04", day: time.DateOnly, month: "2006-01", year: "2006"}
	quarterText = regexp.MustCompile(`^(\d{4})-Q([1-4])$`)
)

// parseDate reads a date or a bucket as results spell them, and returns its start.
func parseDate(text string) (at time.Time, g grain, ok bool) {
	if m := quarterText.FindStringSubmatch(text); m != nil {
		at, err := time.Parse(layouts[year], m[1])
		return at.AddDate(0, 3*int(m[2][0]-'1'), 0), quarter, err == nil
	}
	for g, layout := range layouts {
		if len(text) == len(layout) && text != "" {
			at, err := time.Parse(layout, strings.Replace(text, "T", " ", 1))
			// Four digits far from our time, alone or before a hyphen, are more likely a code.
			return at, grain(g), err == nil && (grain(g) <= day || at.Year() >= 1500 && at.Year() <= 2200)
		}
	}
	return at, g, false
}

func (g grain) spell(at time.Time) string {
	if g == quarter {
		return fmt.Sprintf("%d-Q%d", at.Year(), (at.Month()+2)/3)
	}
	return at.Format(layouts[g])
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
func roundDates(first, last float64, g grain, fit func([]tick) bool) []tick {
	const mostTicks = 40
	from, to := int64(first), int64(last)
	for _, s := range strides {
		if g == quarter && s.grain == month && s.months%3 == 0 {
			s.grain = quarter
		}
		if s.grain < g || (to-from)/(s.seconds+s.months*secondsInMonth) > mostTicks {
			continue
		}
		if round := s.ticks(from, to); len(round) > 1 && fit(round) {
			return round
		}
	}
	return []tick{{first, g.spell(time.Unix(from, 0).UTC())}}
}

func (s stride) ticks(from, to int64) []tick {
	first := time.Unix(from, 0).UTC()
	// Truncate counts from a Monday, so weeks start on one.
	at := first.Truncate(time.Duration(s.seconds) * time.Second)
	if s.months > 0 {
		months := int64(first.Year()) * 12
		at = time.Date(0, time.Month(months-months%s.months+1), 1, 0, 0, 0, 0, time.UTC)
	}
	var ticks []tick
	for ; at.Unix() <= to; at = at.AddDate(0, int(s.months), 0).Add(time.Duration(s.seconds) * time.Second) {
		if at.Unix() >= from {
			ticks = append(ticks, tick{float64(at.Unix()), s.grain.spell(at)})
		}
	}
	return ticks
}
