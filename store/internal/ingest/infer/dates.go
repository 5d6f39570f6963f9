package infer

import (
	"fmt"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/date"
	"reckon/store/table"
)

func (j *judge) dates() {
	var m misfits
	for i, g := range j.groups {
		order, day, month := date.DayFirst, g.counts[dayOnly], g.counts[monthOnly]
		if j.Dates == "month-first" || j.Dates == "" && month > day {
			order = date.MonthFirst
		}
		m.add(&g.Tally, word, code, anyStyle, eitherStyle, pointOnly, commaOnly, [...]class{monthOnly, dayOnly}[order])
		j.Readers[i].order = order
	}
	mostly := j.Type != "" || 2*j.all.dates() >= j.all.values()
	if j.Dates == "" && mostly && slices.ContainsFunc(j.groups, j.doubtOrder) || !j.accept(table.Date, &m) {
		return
	}
	t := &j.all
	j.Decision.Column.Type, j.Decision.Column.Timed = table.Date, t.timed
	if t.shifted {
		j.raise(doubt.Doubt{
			Kind:   doubt.Reading,
			Fact:   "has times with an offset, which were converted to UTC, so some may fall on another day than in the file.",
			Remedy: "To keep them as written, put " + j.setting("type: string"),
		})
	}
	if t.subsecond {
		j.Notices = append(j.Notices, fmt.Sprintf("Column %q has fractions of a second, which were dropped. To keep them, put %s", j.Request.Column, j.setting("type: string")))
	}
	// In 26-01-15, 26-02-03 and 26-02-27 it is the first number that behaves like a year.
	if years := t.ends.high - t.ends.low; j.Dates == "" && t.counts[monthOnly] == 0 && t.ends.low >= 1 && t.ends.high <= 31 && years >= 5 && years > 2*(t.starts.high-t.starts.low) {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: t.dates(),
			Fact:   "is ambiguous: its dates were read as day, month, year, but could begin with the year.",
			Remedy: "If they do, save them with four-digit years. If not, put " + j.setting("dates: day-first"),
		})
	}
}

// doubtOrder raises a doubt, and reports it, if the group's cells do not settle the order of day and month.
func (j *judge) doubtOrder(g *Group) bool {
	day, month := g.counts[dayOnly] > 0, g.counts[monthOnly] > 0
	switch {
	case day && month:
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: g.count(dayOnly, monthOnly, eitherOrder),
			Fact: fmt.Sprintf("is kept as text: its dates are ambiguous, since %s has the day first and %s the month.",
				g.first(dayOnly), g.first(monthOnly)),
			Remedy: "Correct the file or, to read the dates in the other order as NULL, put " +
				j.setting("type: date, dates: day-first"),
		})
	case g.counts[eitherOrder] > 0 && (!day && !month || len(g.marks) > 1):
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: g.counts[eitherOrder],
			Fact: fmt.Sprintf("is kept as text: its dates are ambiguous, since %s could have the day or the month first.",
				g.first(eitherOrder)),
			Remedy: "Put " + j.setting("dates: day-first") + "; or use dates: month-first",
		})
	default:
		return false
	}
	return true
}
