package advice

import (
	"slices"
	"strings"

	"reckon/guard"
)

// How tightly operators bind.
const (
	bindOr = iota + 1
	bindAnd
	bindNot
	bindEqual
	bindOrder
	bindBits
	bindAdd
	bindMultiply
	bindConcat
	bindCollate
	bindSign
)

var binding = map[string]int{
	"or": bindOr, "and": bindAnd,
	"=": bindEqual, "==": bindEqual, "<>": bindEqual, "!=": bindEqual, "is": bindEqual, "in": bindEqual,
	"between": bindEqual, "like": bindEqual, "glob": bindEqual, "regexp": bindEqual, "match": bindEqual,
	"isnull": bindEqual, "notnull": bindEqual, "not": bindEqual,
	"<": bindOrder, "<=": bindOrder, ">": bindOrder, ">=": bindOrder,
	"&": bindBits, "|": bindBits, "<<": bindBits, ">>": bindBits,
	"+": bindAdd, "-": bindAdd, "*": bindMultiply, "/": bindMultiply, "%": bindMultiply,
	"||": bindConcat, "->": bindConcat, "->>": bindConcat, "collate": bindCollate,
}

// Words between the expressions of a window, an ORDER BY, a LIMIT or a call such as trim(BOTH x FROM y).
var fillers = words(`partition by asc desc nulls rows range groups between unbounded preceding following
	exclude ties others distinct all both leading trailing for grouping sets offset fetch only`)

// all returns every expression among the tokens.
func (p *parser) all() []*expr { return p.loose(p.done) }

// loose returns the expressions up to where stop holds, skipping commas and keywords.
func (p *parser) loose(stop func() bool) []*expr {
	var list []*expr
	for !p.done() && !stop() {
		t := p.peek(0)
		if reserved[word(t)] || fillers[word(t)] || t.Is(",") || t.Is("*") {
			p.pop()
		} else {
			list = append(list, p.expr(0))
		}
	}
	return list
}

// since gives e the text from the token at start up to the next one.
func (p *parser) since(start int, e *expr) *expr {
	if start < p.next {
		last := p.tokens[p.next-1]
		e.text = p.sql[p.tokens[start].Pos : last.Pos+len(last.Text)]
	}
	return e
}

// expr reads an expression whose operators bind more tightly than above.
func (p *parser) expr(above int) *expr {
	start := p.next
	left := p.operand()
	for {
		if p.take("at", "time", "zone") {
			left = p.since(start, &expr{op: opOther, args: []*expr{left, p.operand()}})
		}
		t := p.peek(0)
		if t.Kind != guard.Word && t.Kind != guard.Symbol || binding[strings.ToLower(t.Text)] <= above {
			return left
		}
		left = p.since(start, p.infix(left))
	}
}

// infix reads an operator and what follows it.
func (p *parser) infix(left *expr) *expr {
	e := &expr{args: []*expr{left}, negated: p.take("not")}
	name := strings.ToLower(p.pop().Text)
	e.op = op(name)
	switch name {
	case "isnull", "notnull", "null":
		e.op, e.negated, e.args = opIs, name != "isnull", append(e.args, &expr{op: opNull})
		return e
	case "collate":
		e.name = strings.ToLower(p.pop().Value())
		return e
	case "in":
		e.args = append(e.args, p.members()...)
		return e
	case "between":
		e.args = append(e.args, p.expr(bindEqual))
		p.take("and")
	case "is":
		e.negated = p.take("not") != p.take("distinct", "from")
	case "like", "glob", "regexp", "match":
		e.op, e.name = opLike, name
	case "==":
		e.op = "="
	case "!=":
		e.op = "<>"
	default:
		if binding[name] == 0 || e.negated {
			e.op = opOther
		}
	}
	e.args = append(e.args, p.expr(max(binding[name], bindOr)))
	if e.op == opLike && p.take("escape") {
		e.rest = []*expr{p.expr(bindEqual)}
	}
	return e
}

// members reads what follows IN: a list, a subquery or a table.
func (p *parser) members() []*expr {
	if t := p.peek(0); t.Kind == guard.Group && !holdsQuery(t) {
		return p.inside(p.pop()).all()
	}
	e := p.operand()
	if e.op == opColumn && p.dialect == guard.SQLite {
		whole := &core{items: []item{{}}, sources: []*source{{name: e.name, qualified: e.table != ""}}}
		e = &expr{op: opQuery, text: e.text, query: &query{cores: []*core{whole}}}
	}
	return []*expr{e}
}

