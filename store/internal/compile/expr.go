package compile

import (
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/rel"
)

// A precedence is how tightly an expression's SQL binds beside an operator. It has fewer levels
// than any dialect does, so the parentheses that it asks for are right in each.
type precedence int

const (
	disjunction precedence = iota
	conjunction
	negation
	comparison
	operation
	atom
)

func (p *Printer) precedence(e *rel.Expr) precedence {
	e = e.Resolved()
	switch e.Op {
	case rel.Or:
		return disjunction
	case rel.And:
		return conjunction
	case rel.Not:
		return negation
	case rel.Literal:
		if e.Value.Float() < 0 {
			return operation
		}
		return atom
	case rel.Column, rel.Call, rel.Cast, rel.Case, rel.Switch, rel.Row, rel.Subquery, rel.Exists:
		return atom
	}
	if e.Op.IsCondition() {
		return comparison
	}
	return operation
}

func isCondition(e *rel.Expr) bool {
	e = e.Resolved()
	return e.Op.IsCondition() || e.Op == rel.Literal && e.Type.Kind == rel.Boolean
}

// Value returns the SQL of an expression that stands alone, as an argument does. It is "" for nil.
func (p *Printer) Value(e *rel.Expr) string { return p.value(e, disjunction) }

// Operand returns the SQL of an expression that stands beside an operator.
func (p *Printer) Operand(e *rel.Expr) string { return p.value(e, atom) }

// Compared returns the SQL of an expression that stands on one side of a comparison.
func (p *Printer) Compared(e *rel.Expr) string { return p.value(e, operation) }

// Condition returns the SQL of an expression that is tested, as that of WHERE is.
func (p *Printer) Condition(e *rel.Expr) string { return p.condition(e, disjunction) }

// List returns the SQL of values, with commas between them.
func (p *Printer) List(values []*rel.Expr) string { return strings.Join(each(values, p.Value), ", ") }

func (p *Printer) value(e *rel.Expr, least precedence) string {
	if e == nil {
		return ""
	}
	if p.dialect.HasBooleans() && isCondition(e) {
		return "CAST(" + p.within(e, disjunction) + " AS INTEGER)"
	}
	return p.within(e, least)
}

func (p *Printer) condition(e *rel.Expr, least precedence) string {
	if p.dialect.HasBooleans() && !isCondition(e) {
		return p.within(e, atom) + " <> 0"
	}
	return p.within(e, least)
}

// within returns the SQL of an expression, in parentheses if its precedence is below least.
func (p *Printer) within(e *rel.Expr, least precedence) string {
	if p.err != nil {
		return ""
	}
	e = e.Resolved()
	sql, translated := p.dialect.Translate(p, e)
	if !translated {
		sql = p.plain(e)
	}
	if p.precedence(e) < least {
		sql = "(" + sql + ")"
	}
	return p.count(sql)
}

func not(negated bool) string {
	if negated {
		return " NOT"
	}
	return ""
}

// plain returns the SQL of an expression in SQLite's dialect.
func (p *Printer) plain(e *rel.Expr) string {
	switch e.Op {
	case rel.Literal:
		if e.Type.Kind == rel.Boolean {
			return strings.ToUpper(e.Text)
		}
		return Constant(p.dialect, e.Value, e.Type.Kind.IsDate())
	case rel.Column:
		return p.Stored(e)
	case rel.Call:
		return p.Call(e, e.Name, each(e.Args, p.Value)...)
	case rel.Cast:
		return "CAST(" + p.Value(e.Args[0]) + " AS " + typeName(e.Name) + ")"
	case rel.Collate:
		return p.Operand(e.Args[0]) + " COLLATE " + Name(e.Name)
	case rel.Case, rel.Switch:
		return p.Cases(e)
	case rel.Prefix:
		return e.Name + p.Operand(e.Args[0])
	case rel.Row:
		return "(" + p.List(e.Args) + ")"
	case rel.Subquery:
		return "(" + p.query(e.Query) + ")"
	case rel.Add, rel.Subtract:
		return p.chained(e.Args[0], rel.Add, rel.Subtract) + " " + string(e.Op) + " " + p.Operand(e.Args[1])
	case rel.Multiply, rel.Divide, rel.Remainder, rel.Concat, "&", "|", "<<", ">>", "->", "->>":
		return p.chained(e.Args[0], e.Op) + " " + string(e.Op) + " " + p.Operand(e.Args[1])
	default:
		return p.test(e)
	}
}

