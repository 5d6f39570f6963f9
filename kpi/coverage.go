package kpi

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// noticeRange says where the data falls short of the days that the figures stand for.
func (q *question) noticeRange(ctx context.Context) error {
	sameDays, err := q.overSameDays(ctx)
	if err != nil {
		return err
	}
	for _, src := range q.sources {
		if q.ranged && src.timing.Until == nil {
			q.noticeCoverage(src, sameDays)
			q.noticeEarlier(src)
			q.noticeCadence(src)
		}
		if err := q.noticeUndated(ctx, src); err != nil {
			return err
		}
		if src.timing.Each != nil {
			err = q.noticeTies(ctx, src)
		} else if src.timing.Last {
			err = q.noticeAbsent(ctx, src)
		}
		if err != nil {
			return err
		}
	}
	if !q.ranged {
		return q.noticeUnequalSpans(ctx)
	}
	if q.grain != "" {
		q.noticeCutPeriods()
	}
	return nil
}

// noticeUndated says how many rows have no date.
// With no range they count, which may surprise where the KPI names its own time.
func (q *question) noticeUndated(ctx context.Context, src *source) error {
	time, fate := src.time, "fall outside every range and are not counted: %d of them."
	if time == nil && src.timing.Time != nil {
		time, _ = src.timeField() // define has checked it
		fate = "are counted too, since no range is given: %d of them.\nGive a period to leave them out."
	} else if !src.hasUndated {
		return nil
	}
	where := append(q.counted(src), plan.IsNull{Of: *time})
	undated, err := q.inquiry.Look(ctx,
		plan.Plan{Dataset: src.Dataset, Limit: 1, Where: where, Measures: []plan.Output{countOfRows}})
	if err == nil && undated.Rows[0][0].Int() > 0 {
		q.notice("Rows of %s with no date in %q "+fate, src.Dataset.Name, time.Column.Name, undated.Rows[0][0].Int())
	}
	return err
}

// noticeCadence says when the days of a figure cut through a period that one date stands for.
func (q *question) noticeCadence(src *source) {
	if src.cadence == "" || src.timing.IsLevel() {
		return
	}
	for _, p := range q.shownPeriods(src) {
		if days := p.days.Within(src.data); days.Days() > 0 && days != src.cadenceCalendar.Whole(src.cadence, days) {
			q.notice("The data in %s has one date for each %s, so a figure for part of one, as in %s, "+
				"has all of that %[2]s or none of it.",
				src.Dataset.Name, src.cadence, p.days)
			return
		}
	}
}

// noticeLaterData says when a range with an open end stops before one of the value's datasets does.
func (q *question) noticeLaterData() {
	for _, src := range q.sources.behind(q.value()) {
		if src.timing.Until == nil && src.dated.To.After(q.days.To) {
			q.notice("The range ends on %s, since not all of the data behind it goes further. "+
				"That in %s goes on to %s.\nTo see the rest, give to.",
				day(q.days.To), src.Dataset.Name, day(src.dated.To))
		}
	}
}

// noticeCoverage takes the sentence on the change over the same number of days, or "".
func (q *question) noticeCoverage(src *source, sameDays string) {
	name, data := src.Dataset.Name, src.data
	if src.timing.Time != nil {
		name += fmt.Sprintf(" (by %q)", src.time.Column.Name)
	}
	days := plan.Range{From: q.periods[0].days.From, To: q.days.To}
	if data.Within(days).Days() == 0 {
		meaning := " A 0 here means no data."
		if src.timing.IsLevel() {
			meaning = ""
		}
		q.notice("The data in %s starts on %s and ends on %s, so it has nothing in the range, %s.%s",
			name, day(data.From), day(data.To), days, meaning)
		return
	}
	if data.To.Before(days.To) {
		q.notice("The data in %s ends on %s, before the range does (%s), so the last figures may be incomplete.%s",
			name, day(data.To), day(days.To), sameDays)
	}
	// Alone, data may start on any day of its first month.
	// Beside data that starts sooner, the days between are missing.
	start := plan.Month.Period(data.From).From
	if slices.ContainsFunc(q.sources, func(other *source) bool {
		return other.Dataset != src.Dataset && other.data.From.Before(data.From)
	}) {
		start = data.From
	}
	switch {
	case src.timing.Last: // only the end of a period matters
	case q.window != nil && data.From.After(days.From):
		q.notice("The data in %s starts on %s, after a window does (%s), so the first figures may be incomplete.",
			name, day(src.dated.From), day(days.From))
	case q.window == nil && start.After(days.From):
		q.notice("The data in %s starts on %s, after the range does (%s), so the first figures may be incomplete.",
			name, day(data.From), day(days.From))
	}
}

