package kpi

import (
	"cmp"
	"math"
	"slices"

	"reckon/store/plan"
	"reckon/store/table"
)

// A grid merges the rows of a Merge's parts: a cell for each period and member,
// where a member is one set of values of the by columns.
type grid struct {
	merge   plan.Merge
	by      int // how many by columns there are
	members [][]table.Value
	index   index
	cells   map[cell][]table.Value // a value for each measure of the part
}

type cell struct {
	part, member int
	period       string
}

func newGrid(m plan.Merge, by int) *grid {
	g := &grid{merge: m, by: by, index: index{}, cells: map[cell][]table.Value{}}
	if by == 0 {
		g.member(nil) // there is a row even where there is no data
	}
	return g
}

// An index numbers lists of values, as a tree of their prefixes. The empty list is 0.
type index map[branch]int

type branch struct {
	parent int
	value  table.Value
}

// id returns the number of the list, in which 5.0 is the same as 5.
func (x index) id(values []table.Value) int {
	id := 0
	for _, v := range values {
		if f := v.Float(); v.IsNumber() && v.Kind() != table.KindInt && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			v = table.Int(int64(f))
		}
		if x[branch{id, v}] == 0 {
			x[branch{id, v}] = len(x) + 1
		}
		id = x[branch{id, v}]
	}
	return id
}

func (g *grid) member(values []table.Value) int {
	id := g.index.id(values)
	for len(g.members) <= id {
		g.members = append(g.members, nil)
	}
	g.members[id] = append([]table.Value{}, values...) // not nil, which marks a mere prefix
	return id
}

// add takes in the rows of a part. Each is its period if it has one, the by values, and the measures.
func (g *grid) add(n int, rows [][]table.Value) {
	part := g.merge.Parts[n]
	keys := len(part.Plan.Keys)
	moves := map[table.Value][]plan.Move{}
	for _, m := range part.Moves {
		moves[m.From.Value] = append(moves[m.From.Value], m)
	}
	for _, row := range rows {
		var from table.Value
		if keys > g.by {
			from = row[0]
		}
		by, measures := row[keys-g.by:keys], row[keys:]
		if part.Moves == nil {
			g.cells[cell{n, g.member(by), from.String()}] = measures
		}
		for _, m := range moves[from] {
			at, value := cell{n, g.member(by), m.To}, measures[0]
			if m.Share != 1 {
				value = table.Real(value.Float() * m.Share)
			}
			if before, ok := g.cells[at]; ok {
				value = table.Real(before[0].Float() + value.Float())
			}
			g.cells[at] = []table.Value{value}
		}
	}
}

// result returns the first rows: by period and then member, or without periods the highest value first.
func (g *grid) result(periods []period, limit int) *table.Result {
	var order []int
	for id, values := range g.members {
		if values != nil {
			order = append(order, id)
		}
	}
	values := map[int]table.Value{}
	if periods[0].label == "" {
		for _, id := range order {
			values[id] = g.measures(0, id, "")[0]
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(values[b].Compare(values[a]), slices.CompareFunc(g.members[a], g.members[b], nullLast))
	})

	result := &table.Result{Columns: g.merge.Columns}
	for _, p := range periods {
		for _, id := range order {
			if len(result.Rows) == limit {
				result.Truncated = true
				return result
			}
			result.Rows = append(result.Rows, g.row(p.label, id))
		}
	}
	return result
}

func nullLast(a, b table.Value) int {
	if a.IsNull() || b.IsNull() {
		return b.Compare(a)
	}
	return a.Compare(b)
}

// measures returns a part's values in a cell, which it may have no rows for.
func (g *grid) measures(n, member int, period string) []table.Value {
	if values, ok := g.cells[cell{n, member, period}]; ok {
		return values
	}
	part := g.merge.Parts[n]
	values := make([]table.Value, len(part.Plan.Measures))
	if part.Moves == nil || part.Fills && slices.ContainsFunc(part.Moves, func(m plan.Move) bool { return m.To == period }) {
		for i, measure := range part.Plan.Measures {
			values[i] = plan.OverNoRows(measure.Expr)
		}
	}
	return values
}

func (g *grid) row(period string, member int) []table.Value {
	named := map[string]table.Value{}
	for n, part := range g.merge.Parts {
		for i, v := range g.measures(n, member, period) {
			named[part.Plan.Measures[i].Name] = v
		}
	}
	for _, derived := range g.merge.Derived {
		named[derived.Name] = plan.Evaluate(derived.Expr, func(e plan.Expr) table.Value { return named[string(e.(plan.Ref))] })
	}
	var row []table.Value
	if period != "" {
		row = append(row, table.Text(period))
	}
	row = append(row, g.members[member]...)
	for _, name := range g.merge.Columns[len(row):] {
		row = append(row, named[name])
	}
	return row
}
