package advice

import (
	"slices"

	"reckon/store/internal/rel"
)

// A reading is the columns of one SELECT's sources that some expressions read.
type reading struct {
	amounts []rel.Ref // whose values make up the result
	tests   []rel.Ref // that only choose a result
	opaque  bool      // there is also a subquery, a window, an aggregate or an unknown name
}

func (g reading) all() []rel.Ref { return slices.Concat(g.amounts, g.tests) }

// read returns what the expressions read of the sources of q. To q, a column of an outer query is a constant.
func (r *review) read(q *rel.Query, list ...*rel.Expr) reading {
	var g reading
	var walk func(e *rel.Expr, into *[]rel.Ref)
	walk = func(e *rel.Expr, into *[]rel.Ref) {
		e = e.Resolved()
		if !r.spend(1) || e.Window != nil || e.IsAggregate() {
			g.opaque = true
			return
		}
		g.opaque = g.opaque || e.Query != nil || e.Op == rel.Column && e.Ref.Source == nil
		if e.Ref.Source != nil && e.Ref.Source.Owner == q {
			*into = append(*into, e.Ref)
		}
		tests, values := e.Branches()
		if e.Op.IsCondition() {
			tests = e.Args
		} else if values == nil {
			values = e.Args
		}
		for _, test := range tests {
			walk(test, &g.tests)
		}
		for _, value := range values {
			walk(value, into)
		}
	}
	for _, e := range list {
		if e != nil {
			walk(e, &g.amounts)
		}
	}
	return g
}
