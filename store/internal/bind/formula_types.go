package bind

import (
	"cmp"
	"fmt"
	"slices"

	"reckon/store/internal/rel"
)

// typed checks the types in an expression whose children are bound, and gives it its meaning in a KPI.
func (f *formulaBinder) typed(e *rel.Expr) (*rel.Expr, error) {
	switch {
	case e.IsAggregate():
		return aggregate(e)
	case e.IsCall("fiscal_year", "fiscal_quarter") && len(e.Args) == 1 && f.Datasets[0].Remote:
		return fiscalPart(e, f.Config.Calendar)
	case e.Window != nil && len(e.Args) > 0:
		return e, cmp.Or(checkAggregated(e, e.Args[0]), checkCondition(e.Filter))
	case e.Op.IsArithmetic() || e.Op == rel.Prefix:
		return e, checkNumbers(e.Args...)
	case e.Op.IsComparison():
		return f.compare(e.Args[0], e.Op, e.Args[1])
	case e.Op == rel.Between:
		return f.between(e)
	case e.Op == rel.In && e.Query == nil:
		return f.among(e)
	case e.Op == rel.Is:
		return e, checkComparable(e.Args[0], "IS", e.Args[1])
	case e.Op == rel.Switch:
		return f.switchAsCase(e)
	case e.Op == rel.Not:
		return rel.Negation(e.Args[0]), checkCondition(e.Args[0])
	case e.Op == rel.And || e.Op == rel.Or:
		return e, checkCondition(e.Args...)
	default:
		for _, choice := range e.Choices() {
			if e.Type.Kind.IsDate() && choice.IsText() { // as in coalesce(paid_on, '2026-01-01')
				choice.Type = rel.NewDate(choice.Value).Type
			}
		}
		tests, _ := e.Branches()
		return e, checkCondition(tests...)
	}
}

func isTextOrDate(e *rel.Expr) bool { return e.Type.Kind == rel.Text || e.Type.Kind.IsDate() }

// checkCondition refuses a text where a condition belongs, which SQLite would take for false. Any may be nil.
func checkCondition(conditions ...*rel.Expr) error {
	for _, e := range conditions {
		if e != nil && isTextOrDate(e) {
			return fmt.Errorf("A condition compares a column with something, such as status = 'completed', but %s.",
				describe(e))
		}
	}
	return nil
}

// checkNumbers refuses dates, and texts that are stored or written.
// A text that a function gives may be meant as a number.
func checkNumbers(operands ...*rel.Expr) error {
	for _, e := range operands {
		switch {
		case e.IsText():
			return fmt.Errorf(`'%.40s' is not a number. A column's name takes double quotes.`, e.Value.String())
		case e.Type.Kind.IsDate():
			return fmt.Errorf("Arithmetic needs numbers, but %s. "+
				"For the days between two dates, write julianday(a) - julianday(b).", describe(e))
		case e.Type.Kind == rel.Text && e.Op == rel.Column:
			return fmt.Errorf("Arithmetic needs numbers, but %s.", describe(e))
		case e.Type.Kind.IsNumber():
		default:
			if err := checkNumbers(e.Choices()...); err != nil {
				return err
			}
		}
	}
	return nil
}

func describe(e *rel.Expr) string {
	name := e.String()
	if e.Op == rel.Column {
		name = fmt.Sprintf("%q", e.Ref.Name())
	}
	switch kind := e.Type.Kind; {
	case kind.IsDate():
		return name + " holds dates"
	case kind.IsNumber():
		return name + " is a number"
	default:
		return name + " is text"
	}
}

// switchAsCase writes CASE x WHEN a as CASE WHEN x = a, so that its comparisons are typed as any others.
func (f *formulaBinder) switchAsCase(e *rel.Expr) (_ *rel.Expr, err error) {
	args := slices.Clone(e.Args[1:])
	for i := 0; i < len(args)-1; i += 2 {
		args[i], err = f.compare(e.Args[0], rel.Equal, args[i])
		if err != nil {
			return nil, err
		}
	}
	cases := rel.New(rel.Case, args...)
	cases.Text = e.Text
	return cases, nil
}
