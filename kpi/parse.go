package kpi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xwb1989/sqlparser"

	"reckon/guard"
	"reckon/store/plan"
	"reckon/store/table"
)

const allowed = `Use sum, avg, min, max, median, count(*), count(distinct x), + - * /, "quoted names", comparisons, in, between, is null, and, or and not. For anything else, write a sql KPI.`

var (
	keywords  = strings.Fields("and or not in between is null distinct case when then else end")
	operators = strings.Fields("+ - * / = != <> < <= > >= ,")
)

// A parser turns the SQL expression of a value or a where into a plan's.
//
// The SQL parser reads MySQL, to which "Seat Price" is a string and a backslash
// an escape. So it is given each name and text as its number in spelled.
type parser struct {
	scope   plan.Scope
	spelled []string
	other   func(kpi string) (plan.Expr, error) // the value of another KPI
}

func (p *parser) parse(text string) (sqlparser.Expr, error) {
	tokens, err := guard.Lex(text, guard.SQLite)
	if err != nil {
		return nil, err
	}
	respelled, err := p.respell(tokens)
	if err != nil {
		return nil, err
	}
	statement, _ := sqlparser.ParseStrictDDL("select 1 from t where " + respelled) // its error would show our numbers
	if parsed, ok := statement.(*sqlparser.Select); ok {
		return parsed.Where.Expr, nil
	}
	return nil, fmt.Errorf("%.200q is not an expression that a KPI can use. %s", text, allowed)
}

func (p *parser) respell(tokens []guard.Token) (string, error) {
	var out []string
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.Kind == guard.Group:
			inner, err := p.respell(t.Inner)
			if err != nil {
				return "", err
			}
			out = append(out, "("+inner+")")
		case t.Is("=="):
			out = append(out, "=")
		case t.Kind == guard.Number || slices.ContainsFunc(keywords, t.Is) || slices.ContainsFunc(operators, t.Is):
			out = append(out, t.Text)
		case t.Kind == guard.String:
			out = append(out, "'"+p.number(t.Value())+"'")
		case t.Kind == guard.Word || t.Kind == guard.Name:
			parts := []string{t.Value()}
			for ; i+2 < len(tokens) && tokens[i+1].Is("."); i += 2 {
				parts = append(parts, tokens[i+2].Value())
			}
			out = append(out, "`"+p.number(strings.Join(parts, "."))+"`")
		default:
			return "", fmt.Errorf("A KPI cannot use %.40q. %s", t.Text, allowed)
		}
	}
	return strings.Join(out, " "), nil
}

func (p *parser) number(text string) string {
	p.spelled = append(p.spelled, text)
	return strconv.Itoa(len(p.spelled) - 1)
}

// original returns the name or text that a number stands for.
func (p *parser) original(number string) string {
	n, _ := strconv.Atoi(number) // respell wrote it
	return p.spelled[n]
}

// literal returns the constant that e is, if it is one.
func (p *parser) literal(e sqlparser.Expr) (table.Value, bool) {
	switch e := e.(type) {
	case *sqlparser.NullVal:
		return table.Value{}, true
	case *sqlparser.ParenExpr:
		return p.literal(e.Expr)
	case *sqlparser.UnaryExpr:
		if v, ok := p.literal(e.Expr); ok && v.IsNumber() && e.Operator == sqlparser.UMinusStr {
			return plan.Evaluate(negative(plan.Literal{Value: v}), nil), true
		}
	case *sqlparser.SQLVal:
		if e.Type == sqlparser.StrVal {
			return table.Text(p.original(string(e.Val))), true
		}
		number, err := plan.Typed(table.Text(string(e.Val)), table.Number)
		return number.Value, err == nil
	}
	return table.Value{}, false
}

func negative(e plan.Expr) plan.Expr {
	return plan.Arithmetic{Op: '-', Left: plan.Literal{Value: table.Int(0)}, Right: e}
}

// arithmetic translates e, leaving to operand whatever is neither an operator nor a number.
func (p *parser) arithmetic(e sqlparser.Expr, operand func(sqlparser.Expr) (plan.Expr, error)) (plan.Expr, error) {
	if v, ok := p.literal(e); ok {
		if !v.IsNumber() {
			return nil, fmt.Errorf(`'%.40s' is not a number. A column's name takes double quotes.`, v.String())
		}
		return plan.Literal{Value: v}, nil
	}
	number := func(e sqlparser.Expr) (plan.Expr, error) {
		translated, err := p.arithmetic(e, operand)
		if err == nil && typeOf(translated) != table.Number {
			return nil, fmt.Errorf("Arithmetic needs numbers, but %s.", describeType(translated))
		}
		return translated, err
	}
	switch e := e.(type) {
	case *sqlparser.ParenExpr:
		return p.arithmetic(e.Expr, operand)
	case *sqlparser.UnaryExpr:
		inner, err := number(e.Expr)
		if e.Operator == sqlparser.UMinusStr {
			inner = negative(inner)
		}
		return inner, err
	case *sqlparser.BinaryExpr:
		left, err := number(e.Left)
		if err != nil {
			return nil, err
		}
		right, err := number(e.Right)
		return plan.Arithmetic{Op: e.Operator[0], Left: left, Right: right}, err
	default:
		return operand(e)
	}
}

// ofRow translates an expression over one row.
func (p *parser) ofRow(e sqlparser.Expr) (plan.Expr, error) {
	return p.arithmetic(e, func(e sqlparser.Expr) (plan.Expr, error) {
		if name, ok := e.(*sqlparser.ColName); ok {
			return p.scope.Field(p.original(name.Name.String()))
		}
		return nil, fmt.Errorf("In where and inside an aggregate, only columns, numbers and arithmetic can stand for a value. %s", allowed)
	})
}

// source returns the column that gives e its type, or nil if e is a number in any case.
func source(e plan.Expr) *table.Column {
	switch e := e.(type) {
	case plan.Field:
		return e.Column
	case plan.Aggregate:
		if e.Func == plan.Min || e.Func == plan.Max {
			return source(e.Of)
		}
	}
	return nil
}

func typeOf(e plan.Expr) table.Type {
	if c := source(e); c != nil {
		return c.Type
	}
	return table.Number
}

func describeType(e plan.Expr) string {
	switch typeOf(e) {
	case table.String:
		return fmt.Sprintf("%q is text", source(e).Name)
	case table.Date:
		return fmt.Sprintf("%q holds dates", source(e).Name)
	default:
		return "the other is a number"
	}
}
