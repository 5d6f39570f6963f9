package rel

import (
	"iter"
	"slices"
)

// Children returns the expressions directly inside e. Those of a subquery, of a named window and
// of what an Alias names are not among them, since each belongs to another part of the tree.
func (e *Expr) Children() []*Expr {
	if e.Op != Call {
		return e.Args
	}
	return slices.Concat(e.Args, present(e.Filter), ordered(e.OrderBy), e.Window.Exprs())
}

// Exprs returns the window's own expressions. w may be nil.
func (w *Window) Exprs() []*Expr {
	if w == nil {
		return nil
	}
	return slices.Concat(w.Partition, ordered(w.OrderBy))
}

func ordered(terms []Order) []*Expr {
	var list []*Expr
	for _, term := range terms {
		list = append(list, term.Expr)
	}
	return list
}

func present(list ...*Expr) []*Expr {
	return slices.DeleteFunc(list, func(e *Expr) bool { return e == nil })
}

// Parts yields e and every expression inside it, each after its children. e may be nil.
func (e *Expr) Parts() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		if e != nil {
			e.parts(yield)
		}
	}
}

func (e *Expr) parts(yield func(*Expr) bool) bool {
	for _, child := range e.Children() {
		if !child.parts(yield) {
			return false
		}
	}
	return yield(e)
}

// Has reports whether e or any expression inside it passes the test.
func (e *Expr) Has(test func(*Expr) bool) bool {
	for part := range e.Parts() {
		if test(part) {
			return true
		}
	}
	return false
}

// Selected returns the expressions of the select list, or all those of VALUES.
func (q *Query) Selected() []*Expr {
	list := slices.Concat(q.Rows...)
	for _, o := range q.Outputs {
		if o.Expr != nil {
			list = append(list, o.Expr)
		}
	}
	return list
}

// AfterGrouping returns the expressions that are worked out for each group, where the query has groups.
func (q *Query) AfterGrouping() []*Expr {
	list := slices.Concat(q.Selected(), present(q.Having), ordered(q.OrderBy))
	for _, w := range q.Windows {
		list = append(list, w.Exprs()...)
	}
	return list
}

// Shaping returns the expressions that decide which rows the result has, and in what order.
func (q *Query) Shaping() []*Expr {
	var list []*Expr
	for _, s := range q.From {
		list = append(list, present(s.Call, s.On)...)
	}
	list = slices.Concat(list, present(q.Where), q.GroupBy, present(q.Having))
	return slices.Concat(list, ordered(q.OrderBy), present(q.Limit, q.Offset), q.Stray)
}

// Clauses returns each of the query's own outermost expressions.
func (q *Query) Clauses() []*Expr {
	list := slices.Concat(q.Selected(), q.Shaping())
	for _, w := range q.Windows {
		list = append(list, w.Exprs()...)
	}
	return list
}

// Queries returns q and every query that it uses, once each, and each after those that it uses.
func (q *Query) Queries() []*Query {
	var all []*Query
	seen := map[*Query]bool{}
	var visit func(q *Query)
	visit = func(q *Query) {
		if q == nil || seen[q] {
			return
		}
		seen[q] = true
		for _, s := range q.From {
			visit(s.Query)
		}
		for _, arm := range q.Arms {
			visit(arm)
		}
		for _, clause := range q.Clauses() {
			for e := range clause.Parts() {
				visit(e.Query)
			}
		}
		all = append(all, q)
	}
	visit(q)
	return all
}

// Sources returns the sources of q and of every query that it uses.
func (q *Query) Sources() []*Source {
	var all []*Source
	for _, inner := range q.Queries() {
		all = append(all, inner.From...)
	}
	return all
}

// ReadsClock reports whether the result of q may depend on the present time.
func (q *Query) ReadsClock() bool {
	return slices.ContainsFunc(q.Queries(), func(inner *Query) bool {
		return slices.ContainsFunc(inner.Clauses(), func(e *Expr) bool { return e.Has((*Expr).ReadsClock) })
	})
}

// IsCorrelated reports whether q reads a column of a query around it.
func (q *Query) IsCorrelated() bool {
	queries := q.Queries()
	inside := map[*Query]bool{}
	for _, inner := range queries {
		inside[inner] = true
	}
	outside := func(e *Expr) bool { return e.Ref.Source != nil && !inside[e.Ref.Source.Owner] }
	for _, inner := range queries {
		for _, clause := range inner.Clauses() {
			if clause.Has(outside) {
				return true
			}
		}
	}
	return false
}
