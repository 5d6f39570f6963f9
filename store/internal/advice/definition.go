package advice

import (
	"context"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A Definition is SQL or an expression whose values are stored.
type Definition struct {
	Tree  *rel.Query
	Exact bool // the tree holds its whole meaning
	BySQL bool // it makes a dataset. Otherwise it is about the rows of its first source, and any others are lookups
}

// ReviewDefinition returns the doubts that the rules raise about a definition,
// and those that a later sum of each of its columns would get.
func (a Advisor) ReviewDefinition(ctx context.Context, d Definition) []doubt.Doubt {
	tree := d.Tree
	r, stop := a.newReview(ctx, tree)
	defer stop()
	r.written, r.exact, r.defining = true, d.Exact, &d
	doubts := r.apply(rules...)
	for _, o := range tree.Outputs[:min(len(tree.Outputs), maxSurveyed)] {
		if o.Expr != nil && o.Type.Kind.IsNumber() && !tree.IsGrouped() && !tree.Distinct &&
			!o.Expr.Has(isAggregateOrWindow) {
			doubts = append(doubts, r.whenAdded(tree, o)...)
		}
	}
	return r.withSkipped(doubts)
}

// whenAdded returns the doubts that a sum of one of a definition's columns would get,
// and that the stored rows no longer show.
func (r *review) whenAdded(tree *rel.Query, o *rel.Output) (doubts []doubt.Doubt) {
	sum := rel.NewCall("sum", o.Expr)
	sum.Text = "A sum of " + o.Expr.String()
	nodes := r.nodes
	defer func() { r.nodes = nodes }()
	r.nodes = []node{{sum, tree, sum}}

	rules := []func(*review){nulledArithmetic}
	if r.defining.BySQL { // a computed column keeps its neighbours, so these rules can still check a later sum
		rules = append(rules, repeatedRows, nonAdditive, includedMembers)
	}
	for _, d := range r.apply(rules...) {
		isKept := func(other *rel.Output) bool {
			isBeside := func(o rel.Origin) bool { return o.Column.Name == d.Beside }
			return slices.ContainsFunc(r.trace(other.Expr).origins, isBeside)
		}
		if d.Beside == "" || !slices.ContainsFunc(tree.Outputs, isKept) {
			d.WhenAdded, d.Output = true, o.Name
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// Settles reports whether a definition reads only rows of d that pass a doubt's filter,
// so that the doubt does not apply.
func (a Advisor) Settles(ctx context.Context, tree *rel.Query, d *table.Dataset, filter string) bool {
	r, stop := a.newReview(ctx, tree)
	defer stop()
	r.exact = true
	return !r.meetsRowsAtStake(d, filter)
}
