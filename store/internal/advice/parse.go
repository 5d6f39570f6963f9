package advice

import (
	"fmt"
	"slices"
	"strings"

	"reckon/guard"
)

// A parser reads one list of tokens. It never fails: the engine judges the syntax,
// and what the parser does not know becomes an expression with no known value.
type parser struct {
	sql     string
	dialect guard.Dialect
	tokens  []guard.Token
	next    int
}

var (
	// Words that neither start an expression nor are an alias without AS.
	reserved  = words("select from where group having order limit union intersect except on using join as when then else and or values")
	joinWords = words("natural left right full outer inner cross")
	// Words that may follow a table and are not its alias.
	afterTable = words("indexed not with for tablesample match_recognize")
)

func (p *parser) inside(group guard.Token) *parser {
	return &parser{sql: p.sql, dialect: p.dialect, tokens: group.Inner}
}

func (p *parser) done() bool { return p.next >= len(p.tokens) }

// peek returns the token n places ahead, or an empty symbol.
func (p *parser) peek(n int) guard.Token {
	if p.next+n >= len(p.tokens) {
		return guard.Token{Kind: guard.Symbol}
	}
	return p.tokens[p.next+n]
}

func (p *parser) pop() guard.Token {
	t := p.peek(0)
	p.next = min(p.next+1, len(p.tokens))
	return t
}

// take moves past the given words or symbols if they all come next.
func (p *parser) take(texts ...string) bool {
	for i, text := range texts {
		if !p.peek(i).Is(text) {
			return false
		}
	}
	p.next += len(texts)
	return true
}

func (p *parser) atGroup() bool { return p.peek(0).Kind == guard.Group }

// word returns t in lower case if it is a bare word, and otherwise "".
func word(t guard.Token) string {
	if t.Kind != guard.Word {
		return ""
	}
	return strings.ToLower(t.Text)
}

func isName(t guard.Token) bool {
	return t.Kind == guard.Word || t.Kind == guard.Name || t.Kind == guard.String
}

// holdsQuery reports whether a group holds a query rather than expressions or a join.
func holdsQuery(group guard.Token) bool {
	return slices.ContainsFunc(group.Inner, func(t guard.Token) bool {
		return t.Is("select") || t.Is("values") || t.Is("table") || t.Is("union") || t.Is("intersect") || t.Is("except")
	})
}

// names reads a list of names in parentheses, if one comes next.
func (p *parser) names() []string {
	var names []string
	if p.atGroup() {
		for _, t := range p.pop().Inner {
			if isName(t) {
				names = append(names, t.Value())
			}
		}
	}
	return names
}

func (p *parser) query() *query {
	q := &query{}
	for more := p.take("with"); more; more = p.take(",") {
		p.take("recursive")
		c := &cte{name: p.pop().Value()}
		c.columns = p.names()
		p.take("as")
		p.take("not")
		p.take("materialized")
		c.query = p.inside(p.pop()).query()
		q.with = append(q.with, c)
	}
	for {
		q.cores = append(q.cores, p.cores()...)
		if p.take("union", "all") {
			continue
		}
		if !p.take("union") && !p.take("intersect") && !p.take("except") {
			break
		}
		q.sets = true
		_ = p.take("all") || p.take("distinct")
	}
	if p.take("order", "by") {
		q.orderBy = p.loose(p.atLimit)
	}
	q.limits = p.loose(p.done)
	return q
}

func (p *parser) atLimit() bool {
	t, next := p.peek(0), p.peek(1)
	return t.Is("limit") || t.Is("offset") && next.Kind == guard.Number || t.Is("fetch") && (next.Is("first") || next.Is("next"))
}

func (p *parser) atWindow() bool { return p.peek(0).Is("window") && p.peek(2).Is("as") }

func (p *parser) atCoreEnd() bool {
	t := p.peek(0)
	return p.done() || p.atLimit() || t.Is("order") || t.Is("union") || t.Is("intersect") || t.Is("except")
}

func (p *parser) atClause() bool {
	t := p.peek(0)
	return p.atCoreEnd() || p.atWindow() || t.Is("from") || t.Is("where") || t.Is("group") || t.Is("having")
}

