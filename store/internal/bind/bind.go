// Package bind owns the step from a question to its bound tree. SQL text, plans and the
// expressions of KPIs all pass through it, and their names and types are settled here, once.
//
// It is no safety layer. A query that it cannot bind still runs on the engine as it was written.
package bind

import (
	"fmt"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/parse"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

const (
	maxSources  = 64      // in one FROM clause, which is the most that SQLite joins
	maxExpanded = 100_000 // columns that all the stars of a statement stand for, which can double at each level
)

// A Statement is bound SQL.
type Statement struct {
	Query *rel.Query
	// Unresolved are the names that mean no column, or more than one.
	Unresolved []Unresolved
	cut        bool // some stars were not expanded
}

// An Unresolved is a column's name that could not be bound, with what is needed to say why.
type Unresolved struct {
	Expr *rel.Expr
	In   *rel.Query
	// Visible are the sources that the name can see, from its own query outward.
	Visible [][]*rel.Source
	// Matches are the columns that an ambiguous name could mean.
	Matches []rel.Ref
	// MayExist says that a source has columns that are not known, which may include this one.
	MayExist bool
}

// SQL parses and binds one SELECT. It fails only if the text cannot be parsed.
func SQL(sql string, d guard.Dialect, datasets table.Datasets, params map[string]plan.Literal) (*Statement, error) {
	q, err := parse.Query(sql, d)
	if err != nil {
		return nil, err
	}
	b := newBinder(d, datasets)
	b.params = params
	b.query(q, nil)
	return &Statement{q, b.unresolved, b.expanded > maxExpanded}, nil
}

// Complete reports whether every name is bound, or may be a column of a table function.
// If not, the tree may not show all that the statement depends on.
func (st *Statement) Complete() bool {
	return !st.cut && !slices.ContainsFunc(st.Unresolved, func(u Unresolved) bool { return !u.MayExist }) &&
		!slices.ContainsFunc(st.Query.Sources(), isUnknownTable)
}

func isUnknownTable(s *rel.Source) bool {
	return s.Dataset == nil && s.Query == nil && s.CTE == nil && s.Call == nil
}

// Exact reports whether the tree holds the whole meaning of the text, so that it can be run in its place.
func (st *Statement) Exact() bool {
	unclear := func(q *rel.Query) bool { return q.Unclear || q.Open || slices.ContainsFunc(q.From, (*rel.Source).Open) }
	return len(st.Unresolved) == 0 && st.Complete() && !slices.ContainsFunc(st.Query.Queries(), unclear)
}

// A binder binds one statement, in place.
type binder struct {
	dialect  guard.Dialect
	datasets table.Datasets
	params   map[string]plan.Literal
	// keepsFractions gives division its meaning in a KPI: it keeps its fraction, and is NULL by zero.
	keepsFractions bool

	unresolved []Unresolved
	expanded   int
	indexes    map[indexKey]map[string]int
	// USING makes one column of two. merged holds the right one, which a bare name or a * then skips.
	// shared maps the left one to its value after a RIGHT or FULL JOIN, which may come from either side.
	merged map[rel.Ref]bool
	shared map[rel.Ref]*rel.Expr
	// binding has the CTEs whose queries are being bound, in which their own name is a recursion.
	binding map[*rel.CTE]bool
}

func newBinder(d guard.Dialect, datasets table.Datasets) *binder {
	return &binder{
		dialect: d, datasets: datasets, indexes: map[indexKey]map[string]int{},
		merged: map[rel.Ref]bool{}, shared: map[rel.Ref]*rel.Expr{}, binding: map[*rel.CTE]bool{},
	}
}

func (b *binder) query(q *rel.Query, outer *scope) {
	outer = b.with(q, outer)
	if q.IsSelect() {
		b.selection(q, outer)
	} else {
		b.compound(q, outer)
	}
	limits := &scope{outer: outer, query: q}
	b.exprs(limits, q.Limit, q.Offset)
}

func (b *binder) selection(q *rel.Query, outer *scope) {
	s := &scope{outer: outer, query: q}
	for _, source := range q.From {
		b.source(source, s)
		if len(s.sources) == maxSources {
			q.Unclear = true
			continue
		}
		b.joinUsing(source, s)
		s.sources = append(s.sources, source)
	}
	b.outputs(q, s)

	// Later clauses can use the names of the result's columns. On Trino only ORDER BY can.
	named := *s
	named.aliases = map[string]*rel.Output{}
	for _, o := range slices.Backward(q.Outputs) {
		if o.Aliased {
			named.aliases[b.lower(o.Name)] = o
		}
	}
	later := s
	if b.dialect == guard.SQLite {
		later = &named
	}
	for _, source := range q.From {
		b.exprs(later, source.On)
	}
	b.exprs(later, q.Where, q.Having)
	b.exprs(later, q.Stray...)
	for _, w := range q.Windows {
		b.window(w, q)
		b.exprs(s, w.Exprs()...)
	}
	for _, key := range q.GroupBy {
		b.term(key, later, byNumber(q, key))
	}
	for _, term := range q.OrderBy {
		output := byNumber(q, term.Expr)
		if name := uncollated(term.Expr); name.Op == rel.Column && name.Table == "" {
			output = named.aliases[b.lower(name.Name)] // here an alias goes before a column
		}
		b.term(term.Expr, &named, output)
	}
}

// outputs binds the select list, and expands each * in it.
func (b *binder) outputs(q *rel.Query, s *scope) {
	written := q.Outputs
	q.Outputs = nil
	for _, o := range written {
		if o.Expr.Op == rel.Star {
			b.expand(o.Expr, s)
			continue
		}
		if name := uncollated(o.Expr); !o.Aliased && name.Op == rel.Column {
			o.Name = name.Name
		} else if !o.Aliased {
			o.Name = o.Expr.Text
		}
		b.exprs(s, o.Expr)
		o.Type = o.Expr.Type
		q.Outputs = append(q.Outputs, o)
	}
}

func (b *binder) expand(star *rel.Expr, s *scope) {
	q := s.query
	q.Open = q.Open || q.Unclear
	for _, source := range s.sources {
		if !b.qualifies(star.Table, source) {
			continue
		}
		b.expanded += source.Width()
		q.Open = q.Open || source.Open() || b.expanded > maxExpanded
		for i := 0; i < source.Width() && b.expanded <= maxExpanded; i++ {
			if ref := (rel.Ref{Source: source, Index: i}); star.Table != "" || !b.merged[ref] {
				e := b.column(ref, star.Table == "")
				q.Outputs = append(q.Outputs, &rel.Output{Name: ref.Name(), Expr: e, Type: e.Type})
			}
		}
	}
}

// compound binds a query of several arms, or VALUES.
func (b *binder) compound(q *rel.Query, outer *scope) {
	var names []string
	for _, row := range q.Rows {
		b.exprs(&scope{outer: outer, query: q}, row...)
		for len(names) < len(row) {
			names = append(names, fmt.Sprint("column", len(names)+1))
		}
	}
	for i, arm := range q.Arms {
		b.query(arm, outer)
		if i == 0 {
			names = (&rel.Source{Query: arm}).ColumnNames()
		}
		q.Open = q.Open || arm.Open || len(arm.Outputs) != len(names)
	}
	setOutputs(q, names)
	for _, term := range q.OrderBy {
		output, name := byNumber(q, term.Expr), uncollated(term.Expr)
		for i := 0; output == nil && name.Op == rel.Column && i < len(q.Arms); i++ {
			if at, found := b.find(&rel.Source{Query: q.Arms[i]}, name.Name); found && at < len(q.Outputs) {
				output = q.Outputs[at]
			}
		}
		if output == nil { // it repeats an expression of one of the arms
			*term.Expr, q.Unclear = rel.Expr{Op: rel.Other, Text: term.Expr.Text}, true
		}
		b.term(term.Expr, &scope{outer: outer, query: q}, output)
	}
}

// setOutputs gives a compound or VALUES the columns of these names.
func setOutputs(q *rel.Query, names []string) {
	for i, name := range names {
		q.Outputs = append(q.Outputs, &rel.Output{Name: name, Type: rel.Either(q.Values(i))})
	}
}

func uncollated(e *rel.Expr) *rel.Expr {
	for e.Op == rel.Collate {
		e = e.Args[0]
	}
	return e
}

// byNumber returns the result column that a term of GROUP BY or ORDER BY names by its number, or nil.
func byNumber(q *rel.Query, term *rel.Expr) *rel.Output {
	e := uncollated(term)
	n := e.Value.Int()
	if e.Op == rel.Literal && e.Value.Kind() == table.KindInt && n >= 1 && n <= int64(len(q.Outputs)) {
		return q.Outputs[n-1]
	}
	return nil
}

// term binds a term of GROUP BY or ORDER BY. output is the result column that it stands for, or nil.
func (b *binder) term(e *rel.Expr, s *scope, output *rel.Output) {
	inner := uncollated(e)
	if output != nil {
		*inner = rel.Expr{Op: rel.Alias, Text: inner.Text, Output: output}
	}
	b.exprs(s, e)
	// SQLite takes some constants for a column's number, such as +1, and not others, such as a parameter.
	signed := inner
	for signed.Op == rel.Prefix {
		signed = signed.Args[0].Resolved()
	}
	s.query.Unclear = s.query.Unclear || signed.Op == rel.Literal && signed.Type.Kind.IsWhole()
}

// exprs binds expressions, passing over any that is nil.
func (b *binder) exprs(s *scope, list ...*rel.Expr) {
	for _, whole := range list {
		for e := range whole.Parts() {
			b.expr(e, s)
		}
	}
}

// expr binds an expression whose children are bound.
func (b *binder) expr(e *rel.Expr, s *scope) {
	switch {
	case e.Op == rel.Column && e.Ref.Source == nil:
		b.resolve(e, s)
		return
	case e.Op == rel.Param:
		if value, given := b.params[e.Name]; given {
			name := e.Text
			*e = *literal(value)
			e.Text = name
			return
		}
		s.query.Unclear = true
	case e.Op == rel.Divide && b.keepsFractions:
		e.Op = rel.Ratio
	case e.Query != nil:
		b.query(e.Query, s)
	case e.Window != nil:
		b.window(e.Window, s.query)
	}
	e.Infer(b.dialect)
}

// window finds the named window that w builds on. A definition can only build on an earlier one.
func (b *binder) window(w *rel.Window, q *rel.Query) {
	for _, named := range q.Windows {
		if named == w {
			return
		}
		if w.BaseName != "" && strings.EqualFold(named.Name, w.BaseName) {
			w.Base = named
		}
	}
}
