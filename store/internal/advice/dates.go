package advice

import (
	"strings"
	"time"
)

// Shapes have a 0 for each digit.
const (
	dayShape    = "0000-00-00"
	momentShape = "0000-00-00 00:00:00"
)

func shapeOf(s string) string {
	return strings.Map(func(c rune) rune {
		if '0' <= c && c <= '9' {
			return '0'
		}
		return c
	}, clip(s))
}

// isPrefix reports whether the shape part is the start of full, and does not end within a number.
func isPrefix(part, full string) bool {
	rest, ok := strings.CutPrefix(full, part)
	return ok && (!strings.HasSuffix(part, "0") || !strings.HasPrefix(rest, "0"))
}

var formatShapes = strings.NewReplacer("%Y", "0000", "%m", "00", "%d", "00", "%H", "00", "%M", "00", "%S", "00",
	"%W", "00", "%V", "00", "%j", "000", "%w", "0", "%u", "0", "%F", dayShape, "%T", "00:00:00")

// dateCall returns the value of e if it calls a function that makes or formats a date.
func (r *analysis) dateCall(e *expr) (value, bool) {
	arg := func(i int) value {
		if i < len(e.args) {
			return e.args[i].value
		}
		return value{}
	}
	switch e.name {
	case "current_date":
		return value{kind: day}, true
	case "current_timestamp", "now":
		return value{kind: moment}, true
	case "date", "datetime", "julianday":
		return value{kind: map[string]kind{"date": day, "datetime": moment, "julianday": number}[e.name]}, true
	case "date_trunc":
		if r.sqlite() {
			return value{kind: day}, true
		}
	case "strftime":
		format := arg(0).literal
		switch {
		case format == nil:
		case format.name == "%Y-%m-%d":
			return value{kind: day}, true
		case format.name == "%s":
			return value{kind: text, seconds: true}, true
		case !strings.Contains(formatShapes.Replace(clip(format.name)), "%"):
			return value{kind: text, shape: shapeOf(formatShapes.Replace(clip(format.name)))}, true
		}
		return value{kind: text}, true
	case "substr", "substring":
		from, _ := arg(1).integer()
		length, _ := arg(2).integer()
		if !arg(0).kind.isDate() || from < 1 || length < 1 || max(from, length, from+length-1) > int64(len(dayShape)) {
			break
		}
		if shape := dayShape[from-1 : from-1+length]; shape != dayShape {
			return value{kind: text, shape: shape}, true
		}
		return value{kind: day}, true
	}
	return value{}, false
}

// checkDateArithmetic warns of + and - on dates, which Trino knows and SQLite does not.
func (r *analysis) checkDateArithmetic(e *expr) {
	if r.sqlite() && (e.op == "+" || e.op == "-") && (e.args[0].value.kind.isDate() || e.args[1].value.kind.isDate()) {
		r.warn("%s calculates with the year alone, because dates are text in SQLite. "+
			"Write julianday(a) - julianday(b) for the days between two dates, and date(a, '+7 days') to move one.", e)
	}
}

// checkDate checks "date o other".
func (r *analysis) checkDate(date *expr, o op, other *expr) {
	w := other.value
	switch {
	case w.kind == day && w.literal == nil:
		if date.value.kind == moment && (o == "<=" || o == "=") && !movesOn(other) {
			r.warn("%s has a time of day and %s has none, so comparing them with %s misses the rows of that day. Compare date(%[1]s) instead.", date, other, o)
		}
	case !r.sqlite():
		if w.kind == day {
			r.checkBound(date, o, w.literal.name)
		}
	case w.literal != nil && (w.kind == text || shapeOf(w.literal.name) == "0000" && !date.value.computed):
		r.checkDateText(date, o, w.literal.name) // a stored column turns 2026 into '2026'
	case w.kind.isNumber():
		r.warn("%s is a date and %s is a number, so the comparison is wrong. Write a date as 'YYYY-MM-DD', in single quotes.", date, other)
	}
}

// movesOn reports whether e is like date(x, '+1 day'): the day after the last one wanted.
func movesOn(e *expr) bool {
	return e.op == opCall && len(e.args) > 1 && strings.HasPrefix(e.args[len(e.args)-1].name, "+1 ")
}

func (r *analysis) warnDateSpelling(date *expr, written string) {
	r.warn("%s holds dates written YYYY-MM-DD, and %s is not written so. They are compared as text, which gives wrong rows. "+
		"Write YYYY-MM-DD, or YYYY-MM-DD HH:MM:SS with a time.", date, quote(written))
}

// checkDateText checks "date o 'written'" in SQLite, which compares the two as text.
func (r *analysis) checkDateText(date *expr, o op, written string) {
	shape, exact := shapeOf(written), o == "=" || o == "<>"
	timed := len(shape) > len(dayShape)
	switch {
	case written == "" || strings.HasPrefix(written, "0000") || strings.HasPrefix(written, "9999"):
	case timed && date.value.kind == day && strings.HasPrefix(shape, dayShape):
		if midnight := strings.Trim(written[len(dayShape):], " T0:.Z") == ""; exact || midnight && (o == ">=" || o == "<") {
			r.warn("%s holds days with no time, which as text sort before %s, so that day falls on the wrong side. Write %s.", date, quote(written), quote(written[:len(dayShape)]))
		}
	case !isPrefix(shape, momentShape) && !strings.HasPrefix(shape, momentShape+"."):
		r.warnDateSpelling(date, written)
	case isImpossible(written, o):
		r.warn("%s is compared with %s, which is not a date of the calendar. Write YYYY-MM-DD, with the month before the day.", date, quote(written))
	case timed && exact && len(shape) < len(momentShape):
		r.warnDateSpelling(date, written)
	default:
		r.checkBound(date, o, written)
	}
}

// isImpossible reports whether a text of the right shape names no date. As a
// bound, the 31st of any month and the 13th month mark an end correctly.
func isImpossible(written string, o op) bool {
	if len(written) < len(dayShape) {
		return len(written) >= len("2006-01") && written[5:7] > "13"
	}
	if o == "=" || o == "<>" {
		_, err := time.Parse(time.DateOnly, written[:len(dayShape)])
		return err != nil
	}
	return written[5:10] > "13-01"
}

// checkBound warns where a whole day, month or year is used as if it were its own last instant.
func (r *analysis) checkBound(date *expr, o op, written string) {
	var layout, period string
	var years, months, days int
	switch len(written) {
	case len("2006"):
		layout, period, years = "2006", "year", 1
	case len("2006-01"):
		layout, period, months = "2006-01", "month", 1
	case len(time.DateOnly):
		layout, period, days = time.DateOnly, "day", 1
	}
	start, err := time.Parse(layout, written)
	if layout == "" || err != nil || days == 1 && date.value.kind != moment {
		return
	}
	spell := func(t time.Time) string {
		if r.sqlite() {
			return quote(t.Format(time.DateOnly))
		}
		return "DATE " + quote(t.Format(time.DateOnly))
	}
	first, next := spell(start), spell(start.AddDate(years, months, days))
	switch o {
	case "<=":
		r.warn("As an upper bound of %s, %s stands for the very start of that %s, so the rows within it are left out. Write %[1]s < %[4]s.", date, quote(written), period, next)
	case "=", "<>":
		r.warn("%s is more exact than a %s, so the rows within %s do not equal it. For the whole %[2]s, write %[1]s >= %[4]s AND %[1]s < %[5]s.", date, period, quote(written), first, next)
	}
}
