package sqlite

import (
	"fmt"

	"reckon/store/internal/compile"
	"reckon/store/plan"
	"reckon/store/table"
)

// Dialect spells plans for SQLite.
type Dialect struct{}

func (Dialect) Column(ref string, _ *table.Column) string { return ref }
func (Dialect) Date(quoted string) string                 { return quoted }
func (Dialect) Real(number string) string                 { return "1.0 * " + number }

func (Dialect) Bucket(date string, g plan.Grain) string {
	switch g {
	case plan.Year:
		return "substr(" + date + ", 1, 4)"
	case plan.Quarter:
		return "substr(" + date + ", 1, 4) || '-Q' || quarter(" + date + ")"
	case plan.Month:
		return "substr(" + date + ", 1, 7)"
	case plan.Week:
		return "date_trunc('week', " + date + ")"
	default:
		return "substr(" + date + ", 1, 10)"
	}
}

func (Dialect) Contains(text, quoted string) string {
	return "instr(casefold(" + text + "), casefold(" + quoted + ")) > 0"
}

func (Dialect) Aggregate(f plan.Function, of, filter string) string {
	return string(f) + "(" + of + ")" + filter
}

func (Dialect) Page(limit, offset int) string {
	if offset == 0 {
		return fmt.Sprint("LIMIT ", limit)
	}
	return fmt.Sprint("LIMIT ", limit, " OFFSET ", offset)
}

func (Dialect) RowOrder(d *table.Dataset) string {
	for _, name := range []string{"rowid", "_rowid_", "oid"} {
		if _, err := d.Column(name); err != nil { // a column of that name would hide the row id
			return compile.Name(d.Name) + "." + name
		}
	}
	return ""
}
