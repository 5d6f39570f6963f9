package advice

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// maxOrigins is how many stored columns, and how many fixed texts, one value is followed back to.
const maxOrigins = 16

// A trace says what an expression does to the stored values that it passes on. Several rules ask for it.
type trace struct {
	origins []rel.Origin // the stored columns whose values it passes on
	extras  []string     // the fixed texts that it gives beside them
	altered bool         // it also gives other values than those
	anyCase bool         // it is compared with no regard to case
	trimmed bool         // it is compared with no regard to spaces at its ends
	cased   string       // "lower" or "upper", after that function

	computed bool      // it comes from a function or arithmetic, so SQLite does not convert what it is compared with
	counter  bool      // it numbers rows or parts of the calendar
	quotient *rel.Expr // the division of integers that it comes from
}

func isConstant(e *rel.Expr) bool { return !e.Type.Constant.IsNull() }

// written returns the constant that e always is, with any leading zeros of a number.
func written(e *rel.Expr) string {
	if e.Op == rel.Literal && e.Value.IsNumber() && e.Text != "" && e.Text[0] != ':' {
		return e.Text
	}
	return e.Type.Constant.String()
}

// originOf returns the stored column that a reference is to.
func originOf(ref rel.Ref) rel.Origin {
	return rel.Origin{Dataset: ref.Source.Dataset, Column: ref.Column()}
}

// originAt returns the column at that place in a dataset.
func originAt(d *table.Dataset, place int) rel.Origin {
	return rel.Origin{Dataset: d, Column: &d.Columns[place]}
}

// placeOf returns the place of a column in its dataset.
func placeOf(o rel.Origin) int {
	return slices.IndexFunc(o.Dataset.Columns, func(c table.Column) bool { return c.Name == o.Column.Name })
}

// kindOf returns the kind of a stored column.
func kindOf(o rel.Origin) rel.Kind {
	if o.Dataset.Rows == 0 { // with no values, the type was only a default
		return rel.Unknown
	}
	return rel.TypeOf(o.Column).Kind
}

func (r *review) trace(e *rel.Expr) trace {
	t, known := r.traces[e]
	if !known {
		t = r.follow(e)
		r.traces[e] = t
	}
	return t
}

func (r *review) follow(e *rel.Expr) trace {
	switch {
	case e.Ref.Column() != nil:
		return trace{origins: []rel.Origin{originOf(e.Ref)}}
	case e.Ref.Output() != nil:
		return r.traceOutput(e.Ref.Source.Query, e.Ref.Index)
	case e.Op == rel.Subquery && len(e.Query.Outputs) == 1:
		return r.traceOutput(e.Query, 0)
	case e.Resolved() != e:
		return r.trace(e.Resolved())
	case e.Op == rel.Collate:
		t := r.trace(e.Args[0])
		t.anyCase, t.trimmed = t.anyCase || e.Name == "nocase", t.trimmed || e.Name == "rtrim"
		return t
	case e.Op == rel.Cast:
		from := e.Args[0]
		return trace{counter: e.Type.Kind.IsWhole() && (r.trace(from).counter || from.Type.Shape != "")}
	case e.Op == rel.Call:
		t := r.followCall(e)
		t.computed = true
		return t
	case e.Op.IsArithmetic():
		return r.followArithmetic(e)
	default:
		return r.anyOf(e.Choices())
	}
}

func (r *review) traceOutput(q *rel.Query, column int) trace {
	t, known := r.outputs[q.Outputs[column]]
	if !known {
		t = r.anyOf(q.Values(column))
		r.outputs[q.Outputs[column]] = t
	}
	return t
}

func (r *review) followCall(e *rel.Expr) trace {
	if len(e.Args) == 0 || e.Function().Counts {
		return trace{counter: e.Function().Counts}
	}
	switch first := r.trace(e.Args[0]); e.Name {
	case "abs", "ceil", "ceiling", "round", "floor", "trunc", "truncate":
		return trace{origins: first.origins, altered: true}
	case "lower", "upper":
		return trace{
			origins: first.origins, extras: first.extras, altered: first.altered, trimmed: first.trimmed,
			anyCase: true, cased: e.Name,
		}
	case "trim", "ltrim", "rtrim":
		first.trimmed, first.altered = true, first.altered || len(e.Args) > 1
		return first
	default:
		return r.anyOf(e.Choices())
	}
}

func (r *review) followArithmetic(e *rel.Expr) trace {
	left, right := e.Args[0], e.Args[1]
	t := trace{computed: true, counter: r.trace(left).counter && isConstant(right)}
	switch inner := r.trace(left).quotient; {
	case e.Op == rel.Multiply: // nothing done to a / b * 100 brings back what it lost
	case e.Op == rel.Divide && e.Type.Kind.IsWhole() && (inner == nil || left.Op != rel.Divide):
		// Of a / b / c only the first division is reported, since one change mends both.
		t.quotient = e
	case inner != nil:
		t.quotient = inner
	default:
		t.quotient = r.trace(right).quotient
	}
	// A text column is still text in units * price, but x + 0 and 1.0 * x are how it is converted on purpose.
	for _, side := range e.Args {
		if side.Type.Kind == rel.Text && !isConstant(left) && !isConstant(right) {
			t.origins, t.altered = r.trace(side).origins, true
		}
	}
	return t
}

// anyOf returns the trace of a value that is any one of these.
func (r *review) anyOf(choices []*rel.Expr) trace {
	choices = slices.DeleteFunc(slices.Clone(choices), func(e *rel.Expr) bool { return e.Type.Kind == rel.Null })
	if len(choices) == 1 {
		return r.trace(choices[0])
	}
	var all trace
	for i, choice := range choices {
		t := r.trace(choice)
		if i == 0 {
			all.quotient = t.quotient
		}
		for _, o := range t.origins {
			if !slices.Contains(all.origins, o) {
				all.origins = append(all.origins, o)
			}
		}
		all.extras = append(all.extras, t.extras...)
		if isConstant(choice) {
			all.extras = append(all.extras, written(choice))
		}
		all.altered = all.altered || t.altered || !isConstant(choice) && len(t.origins)+len(t.extras) == 0
		all.anyCase, all.trimmed = all.anyCase || t.anyCase, all.trimmed || t.trimmed
		if len(all.origins) > maxOrigins || len(all.extras) > maxOrigins {
			return trace{}
		}
	}
	return all
}
