package columns

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

const errCorrelated refusal = "it has a correlated subquery that is no plain EXISTS, aggregate or look-up"

// subquery prepares an EXISTS, an IN or a scalar subquery.
func (f *frame) subquery(e *rel.Expr) (*operand, error) {
	if e.Op != rel.Exists && len(e.Query.Outputs) != 1 {
		return nil, refusal("a subquery in it gives several columns at once")
	}
	if carriesMore(e) {
		return nil, errCollation
	}
	if outer := f.outerColumns(e.Query); len(outer) > 0 {
		return f.perSet(outer, func(args *arguments) (*vector.Vector, error) { return f.correlated(e, outer, args) })
	}
	found, err := f.anyResult(e.Query)
	if err != nil {
		return nil, err
	}
	if e.Op == rel.Exists {
		return integer(int64(vector.One(found.rows > 0))), nil
	}
	if e.Op == rel.Subquery {
		found, err = f.page(found, 0, 1)
		if err != nil {
			return nil, err
		}
	}
	v, err := f.output(found, 0)
	switch {
	case err != nil:
		return nil, err
	case e.Op == rel.In:
		return f.in(e, v)
	default:
		return constant(v.Domain, v.Words()[v.Rows()]), nil // with no row, that is the NULL of row 0
	}
}

// A correlation joins the sources of a subquery to the sets of values that it reads from outside.
// So the subquery runs once, and not once for each row.
type correlation struct {
	*Run
	query *rel.Query
	sets  *source
	set   *rel.Expr // the number of a row of sets
	flow  *flow
}

// correlated returns the value of a subquery for each set of its outer columns.
func (r *Run) correlated(e *rel.Expr, outer []*rel.Expr, args *arguments) (*vector.Vector, error) {
	q := e.Query
	offset, count, err := limitsOf(q)
	hasWindow := slices.ContainsFunc(q.AfterGrouping(), (*rel.Expr).HasWindow)
	if err != nil || offset > 0 || count == 0 || hasWindow || e.Op == rel.In || !q.IsSelect() || q.Unclear ||
		len(q.GroupBy) > 0 || q.Having != nil || e.Op == rel.Exists && q.IsGrouped() {
		return nil, errCorrelated
	}
	c := &correlation{Run: r, query: q, set: &rel.Expr{Op: rel.Column, Ref: rel.Ref{Source: &rel.Source{}, Index: rel.RowID}}}
	numbers, err := r.rowNumbers(args.count, nil)
	if err != nil {
		return nil, err
	}
	c.sets = (&values{append(slices.Clip(outer), c.set), append(args.values(), numbers)}).source(args.count)
	c.flow, _, err = r.from(q, c.sets)
	switch {
	case err != nil:
		return nil, err
	case q.IsGrouped():
		return c.aggregate(rel.WithoutAliases(q.Outputs[0].Expr))
	case c.flow.explodes():
		return nil, refusal("a correlated subquery in it has many matches, and SQLite can stop at the first")
	case e.Op == rel.Exists:
		return c.aggregate(rel.New(rel.Greater, rel.NewCall("count"), rel.NewInt(0)))
	default:
		return c.first()
	}
}

// places returns, for each set, the first row of a source that has its number, or 0.
// It reports whether any set has several rows.
func (c *correlation) places(s *source) (rows []int32, several bool, err error) {
	numbers, err := c.vectorOf(s, c.set)
	if err != nil {
		return nil, false, err
	}
	rows = make([]int32, c.sets.rows)
	for i, number := range slices.Backward(numbers.Words()[1:]) {
		several = several || rows[number-1] != 0
		rows[number-1] = int32(i + 1)
	}
	return rows, several, nil
}

// aggregate works out an expression over aggregates, for each set.
func (c *correlation) aggregate(e *rel.Expr) (*vector.Vector, error) {
	var calls []*rel.Expr
	e = rel.Rewrite(e, func(part *rel.Expr) *rel.Expr {
		if !part.IsAggregate() {
			return nil
		}
		calls = appendNew(calls, part)
		if none := part.Function().OverNoRows; !none.IsNull() {
			return rel.NewCall("coalesce", part, rel.NewLiteral(none))
		}
		return part
	})
	g, err := c.group(c.flow, []*rel.Expr{c.set}, calls)
	if err != nil {
		return nil, err
	}
	rows, _, err := c.places(g.source)
	if err != nil {
		return nil, err
	}
	return c.vectorOf(c.beside(len(rows), selection{from: c.sets}, selection{g.source, rows}), e)
}

// first gives the value in the subquery's first row, for each set.
func (c *correlation) first() (*vector.Vector, error) {
	matches, err := c.flow.collect()
	if err != nil {
		return nil, err
	}
	rows, several, err := c.places(matches)
	if err == nil && several {
		rows, matches, err = c.firstInOrder(matches)
	}
	if err != nil {
		return nil, err
	}
	// The value is worked out only for rows that were found, since it need not be NULL for a row of NULLs.
	var found []int32
	for set, row := range rows {
		if row != 0 {
			found = append(found, row)
			rows[set] = int32(len(found))
		}
	}
	v, err := c.vectorOf(c.subset(matches, found), rel.WithoutAliases(c.query.Outputs[0].Expr))
	if err != nil {
		return nil, err
	}
	return v.Take(rows), nil
}

// firstInOrder sorts the matches as SQLite meets them, and then finds the first of each set.
func (c *correlation) firstInOrder(matches *source) (rows []int32, sorted *source, err error) {
	from := c.query.From
	if len(from) != 1 || from[0].Dataset == nil {
		return nil, nil, errOrder
	}
	s, err := c.sort(matches, append(termsOf(c.query.OrderBy), term{Expr: from[0].Column(rel.RowID)}))
	if err != nil {
		return nil, nil, err
	}
	sorted = c.subset(matches, s.rows)
	rows, _, err = c.places(sorted)
	return rows, sorted, err
}
