package advice

import (
	"strings"
	"time"

	"reckon/store/internal/calendar"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
)

// dateComparisons warns where a date is compared with something of another form,
// or with the start of a period where the whole period is meant.
func dateComparisons(r *review) {
	for _, c := range r.comparisons {
		// A constant with no text comes from a filter or a KPI, which has already checked all this.
		made := c.other.Op == rel.Literal && c.other.Text == ""
		if c.subject.Type.Kind.IsDate() && !isConstant(c.subject) && !made {
			checkDate(r, c.subject, c.op, c.other)
		}
	}
	for _, n := range r.nodes {
		if isLike(n.Expr) && n.Args[0].Type.Kind.IsDate() && strings.Contains(written(n.Args[1]), "/") {
			warnDateSpelling(r, n.Args[0], written(n.Args[1]))
		}
	}
}

// isLike reports whether e is a LIKE with a fixed pattern.
func isLike(e *rel.Expr) bool { return e.Op == rel.Like && e.Name == "like" && e.Args[1].IsText() }

// checkDate checks "date op other".
func checkDate(r *review, date *rel.Expr, op rel.Op, other *rel.Expr) {
	switch kind, text := other.Type.Kind, written(other); {
	case kind == rel.Day && !isConstant(other):
		if date.Type.Kind == rel.Timestamp && (op == rel.LessOrEqual || op == rel.Equal) && !movesOn(other) {
			r.warn("%s has a time of day and %s has none, so comparing them with %s misses the rows of that day.\n"+
				"Compare date(%[1]s) instead.", date, other, op)
		}
	case !r.sqlite():
		if kind == rel.Day {
			checkBound(r, date, op, text)
		}
	case isConstant(other) && (kind == rel.Text || kind.IsDate()),
		isConstant(other) && rel.ShapeOf(text) == "0000" && !r.trace(date).computed: // a column turns 2026 into '2026'
		checkDateText(r, date, op, text)
	case kind.IsNumber():
		r.warn("%s is a date and %s is a number, so the comparison is wrong.\n"+
			"Write a date as 'YYYY-MM-DD', in single quotes.", date, other)
	}
}

// movesOn reports whether e is like date(x, '+1 day'): the day after the last one wanted.
func movesOn(e *rel.Expr) bool {
	return e.Op == rel.Call && len(e.Args) > 1 && strings.HasPrefix(written(e.Args[len(e.Args)-1]), "+1 ")
}

func warnDateSpelling(r *review, date *rel.Expr, text string) {
	r.warn("%s holds dates written YYYY-MM-DD, and %s is not written so. "+
		"They are compared as text, which gives wrong rows.\n"+
		"Write YYYY-MM-DD, or YYYY-MM-DD HH:MM:SS with a time.", date, quote(text))
}

// checkDateText checks "date op 'text'" in SQLite, which compares the two as text.
func checkDateText(r *review, date *rel.Expr, op rel.Op, text string) {
	const dayLength = len(rel.DayShape)
	shape, exact := rel.ShapeOf(text), op.IsEquality()
	timed := len(shape) > dayLength
	switch {
	case text == "" || strings.HasPrefix(text, "0000") || strings.HasPrefix(text, "9999"):
	case timed && date.Type.Kind == rel.Day && strings.HasPrefix(shape, rel.DayShape):
		midnight := strings.Trim(text[dayLength:], " T0:.Z") == ""
		if exact || midnight && (op == rel.GreaterOrEqual || op == rel.Less) {
			r.warn("%s holds days with no time, which as text sort before %s, "+
				"so that day falls on the wrong side.\nWrite %s.",
				date, quote(text), quote(text[:dayLength]))
		}
	case !isPrefix(shape, rel.TimestampShape) && !strings.HasPrefix(shape, rel.TimestampShape+"."):
		warnDateSpelling(r, date, text)
	case isImpossible(text, op):
		r.warn("%s is compared with %s, which is not a date of the calendar.\n"+
			"Write YYYY-MM-DD, with the month before the day.", date, quote(text))
	case timed && exact && len(shape) < len(rel.TimestampShape):
		warnDateSpelling(r, date, text)
	default:
		checkBound(r, date, op, text)
	}
}

// isImpossible reports whether a text of the right shape names no date. As a
// bound, the 31st of any month and the 13th month mark an end correctly.
func isImpossible(text string, op rel.Op) bool {
	if len(text) < len(rel.DayShape) {
		return len(text) >= len("2006-01") && text[5:7] > "13"
	}
	if op.IsEquality() {
		_, isDay := calendar.DayOf(text)
		return !isDay
	}
	return text[5:10] > "13-01"
}

// checkBound warns where a whole day, month or year is used as if it were its own last instant.
func checkBound(r *review, date *rel.Expr, op rel.Op, text string) {
	period, ok := calendar.ParsePeriod(text)
	var grain calendar.Grain
	for _, g := range []calendar.Grain{calendar.Year, calendar.Month, calendar.Day} {
		if ok && g.Label(period.From) == text {
			grain = g
		}
	}
	if grain == "" || grain == calendar.Day && date.Type.Kind != rel.Timestamp {
		return
	}
	literal := func(day time.Time) string {
		if r.sqlite() {
			return quote(day.Format(time.DateOnly))
		}
		return "DATE " + quote(day.Format(time.DateOnly))
	}
	first, next := literal(period.From), literal(period.To.AddDate(0, 0, 1))
	switch {
	case op == rel.LessOrEqual:
		r.warn("As an upper bound of %s, %s stands for the very start of that %s, "+
			"so the rows within it are left out.\n"+
			"Write %[1]s < %[4]s.", date, quote(text), grain, next)
	case op == rel.Greater:
		r.warn("As a lower bound of %s, %s stands for the very start of that %s, "+
			"so the rows within it count as later.\n"+
			"For the time after it, write %[1]s >= %[4]s. To include it, write >= in place of >.",
			date, quote(text), grain, next)
	case op.IsEquality():
		d := doubt.Doubt{Kind: doubt.Query, Fault: fault("exact", date.String())}
		r.warnAbout(d, "%s is more exact than a %s, so the rows within %s do not equal it.\n"+
			"For the whole %[2]s, write %[1]s >= %[4]s AND %[1]s < %[5]s.", date, grain, quote(text), first, next)
	}
}
