package exec

import (
	"fmt"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A standIn is a table whose columns hold the values of some expressions.
type standIn struct {
	exprs  []*rel.Expr
	source *rel.Source
}

// newStandIn returns a query that reads such a table, and has no outputs yet.
func newStandIn(name string, exprs []*rel.Expr) (*rel.Query, standIn) {
	d, q := &table.Dataset{Name: name}, &rel.Query{}
	for i, e := range exprs {
		// SQLite converts what a column is compared with, by its declared type.
		// An integer column gives back any value as it is.
		c := table.Column{Name: fmt.Sprint("c", i), Type: table.Number}
		switch e.Affinity() {
		case rel.TextAffinity:
			c.Type = table.String
		case rel.RealAffinity:
		default:
			c.Whole = true
		}
		d.Columns = append(d.Columns, c)
	}
	if len(exprs) == 0 {
		d.Columns = []table.Column{{Name: "none", Type: table.String}}
	}
	return q, standIn{exprs, q.Read(&rel.Source{Name: name, Schema: "main", Dataset: d})}
}

// column returns what stands for an expression and compares just as it does, or nil if the table does not hold it.
func (s standIn) column(e *rel.Expr) *rel.Expr {
	at := slices.IndexFunc(s.exprs, func(held *rel.Expr) bool { return rel.Same(e, held) })
	switch {
	case at < 0:
		return nil
	case e.Resolved().Op == rel.Cast:
		return rel.Named(rel.Cast, e.Resolved().Name, s.source.Column(at))
	case e.Affinity() == rel.NoAffinity:
		return rel.Named(rel.Prefix, "+", s.source.Column(at))
	default:
		return s.source.Column(at)
	}
}

// finishing returns a query that gives the rows of a grouped SELECT from a table of its groups, in which SQLite does
// what is left: HAVING, windows, order and formatting. It returns nil if the SELECT reads its rows in any other way.
func finishing(q *rel.Query, name string, held []*rel.Expr) *rel.Query {
	finish, groups := newStandIn(name, held)
	finish.With, finish.Recursive, finish.Distinct = q.With, q.Recursive, q.Distinct
	finish.Limit, finish.Offset = q.Limit, q.Offset

	sound := !slices.ContainsFunc(held, func(e *rel.Expr) bool { return e.Affinity() == rel.UnclearAffinity })
	var replace func(e *rel.Expr) *rel.Expr
	replace = func(e *rel.Expr) *rel.Expr {
		column := groups.column(rel.WithoutAliases(e))
		switch {
		case column != nil && e.Resolved().IsAggregate():
			return rel.NewCall("max", column)
		case column != nil && !e.IsTruth():
			return column
		case e.Op == rel.Alias:
			return rel.Rewrite(e.Resolved(), replace)
		}
		sound = sound && !e.IsAggregate() && !slices.Contains(q.From, e.Ref.Source) &&
			(e.Query == nil || len(e.Query.OuterColumns()) == 0)
		return nil
	}
	// SQLite groups the small table again, so that it gives the groups in its usual order.
	finish.GroupBy = rel.RewriteAll(q.GroupBy, replace)
	for _, o := range q.Outputs {
		finish.Select(o.Name, rel.Rewrite(o.Expr, replace))
	}
	finish.Having = rel.Rewrite(q.Having, replace)
	for _, w := range q.Windows {
		finish.Windows = append(finish.Windows, rel.RewriteWindow(w, replace))
	}
	finish.OrderBy = rel.RewriteOrder(q.OrderBy, func(e *rel.Expr) *rel.Expr {
		// Written out, a constant that an alias names could be taken for a column's number.
		if at := slices.Index(q.Outputs, e.Output); at >= 0 {
			return rel.NewAlias(finish.Outputs[at])
		}
		return replace(e)
	})
	if !sound {
		return nil
	}
	return finish
}
