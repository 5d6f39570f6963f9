package columns

import (
	"regexp"
	"slices"
	"time"

	"reckon/store/internal/rel"
)

// Timestamps differ in nearly every row, but most questions are only about their days, of which there are few.
// So a dataset also holds the day of each timestamp, and expressions read that where it is enough.

const dayLength = len(time.DateOnly)

func isTimestamp(e *rel.Expr) bool { return e.Ref.Column() != nil && e.Ref.Column().Timed }

func dayOf(timestamp *rel.Expr) *rel.Expr {
	return rel.NewCall("substr", timestamp, rel.NewInt(1), rel.NewInt(dayLength))
}

// isDayOf reports whether e is what dayOf returns for a stored timestamp.
func isDayOf(e *rel.Expr) bool {
	return e.IsCall("substr") && len(e.Args) == 3 && isTimestamp(e.Args[0]) && rel.Same(e, dayOf(e.Args[0]))
}

var formatOfDay = regexp.MustCompile(`^([^%]|%[YmdeFGgjuUVwW])*$`)

// readsOnlyDay reports whether e has the same value if its argument at a place, a timestamp, is cut to its day.
func readsOnlyDay(e *rel.Expr, at int) bool {
	isShort := func(text *rel.Expr) bool { return text.IsText() && len(text.Value.String()) <= dayLength }
	switch {
	case e.Op == rel.Period, e.IsCall("date", "year", "quarter", "month", "day", "fiscal_year", "fiscal_quarter"):
		return len(e.Args) == 1
	case e.IsCall("date_trunc"):
		return at == 1
	case e.IsCall("strftime"):
		return at == 1 && len(e.Args) == 2 && e.Args[0].IsText() && formatOfDay.MatchString(e.Args[0].Value.String())
	case e.IsCall("substr") && len(e.Args) == 3:
		length := e.Args[2].Value.Float() // 0 unless it is a literal number
		return at == 0 && e.Args[1].IsNumber(1) && length > 0 && length < float64(dayLength)
	case e.Op == rel.GreaterOrEqual, e.Op == rel.Less:
		return at == 0 && isShort(e.Args[1])
	default:
		return false
	}
}

// byDay returns an expression with the value of e, which reads days in place of timestamps where it can.
func (f *frame) byDay(e *rel.Expr) *rel.Expr {
	if !e.Has(isTimestamp) {
		return e
	}
	return rel.Rewrite(e, func(part *rel.Expr) *rel.Expr {
		if f.slotOf(part) >= 0 || part.Query != nil {
			return part
		}
		at := slices.IndexFunc(part.Args, isTimestamp)
		if at < 0 || !readsOnlyDay(part, at) || f.slotOf(dayOf(part.Args[at])) < 0 {
			return nil
		}
		cut := *part
		cut.Args = slices.Clone(part.Args)
		cut.Args[at] = dayOf(part.Args[at])
		return &cut
	})
}
