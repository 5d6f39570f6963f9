package advice

import (
	"fmt"
	"slices"
	"strconv"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
)

// mayBeNull reports whether a column of a query's source has a NULL, or gets one from an outer join.
func (r *review) mayBeNull(ref rel.Ref) bool {
	if ref.Source.Join == rel.LeftJoin || ref.Source.Join == rel.FullJoin {
		return true
	}
	t := r.trace(rel.NewColumn(ref))
	return slices.ContainsFunc(t.origins, func(o rel.Origin) bool {
		extent, ok := r.Facts.Extent(r.ctx, o.Dataset, o.Column)
		return ok && extent.HasNull
	})
}

// aboutNulls returns a doubt about the NULLs that an expression passes on.
func (r *review) aboutNulls(e *rel.Expr, rows int64) doubt.Doubt {
	d := doubt.Doubt{Kind: doubt.Missing}
	if origins := r.trace(e).origins; len(origins) > 0 {
		d = about(doubt.Missing, origins[0])
	}
	d.Rows = rows
	return d
}

// nulledArithmetic warns where an empty cell makes a row's arithmetic NULL,
// so that a sum leaves out the rest of the row too.
func nulledArithmetic(r *review) {
	var walk func(q *rel.Query, e, filter *rel.Expr, summed bool)
	walk = func(q *rel.Query, e, filter *rel.Expr, summed bool) {
		e = e.Resolved()
		switch output := e.Ref.Output(); {
		case !r.spend(1) || e.IsCall("coalesce", "ifnull") || isAggregateOrWindow(e):
		case output != nil:
			for _, arm := range armsOf(e.Ref.Source.Query) {
				walk(arm, arm.Outputs[e.Ref.Index].Expr, nil, summed)
			}
		case e.Op.IsArithmetic():
			checkOperands(r, q, e, filter, summed)
		default:
			tests, results := e.Branches()
			for i, result := range results {
				if e.Op != rel.Switch { // its rows are those that reach this branch
					walk(q, result, rel.All(filter, branchTaken(tests, i)), summed)
				}
			}
			if results == nil {
				for _, part := range carried(e) {
					walk(q, part, filter, summed)
				}
			}
		}
	}
	for _, n := range r.nodes {
		if n.IsCall("sum", "total", "avg") && len(n.Args) == 1 {
			walk(n.in, n.Args[0], n.Filter, n.Name != "avg")
		}
	}
	for _, c := range r.comparisons {
		if c.subject.Op == rel.Add || c.subject.Op == rel.Subtract {
			testsSubject := func(e *rel.Expr) bool { return slices.Contains(e.Args, c.subject) }
			for _, q := range r.queries {
				if c.clause == q.Where && slices.ContainsFunc(q.Where.Conjuncts(), testsSubject) {
					checkOperands(r, q, c.subject, nil, true)
				}
			}
		}
	}
}

// branchTaken returns the condition that a CASE with these tests gives its i-th result.
func branchTaken(tests []*rel.Expr, i int) *rel.Expr {
	var args []*rel.Expr
	for n, test := range tests[:min(i+1, len(tests))] {
		args = append(args, test, rel.NewInt(asInt(n == i)))
	}
	return rel.New(rel.Equal, rel.New(rel.Case, append(args, rel.NewInt(asInt(i == len(tests))))...), rel.NewInt(1))
}

// checkOperands looks at the columns in some arithmetic.
// An average of ratios or products rightly leaves out the rows that lack a part.
func checkOperands(r *review, q *rel.Query, arithmetic, filter *rel.Expr, summed bool) {
	var operands []*rel.Expr
	var bare []*rel.Expr // the operands whose NULL nothing replaces
	adds := false
	var collect func(e *rel.Expr, isBare bool)
	collect = func(e *rel.Expr, isBare bool) {
		e = e.Resolved()
		switch {
		case !r.spend(1):
		case e.Op == rel.Column && e.Type.Kind.IsNumber() && slices.Contains(q.From, e.Ref.Source):
			operands = append(operands, e)
			if isBare {
				bare = append(bare, e)
			}
		case e.Op.IsArithmetic():
			adds = adds || e.Op == rel.Add || e.Op == rel.Subtract
			collect(e.Args[0], isBare)
			collect(e.Args[1], isBare)
		case !isAggregateOrWindow(e):
			for _, part := range carried(e) {
				collect(part, isBare && e.Choices() == nil)
			}
		}
	}
	collect(arithmetic, true)
	if arithmetic.Has(isAggregateOrWindow) || !summed && !adds {
		return
	}
	var names []string
	var empty, filled, nulls []*rel.Expr
	for _, operand := range operands {
		filled = append(filled, isNotNull(operand))
	}
	for _, column := range bare {
		name := strconv.Quote(column.Ref.Name())
		if slices.Contains(names, name) || r.unmatched[column.Ref.Source] || !r.mayBeNull(column.Ref) || !r.mayProbe() {
			continue
		}
		if lost, _, _ := r.share(rowsWithout(q, arithmetic, filter), rel.NewIsNull(column), anyOf(filled)); lost > 0 {
			names, empty, nulls = append(names, name), append(empty, column), append(nulls, rel.NewIsNull(column))
		}
	}
	if empty == nil {
		return
	}
	// In a sum of products, a column that is mostly empty stands for 0, and leaving its rows out gives the same sum.
	// An average rightly passes over a few unknown values, but not over a fifth of its rows.
	lost, all, _ := r.share(rowsWithout(q, arithmetic, filter), anyOf(nulls))
	if summed && (adds || 2*lost < all) || !summed && 5*lost >= all {
		r.warnAbout(r.aboutNulls(empty[0], lost),
			"%s is empty in %s, which makes all of %s empty there, so those rows do not count at all.\n"+
				"If empty means 0, write coalesce(%[4]s, 0)%[5]s.",
			joinList(names, "or"), someRows(lost, all), arithmetic, empty[0], r.place())
	}
}

