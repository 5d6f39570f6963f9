package bind

import (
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
}

// Cap cuts the result after so many rows. That spares the rows of members which would come later.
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
	keys    []string // the period, if there is one, and then the columns that make a member
	periods bool     // the first key is a period
	values  []string // the columns of the stack after its keys
	// allPeriods lists each of Periods once, in its first column.
	allPeriods *rel.CTE
}

// A part is a plan.Part whose rows have their tree.
type part struct {
	plan.Part
	rows     *rel.Query
	moves    *rel.CTE // with the columns period, source if the part is dated, and share if any is not 1
	measures []*rel.Expr
	// values has the place among merger.values of each expression that rows gives after its keys.
	values map[*rel.Expr]int
}

// Merge returns the tree of a merged result: by period and then member or, without periods, the highest value first.
func Merge(m plan.Merge) Merged {
	first := m.Parts[0].Plan
	b := &merger{Merge: m, Merged: Merged{Query: &rel.Query{}}, keys: plan.Plan{Keys: first.Keys}.Names()}
	if len(first.Keys) > 0 {
		_, b.periods = first.Keys[0].Expr.(plan.Bucket)
	}
	var parts []*part
	for _, p := range m.Parts {
		parts = append(parts, b.part(p))
	}
	var arms []*rel.Query
	for _, p := range parts {
		if !p.isEmpty() {
			arms = append(arms, b.arm(p))
		}
	}

	merged := &rel.Query{}
	stack := merged.Read(&rel.Source{Alias: "stack", Query: b.withEveryPeriod(arms)})
	for i, name := range b.keys {
		merged.GroupBy = append(merged.GroupBy, rel.NewAlias(merged.Select(name, stack.Column(i))))
	}
	for _, p := range parts {
		for i, measure := range p.measures {
			merged.Select(p.Plan.Measures[i].Name, b.mergedValue(p, measure, stack))
		}
	}
	b.finish(b.Query.Read(b.Query.Define("merged rows", merged).Source("")))
	return b.Merged
}

// isEmpty reports whether no row of the part reaches the result.
func (p *part) isEmpty() bool { return p.Moves != nil && len(p.Moves) == 0 }

// isShared reports whether shares of the part's rows are added up, as a target's are.
// Otherwise a row of the result has at most one row of the part.
func (p *part) isShared() bool { return p.Moves != nil && !p.Fills }

// part binds the rows of a part. Unless it is shared out, they give the bare aggregates of each
// measure, so that the measure can also be worked out for a member or a period that has no rows.
func (b *merger) part(p plan.Part) *part {
	bound := &part{Part: p, rows: unordered(p.Plan).query, values: map[*rel.Expr]int{}}
	keys := len(p.Plan.Keys)
	measures := slices.Clone(bound.rows.Outputs[keys:])
	bound.rows.Outputs = bound.rows.Outputs[:keys]
	for _, measure := range measures {
		bound.measures = append(bound.measures, measure.Expr)
		if bound.isEmpty() {
			continue
		}
		values := []*rel.Expr{measure.Expr}
		if !bound.isShared() {
			values = (&rel.Query{Outputs: []*rel.Output{measure}}).Aggregates()
		}
		for i, value := range values {
			name := measure.Name
			if len(values) > 1 {
				name = fmt.Sprint(name, " ", i+1)
			}
			bound.rows.Select(name, value)
			bound.values[value], b.values = len(b.values), append(b.values, name)
		}
	}
	return bound
}

// arm selects a part's rows for the stack, moved to the result's periods, with NULL for the other parts' values.
func (b *merger) arm(p *part) *rel.Query {
	arm := &rel.Query{}
	rows := arm.Read(b.Query.Define(p.Name+" rows", p.rows).Source("r"))
	ownKeys, members := len(p.Plan.Keys), len(b.keys)
	var period, share *rel.Expr
	if p.Moves != nil {
		b.defineMoves(p)
		moves := arm.Read(p.moves.Source("p"))
		moves.Join = rel.CrossJoin
		if p.Dated {
			moves.Join, moves.On = rel.InnerJoin, rel.New(rel.Equal, moves.Column(1), rows.Column(0))
		}
		period = moves.Column(0)
		if at := slices.Index(p.moves.Columns, "share"); at >= 0 {
			share = moves.Column(at)
		}
	} else if b.periods {
		period = rows.Column(0)
	}

	if b.periods {
		arm.Select(b.keys[0], period)
		members--
	}
	for i := range members {
		arm.Select(b.keys[len(arm.Outputs)], rows.Column(ownKeys-members+i))
	}
	b.addEmptyValues(arm)
	for i, o := range p.rows.Outputs[ownKeys:] {
		value, into := rows.Column(ownKeys+i), arm.Outputs[len(b.keys)+p.values[o.Expr]]
		if share != nil {
			value = rel.New(rel.Multiply, rel.Named(rel.Cast, "real", value), share)
		}
		into.Expr, into.Type = value, value.Type
	}
	return arm
}

func null() *rel.Expr { return rel.NewLiteral(table.Value{}) }

func text(s string) *rel.Expr { return rel.NewLiteral(table.Text(s)) }

func (b *merger) addEmptyValues(arm *rel.Query) {
	for _, name := range b.values {
		arm.Select(name, null())
	}
}