// cores reads one operand of a set operator. VALUES gives a core for each row.
func (p *parser) cores() []*core {
	c := &core{}
	switch {
	case p.atGroup():
		c.nested = p.inside(p.pop()).query()
	case p.take("values"):
		return p.rows()
	case p.take("table"):
		c.items = []item{{}}
		p.from(c)
	case p.take("select"):
		c.distinct = p.take("distinct")
		p.take("all")
		for more := true; more; more = p.take(",") {
			c.items = append(c.items, p.item())
		}
	}
	for !p.atCoreEnd() {
		switch {
		case p.take("from"):
			p.from(c)
		case p.take("where"):
			c.conditions = append(c.conditions, p.expr(0))
		case p.take("group", "by"):
			c.groupBy = p.loose(p.atClause)
		case p.take("having"):
			c.having = append(c.having, p.expr(0))
		case p.atWindow():
			p.windows(c)
		default:
			p.pop()
			c.rest = append(c.rest, p.loose(p.atClause)...)
			c.odd = true
		}
	}
	return []*core{c}
}

func (p *parser) windows(c *core) {
	c.windows = map[string][]*expr{}
	for more := p.take("window"); more; more = p.take(",") {
		name, e := strings.ToLower(p.pop().Value()), &expr{}
		p.take("as")
		p.window(e)
		if e.over != "" {
			e.partition = c.windows[e.over]
		}
		c.windows[name], c.rest = e.partition, append(c.rest, e.rest...)
	}
}

func (p *parser) rows() []*core {
	var rows []*core
	for more := true; more; more = p.take(",") {
		row := p.expr(0)
		cells := []*expr{row}
		if row.op == opRow {
			cells = row.args
		}
		c := &core{}
		for i, cell := range cells {
			c.items = append(c.items, item{expr: cell, alias: fmt.Sprint("column", i+1)})
		}
		rows = append(rows, c)
	}
	return rows
}

func (p *parser) item() item {
	if p.take("*") {
		return item{}
	}
	if p.peek(1).Is(".") && p.peek(2).Is("*") {
		table := p.pop().Value()
		p.take(".", "*")
		return item{table: table}
	}
	it := item{expr: p.expr(0)}
	it.alias = p.alias()
	if rest := p.loose(func() bool { return p.atClause() || p.peek(0).Is(",") }); len(rest) > 0 {
		it.expr = &expr{op: opOther, args: append(rest, it.expr)}
	}
	return it
}

func (p *parser) alias() string {
	if t := p.peek(0); p.take("as") || isName(t) && !reserved[word(t)] && !p.atClause() {
		return p.pop().Value()
	}
	return ""
}

// from adds the sources of a FROM clause to c. Joins in parentheses are flattened.
func (p *parser) from(c *core) {
	for s := (&source{}); s != nil; s = p.join(c) {
		switch t := p.pop(); {
		case t.Kind == guard.Group && !holdsQuery(t):
			first := len(c.sources)
			p.inside(t).from(c)
			if inner := c.sources[first:]; len(inner) == 1 {
				inner[0].natural, inner[0].keepsOwn = s.natural, s.keepsOwn
				s, c.sources = inner[0], c.sources[:first]
				break
			}
			c.odd = c.odd || s.natural || p.peek(0).Is("using")
			if p.tableAlias() != "" {
				c.odd = true
			}
			continue
		case t.Kind == guard.Group:
			s.query = p.inside(t).query()
		default:
			for s.name = t.Value(); p.take("."); s.qualified = true {
				s.name = p.pop().Value()
			}
			if p.atGroup() {
				s.call = p.operand()
				p.take("with", "ordinality")
			}
		}
		if alias := p.tableAlias(); alias != "" {
			s.alias, s.columns = alias, p.names()
		}
		c.sources = append(c.sources, s)
	}
}

func (p *parser) tableAlias() string {
	if next := word(p.peek(0)); joinWords[next] || afterTable[next] {
		return ""
	}
	return p.alias()
}

// join reads from the end of one source to the start of the next, which it
// returns. At the end of the FROM clause it returns nil.
func (p *parser) join(c *core) *source {
	next := &source{}
	for !p.atClause() {
		switch t := p.pop(); {
		case t.Is(","), t.Is("join"):
			return next
		case t.Is("on"):
			c.conditions = append(c.conditions, p.expr(0))
		case t.Is("using"):
			c.sources[len(c.sources)-1].using = p.names()
		case joinWords[word(t)]:
			next.natural = next.natural || t.Is("natural")
			next.keepsOwn = next.keepsOwn || t.Is("right") || t.Is("full")
		default:
			c.odd = true
		}
	}
	return nil
}
