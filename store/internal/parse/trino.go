package parse

import (
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/rel"
)

// A parser reads one list of tokens in Trino's dialect. It never fails: the cluster judges the
// syntax, and what the parser does not know becomes an expression of the form rel.Other.
type parser struct {
	sql    string
	tokens []guard.Token
	next   int
}

func trinoQuery(sql string, tokens []guard.Token) *rel.Query {
	p := &parser{sql: sql, tokens: slices.DeleteFunc(tokens, func(t guard.Token) bool { return t.Is(";") })}
	return p.query()
}

var (
	// Words that neither start an expression nor are an alias without AS.
	reserved = strings.Fields(`select from where group having order limit union intersect except on using join
		as when then else and or values`)
	joinKinds = map[string]rel.JoinKind{
		"left": rel.LeftJoin, "right": rel.RightJoin, "full": rel.FullJoin, "cross": rel.CrossJoin,
	}
	joinWords = strings.Fields("natural left right full outer inner cross")
	// Words that may follow a table and are not its alias.
	afterTable = strings.Fields("with for tablesample match_recognize")
)

func (p *parser) inside(group guard.Token) *parser { return &parser{sql: p.sql, tokens: group.Inner} }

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

// at reports whether one of the words comes next.
func (p *parser) at(words ...string) bool { return slices.ContainsFunc(words, p.peek(0).Is) }

func (p *parser) atGroup() bool { return p.peek(0).Kind == guard.Group }

func isName(t guard.Token) bool { return t.Kind == guard.Word || t.Kind == guard.Name }