// defineMoves lists a part's moves. If that is one for each period, the list also serves as that of all periods.
func (b *merger) defineMoves(p *part) {
	moves, reached := slices.Clone(p.Moves), map[string]bool{}
	for _, m := range moves {
		reached[m.To] = true
	}
	for _, period := range b.Periods {
		if p.Dated && !reached[period] {
			moves, reached[period] = append(moves, plan.Move{To: period, Share: 1}), true // its source is NULL, which no row has
		}
	}
	scaled := slices.ContainsFunc(moves, func(m plan.Move) bool { return m.Share != 1 })
	columns, rows := []string{"period"}, make([][]*rel.Expr, len(moves))
	if p.Dated {
		columns = append(columns, "source")
	}
	if scaled {
		columns = append(columns, "share")
	}
	for i, m := range moves {
		rows[i] = []*rel.Expr{text(m.To)}
		if p.Dated {
			rows[i] = append(rows[i], literal(m.From))
		}
		if scaled {
			rows[i] = append(rows[i], rel.NewLiteral(table.Real(m.Share)))
		}
	}
	p.moves = b.defineValues(p.Name+" periods", rows, columns...)
	if len(moves) == len(b.Periods) && len(reached) == len(b.Periods) {
		b.allPeriods = p.moves
	}
}

func (b *merger) defineValues(name string, rows [][]*rel.Expr, columns ...string) *rel.CTE {
	values := &rel.Query{Rows: rows}
	setOutputs(values, columns)
	cte := b.Query.Define(name, values)
	cte.Columns = columns
	return cte
}

func (b *merger) stacked(arms []*rel.Query) *rel.Query {
	if len(arms) == 1 {
		return arms[0]
	}
	q := &rel.Query{Arms: arms, Operators: slices.Repeat([]string{"UNION ALL"}, len(arms)-1)}
	setOutputs(q, slices.Concat(b.keys, b.values))
	return q
}

// withEveryPeriod stacks the arms, with an empty row for each member in each period, so that none is missing.
func (b *merger) withEveryPeriod(arms []*rel.Query) *rel.Query {
	if !b.periods || len(b.Periods) == 0 {
		return b.stacked(arms)
	}
	if b.allPeriods == nil {
		var labels [][]*rel.Expr
		for _, label := range b.Periods {
			labels = append(labels, []*rel.Expr{text(label)})
		}
		b.allPeriods = b.defineValues("all periods", labels, "period")
	}
	empty := &rel.Query{}
	periods := empty.Read(b.allPeriods.Source("p"))
	empty.Select(b.keys[0], periods.Column(0))
	if len(b.keys) > 1 {
		stack, filled := b.Query.Define("stacked rows", b.stacked(arms)), &rel.Query{}
		rows := filled.Read(stack.Source(""))
		for i, name := range rows.ColumnNames() {
			filled.Select(name, rows.Column(i))
		}
		arms = []*rel.Query{filled}

		b.members = &rel.Query{Distinct: true}
		rows = b.members.Read(stack.Source(""))
		members := empty.Read(b.Query.Define("all members", b.members).Source("m"))
		members.Join = rel.CrossJoin
		for i, name := range b.keys[1:] {
			b.members.OrderBy = append(b.members.OrderBy, sortBy(b.members.Select(name, rows.Column(i+1)), false))
			empty.Select(name, members.Column(i))
		}
	}
	b.addEmptyValues(empty)
	return b.stacked(append(arms, empty))
}

// mergedValue gives a measure's value in one group of the stack.
func (b *merger) mergedValue(p *part, measure *rel.Expr, stack *rel.Source) *rel.Expr {
	column := func(value *rel.Expr) *rel.Expr { return stack.Column(len(b.keys) + p.values[value]) }
	if p.isEmpty() {
		return null()
	}
	if p.isShared() {
		return rel.NewCall("sum", column(measure))
	}
	value := rel.Rewrite(measure, func(e *rel.Expr) *rel.Expr {
		if !e.IsAggregate() {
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
	if p.Moves == nil || !p.Dated || len(p.Moves) == len(b.Periods) {
		return value
	}
	// A period that no move leads to has no value, not even that over no rows.
	reached := rel.New(rel.In, stack.Column(0))
	reached.Query = &rel.Query{}
	moves := reached.Query.Read(p.moves.Source(""))
	reached.Query.Select("period", moves.Column(0))
	reached.Query.Where = rel.Negation(rel.NewIsNull(moves.Column(1)))
	return rel.New(rel.Case, reached, value, null())
}

// finish selects the result's columns from the merged rows, and sorts them.
func (b *merger) finish(merged *rel.Source) {
	q, names := b.Query, merged.ColumnNames()
	measure := func(name string) *rel.Expr {
		if at := slices.Index(names[len(b.keys):], name); at >= 0 {
			return merged.Column(len(b.keys) + at)
		}
		return null()
	}
	derive := translator{ref: func(r plan.Ref) *rel.Expr {
		if value := measure(string(r)); value.Type.Kind != rel.Text && !value.Type.Kind.IsDate() {
			return value
		}
		return null() // a date or a text has no change or attainment
	}}
	for i, name := range b.Columns {
		at := slices.IndexFunc(b.Derived, func(o plan.Output) bool { return o.Name == name })
		switch {
		case i < len(b.keys):
			q.Select(name, merged.Column(i))
		case at >= 0:
			q.Select(name, derive.expr(b.Derived[at].Expr))
		default:
			q.Select(name, measure(name))
		}
	}
	if len(b.keys) > 0 && !b.periods && len(q.Outputs) > len(b.keys) {
		q.OrderBy = append(q.OrderBy, sortBy(q.Outputs[len(b.keys)], true))
	}
	for _, key := range q.Outputs[:len(b.keys)] {
		q.OrderBy = append(q.OrderBy, sortBy(key, false))
	}
}
