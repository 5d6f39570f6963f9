package bind

import (
	"errors"
	"fmt"

	"reckon/store/internal/calendar"
	"reckon/store/internal/rel"
)

// This file writes a calendar's periods with the usual date functions, so that no engine needs to know the calendar.

// periodLabel returns the label of the period that holds a date, as Calendar.Label writes it.
func periodLabel(date *rel.Expr, g calendar.Grain, c calendar.Calendar) *rel.Expr {
	switch {
	case c.IsFiscal(g):
		label := rel.New(rel.Concat, text("FY"), fiscalYear(date, c))
		if g == calendar.Quarter {
			label = rel.New(rel.Concat, rel.New(rel.Concat, label, text("-Q")), fiscalQuarter(date, c))
		}
		return label
	case g == calendar.Week && c.WeekShift != 0:
		monday := rel.NewCall("date_trunc", text(string(g)), rel.NewCall("date", date, moveBy(-c.WeekShift, "days")))
		return rel.Named(rel.Period, string(calendar.Day), rel.NewCall("date", monday, moveBy(c.WeekShift, "days")))
	default:
		return rel.Named(rel.Period, string(g), date)
	}
}

func moveBy(n int, unit string) *rel.Expr { return text(fmt.Sprintf("%+d %s", n, unit)) }

// monthInYear shifts a date's month back so that the fiscal year starts in January, and gives that month's first day.
func monthInYear(date *rel.Expr, c calendar.Calendar) *rel.Expr {
	return rel.NewCall("date", date, text("start of month"), moveBy(-c.MonthShift(), "months"))
}

func fiscalYear(date *rel.Expr, c calendar.Calendar) *rel.Expr {
	year := rel.NewCall("year", monthInYear(date, c))
	if c.YearShift() == 0 {
		return year
	}
	return rel.New(rel.Add, year, rel.NewInt(c.YearShift()))
}

func fiscalQuarter(date *rel.Expr, c calendar.Calendar) *rel.Expr {
	return rel.NewCall("quarter", monthInYear(date, c))
}

// fiscalPart writes out a call of fiscal_year or fiscal_quarter, for an engine that lacks them.
func fiscalPart(call *rel.Expr, c calendar.Calendar) (*rel.Expr, error) {
	switch {
	case c.Fault != "":
		return nil, errors.New(c.Fault)
	case call.IsCall("fiscal_year"):
		return fiscalYear(call.Args[0], c), nil
	default:
		return fiscalQuarter(call.Args[0], c), nil
	}
}