// chained returns a left operand, which needs no parentheses if it goes on with the same operators.
func (p *Printer) chained(left *rel.Expr, ops ...rel.Op) string {
	if slices.Contains(ops, left.Op) {
		return p.Value(left)
	}
	return p.Operand(left)
}

// test returns the SQL of a condition.
func (p *Printer) test(e *rel.Expr) string {
	switch e.Op {
	case rel.And:
		return joinShallow(each(e.Args, func(arg *rel.Expr) string { return p.condition(arg, conjunction) }), " AND ")
	case rel.Or:
		return joinShallow(each(e.Args, func(arg *rel.Expr) string { return p.condition(arg, negation) }), " OR ")
	case rel.Not:
		return "NOT " + p.condition(e.Args[0], atom)
	case rel.Exists:
		return "EXISTS (" + p.query(e.Query) + ")"
	case rel.Is:
		return p.Operand(e.Args[0]) + " IS" + not(e.Negated) + " " + p.Operand(e.Args[1])
	case rel.Between:
		bounds := p.Compared(e.Args[1]) + " AND " + p.Compared(e.Args[2])
		return p.Compared(e.Args[0]) + not(e.Negated) + " BETWEEN " + bounds
	case rel.In:
		members := p.List(e.Args[1:])
		if e.Query != nil {
			members = p.query(e.Query)
		}
		return p.Operand(e.Args[0]) + not(e.Negated) + " IN (" + members + ")"
	case rel.Like:
		sql := p.Compared(e.Args[0]) + not(e.Negated) + " " + strings.ToUpper(e.Name) + " " + p.Compared(e.Args[1])
		return sql + clause(" ESCAPE ", each(e.Args[2:], p.Operand), "")
	}
	if e.Op.IsComparison() {
		return p.Compared(e.Args[0]) + " " + string(e.Op) + " " + p.Compared(e.Args[1])
	}
	return p.Refuse(fmt.Errorf("%s cannot be written as SQL.", e))
}

// joinShallow joins conditions by AND or OR. The engines limit an expression's depth and count a level for each
// link of a chain, so a long chain is split into groups.
func joinShallow(conditions []string, operator string) string {
	const longest = 100
	if len(conditions) <= longest {
		return strings.Join(conditions, operator)
	}
	var groups []string
	for group := range slices.Chunk(conditions, longest) {
		groups = append(groups, "("+strings.Join(group, operator)+")")
	}
	return joinShallow(groups, operator)
}

// typeName returns the type of a CAST. It is the user's text, so it is quoted unless it is plain words.
func typeName(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789 ") != "" {
		return Name(name)
	}
	return strings.ToUpper(name)
}

// Stored returns the name of a column, with no translation.
func (p *Printer) Stored(e *rel.Expr) string {
	s := e.Ref.Source
	if s == nil {
		return Name(e.Name)
	}
	name := e.Ref.Name()
	if s.Query != nil && len(s.Renames) == 0 {
		name = p.columnNames(s.Query)[e.Ref.Index]
	}
	if s == p.only {
		return Name(name)
	}
	return Name(p.aliases[s]) + "." + Name(name)
}

// Call returns a call of the named function, with the DISTINCT, ORDER BY, FILTER and OVER of e.
func (p *Printer) Call(e *rel.Expr, name string, args ...string) string {
	list := strings.Join(args, ", ") + p.innerOrder(e.OrderBy)
	switch {
	case strings.HasPrefix(name, "current_"):
		return strings.ToUpper(name)
	case !e.Function().InSQLite || strings.HasPrefix(name, "-"): // so the name is not known to be a plain word
		name = Name(name)
	case e.Distinct:
		list = "DISTINCT " + list
	case name == "count" && len(args) == 0:
		list = "*"
	}
	sql := name + "(" + list + ")"
	if e.Filter != nil {
		sql += " FILTER (WHERE " + p.Condition(e.Filter) + ")"
	}
	if e.Window != nil {
		sql += " OVER " + p.window(e.Window)
	}
	return sql
}

// Cases returns the CASE that chooses as e does, which is a CASE or a call of iif.
func (p *Printer) Cases(e *rel.Expr) string {
	tests, results := e.Branches()
	var sql strings.Builder
	sql.WriteString("CASE")
	printTest := p.Condition
	if e.Op == rel.Switch {
		sql.WriteString(" " + p.Value(tests[0]))
		tests, printTest = tests[1:], p.Value
	}
	for i, result := range results {
		if i < len(tests) {
			sql.WriteString(" WHEN " + printTest(tests[i]) + " THEN " + p.Value(result))
		} else if !result.IsNull() {
			sql.WriteString(" ELSE " + p.Value(result))
		}
	}
	return sql.String() + " END"
}
