package bind

import (
	"cmp"
	"fmt"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// A Merged is the tree of a result that is put together from several plans. Each part is aggregated
// alone, and the parts are then stacked and grouped again, so that no join can multiply any of them.
type Merged struct {
	Query   *rel.Query
	members *rel.Query // lists the members that each period gets a row for, or nil

	// topAsText has the members that the query gives as text, by their column and that text.
	topAsText map[int]map[table.Value]table.Value
}

// Cap limits the result to that many rows. It limits the members too, so that later ones get no rows built.
func (m Merged) Cap(rows int) {
	m.Query.Limit = rel.NewInt(rows)
	if m.members != nil {
		m.members.Limit = m.Query.Limit
	}
}

// A merger builds a Merged. The names of its CTEs have a space, so they hide no dataset.
type merger struct {
	plan.Merge
	Merged
	// keys are those of the stack: the period, if there is one, and then the member's columns or its rank.
	keys       []string
	keyColumns int      // how many of Columns are keys
	periods    bool     // the first key is a period
	values     []string // the columns of the stack after its keys
	// allPeriods lists each of Periods once, in its first column.
	allPeriods *rel.CTE
}

// A part is a plan.Part whose rows have their tree.
type part struct {
	plan.Part
	rows     *rel.Query
	moves    *rel.CTE // with the columns period, source if the part is dated, and share if any is not 1
	spans    *rel.CTE // with the periods in its first column
	measures []*rel.Expr
	// values are the expressions that rows gives after its keys, and first is the place of the first among
	// merger.values.
	values []*rel.Output
	first  int
}

// Merge returns the tree of a merged result.
func Merge(m plan.Merge) (Merged, error) {
	b := newMerger(m)
	var parts []*part
	for _, p := range m.Parts {
		bound, err := b.part(p)
		if err != nil {
			return Merged{}, err
		}
		parts = append(parts, bound)
	}
	var arms []*rel.Query
	for _, p := range parts {
		if !p.isEmpty() {
			arms = append(arms, b.arm(p))
		}
	}
	if len(m.Top) > 0 {
		arms = append(arms, b.topArm())
	}
	if len(arms) == 0 {
		arms = append(arms, b.emptyArm())
	}

	merged := &rel.Query{}
	stack := merged.Read(&rel.Source{Alias: "stack", Query: b.withEveryPeriod(arms)})
	for i, name := range b.keys {
		groupBy(merged, name, stack.Column(i))
	}
	for _, p := range parts {
		for i, measure := range p.measures {
			merged.Select(p.Plan.Measures[i].Name, b.mergedValue(p, measure, stack))
		}
	}
	b.finish(b.Query.Read(b.Query.Define("merged rows", merged).Source("")))
	if len(m.Sort) > 0 { // then any member may matter to the first rows
		b.members = nil
	}
	return b.Merged, nil
}

func newMerger(m plan.Merge) *merger {
	first := m.Parts[0]
	b := &merger{
		Merge:  m,
		Merged: Merged{Query: &rel.Query{}, topAsText: map[int]map[table.Value]table.Value{}},
		keys:   plan.Plan{Keys: first.Plan.Keys}.Names(),
	}
	if first.Spans != nil && len(m.Periods) > 0 {
		b.keys, b.periods = slices.Insert(b.keys, 0, m.Columns[0]), true
	} else if len(b.keys) > 0 {
		_, b.periods = first.Plan.Keys[0].Expr.(plan.Bucket)
	}
	b.keyColumns = len(b.keys)
	if m.Top != nil {
		b.keys = append(b.keys[:b.firstMember()], "rank")
	}
	return b
}

// firstMember returns the place of the first key that is not the period.
func (b *merger) firstMember() int {
	if b.periods {
		return 1
	}
	return 0
}

// isEmpty reports whether no row of the part reaches the result.
func (p *part) isEmpty() bool {
	return p.Moves != nil && len(p.Moves) == 0 || p.Spans != nil && len(p.Spans.List) == 0
}

// isShared reports whether shares of the part's rows are added up, as a target's are.
// Otherwise a row of the result has at most one row of the part.
func (p *part) isShared() bool { return p.Moves != nil && !p.Fills }

// isAveraged reports whether the part's measures are means over dates.
func (p *part) isAveraged() bool { return p.Spans != nil && p.Spans.Average }

// part binds the rows of a part. Unless it is shared out or averaged, they give the bare aggregates of
// each measure, so that the measure can also be worked out for a member or a period that has no rows.
func (b *merger) part(p plan.Part) (_ *part, err error) {
	if b.Top != nil {
		p.Plan = ranked(p.Plan, b.keyColumns-b.firstMember(), b.Top)
	}
	j, keys := unordered(p.Plan), len(p.Plan.Keys)
	bound := &part{Part: p, rows: j.query, first: len(b.values)}
	for _, measure := range j.query.Outputs[keys:] {
		bound.addMeasure(measure)
	}
	j.query.Outputs = slices.Clip(j.query.Outputs[:keys])
	if bound.isEmpty() {
		return bound, nil
	}
	for _, value := range bound.values {
		b.values = append(b.values, value.Name)
	}
	if p.Spans == nil {
		j.query.Outputs = append(j.query.Outputs, bound.values...)
		return bound, nil
	}
	s := newSpanner(b.Query, p, j)
	bound.spans = s.list
	if len(p.Spans.List) == len(b.Periods) {
		b.allPeriods = s.list
	}
	bound.rows, err = s.rows(bound.values, b.periods)
	return bound, err
}

func (p *part) addMeasure(measure *rel.Output) {
	p.measures = append(p.measures, measure.Expr)
	values := []*rel.Expr{measure.Expr}
	if !p.isShared() && !p.isAveraged() {
		values = (&rel.Query{Outputs: []*rel.Output{measure}}).Aggregates()
	}
	for i, value := range values {
		name := measure.Name
		if len(values) > 1 {
			name = fmt.Sprint(name, " ", i+1)
		}
		if p.placeOf(value) < 0 {
			p.values = append(p.values, &rel.Output{Name: name, Aliased: true, Expr: value, Type: value.Type})
		}
	}
}

func (p *part) placeOf(value *rel.Expr) int {
	return slices.IndexFunc(p.values, func(o *rel.Output) bool { return rel.Same(o.Expr, value) })
}

func null() *rel.Expr { return rel.NewLiteral(table.Value{}) }

// nullOf returns a NULL of a kind. On Trino, one of no kind cannot be calculated with.
func nullOf(kind rel.Kind) *rel.Expr {
	if kind == rel.Boolean { // a Boolean literal is printed from its text, which this has none of
		kind = rel.Integer
	}
	return &rel.Expr{Op: rel.Literal, Type: rel.Type{Kind: kind}}
}

func text(s string) *rel.Expr { return rel.NewLiteral(table.Text(s)) }

func defineValues(q *rel.Query, name string, rows [][]*rel.Expr, columns ...string) *rel.CTE {
	values := &rel.Query{Rows: rows}
	setOutputs(values, columns)
	cte := q.Define(name, values)
	cte.Columns = columns
	return cte
}

// mergedValue gives a measure's value in one group of the stack.
func (b *merger) mergedValue(p *part, measure *rel.Expr, stack *rel.Source) *rel.Expr {
	column := func(value *rel.Expr) *rel.Expr { return stack.Column(len(b.keys) + p.first + p.placeOf(value)) }
	if p.isEmpty() {
		return nullOf(measure.Type.Kind)
	}
	if p.isShared() {
		return rel.NewCall("sum", column(measure))
	}
	value := rel.Rewrite(measure, func(e *rel.Expr) *rel.Expr {
		if p.isAveraged() {
			return rel.NewCall("coalesce", rel.NewCall("max", column(measure)), overNoRows(measure))
		} else if !e.IsAggregate() {
			return nil
		}
		found := rel.NewCall("max", column(e))
		if empty := e.Function().OverNoRows; !empty.IsNull() {
			found = rel.NewCall("coalesce", found, rel.NewLiteral(empty))
		}
		if len(e.Args) > 0 && e.Args[0].Op == rel.Collate { // which also holds for what the aggregate is compared with
			found = rel.Named(rel.Collate, e.Args[0].Name, found)
		}
		return found
	})
	// A period that no move or span leads to has no value, not even that over no rows.
	reached := rel.New(rel.In, stack.Column(0))
	reached.Query = &rel.Query{}
	switch {
	case p.Spans != nil && len(p.Spans.List) < len(b.Periods):
		reached.Query.Read(p.spans.Source(""))
	case p.Moves != nil && p.Dated && len(p.Moves) != len(b.Periods):
		moves := reached.Query.Read(p.moves.Source(""))
		reached.Query.Where = rel.Negation(rel.NewIsNull(moves.Column(1)))
	default:
		return value
	}
	reached.Query.Select("period", reached.Query.From[0].Column(0))
	return rel.New(rel.Case, reached, value, null())
}

// finish selects the result's columns from the merged rows, and sorts them.
func (b *merger) finish(merged *rel.Source) {
	q, measures := b.Query, map[string]*rel.Expr{}
	for i, name := range merged.ColumnNames()[len(b.keys):] {
		measures[name] = merged.Column(len(b.keys) + i)
	}
	derive := translator{ref: func(r plan.Ref) *rel.Expr { return cmp.Or(measures[string(r)], null()) }}
	for _, o := range b.Derived {
		if share, isShare := o.Expr.(plan.Share); isShare {
			total := rel.NewCall("sum", derive.expr(share.Of))
			total.Window = &rel.Window{Partition: []*rel.Expr{merged.Column(0)}[:b.firstMember()]}
			measures[o.Name] = rel.New(rel.Ratio, derive.expr(share.Of), total)
			b.members = nil // the total needs them all
		} else {
			measures[o.Name] = derive.expr(o.Expr)
		}
	}
	for i, name := range b.Columns {
		switch {
		case i >= b.keyColumns:
			q.Select(name, derive.expr(plan.Ref(name)))
		case i >= b.firstMember() && b.Top != nil:
			q.Select(name, b.memberOf(merged.Column(b.firstMember()), i-b.firstMember()))
		default:
			q.Select(name, merged.Column(i))
		}
	}
	if b.Top != nil {
		q.OrderBy = b.topOrder(merged.Column(b.firstMember()))
		return
	}
	order := b.Sort
	if len(order) == 0 && b.keyColumns > 0 && !b.periods && len(q.Outputs) > b.keyColumns {
		order = []plan.Order{{Output: b.keyColumns, Descending: true}}
	}
	for _, o := range (plan.Plan{Keys: make([]plan.Output, b.keyColumns), Sort: order}).Order() {
		q.OrderBy = append(q.OrderBy, sortBy(q.Outputs[o.Output], o.Descending))
	}
}