// holdsQuery reports whether a group holds a query rather than expressions or a join.
func holdsQuery(group guard.Token) bool {
	return slices.ContainsFunc(group.Inner, func(t guard.Token) bool {
		return slices.ContainsFunc([]string{"select", "values", "union", "intersect", "except"}, t.Is)
	}) || len(group.Inner) > 1 && group.Inner[0].Is("table") && isName(group.Inner[1])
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

func (p *parser) query() *rel.Query {
	var with []*rel.CTE
	recursive := p.peek(1).Is("recursive")
	for more := p.take("with"); more; more = p.take(",") {
		p.take("recursive")
		cte := &rel.CTE{Name: p.pop().Value()}
		cte.Columns = p.names()
		p.take("as")
		cte.Query = p.inside(p.pop()).query()
		with = append(with, cte)
	}
	q := p.arm()
	if p.at("union", "intersect", "except") {
		q = &rel.Query{Arms: []*rel.Query{q}}
	}
	for p.at("union", "intersect", "except") {
		operator := strings.ToUpper(p.pop().Text)
		if p.take("all") {
			operator += " ALL"
		}
		p.take("distinct")
		q.Arms, q.Operators = append(q.Arms, p.arm()), append(q.Operators, operator)
	}
	q.With, q.Recursive = with, recursive
	if p.take("order", "by") {
		q.OrderBy = p.order(p.atLimit)
	}
	p.limits(q)
	return q
}

func (p *parser) limits(q *rel.Query) {
	for !p.done() {
		switch {
		case p.take("offset"):
			q.Offset = p.expr(0)
		case p.take("limit", "all"):
		case p.take("limit"), p.take("fetch", "first"), p.take("fetch", "next"):
			q.Limit = number("1")
			if !p.at("row", "rows") {
				q.Limit = p.expr(0)
			}
		default:
			q.Unclear = p.pop().Is("ties") || q.Unclear
		}
	}
}

func (p *parser) atLimit() bool {
	next := p.peek(1)
	return p.at("limit") ||
		p.at("offset") && next.Kind == guard.Number ||
		p.at("fetch") && (next.Is("first") || next.Is("next"))
}

func (p *parser) atWindow() bool { return p.at("window") && p.peek(2).Is("as") }

func (p *parser) atArmEnd() bool {
	return p.done() || p.atLimit() || p.at("order", "union", "intersect", "except")
}

func (p *parser) atClause() bool {
	return p.atArmEnd() || p.atWindow() || p.at("from", "where", "group", "having")
}

// arm reads one operand of a set operator.
func (p *parser) arm() *rel.Query {
	q := &rel.Query{}
	switch {
	case p.atGroup():
		q.Arms = []*rel.Query{p.inside(p.pop()).query()}
		return q
	case p.take("values"):
		return p.rows()
	case p.take("table"):
		return selectAll(p.source())
	case p.take("select"):
		q.Distinct = p.take("distinct")
		p.take("all")
		for more := true; more; more = p.take(",") {
			q.Outputs = append(q.Outputs, p.output())
		}
	}
	for !p.atArmEnd() {
		switch {
		case p.take("from"):
			p.from(q)
		case p.take("where"):
			q.Where = p.expr(0)
		case p.take("group", "by"):
			q.GroupBy = p.loose(p.atClause)
		case p.take("having"):
			q.Having = p.expr(0)
		case p.atWindow():
			for more := p.take("window"); more; more = p.take(",") {
				name := p.pop().Value()
				p.take("as")
				q.Windows = append(q.Windows, p.window(name))
			}
		default:
			p.pop()
			q.Stray, q.Unclear = append(q.Stray, p.loose(p.atClause)...), true
		}
	}
	return q
}

func (p *parser) rows() *rel.Query {
	q := &rel.Query{}
	for more := true; more; more = p.take(",") {
		row := []*rel.Expr{p.expr(0)}
		if row[0].Op == rel.Row {
			row = row[0].Args
		}
		q.Rows = append(q.Rows, row)
	}
	return q
}

func (p *parser) output() *rel.Output {
	if p.take("*") {
		return &rel.Output{Expr: &rel.Expr{Op: rel.Star}}
	}
	if p.peek(1).Is(".") && p.peek(2).Is("*") {
		star := &rel.Expr{Op: rel.Star, Table: p.pop().Value()}
		p.take(".", "*")
		return &rel.Output{Expr: star}
	}
	o := &rel.Output{Expr: p.expr(0)}
	o.Name = p.alias()
	o.Aliased = o.Name != ""
	if rest := p.loose(func() bool { return p.atClause() || p.at(",") }); len(rest) > 0 {
		o.Expr = &rel.Expr{Op: rel.Other, Args: append(rest, o.Expr)}
	}
	return o
}

func (p *parser) alias() string {
	if p.take("as") || isName(p.peek(0)) && !p.at(reserved...) && !p.atClause() {
		return p.pop().Value()
	}
	return ""
}

// from adds the sources of a FROM clause to q. Joins in parentheses are flattened.
func (p *parser) from(q *rel.Query) {
	for kind, more := rel.InnerJoin, true; more; kind, more = p.join(q) {
		first := len(q.From)
		if p.atGroup() && !holdsQuery(p.peek(0)) {
			p.inside(p.pop()).from(q)
		} else {
			q.Read(p.source())
		}
		s, alias := q.From[first], p.tableAlias()
		s.Join = kind
		if len(q.From) > first+1 {
			q.Unclear = q.Unclear || alias != "" || p.at("using")
		} else if alias != "" {
			s.Alias, s.Renames = alias, p.names()
		}
	}
}

func (p *parser) source() *rel.Source {
	if p.atGroup() {
		return &rel.Source{Query: p.inside(p.pop()).query()}
	}
	s := &rel.Source{Name: p.pop().Value()}
	for p.take(".") {
		s.Schema, s.Name = s.Name, p.pop().Value()
	}
	if p.atGroup() {
		s.Call = p.operand()
		p.take("with", "ordinality")
	}
	return s
}

func (p *parser) tableAlias() string {
	if p.at(joinWords...) || p.at(afterTable...) {
		return ""
	}
	return p.alias()
}

// join reads from the end of one source to the start of the next. It reports false at the end of the FROM clause.
func (p *parser) join(q *rel.Query) (kind rel.JoinKind, more bool) {
	last := q.From[len(q.From)-1]
	for !p.atClause() {
		switch t := p.pop(); {
		case t.Is(","), t.Is("join"):
			return kind, true
		case t.Is("on"):
			last.On = joined(last.On, p.expr(0))
		case t.Is("using"):
			last.Using = p.names()
		case t.Is("outer"), t.Is("inner"):
		case joinKinds[strings.ToLower(t.Text)] != "":
			kind = joinKinds[strings.ToLower(t.Text)]
		default:
			q.Unclear = true
		}
	}
	return kind, false
}
