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
	path []rel.Ref
	// bare says that nothing on the way gives a value in place of NULL.
	bare bool
}

func (a amount) stored() rel.Ref { return a.path[len(a.path)-1] }

func (a amount) isSummed() bool { return a.call.IsCall("sum", "total") }

// isRegrouped reports whether a subquery on the way may have left one row of several.
func (a amount) isRegrouped() bool {
	return slices.ContainsFunc(a.path[:len(a.path)-1], func(ref rel.Ref) bool {
		return ref.Source.Query.Distinct || ref.Output().Expr.Has((*rel.Expr).PicksRow)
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
	if tests, _ := arg.Branches(); tests != nil && !arg.Has(isOfGroups) {
		probe.Where = rel.All(probe.Where, rel.New(rel.NotEqual, arg, rel.NewInt(0)))
	}
	return probe
}

func isOfGroups(e *rel.Expr) bool { return e.IsAggregate() || e.Window != nil }

// maxAmounts is how many amounts of one query are checked.
const maxAmounts = 200

// amountsIn finds the amounts of a query's sums and averages.
func amountsIn(r *review) (amounts []amount) {
	for _, n := range r.nodes {
		if !n.IsCall("sum", "total", "avg") || len(n.Args) != 1 || n.Distinct {
			continue
		}
		var walk func(e *rel.Expr, path []rel.Ref, bare bool)
		walk = func(e *rel.Expr, path []rel.Ref, bare bool) {
			e = e.Resolved()
			switch column, output := e.Ref.Column(), e.Ref.Output(); {
			case !r.spend(1) || len(amounts) == maxAmounts:
			case column != nil && column.Type == table.Number:
				amounts = append(amounts, amount{rel.Origin{Dataset: e.Ref.Source.Dataset, Column: column}, n, append(slices.Clip(path), e.Ref), bare})
			case output != nil && output.Expr != nil:
				walk(output.Expr, append(slices.Clip(path), e.Ref), bare)
			default:
				for _, part := range carried(e) {
					walk(part, path, bare && !e.IsCall("coalesce", "ifnull"))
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
	case e.Op == rel.Divide, e.Op == rel.Ratio, e.Op == rel.Prefix, e.Op == rel.Cast, e.IsCall("round", "abs", "sum", "total", "avg"):
		return e.Args[:1]
	default:
		return e.Choices()
	}
}

// beside returns what gives another column of the amount's dataset in the call's query, or nil.
// It may add that column to the subqueries on the way, until the rule ends.
func (r *review) beside(a amount, column int) *rel.Expr {
	e := a.stored().Source.Column(column)
	for _, ref := range slices.Backward(a.path[:len(a.path)-1]) {
		inner := ref.Source.Query
		at := slices.IndexFunc(inner.Outputs, func(o *rel.Output) bool { return rel.Same(o.Expr, e) })
		if at < 0 && (inner.Distinct || len(ref.Source.Renames) > 0) {
			return nil
		}
		if at < 0 {
			at = len(inner.Outputs)
			inner.Select("beside", e)
			r.widened = append(r.widened, inner)
		}
		e = ref.Source.Column(at)
	}
	return e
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
				for _, source := range r.sourcesOf(rel.Origin{Dataset: part.Ref.Source.Dataset, Column: column}) {
					inputs[source] = true
				}
			} else if output := part.Ref.Output(); output != nil {
				walk(output.Expr)
			}
			if source := part.Ref.Source; source != nil && !seen[source] {
				seen[source] = true
				for _, condition := range source.Owner.Conditions() {
					if condition.Op == rel.Equal && condition.Has(func(e *rel.Expr) bool { return e.Ref.Source == source }) {
						walk(condition)
					}
				}
			}
		}
	}
	walk(a.call.Args[0])
	return inputs
}

// computedFrom is the columns that a computed one is worked out from, at any remove.
type computedFrom []*table.Column

func (r *review) sourcesOf(o rel.Origin) computedFrom {
	if r.Config == nil {
		return nil
	}
	return remember(r, o.Column, func() (sources computedFrom) {
		catalog := bind.Catalog{Datasets: r.Datasets, Dataset: r.Datasets.Find}
		for next := []rel.Origin{o}; len(next) > 0; next = next[1:] {
			value := r.Config.Table(next[0].Dataset.Name).Column(next[0].Column.Name).Value
			if value == "" {
				continue
			}
			row, _ := catalog.RowValue(next[0].Dataset, value) // what it reads is known even if a column now has another type
			for _, read := range row.Reads {
				if column, err := read.Dataset.Column(read.Column); err == nil && column != o.Column && !slices.Contains(sources, column) {
					sources, next = append(sources, column), append(next, rel.Origin{Dataset: read.Dataset, Column: column})
				}
			}
		}
		return sources
	})
}
