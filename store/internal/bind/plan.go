package bind

import (
	"fmt"
	"slices"

	"reckon/store/internal/calendar"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// Plan returns the tree that gives a plan's rows. Its order leaves no ties, unless the dataset is remote.
func Plan(p plan.Plan) *rel.Query {
	j := unordered(p)
	q := j.query
	for _, o := range p.Order() {
		q.OrderBy = append(q.OrderBy, sortBy(q.Outputs[o.Output], o.Descending))
	}
	// A plain scan keeps the stored order by itself. A sort or a join does not.
	if p.EachRow && (len(q.OrderBy) > 0 || len(q.From) > 1) && !p.Dataset.Remote && rel.RowIDName(p.Dataset) != "" {
		q.OrderBy = append(q.OrderBy, rel.Order{Expr: q.From[0].Column(rel.RowID)})
	}
	if p.Limit > 0 {
		q.Limit = rel.NewInt(p.Limit)
	}
	if p.Offset > 0 {
		q.Offset = rel.NewInt(p.Offset)
	}
	return q
}

func sortBy(o *rel.Output, descending bool) rel.Order {
	return rel.Order{Expr: rel.NewAlias(o), Descending: descending, Nulls: "LAST"}
}

// unordered binds a plan up to and including its GROUP BY.
func unordered(p plan.Plan) *joiner {
	j := newJoiner(p.Dataset)
	for i, o := range p.Outputs() {
		output := j.query.Select(o.Name, j.expr(o.Expr))
		if i < len(p.Keys) && !p.EachRow {
			j.query.GroupBy = append(j.query.GroupBy, rel.NewAlias(output))
		}
	}
	j.query.Where = j.all(p.Where)
	return j
}

// A joiner builds a SELECT over one dataset, and joins another as soon as a field needs it.
type joiner struct {
	query *rel.Query
	paths []plan.Path // that lead to each of the query's sources
}

func newJoiner(d *table.Dataset) *joiner {
	j := &joiner{query: &rel.Query{}, paths: []plan.Path{nil}}
	j.query.Read(&rel.Source{Name: d.Name, Dataset: d})
	return j
}

func (j *joiner) source(path plan.Path) *rel.Source {
	if at := slices.IndexFunc(j.paths, path.Equal); at >= 0 {
		return j.query.From[at]
	}
	last := len(path) - 1
	from := j.field(plan.Field{Via: path[:last], Column: path[last].From})
	s := j.query.Read(&rel.Source{Name: path[last].To.Name, Dataset: path[last].To, Join: rel.LeftJoin})
	j.paths = append(j.paths, path)
	s.On = rel.New(rel.Equal, j.field(plan.Field{Via: path, Column: path[last].Key}), from)
	return s
}

func (j *joiner) field(f plan.Field) *rel.Expr {
	s := j.source(f.Via)
	for i := range s.Dataset.Columns {
		if s.Dataset.Columns[i].Name == f.Column.Name {
			e := s.Column(i)
			if len(f.Via) == 0 {
				e.Text = f.Column.Name
			}
			if f.Column.Type == table.Date && s.Dataset.Columns[i].Type != table.Date { // it holds labels of periods
				return rel.NewCall("period_start", e)
			}
			return e
		}
	}
	return &rel.Expr{Op: rel.Column, Name: f.Column.Name} // the engine will say that it is unknown
}

// fieldOf is the reverse of field.
func (j *joiner) fieldOf(r rel.Ref) plan.Field {
	return plan.Field{Via: j.paths[slices.Index(j.query.From, r.Source)], Column: r.Column()}
}

func (j *joiner) expr(e plan.Expr) *rel.Expr { return translator{field: j.field}.expr(e) }

func (j *joiner) all(conditions plan.All) *rel.Expr {
	return rel.All(translator{field: j.field}.each(conditions)...)
}

// A translator turns a plan's expressions into the tree's, given what their leaves stand for.
type translator struct {
	field func(plan.Field) *rel.Expr
	ref   func(plan.Ref) *rel.Expr
}

func literal(l plan.Literal) *rel.Expr {
	if l.Date {
		return rel.NewDate(l.Value)
	}
	return rel.NewLiteral(l.Value)
}

func (t translator) each(list []plan.Expr) []*rel.Expr {
	translated := make([]*rel.Expr, len(list))
	for i, e := range list {
		translated[i] = t.expr(e)
	}
	return translated
}

func (t translator) expr(e plan.Expr) *rel.Expr {
	switch e := e.(type) {
	case plan.Field:
		return t.field(e)
	case plan.Ref:
		return t.ref(e)
	case plan.Literal:
		return literal(e)
	case formula:
		return e.over(t.expr)
	case rank:
		return e.over(t.expr)
	case plan.Bucket:
		return periodLabel(t.field(e.Field), calendar.Grain(e.Grain), calendar.Calendar(e.Calendar))
	case plan.Abs:
		return rel.NewCall("abs", t.number(e.Of))
	case plan.Arithmetic:
		op := rel.Op(rune(e.Op))
		if op == rel.Divide {
			op = rel.Ratio
		}
		return rel.New(op, t.number(e.Left), t.number(e.Right))
	case plan.Aggregate:
		return t.aggregate(e)
	default:
		return t.condition(e)
	}
}

// number translates an operand of arithmetic. A measure that is a date or a text has no change or attainment.
func (t translator) number(e plan.Expr) *rel.Expr {
	value := t.expr(e)
	if _, isMeasure := e.(plan.Ref); isMeasure && isTextOrDate(value) {
		return nullOf(rel.Number)
	}
	return value
}

func (t translator) aggregate(a plan.Aggregate) *rel.Expr {
	call := rel.NewCall(string(plan.Count))
	if a.Of != nil && a.Func == plan.CountDistinct {
		call.Args, call.Distinct = []*rel.Expr{t.expr(a.Of)}, true
	} else if a.Of != nil {
		call = rel.NewCall(string(a.Func), t.expr(a.Of))
	}
	call.Filter = rel.All(t.each(a.Where)...)
	if a.OrZero {
		return orZero(call)
	}
	return call
}

func orZero(e *rel.Expr) *rel.Expr { return rel.NewCall("coalesce", e, rel.NewInt(0)) }

func (t translator) condition(e plan.Expr) *rel.Expr {
	switch e := e.(type) {
	case plan.Comparison:
		return rel.New(rel.Op(e.Op), t.expr(e.Left), t.expr(e.Right))
	case plan.IsNull:
		test := rel.NewIsNull(t.expr(e.Of))
		test.Negated = e.Not
		return test
	case plan.In:
		test := rel.New(rel.In, t.expr(e.Of))
		for _, value := range e.Values {
			test.Args = append(test.Args, literal(value))
		}
		test.Negated = e.Not
		return test
	case plan.Contains:
		return rel.New(rel.Contains, t.field(e.Field), rel.NewLiteral(table.Text(e.Text)))
	case plan.All:
		if len(e) == 0 {
			return rel.New(rel.Equal, rel.NewInt(0), rel.NewInt(0))
		}
		return rel.All(t.each(e)...)
	case plan.Any:
		if len(e) == 0 {
			return rel.New(rel.NotEqual, rel.NewInt(0), rel.NewInt(0))
		} else if len(e) == 1 {
			return t.expr(e[0])
		}
		return rel.New(rel.Or, t.each(e)...)
	default:
		panic(fmt.Sprintf("bind: no tree for %T", e))
	}
}
