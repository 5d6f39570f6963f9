package columns

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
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
		if e.Op == rel.In {
			return f.correlatedIn(e)
		}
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

// correlatedIn asks whether a member equals the value, and else whether a NULL leaves that open.
func (f *frame) correlatedIn(e *rel.Expr) (*operand, error) {
	value, member := e.Args[0], e.Query.Outputs[0].Expr
	isPlain := e.Query.IsSelect() && !e.Query.IsGrouped() && e.Query.Limit == nil && !member.HasWindow()
	if !isPlain || value.Has((*rel.Expr).IsAggregate) || value.HasWindow() { // those would not be the same inside
		return nil, errCorrelated
	}
	hasRow := func(test *rel.Expr) *rel.Expr {
		q := *e.Query
		q.Where = rel.All(q.Where, test)
		return &rel.Expr{Op: rel.Exists, Query: &q}
	}
	isOpen := hasRow(rel.New(rel.Or, rel.NewIsNull(value), rel.NewIsNull(member)))
	found, err := f.operand(rel.New(rel.Case,
		hasRow(rel.New(rel.Equal, value, member)), rel.NewInt(1), isOpen, rel.NewLiteral(table.Value{}), rel.NewInt(0)))
	if err != nil {
		return nil, err
	}
	return negatedIf(e.Negated, found), nil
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
	if err != nil || offset > 0 || count == 0 || hasWindow || !q.IsSelect() || q.Unclear ||
		len(q.GroupBy) > 0 || q.Having != nil || e.Op == rel.Exists && q.IsGrouped() {
		return nil, errCorrelated
	}
	c := &correlation{Run: r, query: q, set: new(rel.Source).Column(rel.RowID)}
	numbers, err := r.rowNumbers(args.count, nil)
	if err != nil {
		return nil, err
	}
	c.sets = (&values{append(slices.Clip(outer), c.set), append(args.values(), numbers)}).source(args.count)
	c.flow, _, err = r.from(q, &member{source: c.sets})
	switch {
	case err != nil:
		return nil, err
	case r.enoughRows > 0 && args.count/2 > r.enoughRows && c.flow.triesAllPairs() && e.Op != rel.Exists:
		return nil, errStopsEarly
	case q.IsGrouped():
		return c.aggregate(rel.WithoutAliases(q.Outputs[0].Expr))
	case e.Op == rel.Exists:
		return c.exists()
	default:
		return c.first()
	}
}

// exists tells of each set whether it has a match. Where sets have many, it stops at the first.
func (c *correlation) exists() (_ *vector.Vector, err error) {
	f := c.flow
	if f.estimate > 4*float64(f.mostRows()) {
		f, _, err = c.from(c.query, &member{source: c.sets, mustDrive: true})
		if err != nil {
			return nil, err
		}
	}
	if len(f.sources) == 1 { // the rows were collected, and no longer have the sets at a slot
		return c.aggregate(rel.New(rel.Greater, rel.NewCall("count"), rel.NewInt(0)))
	}
	cores := f.cores()
	found := make([][]bool, cores)
	for share := range found {
		if share == 0 || f.driver != 0 { // where the sets drive, each core has its own of them
			found[share] = make([]bool, c.sets.rows+1)
		} else {
			found[share] = found[0]
		}
	}
	if f.driver == 0 {
		f.answered = found[0]
	}
	err = f.run(cores, func(share int, b *batch) error {
		for _, set := range b.rowsOf(0) {
			found[share][set] = true
		}
		return nil
	})
	words := make([]int64, c.sets.rows+1)
	for _, some := range found {
		for set, isFound := range some {
			words[set] |= int64(vector.One(isFound))
		}
	}
	return vector.New(vector.Int, words, nil), err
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
	find := c.onlyMatches
	if from := c.query.From; len(from) == 1 && from[0].Dataset != nil && len(c.flow.sources) == 2 {
		find = c.firstMatches
	}
	matches, rows, err := find()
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

// onlyMatches returns the matches, and the row among them for each set, or 0. It declines a set with several.
func (c *correlation) onlyMatches() (*source, []int32, error) {
	if c.flow.explodes() {
		return nil, nil, errOrder
	}
	matches, err := c.flow.collect()
	if err != nil {
		return nil, nil, err
	}
	rows, several, err := c.places(matches)
	if several {
		err = errOrder
	}
	return matches, rows, err
}

// firstMatches is like onlyMatches for a subquery over one dataset, whose ORDER BY and stored order pick among several.
func (c *correlation) firstMatches() (*source, []int32, error) {
	f, stored, order := c.flow, c.flow.sources[1], termsOf(c.query.OrderBy)
	if len(order) == 0 && f.explodes() {
		return nil, nil, errStopsEarly
	}
	s, err := c.sort(stored, order)
	if err != nil {
		return nil, nil, err
	}
	placeOf := make([]int32, stored.rows+1)
	for place, row := range s.rows {
		placeOf[row] = int32(place)
	}
	placeOf[0] = maxRows
	firsts := make([][]int32, f.cores())
	for share := range firsts {
		firsts[share] = make([]int32, c.sets.rows)
	}
	offer := func(first *int32, row int32) {
		if placeOf[row] < placeOf[*first] {
			*first = row
		}
	}
	err = f.run(len(firsts), func(share int, b *batch) error {
		rows := b.rowsOf(1)
		for i, set := range b.rowsOf(0) {
			offer(&firsts[share][set-1], rows[i])
		}
		return nil
	})
	rows := vector.Sequence(c.sets.rows)
	for set := range rows {
		for _, other := range firsts[1:] {
			offer(&firsts[0][set], other[set])
		}
		rows[set] *= int32(vector.One(firsts[0][set] != 0))
	}
	return c.beside(len(rows), selection{from: c.sets}, selection{stored, firsts[0]}), rows, err
}
