package advice

import (
	"strconv"
	"strings"

	"reckon/store/internal/rel"
)

// mixedTypes warns where SQLite compares a constant with something of another type or shape,
// and so by no sensible rule.
func mixedTypes(r *review) {
	for _, c := range r.comparisons {
		if r.sqlite() && isConstant(c.other) && !isConstant(c.subject) && !c.subject.Type.Kind.IsDate() {
			checkTypes(r, c)
		}
	}
}

func checkTypes(r *review, c comparison) {
	subject, other, text := c.subject, c.other, written(c.other)
	kind, otherKind, t := subject.Type.Kind, other.Type.Kind, r.trace(subject)
	_, err := strconv.ParseFloat(text, 64)
	isNumeric := err == nil
	switch exact := c.op.IsEquality(); {
	case kind == rel.Text && t.computed && otherKind.IsNumber():
		r.warn("%s is text and %s is a number, and SQLite takes any text to be greater than any number.\n"+
			"Write CAST(%[1]s AS INTEGER), or compare it with text.", subject, other)
	case kind.IsNumber() && t.computed && otherKind == rel.Text && isNumeric:
		r.warn("%s is a number and %s is text, and SQLite takes any text to be greater than any number.\n"+
			"Leave out the quotes.", subject, quote(text))
	case kind.IsNumber() && otherKind == rel.Text && strings.HasPrefix(rel.ShapeOf(text), "0000-00"):
		r.warn("%s is a number and %s is a date, which SQLite takes to be greater than any number.\n"+
			"Compare it with a number, such as a year with no quotes.", subject, quote(text))
	case kind.IsNumber() && otherKind == rel.Text && c.op == rel.Equal && !isNumeric &&
		text != "" && len(t.origins) == 1:
		r.warn("%s holds numbers, so it never equals %s.\nCompare it with a number.", subject, quote(text))
	case kind == rel.Text && otherKind.IsWhole() && exact && len(text) > 1 && text[0] == '0' && isNumeric:
		r.warn("%s is text, and the number %s loses its leading zeros before they are compared.\n"+
			"Write %s.", subject, other, quote(text))
	case kind == rel.Text && len(t.origins) == 1 && otherKind.IsNumber() && !exact:
		r.warn("%s is a text column, so it is compared with a number letter by letter, and '9' is greater than '10'.\n"+
			"Write CAST(%[1]s AS REAL).", subject)
	case subject.Type.Shape != "" && otherKind == rel.Text && text != "":
		want, shape := subject.Type.Shape, rel.ShapeOf(text)
		if shape != want && (exact || !strings.HasPrefix(shape, want) && !isPrefix(shape, want)) {
			r.warn("%s gives text of the form %s, with a digit for each 0, and %s is not of that form.\n"+
				"Write it with the same digits and marks, with any leading zeros.", subject, quote(want), quote(text))
		}
	}
}

// isPrefix reports whether the shape part is the start of full, and does not end within a number.
func isPrefix(part, full string) bool {
	rest, ok := strings.CutPrefix(full, part)
	return ok && (!strings.HasSuffix(part, "0") || !strings.HasPrefix(rest, "0"))
}
