package rel

import (
	"time"

	"reckon/guard"
	"reckon/store/table"
)

// These functions make expressions that are bound from the start.

// New returns an operator over its arguments.
func New(op Op, args ...*Expr) *Expr { return Named(op, "", args...) }

// NewCall returns a call of a function.
func NewCall(name string, args ...*Expr) *Expr { return Named(Call, name, args...) }

// Named returns an expression of a form that has a Name.
func Named(op Op, name string, args ...*Expr) *Expr {
	e := &Expr{Op: op, Name: name, Args: args}
	e.Infer(guard.SQLite)
	return e
}

// NewLiteral returns a constant.
func NewLiteral(v table.Value) *Expr {
	e := &Expr{Op: Literal, Value: v}
	e.Infer(guard.SQLite)
	return e
}

// NewInt returns a constant integer.
func NewInt(n int) *Expr { return NewLiteral(table.Int(int64(n))) }

// NewDate returns a constant day or timestamp, given in its stored form.
func NewDate(v table.Value) *Expr {
	e := NewLiteral(v)
	e.Type.Kind = Timestamp
	if len(v.String()) == len(time.DateOnly) {
		e.Type.Kind = Day
	}
	return e
}

// NewColumn returns the column that r identifies.
func NewColumn(r Ref) *Expr { return &Expr{Op: Column, Ref: r, Type: r.Type()} }

// NewAlias returns a reference to a result column of the same query.
func NewAlias(o *Output) *Expr { return &Expr{Op: Alias, Output: o, Type: o.Type} }

// NewIsNull returns the condition that e is NULL.
func NewIsNull(e *Expr) *Expr { return New(Is, e, NewLiteral(table.Value{})) }

// All returns the condition that each of these holds, passing over any that is nil. It returns nil for none.
func All(conditions ...*Expr) *Expr {
	var all []*Expr
	for _, c := range conditions {
		all = append(all, c.Conjuncts()...)
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	default:
		return New(And, all...)
	}
}

// Negation returns NOT e, with the NOT taken as far inside as it goes. It is NULL where e is.
func Negation(e *Expr) *Expr {
	switch e.Op {
	case And, Or:
		args := make([]*Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = Negation(arg)
		}
		if e.Op == And {
			return New(Or, args...)
		}
		return New(And, args...)
	case In, Between, Is, Like:
		negated := *e
		negated.Negated, negated.Text = !e.Negated, ""
		return &negated
	}
	if e.Op.IsComparison() {
		return New(opposite[e.Op], e.Args...)
	}
	return New(Not, e)
}

// Select adds a column to the result of a SELECT, and returns it.
func (q *Query) Select(name string, e *Expr) *Output {
	o := &Output{Name: name, Aliased: true, Expr: e, Type: e.Type}
	q.Outputs = append(q.Outputs, o)
	return o
}

// Read adds a source to the FROM clause, and returns it.
func (q *Query) Read(s *Source) *Source {
	s.Owner = q
	q.From = append(q.From, s)
	return s
}

// Define adds a CTE to the WITH clause, and returns it.
func (q *Query) Define(name string, body *Query) *CTE {
	c := &CTE{Name: name, Query: body, Used: true}
	q.With = append(q.With, c)
	return c
}

// Source returns a new source that reads the CTE.
func (c *CTE) Source(alias string) *Source {
	return &Source{Name: c.Name, Alias: alias, Renames: c.Columns, Query: c.Query, CTE: c}
}

// Column returns the source's i-th column.
func (s *Source) Column(i int) *Expr { return NewColumn(Ref{s, i}) }

// Rewrite returns a copy of e in which each part is swapped for what replace returns for it.
// Where that is nil, the part is kept and its own parts are tried. Subqueries are shared, not copied.
func Rewrite(e *Expr, replace func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if other := replace(e); other != nil {
		return other
	}
	if len(e.Args) == 0 && e.Op != Call {
		return e
	}
	copied := *e
	copied.Args, copied.Filter = RewriteAll(e.Args, replace), Rewrite(e.Filter, replace)
	copied.OrderBy, copied.Window = RewriteOrder(e.OrderBy, replace), RewriteWindow(e.Window, replace)
	copied.Infer(guard.SQLite)
	return &copied
}

// WithoutAliases returns e, which may be nil, with each name of a result column written out.
func WithoutAliases(e *Expr) *Expr {
	if !e.Has(func(part *Expr) bool { return part.Op == Alias }) {
		return e
	}
	return Rewrite(e, func(part *Expr) *Expr {
		if part.Op == Alias {
			return part.Resolved()
		}
		return nil
	})
}

// RewriteAll is Rewrite for each of a list.
func RewriteAll(list []*Expr, replace func(*Expr) *Expr) []*Expr {
	var copies []*Expr
	for _, e := range list {
		copies = append(copies, Rewrite(e, replace))
	}
	return copies
}

// RewriteOrder is Rewrite for each term of an ORDER BY.
func RewriteOrder(terms []Order, replace func(*Expr) *Expr) []Order {
	var copies []Order
	for _, term := range terms {
		term.Expr = Rewrite(term.Expr, replace)
		copies = append(copies, term)
	}
	return copies
}

// RewriteWindow is Rewrite for the window's own expressions. w may be nil.
func RewriteWindow(w *Window, replace func(*Expr) *Expr) *Window {
	if w == nil {
		return nil
	}
	copied := *w
	copied.Partition, copied.OrderBy = RewriteAll(w.Partition, replace), RewriteOrder(w.OrderBy, replace)
	return &copied
}