// noticeEarlier says when the data covers only part of a period that is compared with.
func (q *question) noticeEarlier(src *source) {
	if src.terms(q.compared) == nil || src.timing.Last {
		return
	}
	periods := q.periods
	partly := slices.IndexFunc(periods, func(p period) bool { return isPartly(p.earlier, src.data) })
	if partly >= 0 && q.window != nil { // windows overlap, so one stands for all
		periods = periods[partly : partly+1]
	}
	for _, p := range append(slices.Clip(periods), q.whole()) {
		if isPartly(p.earlier, src.data) {
			q.notice("The data%s covers only part of the period compared with: %s of %s. The change may mislead.",
				q.naming(src), p.earlier.Within(src.data), p.earlier)
		}
	}
}

func isPartly(days, data plan.Range) bool {
	covered := days.Within(data)
	return covered.Days() > 0 && covered != days
}

// naming returns the words that say which source is meant, where there are several.
func (q *question) naming(src *source) string {
	if len(q.sources) == 1 {
		return ""
	}
	return " in " + src.Dataset.Name
}

// noticeCutPeriods says when the first or the last period of the rows is not a whole one.
func (q *question) noticeCutPeriods() {
	first, last := q.periods[0], q.periods[len(q.periods)-1]
	isCut := func(p period) bool { return p.own != q.calendar.Whole(q.grain, p.own) }
	if q.window != nil {
		if !last.own.To.Equal(q.calendar.Period(q.grain, last.own.To).To) {
			q.notice("The range cuts the %s %s short: its window ends on %s.", q.grain, last.label, day(last.own.To))
		}
		return
	}
	for _, p := range []period{first, last} {
		if isCut(p) {
			q.notice("The range cuts the %s %s short: its figures cover only %s.", q.grain, p.label, p.own)
		}
	}
	if q.compare != "" && (isCut(first) || isCut(last)) {
		q.notice("The rows are compared with the %ss in %s, and the total with %s.",
			q.grain, q.rowsEarlier(q.days), q.whole().earlier)
	}
}

// overSameDays returns, where the data ends inside a range that is compared, a sentence on the change up to there.
// Otherwise it returns "".
func (q *question) overSameDays(ctx context.Context) (string, error) {
	whole, behind := q.whole(), q.sources.behind(q.value())
	if q.compare == "" {
		return "", nil
	}
	p := whole
	for _, src := range behind {
		p.days.To = earliest(p.days.To, src.data.To)
	}
	p.own.To = p.days.To
	if p.days == whole.days || p.days.Days() == 0 {
		return "", nil
	}
	p.earlier.To = earliest(p.earlier.To, p.earlier.From.AddDate(0, 0, p.days.Days()-1))
	hasCadence := func(src *source) bool { return src.cadence != "" }
	if slices.ContainsFunc(behind, hasCadence) && p.days == p.days.Whole(plan.Month) {
		// Each date stands for a whole period, so part of a month would count as all of it.
		p.earlier.To = earliest(whole.earlier.To, p.earlier.From.AddDate(0, int(p.days.Share(plan.Month)), -1))
	}
	found, err := q.run(ctx, view{periods: []period{p}, unchecked: true})
	if err != nil {
		return "", err
	}
	row, names := found.Rows[0], q.columnNames()
	previous, change := row[slices.Index(names, previousColumn)], row[slices.Index(names, changeColumn)]
	if !previous.IsNumber() || !row[0].IsNumber() {
		return "", nil
	}
	format := q.value().format
	text := fmt.Sprintf(" Over the same %d days, it is %s against %s",
		p.days.Days(), format.Text(row[0]), format.Text(previous))
	switch {
	case format.Percent:
		text += ", a change of " + table.Format{Points: true}.Text(table.Real(row[0].Float()-previous.Float()))
	case change.IsNumber():
		text += ", a change of " + table.Format{Percent: true}.Text(change)
	}
	return text + ".", nil
}

// noticeUnequalSpans says when a value with no range is made of datasets that cover different months.
func (q *question) noticeUnequalSpans(ctx context.Context) error {
	var spans []string
	var months []plan.Range
	flows := slices.DeleteFunc(q.sources.behind(q.value()), func(src *source) bool {
		_, err := src.timeField()
		return err != nil || src.timing.IsLevel()
	})
	if !slices.ContainsFunc(flows, func(src *source) bool { return src.Dataset != flows[0].Dataset }) {
		return nil
	}
	for _, src := range flows {
		dated := &source{Scope: src.Scope, timing: src.timing}
		if err := dated.readDates(ctx, q.inquiry); ctx.Err() != nil {
			return err
		} else if err == nil { // one with no dates has nothing to say
			spans = append(spans, fmt.Sprint(src.Dataset.Name, " ", dated.data))
			months = append(months, dated.data.Whole(plan.Month))
		}
	}
	if len(slices.Compact(months)) > 1 {
		q.notice("The datasets behind this cover different months: %s.\nGive a period that all of them cover.",
			strings.Join(spans, "; "))
	}
	return nil
}
