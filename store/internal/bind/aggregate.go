package bind

import (
	"errors"

	"reckon/guard"
	"reckon/store/internal/rel"
	"reckon/store/plan"
)

// aggregate gives an aggregate its meaning in a KPI. A condition in its argument moves
// into its filter, where a target can share it and the arrays can apply it.
func aggregate(e *rel.Expr) (*rel.Expr, error) {
	if err := checkCondition(e.Filter); err != nil || len(e.Args) == 0 {
		return e, err
	}
	arg, plain := e.Args[0], len(e.Args) == 1 && !e.Distinct
	if e.IsCall("count") && arg.Op.IsCondition() {
		return nil, errors.New("count of a condition is not what it seems. " +
			"Count the rows that pass with sum(condition).")
	}
	if e.IsCall("sum") && plain && arg.Op.IsCondition() {
		return countWhere(arg, e.Filter), nil
	}
	if tests, results := arg.Branches(); len(tests) == 1 && e.IsCall("count", "sum", "avg", "min", "max", "median") {
		isNull, isZero := len(results) == 1 || results[1].IsNull(), len(results) == 2 && results[1].IsNumber(0)
		if isZero && plain && e.IsCall("avg") {
			return averageWithZeros(e, tests[0], results[0])
		} else if isNull || isZero && e.IsCall("sum") {
			e.Args[0], e.Filter = results[0], rel.All(tests[0], e.Filter)
		}
	}
	if err := checkAggregated(e, e.Args[0]); err != nil {
		return nil, err
	}
	e.Infer(guard.SQLite)
	if e.IsCall("sum") {
		zero := orZero(e)
		zero.Text = e.Text
		return zero, nil
	}
	return e, nil
}

func countWhere(conditions ...*rel.Expr) *rel.Expr {
	count := rel.NewCall("count")
	count.Filter = rel.All(conditions...)
	return count
}

// averageWithZeros returns the average of value where the test holds, and of 0 in each other row.
func averageWithZeros(avg, test, value *rel.Expr) (*rel.Expr, error) {
	sum := rel.NewCall("sum", value)
	sum.Text, sum.Filter = avg.Text, rel.All(test, avg.Filter)
	rows := rel.New(rel.Subtract, countWhere(avg.Filter), countWhere(test, rel.NewIsNull(value), avg.Filter))
	return rel.New(rel.Ratio, orZero(sum), rows), checkAggregated(avg, value)
}

// checkAggregated refuses a sum of texts or dates, and the greatest of texts that may be meant as something else.
func checkAggregated(call, arg *rel.Expr) error {
	column, adds := arg.Ref.Column(), call.Function().Adds
	inDoubt := column != nil && len(column.Doubts) > 0 && call.IsCall("min", "max")
	switch {
	case column != nil && isTextOrDate(arg) && (adds || inDoubt):
		_, err := plan.Field{Column: column}.Aggregate(plan.Function(call.Name))
		return err
	case adds:
		return checkNumbers(arg)
	default:
		return nil
	}
}
