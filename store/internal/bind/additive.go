package bind

import (
	"slices"

	"reckon/store/internal/rel"
)

// This file finds out how a KPI's value can be shared out among members.

func isConstant(e *rel.Expr) bool {
	return !readsRows(e) && !e.Has(func(part *rel.Expr) bool { return part.Function().Random })
}

// isRounding reports whether e is its first argument, apart from rounding.
func isRounding(e *rel.Expr) bool {
	varies := func(digits *rel.Expr) bool { return !isConstant(digits) }
	return e.IsCall("round") && len(e.Args) > 0 && !slices.ContainsFunc(e.Args[1:], varies) ||
		e.Op == rel.Cast && e.Type.Kind == rel.Number
}

// addsUp reports whether the value for some rows is the sum of those for their parts, apart from rounding.
func (r *resolver) addsUp(e *rel.Expr) bool {
	switch {
	case r.isTerm(e):
		return r.addsUp(r.termOf(e).tree)
	case e.IsAggregate():
		return e.IsCall("sum", "total", "count") && !e.Distinct
	case e.IsCall("coalesce", "ifnull"):
		return len(e.Args) == 2 && r.addsUp(e.Args[0]) && e.Args[1].IsNumber(0)
	case isRounding(e):
		return r.addsUp(e.Args[0])
	case e.Op == rel.Prefix:
		return e.Name != "~" && r.addsUp(e.Args[0])
	case e.Op == rel.Add || e.Op == rel.Subtract:
		return (r.addsUp(e.Args[0]) || e.Args[0].IsNumber(0)) && r.addsUp(e.Args[1])
	case e.Op == rel.Multiply || e.Op == rel.Ratio:
		left, right := e.Args[0], e.Args[1]
		return isConstant(right) && r.addsUp(left) || e.Op == rel.Multiply && isConstant(left) && r.addsUp(right)
	default:
		return false
	}
}

// A fraction is two values that add up.
type fraction struct{ numerator, denominator *rel.Expr }

// fraction rewrites an average or a ratio as a fraction, also where it is scaled or shifted,
// as in 100 * (1 - cost / revenue).
func (r *resolver) fraction(e *rel.Expr) (f fraction, ok bool) {
	switch {
	case r.isTerm(e):
		f, ok = r.fraction(r.termOf(e).tree)
		if !ok || r.termOf(e).timing.Average { // a mean of ratios is no ratio
			return f, false
		}
		return fraction{r.termLike(e, f.numerator), r.termLike(e, f.denominator)}, true
	case e.IsAggregate() && e.IsCall("avg") && !e.Distinct:
		sum, count := rel.NewCall("sum", e.Args...), rel.NewCall("count", e.Args...)
		sum.Filter, count.Filter = e.Filter, e.Filter
		return fraction{orZero(sum), count}, true
	case isRounding(e), e.IsCall("coalesce", "ifnull") && len(e.Args) == 2 && isConstant(e.Args[1]):
		return r.fraction(e.Args[0])
	case e.Op == rel.Prefix && e.Name == "-":
		return r.fraction(rel.New(rel.Subtract, rel.NewInt(0), e.Args[0]))
	case e.Op == rel.Ratio && r.addsUp(e.Args[0]):
		f = fraction{e.Args[0], r.withoutNullIfZero(e.Args[1])}
		return f, r.addsUp(f.denominator)
	case e.Op == rel.Add || e.Op == rel.Subtract || e.Op == rel.Multiply || e.Op == rel.Ratio:
		return r.withConstant(e)
	default:
		return f, false
	}
}

// withConstant is fraction for arithmetic on a fraction and a constant.
func (r *resolver) withConstant(e *rel.Expr) (fraction, bool) {
	at := slices.IndexFunc(e.Args, isConstant)
	if at < 0 || at == 0 && e.Op == rel.Ratio {
		return fraction{}, false
	}
	f, ok := r.fraction(e.Args[1-at])
	if !ok {
		return f, false
	}
	args := slices.Clone(e.Args)
	args[1-at] = f.numerator
	if e.Op == rel.Add || e.Op == rel.Subtract {
		args[at] = rel.New(rel.Multiply, args[at], f.denominator)
	}
	return fraction{rel.New(e.Op, args...), f.denominator}, true
}

func (r *resolver) withoutNullIfZero(e *rel.Expr) *rel.Expr {
	switch {
	case r.isTerm(e):
		return r.termLike(e, r.withoutNullIfZero(r.termOf(e).tree))
	case e.IsCall("nullif") && len(e.Args) == 2 && e.Args[1].IsNumber(0):
		return e.Args[0]
	default:
		return e
	}
}

// obstacle names the first aggregate in a value over terms that neither adds up nor is an average, or returns "".
func (r *resolver) obstacle(value *rel.Expr) string {
	for _, ref := range columnsIn(value) {
		for e := range r.bound[ref.Index].tree.Parts() {
			switch {
			case !e.IsAggregate():
			case e.Distinct:
				return "a distinct " + e.Name
			case !e.IsCall("sum", "total", "count", "avg"):
				return "a " + e.Name
			}
		}
	}
	return ""
}
