package advice

import (
	"slices"

	"reckon/store/internal/bind"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// An amount is a stored number column whose values an aggregate adds up.
type amount struct {
	rel.Origin
	call node
	// path leads from a source of the call's query, through any subqueries, to the stored column.
	path []pathStep
	// keepsNulls says that nothing on the way, such as coalesce, replaces NULL with a value.
	keepsNulls bool
	// header is an optional dataset that probes join to the call's rows, such as the invoices of invoice lines.
	header *rel.Source
}

// A pathStep is a column of a source. If that is a subquery, arm is the SELECT in it that gives the value.
type pathStep struct {
	rel.Ref
	arm *rel.Query
}

// armsOf returns the SELECTs whose rows a query gives.
func armsOf(q *rel.Query) []*rel.Query {
	if q.IsSelect() {
		return []*rel.Query{q}
	}
	isNested := func(arm *rel.Query) bool { return !arm.IsSelect() }
	if q.ComparesRows() || q.Recursive || slices.ContainsFunc(q.Arms, isNested) {
		return nil
	}
	return q.Arms
}

func (a amount) stored() rel.Ref { return a.path[len(a.path)-1].Ref }

func (a amount) isSummed() bool { return a.call.IsCall("sum", "total") }

// isRegrouped reports whether a subquery on the way may have left one row of several.
func (a amount) isRegrouped() bool {
	return slices.ContainsFunc(a.path[:len(a.path)-1], func(step pathStep) bool {
		return step.arm.Distinct || step.arm.Outputs[step.Index].Expr.Has((*rel.Expr).PicksRow)
	})
}

// keys returns what tells apart the groups that the call adds up.
func (a amount) keys() []*rel.Expr {
	if a.call.Window != nil {
		return a.call.Window.PartitionKeys()
	}
	return a.call.in.GroupBy
}

// rows returns a probe over the rows that add something to the call.
func (a amount) rows() *rel.Query {
	probe, arg := rowsOf(a.call.in, a.call.Filter), rel.WithoutAliases(a.call.Args[0])
	if a.header != nil {
		probe.From = a.header.Owner.From
	}
	if tests, _ := arg.Branches(); tests != nil && !arg.Has(isAggregateOrWindow) {
		probe.Where = rel.All(probe.Where, rel.New(rel.NotEqual, arg, rel.NewInt(0)))
	}
	return probe
}

func isAggregateOrWindow(e *rel.Expr) bool { return e.IsAggregate() || e.Window != nil }

// maxAmounts is how many amounts of one query are checked.
const maxAmounts = 200

// amountsIn finds the amounts of a query's sums and averages.
func amountsIn(r *review) (amounts []amount) {
	for _, n := range r.nodes {
		if !n.IsCall("sum", "total", "avg") || len(n.Args) != 1 || n.Distinct {
			continue
		}
		var walk func(e *rel.Expr, path []pathStep, keepsNulls bool)
		walk = func(e *rel.Expr, path []pathStep, keepsNulls bool) {
			e = e.Resolved()
			switch column, output := e.Ref.Column(), e.Ref.Output(); {
			case !r.spend(1) || len(amounts) == maxAmounts:
			case column != nil && column.Type == table.Number:
				amounts = append(amounts, amount{
					Origin:     originOf(e.Ref),
					call:       n,
					path:       append(slices.Clip(path), pathStep{Ref: e.Ref}),
					keepsNulls: keepsNulls,
				})
			case output != nil:
				for _, arm := range armsOf(e.Ref.Source.Query) {
					walk(arm.Outputs[e.Ref.Index].Expr, append(slices.Clip(path), pathStep{e.Ref, arm}), keepsNulls)
				}
			default:
				for _, part := range carried(e) {
					walk(part, path, keepsNulls && !e.IsCall("coalesce", "ifnull"))
				}
			}
		}
		walk(n.Args[0], nil, true)
	}
	return amounts
}

// carried returns the parts of e whose amounts it passes on, perhaps scaled or added to others.
func carried(e *rel.Expr) []*rel.Expr {
	switch {
	case e.Op == rel.Add, e.Op == rel.Subtract, e.Op == rel.Multiply:
		return e.Args
	case e.Window != nil || len(e.Args) == 0:
		return nil
	case e.Op == rel.Divide, e.Op == rel.Ratio, e.Op == rel.Prefix, e.Op == rel.Cast,
		e.IsCall("round", "abs", "sum", "total", "avg"):
		return e.Args[:1]
	default:
		return e.Choices()
	}
}

// beside returns what gives another column of the amount's dataset in the call's query, or nil.
// It may add that column to the subqueries on the way, until the rule ends.
func (r *review) beside(a amount, column int) *rel.Expr {
	return r.lift(a, a.stored().Source.Column(column))
}

// lift is like beside for any expression of the query that reads the amount's dataset.
func (r *review) lift(a amount, e *rel.Expr) *rel.Expr {
	for _, step := range slices.Backward(a.path[:len(a.path)-1]) {
		at := slices.IndexFunc(step.arm.Outputs, func(o *rel.Output) bool { return rel.Same(o.Expr, e) })
		if at < 0 && (step.arm.Distinct || len(step.Source.Renames) > 0) {
			return nil
		}
		if at < 0 {
			at = len(step.arm.Outputs)
			r.widen(step.Source.Query, step.arm, e)
		}
		e = step.Source.Column(at)
	}
	return e
}

// widen adds a column to a query. One of its arms gives e for it, and any others their column of the same name.
func (r *review) widen(q, arm *rel.Query, e *rel.Expr) {
	for _, part := range append([]*rel.Query{q}, q.Arms...) {
		output := &rel.Output{Name: "beside", Aliased: true, Type: e.Type}
		if part == arm {
			output.Expr = e
		} else if part.IsSelect() {
			output.Expr = namesake(part, e)
		}
		part.Outputs = append(part.Outputs, output)
		r.widened = append(r.widened, part)
	}
}

// namesake returns the column of q's first source that is named as e is, or else NULL.
func namesake(q *rel.Query, e *rel.Expr) *rel.Expr {
	if len(q.From) > 0 && e.Op == rel.Column && !q.Distinct {
		if at := slices.Index(q.From[0].ColumnNames(), e.Ref.Name()); at >= 0 {
			return q.From[0].Column(at)
		}
	}
	return rel.NewLiteral(table.Value{})
}

// narrow takes back the columns that beside has added.
func (r *review) narrow() {
	for _, q := range r.widened {
		q.Outputs = q.Outputs[:len(q.Outputs)-1]
	}
	r.widened = nil
}

// inputs returns the stored columns that the value which a call adds up is worked out from. Among them are
// the keys of the joins that bring those in, and the columns that computed ones are worked out from.
func (r *review) inputs(a amount) map[*table.Column]bool {
	inputs := map[*table.Column]bool{}
	var walk func(e *rel.Expr)
	seen := map[*rel.Source]bool{}
	for _, ref := range a.path {
		seen[ref.Source] = true // what brings in the amount itself changes no value
	}
	walk = func(e *rel.Expr) {
		for part := range rel.WithoutAliases(e).Parts() {
			if !r.spend(1) {
				return
			}
			if part.Query != nil {
				for _, read := range bind.Reads(part.Query) {
					column, _ := read.Dataset.Column(read.Column)
					inputs[column] = true
				}
			}
			if column := part.Ref.Column(); column != nil {
				inputs[column] = true
				for _, source := range r.sourcesOf(originOf(part.Ref)) {
					inputs[source] = true
				}
			} else if part.Ref.Output() != nil {
				for _, value := range part.Ref.Source.Query.Values(part.Ref.Index) {
					walk(value)
				}
			}
			if source := part.Ref.Source; source != nil && !seen[source] {
				seen[source] = true
				isOwn := func(e *rel.Expr) bool { return e.Ref.Source == source }
				for _, condition := range source.Owner.Conditions() {
					if condition.Op == rel.Equal && condition.Has(isOwn) {
						walk(condition)
					}
				}
			}
		}
	}
	walk(a.call.Args[0])
	return inputs
}

// sourcesOf returns the columns that a computed one is worked out from, directly or through others.
func (r *review) sourcesOf(o rel.Origin) []*table.Column {
	if r.Config == nil {
		return nil
	}
	return remember(r, "sources", o.Column, func() (sources []*table.Column) {
		catalog := bind.Catalog{Datasets: r.Datasets, Dataset: r.Datasets.Find}
		for next := []rel.Origin{o}; len(next) > 0; next = next[1:] {
			value := r.Config.Table(next[0].Dataset.Name).Column(next[0].Column.Name).Value
			if value == "" {
				continue
			}
			// Even after an error, such as that a column now has another type, it is known what the value reads.
			row, _ := catalog.RowValue(next[0].Dataset, value)
			for _, read := range row.Reads {
				column, err := read.Dataset.Column(read.Column)
				if err == nil && column != o.Column && !slices.Contains(sources, column) {
					sources = append(sources, column)
					next = append(next, rel.Origin{Dataset: read.Dataset, Column: column})
				}
			}
		}
		return sources
	})
}
