package kpi

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"

	"reckon/store/plan"
)

// parseValue translates a KPI's value. other gives the value of a KPI that it names.
func parseValue(text string, scope plan.Scope, other func(kpi string) (plan.Expr, error)) (plan.Expr, error) {
	p := &parser{scope: scope, other: other}
	parsed, err := p.parse(text)
	if err != nil {
		return nil, err
	}
	value, err := p.ofGroup(parsed)
	aggregates := false
	plan.Walk(value, func(e plan.Expr) {
		_, is := e.(plan.Aggregate)
		aggregates = aggregates || is
	})
	if err == nil && !aggregates {
		return nil, errors.New("A value needs an aggregate, such as sum(revenue) or count(*).")
	}
	return value, err
}

// ofGroup translates an expression over the rows of a group.
func (p *parser) ofGroup(e sqlparser.Expr) (plan.Expr, error) {
	return p.arithmetic(e, func(e sqlparser.Expr) (plan.Expr, error) {
		switch e := e.(type) {
		case *sqlparser.ColName:
			return p.other(p.original(e.Name.String()))
		case *sqlparser.FuncExpr:
			return p.aggregate(e)
		default:
			return nil, fmt.Errorf("A value is arithmetic over aggregates and other KPIs. Conditions belong in where. %s", allowed)
		}
	})
}

func (p *parser) aggregate(call *sqlparser.FuncExpr) (plan.Expr, error) {
	name := strings.ToLower(p.original(call.Name.String()))
	function, known := plan.Function(name), []string{"sum", "avg", "min", "max", "median", "count"}
	switch {
	case !slices.Contains(known, name):
		return nil, fmt.Errorf("A KPI cannot use %.40s(). Its functions are %s. Division needs no cast or nullif here, and rounding is left to whoever shows the number. For more, write a sql KPI.",
			name, strings.Join(known, ", "))
	case len(call.Exprs) != 1 || call.Distinct && function != plan.Count:
		return nil, fmt.Errorf("%s takes one argument, and only count takes distinct.", name)
	case call.Distinct:
		function = plan.CountDistinct
	}
	argument, ok := call.Exprs[0].(*sqlparser.AliasedExpr)
	switch {
	case !ok && function == plan.Count:
		return plan.Aggregate{Func: plan.Count}, nil
	case !ok || !argument.As.IsEmpty():
		return nil, fmt.Errorf("%s needs a column. A name with spaces takes double quotes.", name)
	}
	switch e := argument.Expr.(type) {
	case *sqlparser.CaseExpr:
		return p.conditional(function, e)
	case *sqlparser.ComparisonExpr, *sqlparser.AndExpr, *sqlparser.OrExpr, *sqlparser.NotExpr, *sqlparser.RangeCond, *sqlparser.IsExpr:
		if function != plan.Sum {
			return nil, fmt.Errorf("%s of a condition is not what it seems. Count the rows that pass with sum(condition).", name)
		}
		where, err := p.condition(e, asWritten)
		return plan.Aggregate{Func: plan.Count, Where: plan.All{where}}, err
	default:
		return p.over(function, e)
	}
}

func (p *parser) over(function plan.Function, e sqlparser.Expr) (a plan.Aggregate, err error) {
	of, err := p.ofRow(e)
	if err != nil {
		return a, err
	}
	a = plan.Aggregate{Func: function, Of: of}
	if field, ok := of.(plan.Field); ok {
		a, err = field.Aggregate(function)
	}
	a.OrZero = function == plan.Sum
	return a, err
}

// conditional translates the usual way to aggregate some rows: sum(case when c then x else 0 end).
func (p *parser) conditional(function plan.Function, e *sqlparser.CaseExpr) (plan.Expr, error) {
	otherwise, constant := p.literal(e.Else)
	zero := otherwise.IsNumber() && otherwise.Float() == 0 && (function == plan.Sum || function == plan.Avg)
	harmless := e.Else == nil || constant && (otherwise.IsNull() || zero)
	if e.Expr != nil || len(e.Whens) != 1 || !harmless {
		return nil, errors.New("A KPI takes case only as case when CONDITION then VALUE end, with else 0 in a sum or avg. For more, write a sql KPI.")
	}
	where, err := p.condition(e.Whens[0].Cond, asWritten)
	if err != nil {
		return nil, err
	}
	a, err := p.over(function, e.Whens[0].Val)
	a.Where = plan.All{where}
	if zero && function == plan.Avg { // each other row counts as a 0
		sum := plan.Aggregate{Func: plan.Sum, Of: a.Of, Where: a.Where, OrZero: true}
		rows := plan.Aggregate{Func: plan.Count}
		empty := plan.Aggregate{Func: plan.Count, Where: plan.All{where, plan.IsNull{Of: a.Of}}}
		return plan.Arithmetic{Op: '/', Left: sum, Right: plan.Arithmetic{Op: '-', Left: rows, Right: empty}}, err
	}
	return a, err
}

// addsUp reports whether the value for a range is the sum of those for its parts.
func addsUp(value plan.Expr) bool {
	switch e := value.(type) {
	case plan.Aggregate:
		return e.Func == plan.Sum || e.Func == plan.Count
	case plan.Arithmetic:
		left, leftConstant := e.Left.(plan.Literal)
		_, rightConstant := e.Right.(plan.Literal)
		if e.Op == '+' || e.Op == '-' {
			return (addsUp(e.Left) || leftConstant && left.Value.Float() == 0) && addsUp(e.Right)
		}
		return rightConstant && addsUp(e.Left) || e.Op == '*' && leftConstant && addsUp(e.Right)
	default:
		return false
	}
}
