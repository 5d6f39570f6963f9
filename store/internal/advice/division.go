package advice

import (
	"strings"

	"reckon/store/internal/rel"
)

// integerDivision warns of a division of two integers, unless its use shows that the fraction is not wanted,
// or there is none.
func integerDivision(r *review) {
	d := divisions{r, map[[2]string]bool{}}
	for _, n := range r.nodes {
		d.noteUse(n.Expr)
	}
	for _, c := range r.comparisons {
		if r.trace(c.subject).counter { // the middle row is number n / 2
			d.wantsWhole(c.other)
		}
	}
	for _, q := range r.queries {
		for _, key := range q.GroupBy {
			d.makesBands(key)
		}
		d.countsRows(q.Limit)
		d.countsRows(q.Offset)
	}
	for _, n := range r.nodes {
		e := n.Expr
		if r.trace(e).quotient != e || d.meant[operands(e)] {
			continue
		}
		hasRemainder := rel.New(rel.NotEqual, rel.New(rel.Remainder, e.Args...), rel.NewInt(0))
		if loses, known := r.happens(n, hasRemainder); loses || !known {
			r.warn("%s divides one integer by another, which drops the fraction: 7 / 2 is 3.\n"+
				"To keep it, write %s.", e, withFraction(r, e))
		}
	}
}

// divisions gathers the divisions that are meant to give a whole number.
// One that is meant once is meant wherever it is repeated.
type divisions struct {
	*review
	meant map[[2]string]bool // by their operands
}

// operands identifies the two sides of a division or a remainder.
func operands(e *rel.Expr) [2]string {
	return [2]string{strings.ToLower(e.Args[0].String()), strings.ToLower(e.Args[1].String())}
}

// wantsWhole notes that the division that e comes from, if any, is meant to give a whole number.
func (d divisions) wantsWhole(e *rel.Expr) {
	if q := d.trace(e).quotient; q != nil {
		d.meant[operands(q)] = true
	}
}

// makesBands notes that e sorts rows into bands, which is meant if the bands have a fixed width.
func (d divisions) makesBands(e *rel.Expr) {
	if q := d.trace(e).quotient; q != nil && isConstant(q.Args[1]) {
		d.meant[operands(q)] = true
	}
}

// countsRows notes that e, which may be nil, gives a number of rows.
func (d divisions) countsRows(e *rel.Expr) {
	for part := range e.Parts() {
		d.wantsWhole(part)
	}
}

// noteUse notes what e says about the divisions that it takes in, and about itself.
func (d divisions) noteUse(e *rel.Expr) {
	switch {
	case e.Op == rel.Remainder:
		d.meant[operands(e)] = true
		d.wantsWhole(e.Args[0])
	case e.Op == rel.Multiply: // x / 10 * 10
		for i, side := range e.Args {
			if q := d.trace(side).quotient; q != nil && operands(q)[1] == operands(e)[1-i] {
				d.wantsWhole(side)
			}
		}
	case e.Op == rel.Add && e.Args[1].IsNumber(1): // x / 10 + 1 numbers the bands from 1
		d.makesBands(e.Args[0])
	case e.Op == rel.Divide && d.trace(e).quotient == e && d.looksMeant(e.Args[0], e.Args[1]):
		d.wantsWhole(e)
	case e.Op == rel.Cast && e.Type.Kind.IsWhole() && strings.Contains(e.Name, "int"),
		e.IsCall("floor", "trunc", "truncate", "substr", "substring", "ntile", "char", "nth_value"):
		for _, arg := range e.Args {
			d.wantsWhole(arg)
		}
	}
	if e.Window != nil {
		for _, key := range e.Window.PartitionKeys() {
			d.makesBands(key)
		}
	}
}

// integer returns the integer that e always is.
func integer(e *rel.Expr) (int64, bool) {
	return e.Type.Constant.Int(), isConstant(e) && e.Type.Kind.IsWhole()
}

// looksMeant knows the usual forms of a division that is exact or wants a whole number.
func (d divisions) looksMeant(left, right *rel.Expr) bool {
	if left.Op == rel.Subtract && left.Args[1].IsNumber(1) &&
		left.Args[0].Op == rel.Add && rel.Same(left.Args[0].Args[1], right) {
		return true // (a + b - 1) / b rounds up
	}
	divisor, fixed := integer(right)
	if !fixed {
		return false
	}
	if dividend, fixed := integer(left); fixed {
		return divisor == 0 || dividend%divisor == 0
	}
	if left.Op == rel.Add || left.Op == rel.Subtract { // (month + 2) / 3, (n - 1) / 10
		if shift, fixed := integer(left.Args[1]); fixed && (shift == 1 || left.Op == rel.Add && shift <= divisor) {
			return true
		}
	}
	return divisor == 1 || left.Op == rel.Remainder || d.trace(left).counter || left.Type.Shape != ""
}

// withFraction returns the division as it should be written.
func withFraction(r *review, e *rel.Expr) string {
	left, right := "a", "b"
	if rel.Clip(e.Text) == e.Text {
		left, right = asOperand(e.Args[0]), asOperand(e.Args[1])
	}
	if r.sqlite() {
		return "1.0 * " + left + " / " + right
	}
	return "CAST(" + left + " AS double) / " + right // there 1.0 is a decimal, which keeps one digit
}

// asOperand returns e so that it can stand beside an operator.
func asOperand(e *rel.Expr) string {
	switch e.Op {
	case rel.Column, rel.Alias, rel.Literal, rel.Call, rel.Cast, rel.Case, rel.Switch, rel.Subquery, rel.Prefix:
		return e.String()
	default:
		return "(" + e.String() + ")"
	}
}
