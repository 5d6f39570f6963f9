package trino

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/store/internal/compile"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A Dialect prints for Trino the trees that have SQLite's meaning: those of plans and KPIs. What it
// prints gives the same value or else an error, and what it cannot print so is refused by name.
// It knows the type of each column of a schema.
type Dialect map[*table.Column]nativeType

func (Dialect) HasBooleans() bool { return true }

func (Dialect) Date(quoted string) string {
	if len(quoted) == len(time.DateOnly)+2 {
		return "DATE " + quoted
	}
	return "TIMESTAMP " + quoted
}

func (Dialect) Page(limit, offset string) string {
	if offset == "" {
		return "LIMIT " + limit
	}
	return "OFFSET " + offset + " LIMIT " + limit
}

func (d Dialect) Translate(p *compile.Printer, e *rel.Expr) (string, bool) {
	sql := translator{p, d}.expr(e)
	return sql, sql != ""
}

// A translator returns the SQL of an expression, or "" where that is the same as SQLite's.
type translator struct {
	*compile.Printer
	types Dialect
}

func (t translator) unsupported(e *rel.Expr) string {
	return t.Refuse(fmt.Errorf("%s has no equal on Trino. "+
		"Write it another way, or with sql in Trino's own dialect.", e))
}

func (t translator) expr(e *rel.Expr) string {
	if e.Query != nil && sortsOrRecurses(e.Query) {
		return t.unsupported(e)
	}
	switch e.Op {
	case rel.Column:
		if e.Ref.Column() != nil {
			value, _ := t.types[e.Ref.Column()].value(t.Stored(e))
			return value
		}
	case rel.Literal:
		if e.IsNull() && e.Type.Kind.IsNumber() {
			return "CAST(NULL AS BIGINT)"
		}
	case rel.Call:
		return t.call(e)
	case rel.Cast:
		return t.cast(e)
	case rel.Period:
		return t.label(e)
	case rel.Concat:
		return "concat(" + t.text(e.Args[0]) + ", " + t.text(e.Args[1]) + ")"
	case rel.Ratio:
		return t.real(e.Args[0]) + " / nullif(" + t.Value(asNumber(e.Args[1])) + ", 0)"
	case rel.Remainder:
		return t.integer(e.Args[0]) + " % nullif(" + t.integer(e.Args[1]) + ", 0)"
	case rel.Add, rel.Subtract, rel.Multiply:
		if e.Args[0].Type.Digits || e.Args[1].Type.Digits {
			return t.Value(rel.New(e.Op, asNumber(e.Args[0]), asNumber(e.Args[1])))
		}
	case rel.Collate, "&", "|", "<<", ">>", "->", "->>":
		return t.unsupported(e)
	case rel.Prefix:
		if e.Name == "~" {
			return t.unsupported(e)
		}
	default:
		return t.condition(e)
	}
	return ""
}

// sortsOrRecurses reports whether a subquery may depend on where NULL sorts, or on how deep a recursion may go.
// Trino differs in both.
func sortsOrRecurses(q *rel.Query) bool {
	return slices.ContainsFunc(q.Queries(), func(q *rel.Query) bool {
		return len(q.OrderBy) > 0 || q.Recursive || slices.ContainsFunc(q.Clauses(), (*rel.Expr).HasWindow)
	})
}

