package advice

import (
	"slices"
	"strings"

	"reckon/store/table"
)

// maxOrigins is how many stored columns, and how many fixed texts, one value is followed back to.
const maxOrigins = 16

// A kind is what is known of the type of a value.
type kind int

const (
	unknown kind = iota
	null
	whole  // an integer
	number // a number that may have a fraction
	text
	day    // YYYY-MM-DD
	moment // YYYY-MM-DD HH:MM:SS
)

func (k kind) isNumber() bool { return k == whole || k == number }
func (k kind) isDate() bool   { return k == day || k == moment }

// An origin is a stored column.
type origin struct {
	dataset *table.Dataset
	column  *table.Column
}

func (o origin) kind() kind {
	switch c := o.column; {
	case o.dataset.Rows == 0: // with no values, the type was only a default
		return unknown
	case c.Type == table.String:
		return text
	case c.Type == table.Date && c.Timed:
		return moment
	case c.Type == table.Date:
		return day
	case c.Whole:
		return whole
	}
	return number
}

// A value is what is known about the values of an expression.
type value struct {
	kind    kind
	literal *expr // the one number or string that it is

	origins []origin // the stored columns whose values it passes on,
	extras  []string // the fixed texts that it gives beside them,
	altered bool     // and whether it gives anything else
	anyCase bool     // it is compared with no regard to case,
	trimmed bool     // or to spaces at its ends
	cased   string   // "lower" or "upper", after that function

	computed bool      // by a function or arithmetic, so SQLite does not convert what it is compared with
	shape    string    // of strftime's text, with 0 for each digit
	decimal  bool      // on Trino it has a fixed number of places
	seconds  bool      // it is strftime's count of seconds
	counter  bool      // it numbers rows or parts of the calendar
	quotient *quotient // the integer division that it comes from
}

// either returns the value of an expression that gives a or b.
func (r *analysis) either(a, b value) value {
	if a.kind == null {
		return b
	}
	if b.kind == null {
		return a
	}
	v := value{altered: a.altered || b.altered, anyCase: a.anyCase || b.anyCase, trimmed: a.trimmed || b.trimmed, quotient: a.quotient}
	switch {
	case a.kind == b.kind, a.kind.isDate() && b.literal != nil && shapeOf(b.literal.name) == dayShape:
		v.kind = a.kind
	case a.kind.isNumber() && b.kind.isNumber():
		v.kind = number
	}
	v.decimal = giveDecimal(a, b)
	for _, side := range []value{a, b} {
		for _, o := range side.origins {
			if !slices.Contains(v.origins, o) {
				v.origins = append(v.origins, o)
			}
		}
		v.extras = append(v.extras, side.extras...)
		if side.literal != nil {
			v.extras = append(v.extras, side.literal.name)
		} else if len(side.origins)+len(side.extras) == 0 {
			v.altered = true
		}
	}
	if len(v.origins) > maxOrigins || len(v.extras) > maxOrigins {
		r.use(v)
		return value{kind: v.kind}
	}
	return v
}

func (r *analysis) anyOf(list []*expr) value {
	v := value{kind: null}
	for _, e := range list {
		v = r.either(v, e.value)
	}
	v.literal = nil // it can be NULL too
	return v
}

// eval works out the value of e and its parts, and checks them on the way.
func (r *analysis) eval(e *expr, s *scope) {
	if e.op == opColumn {
		r.resolve(e, s)
		r.use(e.value)
		return
	}
	e.scope = s
	if e.subject != nil {
		r.eval(e.subject, s)
	}
	for _, part := range slices.Concat(e.args, e.rest) {
		r.eval(part, s)
	}
	e.value = r.valueOf(e)
}

// valueOf returns the value of e, whose parts have theirs.
func (r *analysis) valueOf(e *expr) value {
	switch e.op {
	case opNull:
		return value{kind: null}
	case opString:
		return value{kind: text, literal: e}
	case opNumber:
		if digits := strings.ToLower(e.name); strings.ContainsAny(digits, ".e") && !strings.HasPrefix(digits, "0x") {
			return value{kind: number, decimal: !strings.Contains(digits, "e"), literal: e}
		}
		return value{kind: whole, literal: e}
	case opSign:
		return value{kind: e.args[0].value.numeric()}
	case opCollate:
		v := e.args[0].value
		v.anyCase, v.trimmed = v.anyCase || e.name == "nocase", v.trimmed || e.name == "rtrim"
		return v
	case opCall:
		return r.call(e)
	case opCast:
		return r.cast(e)
	case opCase:
		if e.subject != nil {
			for _, when := range e.rest {
				r.compare(e.subject, "=", when)
			}
		}
		return r.anyOf(e.args)
	case opQuery:
		rel := r.query(e.query, e.scope)
		e.result = rel
		if r.useAll(rel); len(rel.fields) == 1 && !rel.partial {
			return rel.fields[0].value
		}
		return value{}
	case opExists:
		r.query(e.query, e.scope)
	case "+", "-", "*", "/", "%":
		return r.arithmetic(e)
	case "||":
		return value{kind: text}
	case "=", "<>", "<", "<=", ">", ">=", opIs, opIn, opBetween, opLike:
		r.comparison(e)
	case opNot:
		if in := e.args[0]; in.op == opIn && !in.negated {
			r.checkExclusion(in)
		}
	case "and", "or", "&", "|", "<<", ">>":
	default:
		return value{}
	}
	return value{kind: whole} // SQLite's true and false are 1 and 0
}

// numeric returns the kind that v has in arithmetic.
func (v value) numeric() kind {
	if v.kind.isNumber() {
		return v.kind
	}
	if v.seconds || v.shape != "" && strings.Trim(v.shape, "0") == "" {
		return whole
	}
	return unknown
}

func (r *analysis) arithmetic(e *expr) value {
	a, b := e.args[0].value, e.args[1].value
	v := value{computed: true, decimal: giveDecimal(a, b), counter: a.counter && b.literal != nil}
	switch x, y := a.numeric(), b.numeric(); {
	case x == whole && y == whole:
		v.kind = whole
	case x != unknown && y != unknown:
		v.kind = number
	}
	r.checkQuoted(e.scope, e.args...)
	r.checkDateArithmetic(e)
	v.quotient = r.divide(e, v.kind)
	r.checkDecimalDivision(e, v)

	// A text column is still text in units * price, but x + 0 and 1.0 * x are how it is converted on purpose.
	for _, side := range []value{a, b} {
		if side.kind == text && a.literal == nil && b.literal == nil {
			v.origins, v.altered = side.origins, true
		}
	}
	return v
}
