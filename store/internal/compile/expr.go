package compile

import (
	"fmt"
	"slices"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

func (q *query) expr(e plan.Expr) string {
	switch e := e.(type) {
	case plan.Field:
		return q.field(e)
	case plan.Literal:
		return Literal(q.dialect, e)
	case plan.Ref:
		return Name(string(e))
	case plan.Bucket:
		return q.dialect.Bucket(q.field(e.Field), e.Grain)
	case plan.Abs:
		return "abs(" + q.expr(e.Of) + ")"
	case plan.Arithmetic:
		if e.Op == '/' {
			return q.dialect.Real(q.operand(e.Left)) + " / nullif(" + q.expr(e.Right) + ", 0)"
		}
		return q.operand(e.Left) + " " + string(e.Op) + " " + q.operand(e.Right)
	case plan.Aggregate:
		if e.OrZero {
			return "coalesce(" + q.aggregate(e) + ", 0)"
		}
		return q.aggregate(e)
	default:
		return q.condition(e)
	}
}

func (q *query) condition(e plan.Expr) string {
	not := map[bool]string{true: " NOT"}
	switch e := e.(type) {
	case plan.Comparison:
		if f, ok := e.Left.(plan.Field); ok && f.Column.Type == table.Date {
			// Dates compare rightly as they are stored, and only then can an engine skip partitions.
			return q.stored(f) + " " + e.Op + " " + q.expr(e.Right)
		}
		return q.expr(e.Left) + " " + e.Op + " " + q.expr(e.Right)
	case plan.IsNull:
		return q.operand(e.Of) + " IS" + not[e.Not] + " NULL"
	case plan.In:
		values := make([]string, len(e.Values))
		for i, v := range e.Values {
			values[i] = Literal(q.dialect, v)
		}
		return q.operand(e.Of) + not[e.Not] + " IN (" + strings.Join(values, ", ") + ")"
	case plan.Contains:
		text := q.field(e.Field)
		if s, ok := q.dialect.(speller); ok && e.Field.Column.Type != table.String {
			text = s.Text(text, e.Field.Column)
		} else if e.Field.Column.Type != table.String {
			text = "CAST(" + text + " AS VARCHAR)"
		}
		return q.dialect.Contains(text, Text(e.Text))
	case plan.All:
		if len(e) == 0 {
			return "TRUE"
		}
		return strings.Join(q.each(e), " AND ")
	case plan.Any:
		if len(e) == 1 {
			return q.expr(e[0])
		}
		return "(" + strings.Join(q.each(e), " OR ") + ")"
	default:
		panic(fmt.Sprintf("compile: no SQL for %T", e))
	}
}

func (q *query) each(all []plan.Expr) []string {
	texts := make([]string, len(all))
	for i, e := range all {
		texts[i] = q.expr(e)
	}
	return texts
}

func (q *query) operand(e plan.Expr) string {
	if _, compound := e.(plan.Arithmetic); compound {
		return "(" + q.expr(e) + ")"
	}
	return q.expr(e)
}

func (q *query) field(f plan.Field) string { return q.dialect.Column(q.stored(f), f.Column) }

func (q *query) stored(f plan.Field) string {
	ref := Name(f.Column.Name)
	if at := slices.IndexFunc(q.paths, f.Via.Equal); at >= 0 {
		ref = Name(q.aliases[at]) + "." + ref
	} else if len(q.paths) > 0 {
		ref = Name(q.plan.Dataset.Name) + "." + ref
	}
	return ref
}

func (q *query) aggregate(a plan.Aggregate) string {
	filter := ""
	if len(a.Where) > 0 {
		filter = " FILTER (WHERE " + q.expr(a.Where) + ")"
	}
	switch {
	case a.Of == nil:
		return "count(*)" + filter
	case a.Func == plan.Count:
		return "count(" + q.expr(a.Of) + ")" + filter
	case a.Func == plan.CountDistinct:
		return "count(DISTINCT " + q.expr(a.Of) + ")" + filter
	default:
		return q.dialect.Aggregate(a.Func, q.expr(a.Of), filter)
	}
}
