package columns

import (
	"context"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/stats"
	"reckon/store/table"
)

// Run returns the rows of a SELECT over one dataset and its lookups, and how many of the dataset's rows
// passed its WHERE; or ErrDeclined. Groups that its ORDER BY does not tell apart come in no fixed order.
// With withTotal, the result also has the Total of the columns after the keys, if that costs no other scan.
func (e *Engine) Run(ctx context.Context, q *rel.Query, withTotal bool) (*table.Result, error) {
	if !e.takes(q) {
		return nil, ErrDeclined
	}
	for _, s := range q.From[1:] { // a join whose key repeats would add rows, even if none of its columns is read
		from, key, _ := lookupOf(s)
		if _, err := e.matches(ctx, hop{from.Column(), key.Column()}); err != nil {
			return nil, err
		}
	}
	var result *table.Result
	var err error
	switch {
	case q.IsGrouped():
		result, err = e.aggregate(ctx, q, withTotal)
	case e.tables[q.From[0].Dataset] == nil:
		err = ErrDeclined
	default:
		result, err = e.list(ctx, q)
	}
	if err != nil {
		return nil, err
	}
	result.Columns = (&rel.Source{Query: q}).ColumnNames()
	return result, nil
}

// takes reports whether a query is of the form that Run answers, and reads only its own stored columns.
func (e *Engine) takes(q *rel.Query) bool {
	if !q.IsSelect() || q.Unclear || q.Distinct || q.Having != nil || len(q.From) == 0 || e.firstPart(q).Table == nil {
		return false
	}
	if len(q.GroupBy) > maxKeys {
		return false
	}
	for _, s := range q.From[1:] {
		if _, _, ok := lookupOf(s); !ok {
			return false
		}
	}
	for _, count := range []*rel.Expr{q.Limit, q.Offset} {
		if count != nil && (count.Op != rel.Literal || count.Value.Kind() != table.KindInt || count.Value.Int() < 0) {
			return false
		}
	}
	clauses := slices.Concat(q.Selected(), q.GroupBy, q.Where.Conjuncts())
	for _, term := range q.OrderBy {
		storedOrder := term.Expr.Ref == rel.Ref{Source: q.From[0], Index: rel.RowID} && !term.Descending
		if !storedOrder {
			clauses = append(clauses, term.Expr)
		}
	}
	foreign := func(part *rel.Expr) bool {
		return part.Query != nil || part.Window != nil || part.Function().Random || part.Op == rel.Alias ||
			part.Op == rel.Column && (part.Ref.Column() == nil || !slices.Contains(q.From, part.Ref.Source))
	}
	return !slices.ContainsFunc(clauses, func(clause *rel.Expr) bool { return clause.Resolved().Has(foreign) })
}

func (e *Engine) rowsOf(q *rel.Query) int { return e.firstPart(q).Rows() }

func (e *Engine) aggregate(ctx context.Context, q *rel.Query, withTotal bool) (*table.Result, error) {
	g, err := e.groups(ctx, q)
	if err != nil {
		return nil, err
	}
	defer g.release()

	// Everything that can be declined is prepared before the scan, which then fills in the aggregates.
	m := &measurer{groups: g}
	outputs := make([]getter, len(q.Outputs))
	for i, o := range q.Outputs {
		if outputs[i], err = m.prepare(o.Expr); err != nil {
			return nil, err
		}
	}
	best, err := newRanking(q, g.count, m.prepare)
	if err != nil {
		return nil, err
	}
	if err := e.afford(64 * min(best.count, g.count) * len(outputs)); err != nil {
		return nil, err
	}
	found, err := e.scan(ctx, q.Where, m.aggregates, g)
	if err != nil {
		return nil, err
	}
	m.values = found.values

	result := &table.Result{Matched: found.matched}
	err = InBlocks(ctx, g.count, 1, func(_, first, end int) error {
		for group := uint32(first); group < uint32(end); group++ {
			if len(g.keys) == 0 || found.seen[group] {
				best.offer(group)
			}
		}
		return nil
	})
	for _, group := range best.page() {
		result.Rows = append(result.Rows, rowOf(outputs, group))
	}
	if withTotal && found.fold() {
		result.Total = rowOf(outputs[len(g.keys):], 0)
	}
	return result, err
}

func rowOf(outputs []getter, group uint32) []table.Value {
	row := make([]table.Value, len(outputs))
	for i, output := range outputs {
		row[i] = output(group)
	}
	return row
}

// A measurer prepares the expressions that are worked out for each group, and lists the aggregates that they need.
type measurer struct {
	groups     *groups
	aggregates []*rel.Expr
	values     []func(group uint32) table.Value // of each aggregate, once the rows are scanned
}

// prepare takes keys, aggregates, and plain arithmetic over them.
func (m *measurer) prepare(e *rel.Expr) (getter, error) {
	same := func(other *rel.Expr) bool { return rel.Same(e, other) }
	if at := slices.IndexFunc(m.groups.keys, same); at >= 0 {
		key, sample := m.groups.columns[at], m.groups.sample
		return func(group uint32) table.Value { return key.values[key.codes[sample[group]]] }, nil
	}
	switch {
	case e.IsAggregate():
		at := slices.IndexFunc(m.aggregates, same)
		if at < 0 {
			at, m.aggregates = len(m.aggregates), append(m.aggregates, e)
		}
		return func(group uint32) table.Value { return m.values[at](group) }, nil
	case e.Op == rel.Literal:
		return func(uint32) table.Value { return e.Value }, nil
	case e.IsCall("coalesce") && len(e.Args) == 2:
		return m.combine(e, func(a, b table.Value) table.Value {
			if a.IsNull() {
				return b
			}
			return a
		})
	}
	op, isArithmetic := operators[e.Op]
	if !isArithmetic || !e.Args[0].Type.Kind.IsNumber() || !e.Args[1].Type.Kind.IsNumber() {
		return nil, ErrDeclined
	}
	return m.combine(e, func(a, b table.Value) table.Value { return stats.Calculate(op, a, b) })
}

var operators = map[rel.Op]byte{rel.Add: '+', rel.Subtract: '-', rel.Multiply: '*', rel.Ratio: '/'}

func (m *measurer) combine(e *rel.Expr, f func(a, b table.Value) table.Value) (getter, error) {
	left, err := m.prepare(e.Args[0])
	if err != nil {
		return nil, err
	}
	right, err := m.prepare(e.Args[1])
	return func(group uint32) table.Value { return f(left(group), right(group)) }, err
}
