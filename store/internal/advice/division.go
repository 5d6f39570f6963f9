package advice

import "strings"

// A quotient is a division of two integers. It is a mistake unless its use shows that the fraction is not wanted.
type quotient struct {
	expr  *expr
	meant bool
}

// excuse records that the whole number is wanted. q may be nil.
func (q *quotient) excuse() {
	if q != nil {
		q.meant = true
	}
}

// bucket records that q is used to sort rows into bands, which is meant if the bands have a fixed width.
func (q *quotient) bucket() {
	if q != nil && q.expr.args[1].value.literal != nil {
		q.meant = true
	}
}

// operands identifies the two sides of a division or a remainder.
func operands(e *expr) [2]string {
	return [2]string{strings.ToLower(e.args[0].String()), strings.ToLower(e.args[1].String())}
}

// divide notes what the arithmetic e, with a result of kind k, says about
// integer division. It returns the quotient that the result comes from, if any.
func (r *analysis) divide(e *expr, k kind) *quotient {
	left, right := e.args[0], e.args[1]
	switch e.op {
	case "%":
		r.wholes[operands(e)] = true
		left.value.quotient.excuse()
	case "*": // x / 10 * 10
		for i, side := range e.args {
			if q := side.value.quotient; q != nil && operands(q.expr)[1] == operands(e)[1-i] {
				q.excuse()
			}
		}
		return nil // nothing done to a / b * 100 brings back what it lost
	case "+": // x / 10 + 1 numbers the bands from 1
		if right.is("1") {
			left.value.quotient.bucket()
		}
	case "/":
		if k != whole {
			break
		}
		if q := left.value.quotient; q != nil && left.op == "/" {
			return q // one fix mends a / b / c
		}
		q := &quotient{expr: e, meant: looksMeant(left, right)}
		r.quotients = append(r.quotients, q)
		return q
	}
	if left.value.quotient != nil {
		return left.value.quotient
	}
	return right.value.quotient
}

// looksMeant knows the usual forms of a division that is exact or wants a whole number.
func looksMeant(left, right *expr) bool {
	if left.op == "-" && left.args[1].is("1") && left.args[0].op == "+" &&
		strings.EqualFold(left.args[0].args[1].text, right.text) {
		return true // (a + b - 1) / b rounds up
	}
	divisor, fixed := right.value.integer()
	if !fixed {
		return false
	}
	if dividend, fixed := left.value.integer(); fixed {
		return divisor == 0 || dividend%divisor == 0
	}
	if left.op == "+" || left.op == "-" { // (month + 2) / 3, (n - 1) / 10
		if shift, fixed := left.args[1].value.integer(); fixed && (shift == 1 || left.op == "+" && shift <= divisor) {
			return true
		}
	}
	return divisor == 1 || left.op == "%" || left.value.counter || left.value.shape != ""
}

func (r *analysis) checkQuotients() {
	for _, q := range r.quotients {
		if q.meant {
			r.wholes[operands(q.expr)] = true
		}
	}
	for _, q := range r.quotients {
		e := q.expr
		if r.wholes[operands(e)] {
			continue
		}
		left, right := "a", "b"
		if len(e.text) <= maxShown {
			left, right = e.args[0].operand(), e.args[1].operand()
		}
		fix := "1.0 * " + left + " / " + right
		if !r.sqlite() { // there 1.0 is a decimal, which keeps one digit
			fix = "CAST(" + left + " AS double) / " + right
		}
		r.warn("%s divides one integer by another, which drops the fraction: 7 / 2 is 3. To keep it, write %s.", e, fix)
	}
}

// giveDecimal reports whether a and b together give a decimal, and not an integer or a real.
func giveDecimal(a, b value) bool {
	return a.decimal && (b.decimal || b.kind == whole) || b.decimal && a.kind == whole
}

// checkDecimalDivision warns where Trino rounds the quotient v to the places of its operands.
func (r *analysis) checkDecimalDivision(e *expr, v value) {
	if e.op == "/" && v.decimal && v.kind != whole && !r.sqlite() {
		r.warn("%s divides decimals, which Trino rounds to as few places as they have: 1.0 * 2 / 3 is 0.7. To keep the digits, divide CAST(... AS double).", e)
	}
}

// operand returns e so that it can stand beside an operator.
func (e *expr) operand() string {
	if binding[string(e.op)] > 0 || e.op == opNot {
		return "(" + e.String() + ")"
	}
	return e.String()
}
