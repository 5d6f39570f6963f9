package kpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"reckon/store/plan"
)

// maxPeriods bounds the periods of a result, each of which its SQL lists.
const maxPeriods = 4000

// settleRange decides whether a range applies and which.
func (q *question) settleRange(ctx context.Context, r Request) error {
	given, timed := r.Period+r.From+r.To != "", q.target != nil && !q.target.timeless
	q.ranged = given || timed || q.grain != "" || q.window != nil
	if !q.ranged && q.compare != "" {
		return errors.New("compare needs something to compare. " +
			"Add a period such as 2026-09, or from and to, or a grain.")
	}
	if _, err := q.snapshot.Calendar(); err != nil && q.ranged {
		return err
	}
	wanted, err := readRange(r, q.calendar)
	if err != nil {
		return err
	}
	for _, src := range q.sources {
		if q.ranged || src.timing.IsLevel() {
			if err := cmp.Or(src.readDates(ctx, q.inquiry), q.checkTimeFilter(src)); err != nil {
				return err
			}
		}
	}
	q.toDate = wanted.toDate
	switch {
	case !q.ranged:
	case wanted.latest != "":
		last := q.lastDate(func(src *source) time.Time { return src.dated.To })
		q.days = q.calendar.Period(wanted.latest, earliest(last, today()))
	case wanted.toDate != "":
		q.days = window{calendar: q.calendar, grain: q.toDate}.ending(q.lastDate(q.lastCovered))
	case timed:
		q.days = q.closed(wanted.days, q.target.per)
	default:
		q.days = q.closed(wanted.days, q.grain)
	}
	q.periods, q.hasAllPeriods = q.splitRange()
	if q.ranged && r.Period+r.To == "" {
		q.noticeLaterData()
	}
	if !given && timed && q.window == nil && !q.target.isLevel() {
		q.noticeEmptyPeriods()
	}
	return nil
}

// checkTimeFilter warns of a filter on the very date that periods apply to, or refuses it.
func (q *question) checkTimeFilter(src *source) error {
	isTime := func(f plan.Field) bool { return f.Column.Name == src.time.Column.Name && f.Via.Equal(src.time.Via) }
	switch {
	case src.time == nil || src.timing.Until != nil || !slices.ContainsFunc(fieldsIn(src.filters), isTime):
	case q.compare != "":
		return fmt.Errorf("A filter on %q would also cut the period compared with. "+
			"Use period, or from and to, in its place.", src.time.Column.Name)
	case q.grain != "" || q.window != nil || src.timing.IsLevel():
		q.notice("The filter on %q leaves rows out of periods that are still listed, and then look low or empty.\n"+
			"Use period, or from and to, in its place.", src.time.Column.Name)
	}
	return nil
}

// lastDate returns the earliest of the sources' last dates.
func (q *question) lastDate(of func(*source) time.Time) time.Time {
	last := of(q.sources[0])
	for _, src := range q.sources {
		last = earliest(last, of(src))
	}
	return last
}

// lastCovered returns the last day that the data stands for, within the year, quarter or month of its last date.
// Data that goes on past today stands only for the days up to it.
func (q *question) lastCovered(src *source) time.Time {
	if src.dated.To.After(today()) {
		return today()
	}
	return earliest(src.data.To, q.calendar.Period(q.toDate, src.dated.To).To)
}

// closed gives a range the data's ends where it has none, widened to periods of the grain, which may be "".
// The end of several datasets is the earliest of theirs.
func (q *question) closed(days plan.Range, grain plan.Grain) plan.Range {
	var data plan.Range
	for i, src := range q.sources.behind(q.value()) {
		if i == 0 || src.data.From.Before(data.From) {
			data.From = src.data.From
		}
		if i == 0 || src.data.To.Before(data.To) {
			data.To = src.data.To
		}
	}
	if grain != "" {
		data = q.calendar.Whole(grain, data)
	}
	if days.From.IsZero() && days.To.IsZero() {
		return data
	}
	if days.From.IsZero() {
		days.From = earliest(data.From, days.To)
	}
	if days.To.IsZero() {
		days.To = slices.MaxFunc([]time.Time{data.To, days.From}, time.Time.Compare)
	}
	return days
}

// A period is what one label of the result stands for.
type period struct {
	label   string     // "" where the result is not split by period
	own     plan.Range // its part of the range
	days    plan.Range // that its figures cover: own, or the window that ends with that
	earlier plan.Range // that it is compared with
}

// whole returns the period of the total.
func (q *question) whole() period {
	p := period{own: q.days, days: q.days}
	switch {
	case q.window != nil:
		return q.windowed(p)
	case q.compare == compareYearAgo:
		p.earlier = q.days.Back(1, plan.Year)
	case q.compare != "" && q.toDate != "":
		p.earlier = q.days.Back(1, q.toDate)
	case q.compare != "":
		p.earlier = q.days.Previous()
	}
	return p
}

func (q *question) windowed(p period) period {
	p.days, p.earlier = q.window.ending(p.own.To), q.window.earlier(p.own.To, q.compare)
	return p
}

// splitRange splits it by the grain. If that gives too many periods, it returns enough to fill a result, and false.
func (q *question) splitRange() (periods []period, all bool) {
	if q.grain == "" {
		return []period{q.whole()}, true
	}
	earlier := q.rowsEarlier(q.days)
	for days := range q.calendar.Split(q.grain, q.days) {
		if len(periods) > max(maxPeriods-1, q.snapshot.MaxRows()) {
			return periods[:q.snapshot.MaxRows()+1], false
		}
		p := period{label: q.calendar.Label(q.grain, days.From), own: days, days: days}
		p.earlier = q.calendar.Period(q.grain, q.rowsEarlier(days).From).Within(earlier)
		if q.window != nil {
			p = q.windowed(p)
		}
		periods = append(periods, p)
	}
	return periods, true
}

// rowsEarlier returns the days that some are compared with in a result that is split by period.
func (q *question) rowsEarlier(days plan.Range) plan.Range {
	switch {
	case q.compare == compareYearAgo && q.grain == plan.Week:
		return days.Back(52, plan.Week)
	case q.compare == compareYearAgo:
		return days.Back(1, plan.Year)
	default:
		return days.Back(1, q.grain)
	}
}