func anyOf(conditions []*rel.Expr) *rel.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return rel.New(rel.Or, conditions...)
}

// droppedNulls warns of a condition that is meant to leave out some values,
// and also leaves out the rows that have none.
func droppedNulls(r *review) {
	for _, q := range r.queries {
		where := q.Where.Conjuncts()
		checkExclusions(r, q, where, nil)
		for _, call := range q.Aggregates() {
			conditions := call.Filter.Conjuncts()
			if len(call.Args) == 1 {
				// The test of a CASE is a filter too, if the other rows give nothing.
				tests, results := call.Args[0].Branches()
				if len(tests) == 1 && (len(results) == 1 || results[1].IsNull() || results[1].IsNumber(0)) {
					conditions = slices.Concat(conditions, tests[0].Conjuncts())
				}
			}
			checkExclusions(r, q, conditions, where)
		}
	}
}

// checkExclusions looks at conditions that are put to the rows of q which pass some others.
func checkExclusions(r *review, q *rel.Query, conditions, others []*rel.Expr) {
	for _, condition := range conditions {
		column := excluded(condition)
		if column == nil || r.unmatched[column.Ref.Source] || !r.mayBeNull(column.Ref) || !r.mayProbe() {
			continue
		}
		onSameColumn := func(c *rel.Expr) bool { return rel.Same(excluded(c), column) }
		rest := slices.DeleteFunc(slices.Clone(conditions), onSameColumn)
		rows := &rel.Query{From: q.From, Where: rel.WithoutAliases(rel.All(append(rest, others...)...))}
		lost, all, _ := r.share(rows, rel.NewIsNull(column))
		if lost == 0 {
			continue
		}
		d := r.aboutNulls(column, lost)
		d.Fault = fault("dropped", d.Dataset, d.Column)
		remedy := fmt.Sprintf("add OR %s IS NULL to the condition%s.", column, r.place())
		if o := originOf(column.Ref); !r.written && column.Type.Kind == rel.Text && !r.isComputed(o) {
			remedy = "give them a value, with " + valueSetting(o, "coalesce("+sqlName(d.Column)+", 'none')")
		} else if !r.written {
			remedy = "ask for those rows apart, or give the column a value with coalesce in reckon.yaml."
		}
		r.warnAbout(d, "%q is empty in %s, and leaving out some of its values leaves out those rows too.\n"+
			"To keep them, %s",
			column.Ref.Name(), someRows(lost, all), remedy)
	}
}

// excluded returns the column of which a condition leaves out some values, or nil.
func excluded(test *rel.Expr) *rel.Expr {
	if test.Op == rel.Not {
		test = rel.Negation(test.Args[0])
	}
	if test.Op != rel.NotEqual && (!test.Negated || test.Op != rel.In && test.Op != rel.Like) {
		return nil
	}
	column, values := test.Args[0], test.Args[1:]
	if isConstant(column) && test.Op == rel.NotEqual {
		column, values = values[0], test.Args[:1]
	}
	column = withoutCaseOrTrim(column)
	// x <> '' and x <> 0 ask for the rows that have something.
	asksForSome := func(v *rel.Expr) bool { return !isConstant(v) || v.IsNumber(0) || written(v) == "" }
	if column.Op != rel.Column || column.Ref.Source == nil || column.Type.Kind == rel.Number ||
		slices.ContainsFunc(values, asksForSome) {
		return nil
	}
	return column
}

// place says where an expression is to be changed, unless that is in the query itself.
func (r *review) place() string {
	if r.written && r.defining == nil {
		return ""
	}
	return ", where reckon.yaml defines it"
}

func asInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
