package sqlite

import (
	"fmt"
	"strings"

	"reckon/store/internal/calendar"
	"reckon/store/internal/compile"
	"reckon/store/internal/rel"
)

// Dialect prints trees for SQLite.
type Dialect struct{}

func (Dialect) Date(quoted string) string { return quoted }
func (Dialect) HasBooleans() bool         { return false }

func (Dialect) Page(limit, offset string) string {
	if offset == "" {
		return "LIMIT " + limit
	}
	return "LIMIT " + limit + " OFFSET " + offset
}

func (Dialect) Translate(p *compile.Printer, e *rel.Expr) (string, bool) {
	switch e.Op {
	case rel.Ratio:
		return "1.0 * " + p.Operand(e.Args[0]) + " / nullif(" + p.Value(e.Args[1]) + ", 0)", true
	case rel.Contains:
		return "instr(casefold(" + p.Value(e.Args[0]) + "), casefold(" + p.Value(e.Args[1]) + ")) > 0", true
	case rel.Period:
		return label(p.Value(e.Args[0]), calendar.Grain(e.Name)), true
	default:
		return "", false
	}
}

// label returns the label of the period that holds a date. Most labels are the start of the stored text.
func label(date string, g calendar.Grain) string {
	stored := calendar.Day.Pattern()
	if g.LabelNeedsFirstDay() {
		date = "date_trunc(" + compile.Text(string(g)) + ", " + date + ")"
	}
	if strings.HasPrefix(stored, g.Pattern()) {
		return fmt.Sprintf("substr(%s, 1, %d)", date, len(g.Pattern()))
	}
	var parts []string
	for _, part := range g.Layout() {
		switch part {
		case calendar.YearDigits, calendar.MonthDigits, calendar.DayDigits:
			start := strings.Index(stored, string(part)) + 1
			parts = append(parts, fmt.Sprintf("substr(%s, %d, %d)", date, start, len(part)))
		case calendar.QuarterDigit:
			parts = append(parts, "quarter("+date+")")
		default:
			parts = append(parts, compile.Text(string(part)))
		}
	}
	return strings.Join(parts, " || ")
}
