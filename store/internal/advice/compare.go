package advice

import (
	"slices"
	"strconv"
	"strings"
)

// mirrored gives the operator that means the same with its sides swapped.
var mirrored = map[op]op{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// integer returns the integer that v always is.
func (v value) integer() (int64, bool) {
	if v.literal == nil || v.kind != whole {
		return 0, false
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(v.literal.name, "_", ""), 10, 64)
	return n, err == nil
}

// comparison breaks any test of one value against others into single comparisons.
func (r *analysis) comparison(e *expr) {
	left, others := e.args[0], e.args[1:]
	// 'region' IN (a, b) looks for a text, and 'units' = 'revenue' is a filled-in template.
	if !slices.ContainsFunc(others, func(other *expr) bool { return !other.isConstant() || e.scope.isQuotedName(other) }) {
		r.checkQuoted(e.scope, left)
	}
	switch e.op {
	case opIs:
		if others[0].op != opNull {
			r.compare(left, "=", others[0])
		}
	case opIn:
		if e.negated {
			r.checkExclusion(e)
		}
		for _, member := range others {
			switch {
			case member.op != opNull:
				r.compare(left, "=", member)
			case e.negated:
				r.warn("%s NOT IN (...) is never true, because the list holds NULL. Take NULL out of the list; to test for it, use IS NULL or IS NOT NULL.", left)
			default:
				r.warn("The NULL in %s IN (...) matches nothing. To include missing values, add OR %[1]s IS NULL.", left)
			}
		}
	case opBetween:
		r.compare(left, ">=", others[0])
		r.compare(left, "<=", others[1])
	case opLike:
		pattern := others[0]
		switch pattern.asText = true; {
		case e.name != "like" || pattern.op != opString:
		case left.value.kind.isDate() && strings.Contains(pattern.name, "/"):
			r.warnDateSpelling(left, pattern.name)
		case !strings.ContainsAny(pattern.name, "%_"):
			r.lookUp(left, value{kind: text, literal: pattern, anyCase: r.sqlite()})
		}
	default:
		r.compare(left, e.op, others[0])
	}
}

// compare checks "a o b".
func (r *analysis) compare(a *expr, o op, b *expr) {
	if a.op == opRow && b.op == opRow && len(a.args) == len(b.args) {
		for i := range a.args {
			if o == "=" || o == "<>" {
				r.compare(a.args[i], o, b.args[i])
			}
		}
		return
	}
	r.compareWith(a, o, b)
	r.compareWith(b, mirrored[o], a)
}

// compareWith checks "subject o other" for mistakes in other.
func (r *analysis) compareWith(subject *expr, o op, other *expr) {
	v, w := subject.value, other.value
	other.asText = other.asText || v.kind == text || v.kind.isDate()
	if v.counter {
		w.quotient.excuse() // the middle row is number n / 2
	}
	switch {
	case other.op == opNull:
		r.warn("Comparing %s with NULL is never true, not even where it is missing. Write %[1]s IS NULL or %[1]s IS NOT NULL.", subject)
	case v.literal != nil:
	case v.kind.isDate():
		r.checkDate(subject, o, other)
	case w.literal != nil:
		if r.sqlite() {
			r.checkTypes(subject, o, other)
		}
		if o == "=" || o == "<>" {
			r.lookUp(subject, w)
		}
	}
}

// checkTypes warns where SQLite compares a literal with something of another type or shape, and so by no sensible rule.
func (r *analysis) checkTypes(subject *expr, o op, other *expr) {
	v, w := subject.value, other.value
	written, exact := w.literal.name, o == "=" || o == "<>"
	_, notNumber := strconv.ParseFloat(written, 64)
	switch {
	case v.kind == text && v.computed && w.kind.isNumber():
		r.warn("%s is text and %s is a number, and SQLite takes any text to be greater than any number. Write CAST(%[1]s AS INTEGER), or compare it with text.", subject, other)
	case v.kind.isNumber() && v.computed && w.kind == text && notNumber == nil:
		r.warn("%s is a number and %s is text, and SQLite takes any text to be greater than any number. Leave out the quotes.", subject, quote(written))
	case v.kind.isNumber() && w.kind == text && strings.HasPrefix(shapeOf(written), "0000-00"):
		r.warn("%s is a number and %s is a date, which SQLite takes to be greater than any number. Compare it with a number, such as a year with no quotes.", subject, quote(written))
	case v.kind == text && w.kind == whole && exact && len(written) > 1 && written[0] == '0' && notNumber == nil:
		r.warn("%s is text, and the number %s loses its leading zeros before they are compared. Write %s.", subject, other, quote(written))
	case v.kind == text && len(v.origins) == 1 && w.kind.isNumber() && !exact:
		r.warn("%s is a text column, so it is compared with a number letter by letter, and '9' is greater than '10'. Write CAST(%[1]s AS REAL).", subject)
	case v.shape != "" && w.kind == text && written != "":
		if shape := shapeOf(written); shape != v.shape && (exact || !strings.HasPrefix(shape, v.shape) && !isPrefix(shape, v.shape)) {
			r.warn("%s gives text of the form %s, with a digit for each 0, and %s is not of that form. Write it with the same digits and marks, with any leading zeros.", subject, quote(v.shape), quote(written))
		}
	}
}
