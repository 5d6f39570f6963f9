package parse

import (
	"strings"

	"reckon/guard"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// How tightly operators bind.
const (
	bindOr = iota + 1
	bindAnd
	bindNot
	bindCompare
	bindConcat
	bindAdd
	bindMultiply
	bindSign
)

var binding = map[string]int{
	"or": bindOr, "and": bindAnd,
	"=": bindCompare, "<>": bindCompare, "!=": bindCompare,
	"<": bindCompare, "<=": bindCompare, ">": bindCompare, ">=": bindCompare,
	"is": bindCompare, "in": bindCompare, "between": bindCompare, "like": bindCompare, "not": bindCompare,
	"||": bindConcat, "+": bindAdd, "-": bindAdd, "*": bindMultiply, "/": bindMultiply, "%": bindMultiply,
}

// Words between the expressions of a window, a GROUP BY or a call such as trim(BOTH x FROM y).
var fillers = strings.Fields(`partition by asc desc nulls rows range groups between unbounded preceding following
	distinct all both leading trailing for grouping sets , *`)

// all returns every expression among the tokens.
func (p *parser) all() []*rel.Expr { return p.loose(p.done) }

// loose returns the expressions up to where stop holds, skipping commas and keywords.
func (p *parser) loose(stop func() bool) []*rel.Expr {
	var list []*rel.Expr
	for !p.done() && !stop() {
		if p.at(reserved...) || p.at(fillers...) {
			p.pop()
		} else {
			list = append(list, p.expr(0))
		}
	}
	return list
}

// order reads the terms of an ORDER BY, up to where stop holds.
func (p *parser) order(stop func() bool) []rel.Order {
	var terms []rel.Order
	for more := true; more && !p.done() && !stop(); more = p.take(",") {
		term := rel.Order{Expr: p.expr(0)}
		p.take("asc")
		term.Descending = p.take("desc")
		if p.take("nulls") {
			term.Nulls = strings.ToUpper(p.pop().Text)
		}
		terms = append(terms, term)
	}
	return terms
}

// since sets e.Text to the SQL that was read since the token at start, and returns e.
func (p *parser) since(start int, e *rel.Expr) *rel.Expr {
	if start < p.next {
		last := p.tokens[p.next-1]
		e.Text = p.sql[p.tokens[start].Pos : last.Pos+len(last.Text)]
	}
	return e
}

// expr reads an expression whose operators bind more tightly than the level above.
func (p *parser) expr(above int) *rel.Expr {
	start := p.next
	left := p.operand()
	for {
		if p.take("at", "time", "zone") {
			left = p.since(start, &rel.Expr{Op: rel.Other, Args: []*rel.Expr{left, p.operand()}})
		}
		t := p.peek(0)
		if t.Kind != guard.Word && t.Kind != guard.Symbol || binding[strings.ToLower(t.Text)] <= above {
			return left
		}
		left = p.since(start, p.infix(left))
	}
}

// infix reads an operator and what follows it.
func (p *parser) infix(left *rel.Expr) *rel.Expr {
	e := &rel.Expr{Op: rel.Other, Args: []*rel.Expr{left}, Negated: p.take("not")}
	switch name := strings.ToLower(p.pop().Text); {
	case name == "in":
		e.Op = rel.In
		if group := p.pop(); holdsQuery(group) {
			e.Query = p.inside(group).query()
		} else {
			e.Args = append(e.Args, p.inside(group).all()...)
		}
		return e
	case name == "between":
		e.Op, e.Args = rel.Between, append(e.Args, p.expr(bindCompare))
		p.take("and")
	case name == "is":
		not := p.take("not")
		e.Op, e.Negated = rel.Is, not != p.take("distinct", "from")
	case name == "like":
		e.Op, e.Name, e.Args = rel.Like, name, append(e.Args, p.expr(bindCompare))
		if !p.take("escape") {
			return e
		}
	case !e.Negated:
		return infix(rel.Op(strings.ToUpper(strings.Replace(name, "!=", "<>", 1))), left, p.expr(binding[name]))
	}
	e.Args = append(e.Args, p.expr(bindCompare))
	return e
}

// operand reads an expression with no infix operator. It moves on unless a reserved word comes next.
func (p *parser) operand() *rel.Expr {
	if p.at(reserved...) {
		return &rel.Expr{Op: rel.Other}
	}
	start := p.next
	t, e := p.pop(), &rel.Expr{Op: rel.Other}
	switch word := strings.ToLower(t.Value()); {
	case t.Kind == guard.Group && holdsQuery(t):
		e.Op, e.Query = rel.Subquery, p.inside(t).query()
	case t.Kind == guard.Group:
		e.Op, e.Args = rel.Row, p.inside(t).all()
		if len(e.Args) == 1 {
			return e.Args[0]
		}
	case t.Kind == guard.Number:
		e = number(t.Text)
	case t.Kind == guard.String && t.Text[0] == '\'':
		e.Op, e.Value = rel.Literal, table.Text(t.Value())
	case t.Kind == guard.Param:
		e.Op, e.Name = rel.Param, t.Text[1:]
	case t.Is("null"):
		e = null()
	case t.Is("not"):
		e = prefix(word, p.expr(bindNot))
	case t.Is("-"), t.Is("+"):
		e = prefix(word, p.expr(bindSign))
	case t.Is("case"):
		e = p.cases()
	case t.Is("exists") && p.atGroup():
		e.Op, e.Query = rel.Exists, p.inside(p.pop()).query()
	case t.Is("current_date"), t.Is("current_timestamp"):
		e.Op, e.Name = rel.Call, word
	case t.Kind == guard.Word && p.peek(0).Kind == guard.String:
		e.Op, e.Name, e.Args = rel.Cast, word, []*rel.Expr{p.operand()}
		if t.Is("interval") {
			p.pop() // its unit
		}
	case isName(t) && strings.HasPrefix(p.peek(0).Text, "("):
		e = p.call(word)
	case isName(t):
		e.Op, e.Name = rel.Column, t.Value()
		for p.take(".") {
			e.Table, e.Name = e.Name, p.pop().Value()
		}
	}
	for p.atGroup() && p.peek(0).Text[0] == '[' {
		e = &rel.Expr{Op: rel.Other, Args: append(p.inside(p.pop()).all(), e)}
	}
	return p.since(start, e)
}

func (p *parser) cases() *rel.Expr {
	e := &rel.Expr{Op: rel.Case}
	if !p.at("when") {
		e.Op, e.Args = rel.Switch, []*rel.Expr{p.expr(0)}
	}
	for p.take("when") {
		test := p.expr(0)
		p.take("then")
		e.Args = append(e.Args, test, p.expr(0))
	}
	otherwise := null()
	if p.take("else") {
		otherwise = p.expr(0)
	}
	p.take("end")
	e.Args = append(e.Args, otherwise)
	return e
}

func (p *parser) call(name string) *rel.Expr {
	e := &rel.Expr{Op: rel.Call, Name: name}
	if holdsQuery(p.peek(0)) { // as in x > ALL (SELECT ...)
		e.Args = []*rel.Expr{p.operand()}
		return e
	}
	in := p.inside(p.pop())
	switch name {
	case "cast", "try_cast":
		return in.cast()
	case "extract":
		e.Name = strings.ToLower(in.pop().Text)
	}
	e.Distinct = in.take("distinct")
	e.Args = in.loose(func() bool { return in.at("order") })
	if p.take("within", "group") {
		in = p.inside(p.pop())
	}
	if in.take("order", "by") {
		e.OrderBy = in.order(in.done)
	}
	if p.peek(1).Kind == guard.Group && p.take("filter") {
		filter := p.inside(p.pop())
		filter.take("where")
		e.Filter = filter.expr(0)
	}
	_ = p.take("ignore", "nulls") || p.take("respect", "nulls")
	// OVER can also be an alias.
	if next := p.peek(1); (next.Kind == guard.Group || isName(next) && !next.Is("from")) && p.take("over") {
		e.Window = p.window("")
	}
	return e
}

// cast reads what stands between the parentheses of a CAST.
func (p *parser) cast() *rel.Expr {
	e := &rel.Expr{Op: rel.Cast, Args: []*rel.Expr{p.expr(0)}}
	p.take("as")
	var words []string
	for !p.done() {
		if t := p.pop(); isName(t) {
			words = append(words, strings.ToLower(t.Value()))
		}
	}
	e.Name = strings.Join(words, " ")
	return e
}

// window reads a window's name or its definition.
func (p *parser) window(name string) *rel.Window {
	w := &rel.Window{Name: name}
	if !p.atGroup() {
		w.BaseName, w.OnlyBase = p.pop().Value(), true
		return w
	}
	in := p.inside(p.pop())
	atFrame := func() bool { return in.at("rows", "range", "groups") }
	if isName(in.peek(0)) && !in.at("partition", "order") && !atFrame() {
		w.BaseName = in.pop().Value()
	}
	if in.take("partition", "by") {
		w.Partition = in.loose(func() bool { return in.at("order") || atFrame() })
	}
	if in.take("order", "by") {
		w.OrderBy = in.order(atFrame)
	}
	if start := in.next; atFrame() {
		in.next = len(in.tokens)
		w.Frame = in.since(start, &rel.Expr{}).Text
	}
	return w
}
