package kpi

import (
	"errors"
	"fmt"

	"github.com/xwb1989/sqlparser"

	"reckon/store/plan"
	"reckon/store/table"
)

// A sense says whether a condition stands under an odd number of nots. A plan has no
// not, so it is pushed down to the comparisons, which NULL fails in either sense.
type sense bool

const (
	asWritten sense = false
	negated   sense = true
)

var (
	opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
	mirrors   = map[string]string{"=": "=", "<>": "<>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
)

// parseWhere translates a KPI's where into conditions that must all hold.
func parseWhere(text string, scope plan.Scope) (plan.All, error) {
	p := &parser{scope: scope}
	parsed, err := p.parse(text)
	if err != nil {
		return nil, err
	}
	condition, err := p.condition(parsed, asWritten)
	return conjuncts(condition), err
}

func conjuncts(condition plan.Expr) plan.All {
	all, ok := condition.(plan.All)
	if !ok {
		return plan.All{condition}
	}
	var flat plan.All
	for _, c := range all {
		flat = append(flat, conjuncts(c)...)
	}
	return flat
}

func (p *parser) condition(e sqlparser.Expr, s sense) (plan.Expr, error) {
	switch e := e.(type) {
	case *sqlparser.ParenExpr:
		return p.condition(e.Expr, s)
	case *sqlparser.NotExpr:
		return p.condition(e.Expr, !s)
	case *sqlparser.AndExpr:
		return p.both(e.Left, e.Right, s, s)
	case *sqlparser.OrExpr:
		return p.both(e.Left, e.Right, s, !s)
	case *sqlparser.RangeCond:
		if e.Operator == sqlparser.NotBetweenStr {
			s = !s
		}
		return p.both(&sqlparser.ComparisonExpr{Operator: ">=", Left: e.Left, Right: e.From},
			&sqlparser.ComparisonExpr{Operator: "<=", Left: e.Left, Right: e.To}, s, s)
	case *sqlparser.IsExpr:
		of, err := p.ofRow(e.Expr)
		return plan.IsNull{Of: of, Not: (e.Operator == sqlparser.IsNotNullStr) != bool(s)}, err
	case *sqlparser.ComparisonExpr:
		if list, ok := e.Right.(sqlparser.ValTuple); ok && (e.Operator == sqlparser.InStr || e.Operator == sqlparser.NotInStr) {
			return p.in(e.Left, list, s != (e.Operator == sqlparser.NotInStr))
		}
		return p.comparison(e, s)
	default:
		return nil, fmt.Errorf("A condition compares a column with something, such as status = 'completed'. %s", allowed)
	}
}

// both translates two conditions in sense s, and joins them by "and", or by "or" if joint is negated.
func (p *parser) both(a, b sqlparser.Expr, s, joint sense) (plan.Expr, error) {
	left, err := p.condition(a, s)
	if err != nil {
		return nil, err
	}
	right, err := p.condition(b, s)
	if joint == negated {
		return plan.Any{left, right}, err
	}
	return plan.All{left, right}, err
}

func (p *parser) in(e sqlparser.Expr, list sqlparser.ValTuple, s sense) (plan.Expr, error) {
	of, err := p.ofRow(e)
	if err != nil {
		return nil, err
	}
	field, ok := of.(plan.Field)
	values := make([]table.Value, len(list))
	for i := 0; ok && i < len(list); i++ {
		values[i], ok = p.literal(list[i])
	}
	switch {
	case !ok:
		return nil, errors.New("in takes a column and a list of constants, with text in single quotes, such as product in ('Pro', 'Starter').")
	case s == negated:
		return field.NotIn(values)
	default:
		return field.In(values)
	}
}

func (p *parser) comparison(e *sqlparser.ComparisonExpr, s sense) (plan.Expr, error) {
	op, a, b := e.Operator, e.Left, e.Right
	if op == sqlparser.NotEqualStr {
		op = "<>"
	}
	if s == negated {
		op = opposites[op]
	}
	if _, constant := p.literal(a); constant {
		op, a, b = mirrors[op], b, a
	}
	left, err := p.ofRow(a)
	if err != nil {
		return nil, err
	}
	if field, ok := left.(plan.Field); ok {
		if v, constant := p.literal(b); constant {
			return field.Compare(op, v)
		}
	}
	right, err := p.ofRow(b)
	switch {
	case err != nil && typeOf(left) != table.Number:
		return nil, fmt.Errorf("%w If that is a value, put it in single quotes.", err)
	case err != nil:
		return nil, err
	case typeOf(left) != typeOf(right):
		return nil, fmt.Errorf("The two sides of %s cannot be compared: %s and %s.", e.Operator, describeType(left), describeType(right))
	case typeOf(left) == table.Date && source(left).Timed != source(right).Timed: // a day stands for the whole day
		left, right = plan.Bucket{Field: left.(plan.Field), Grain: plan.Day}, plan.Bucket{Field: right.(plan.Field), Grain: plan.Day}
	}
	return plan.Comparison{Op: op, Left: left, Right: right}, nil
}