func (t translator) condition(e *rel.Expr) string {
	not := ""
	if e.Negated {
		not = "NOT "
	}
	switch {
	case e.Op.IsComparison() && e.Args[0].Op == rel.Column && e.Args[0].Type.Kind.IsDate():
		// Dates compare rightly as they are stored, and only then can Trino skip partitions.
		return t.Stored(e.Args[0]) + " " + string(e.Op) + " " + t.Compared(e.Args[1])
	case e.Op == rel.Contains: // through upper case, which brings together the two Greek sigmas and the Turkish i's
		return "strpos(lower(upper(" + t.searched(e.Args[0]) + ")), lower(upper(" + t.Value(e.Args[1]) + "))) > 0"
	case e.Op == rel.Is && e.Args[1].Op == rel.Literal && e.Args[1].Type.Kind == rel.Boolean:
		return not + "coalesce((" + t.Condition(e.Args[0]) + ") = " + t.Condition(e.Args[1]) + ", FALSE)"
	case e.Op == rel.Is && !e.Args[1].IsNull():
		return not + t.Operand(e.Args[0]) + " IS NOT DISTINCT FROM " + t.Operand(e.Args[1])
	case e.Op == rel.Like && e.Name == "like":
		sql := not + lowerASCII(t.text(e.Args[0])) + " LIKE " + lowerASCII(t.text(e.Args[1]))
		if len(e.Args) > 2 {
			sql += " ESCAPE " + lowerASCII(t.text(e.Args[2]))
		}
		return sql
	case e.Op == rel.Like && e.Name == "regexp":
		return not + "regexp_like(" + t.text(e.Args[0]) + ", " + t.text(e.Args[1]) + ")"
	case e.Op == rel.Like:
		return t.unsupported(e)
	default:
		return ""
	}
}

// lowerASCII lowers the letters A to Z, the only ones whose case SQLite's LIKE ignores.
func lowerASCII(text string) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	return "translate(" + text + ", '" + strings.ToUpper(letters) + "', '" + letters + "')"
}

func (t translator) cast(e *rel.Expr) string {
	switch from := e.Args[0]; {
	case from.Type.Kind.IsDate() && e.Type.Kind != rel.Text:
		return t.unsupported(e)
	case e.Type.Kind == rel.Text:
		return t.text(from)
	case e.Type.Kind == rel.Integer:
		return t.integer(from)
	case e.Type.Kind == rel.Number:
		return t.real(from)
	default:
		return t.unsupported(e)
	}
}

// asNumber returns e as arithmetic reads it, if it is a text of digits.
func asNumber(e *rel.Expr) *rel.Expr {
	if e.Type.Digits {
		return rel.Named(rel.Cast, "integer", e)
	}
	return e
}

func (t translator) real(e *rel.Expr) string { return "CAST(" + t.Value(e) + " AS DOUBLE)" }

// integer cuts a number toward zero, where Trino's CAST would round it.
func (t translator) integer(e *rel.Expr) string {
	if e.Type.Kind.IsWhole() || e.Type.Kind == rel.Text {
		return "CAST(" + t.Value(e) + " AS BIGINT)"
	}
	return "CAST(truncate(" + t.real(e) + ") AS BIGINT)"
}

// text returns a value as SQLite's text functions read it. The two engines format a fraction differently.
func (t translator) text(e *rel.Expr) string {
	switch kind := e.Type.Kind; {
	case kind == rel.Timestamp:
		return "date_format(" + t.Value(e) + ", '%Y-%m-%d %H:%i:%s')"
	case kind == rel.Day || kind.IsWhole():
		return "CAST(" + t.Value(e) + " AS VARCHAR)"
	case kind == rel.Number:
		return t.Refuse(fmt.Errorf("%s as text has no equal on Trino, which spells fractions differently. "+
			"Compare it as a number.", e))
	default:
		return t.Operand(e)
	}
}

// searched returns a column as the text that results show.
func (t translator) searched(e *rel.Expr) string {
	switch base := t.types[e.Ref.Column()].base(); {
	case e.Type.Kind == rel.Text:
		return t.Value(e)
	case base == "double" || base == "real": // which would be printed as 1.2345E3
		return `regexp_replace(CAST(TRY_CAST(` + t.Value(e) + ` AS DECIMAL(38, 9)) AS VARCHAR), '(\.\d+?)0*$', '$1')`
	default:
		return "CAST(" + t.Value(e) + " AS VARCHAR)"
	}
}
