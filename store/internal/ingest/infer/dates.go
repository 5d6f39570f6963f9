package infer

import (
	"fmt"
	"slices"
	"time"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/date"
	"reckon/store/table"
)

func (j *judge) dates() {
	t := &j.all
	if j.mayHoldCodes(t) {
		if t.dates() == t.values() {
			j.Notices = append(j.Notices, fmt.Sprintf("Column %q is kept as text: "+
				"it could hold dates, but is named like a code. "+
				"To read it as dates, put %s", j.Request.Column, j.Setting("type: date")))
		}
		return
	}
	var m misfits
	mostly := j.Type != "" || 2*t.dates() >= t.values()
	for i, g := range j.groups {
		order, settled := j.orderOf(g)
		if !settled && mostly {
			j.doubtOrder(g)
			return
		}
		m.add(&g.Tally, word, code, anyStyle, eitherStyle, pointOnly, commaOnly, [...]class{monthOnly, dayOnly}[order])
		j.Readers[i].order = order
	}
	if !j.accept(table.Date, &m) {
		return
	}
	j.Decision.Column.Type, j.Decision.Column.Timed = table.Date, t.has(timed)
	j.Decision.Column.FromUsualLabels = t.has(usualLabel)
	if t.has(shifted) {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading,
			Fact: "has times with an offset, which were converted to UTC, " +
				"so some may fall on another day than in the file.",
			Remedy: "To keep them as written, put " + j.Setting("type: string"),
		})
	}
	if t.has(subsecond) {
		j.Notices = append(j.Notices, fmt.Sprintf("Column %q has fractions of a second, which were dropped. "+
			"To keep them, put %s",
			j.Request.Column, j.Setting("type: string")))
	}
	for _, g := range j.groups {
		j.doubtHalfConverted(g)
	}
	j.doubtShortDates()
	j.settleCentury(time.Now().UTC().Year())
}

// orderOf returns the order of day and month: by the setting, or else by the group's cells,
// or else by the other columns.
func (j *judge) orderOf(g *Group) (order date.Order, settled bool) {
	day, month := g.counts[dayOnly], g.counts[monthOnly]
	if j.Dates == "month-first" || j.Dates == "" && month > day {
		order = date.MonthFirst
	}
	switch {
	case j.Dates != "":
		return order, true
	case day > 0 && month > 0, g.counts[eitherOrder] > 0 && len(g.marks) > 1:
		return order, false
	case day > 0 || month > 0 || g.counts[eitherOrder] == 0:
		return order, true
	}
	return j.Conventions[g.Separator].orderOf(j.Request, g)
}

// OrderBorrowedFrom returns how many of the dates could have the day or the month first, and the order that
// the rest of their group gives them. It returns 0 if the dates settle their own order, or the group's do not.
func (t *Tally) OrderBorrowedFrom(g *Group) (dates int64, order string) {
	switch {
	case t.count(dayOnly, monthOnly) > 0 || slices.Equal(t.marks, []byte(".")):
		return 0, ""
	case g.counts[dayOnly] > g.counts[monthOnly]:
		return t.counts[eitherOrder], "day-first"
	case g.counts[monthOnly] > 0:
		return t.counts[eitherOrder], "month-first"
	default:
		return 0, ""
	}
}

// doubtOrder says why the order of a group is not settled.
func (j *judge) doubtOrder(g *Group) {
	usual := "day-first"
	if g.counts[monthOnly] > g.counts[dayOnly] {
		usual = "month-first"
	}
	if g.counts[dayOnly] > 0 && g.counts[monthOnly] > 0 {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: g.count(dayOnly, monthOnly, eitherOrder),
			Fact: fmt.Sprintf("is kept as text: its dates are ambiguous, since %s has the day first and %s the month.",
				g.first(dayOnly), g.first(monthOnly)),
			Remedy: "Correct the file or, to read the dates in the other order as NULL, put " +
				j.Setting("type: date, dates: "+usual),
		})
		return
	}
	remedy := "Put " + j.Setting("dates: "+usual)
	if g.count(dayOnly, monthOnly) == 0 { // otherwise some dates rule the other order out
		remedy += "; or use dates: month-first"
	}
	j.raise(doubt.Doubt{
		Kind: doubt.Reading, Rows: g.counts[eitherOrder],
		Fact: fmt.Sprintf("is kept as text: its dates are ambiguous, since %s could have the day or the month first.",
			g.first(eitherOrder)),
		Remedy: remedy,
	})
}

// doubtHalfConverted finds the work of a spreadsheet that expected the other order. It makes a date of each text
// that it can read, which is each with a day up to 12, and leaves the others as they were.
func (j *judge) doubtHalfConverted(g *Group) {
	left := dayOnly
	if g.counts[dayOnly] == 0 {
		left = monthOnly
	}
	if g.counts[left] == 0 || g.counts[eitherOrder] > 0 || !g.has(swappable) || g.has(dayOver12) {
		return
	}
	j.raise(doubt.Doubt{
		Kind: doubt.Reading, Rows: g.counts[anyOrder],
		Fact: fmt.Sprintf("may have day and month swapped in %s, such as %s. A spreadsheet seems to have converted "+
			"those with a day up to 12, and left others, such as %s, as text.",
			Count(g.counts[anyOrder], "date"), g.first(anyOrder), g.first(left)),
		Remedy: "Use the original export, or import it into the spreadsheet again " +
			"with the right order of day and month.",
	})
}

// doubtShortDates raises a doubt on dates such as 20-11-05 whose last numbers do not behave like years.
func (j *judge) doubtShortDates() {
	t := &j.all
	years := t.ends.high - t.ends.low
	name := j.Request.Column
	switch {
	case j.Dates != "" || years < 5:
	// In 26-01-15, 26-02-03 and 26-02-27 it is the first number that behaves like a year.
	case t.counts[monthOnly] == 0 && t.ends.low >= 1 && t.ends.high <= 31 && years > 2*(t.starts.high-t.starts.low):
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: t.dates(),
			Fact:   "is ambiguous: its dates were read as day, month, year, but could begin with the year.",
			Remedy: "If they do, save them with four-digit years. If not, put " + j.Setting("dates: day-first"),
		})
	// Enough codes would not all pass for dates.
	case j.Type == "" && t.isLikeSortCodes() && t.dates() < 30 &&
		!dateName.MatchString(name) && !birthName.MatchString(name):
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: t.dates(),
			Fact:   "was read as dates with two-digit years, but these lie far apart, so it could hold codes.",
			Remedy: "If it does, put " + j.Setting("type: string") + "; otherwise use type: date",
		})
	}
}

// settleCentury deals with two-digit years that land in the future. Dates of birth are moved a century back.
func (j *judge) settleCentury(thisYear int) {
	const farAhead = 15
	years, lastYear := j.all.shortYears, thisYear+1 // a birth may be expected
	d := doubt.Doubt{Kind: doubt.Reading, Remedy: "To be sure of the century, save the dates with four-digit years."}
	name := j.Request.Column
	switch {
	case years.high <= lastYear:
		return
	case birthName.MatchString(name):
		for i := range j.Readers {
			j.Readers[i].lastYear = lastYear
		}
		d.Fact = fmt.Sprintf("has two-digit years. "+
			"Those that would be births in the future were put a century earlier: %d, not %d.",
			years.high-100, years.high)
	case (years.low < 2000 || years.high > thisYear+farAhead) && !deadlineName.MatchString(name):
		d.Fact = fmt.Sprintf("has two-digit years that were read as late as %d, but could mean %d.",
			years.high, years.high-100)
	default:
		return
	}
	j.raise(d)
}