// operand reads an expression with no infix operator. It moves on unless a reserved word comes next.
func (p *parser) operand() *expr {
	if reserved[word(p.peek(0))] {
		return &expr{op: opOther}
	}
	start := p.next
	t := p.pop()
	e := &expr{op: opOther}
	switch {
	case t.Kind == guard.Group && holdsQuery(t):
		e.op, e.query = opQuery, p.inside(t).query()
	case t.Kind == guard.Group:
		if e.op, e.args = opRow, p.inside(t).all(); len(e.args) == 1 {
			return e.args[0]
		}
	case t.Kind == guard.Number:
		e.op, e.name = opNumber, t.Text
	case t.Kind == guard.String && !p.peek(0).Is("."):
		if t.Text[0] == '\'' {
			e.op, e.name = opString, t.Value()
		}
	case t.Is("null"):
		e.op = opNull
	case t.Is("not"):
		e.op, e.args = opNot, []*expr{p.expr(bindNot)}
	case t.Is("-"), t.Is("+"), t.Is("~"):
		e.op, e.args = opSign, []*expr{p.expr(bindSign)}
	case t.Is("case"):
		p.cases(e)
	case t.Is("exists") && p.atGroup():
		e.op, e.query = opExists, p.inside(p.pop()).query()
	case t.Is("current_date"), t.Is("current_timestamp"):
		e.op, e.name = opCall, word(t)
	case p.dialect == guard.Trino && t.Kind == guard.Word && p.peek(0).Kind == guard.String:
		e.op, e.name, e.args = opCast, word(t), []*expr{p.operand()}
		if t.Is("interval") {
			p.pop() // its unit
		}
	case isName(t) && strings.HasPrefix(p.peek(0).Text, "("):
		p.call(e, strings.ToLower(t.Value()))
	case isName(t):
		for e.op, e.name = opColumn, t.Value(); p.take("."); {
			e.table, e.name = e.name, p.pop().Value()
		}
	}
	for p.dialect == guard.Trino && p.atGroup() && p.peek(0).Text[0] == '[' {
		e = &expr{op: opOther, args: append(p.inside(p.pop()).all(), e)}
	}
	return p.since(start, e)
}

func (p *parser) cases(e *expr) {
	e.op = opCase
	if !p.peek(0).Is("when") {
		e.subject = p.expr(0)
	}
	for p.take("when") {
		e.rest = append(e.rest, p.expr(0))
		p.take("then")
		e.args = append(e.args, p.expr(0))
	}
	if p.take("else") {
		e.args = append(e.args, p.expr(0))
	}
	p.take("end")
}

func (p *parser) call(e *expr, name string) {
	group := p.peek(0)
	e.op, e.name = opCall, name
	if holdsQuery(group) { // as in x > ALL (SELECT ...)
		e.args = []*expr{p.operand()}
		return
	}
	in := p.inside(p.pop())
	if name == "cast" || name == "try_cast" {
		e.op, e.args = opCast, []*expr{in.expr(0)}
		for e.name = ""; !in.done(); {
			if t := in.pop(); isName(t) && !t.Is("as") && len(e.name) < maxShown {
				e.name = strings.TrimSpace(e.name + " " + strings.ToLower(t.Value()))
			}
		}
		return
	}
	if name == "extract" {
		e.name = word(in.pop())
	}
	e.distinct = in.take("distinct")
	e.args = in.loose(func() bool { return in.peek(0).Is("order") })
	e.rest = in.all()
	for p.take("within", "group") || p.peek(1).Kind == guard.Group && p.take("filter") {
		e.rest = append(e.rest, p.inside(p.pop()).all()...)
	}
	_ = p.take("ignore", "nulls") || p.take("respect", "nulls")
	// OVER can also be an alias.
	if next := p.peek(1); (next.Kind == guard.Group || isName(next) && !reserved[word(next)]) && p.take("over") {
		p.window(e)
	}
}

// window reads a window's name or its definition into e.
func (p *parser) window(e *expr) {
	e.window = true
	if !p.atGroup() {
		e.over = strings.ToLower(p.pop().Value())
		return
	}
	in := p.inside(p.pop())
	if first := in.peek(0); isName(first) && !fillers[word(first)] && !first.Is("order") {
		e.over = strings.ToLower(in.pop().Value())
	}
	if in.take("partition", "by") {
		e.partition = in.loose(func() bool { return in.peek(0).Is("order") })
	}
	e.rest = slices.Concat(e.rest, e.partition, in.all())
}
