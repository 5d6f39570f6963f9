package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A checker walks one statement and finds every query in it.
type checker struct {
	Rules
	known map[string]string // the spelling in Rules of each table name, by that name in lower case
	ctes  map[string]int    // for each name in lower case, how many WITH clauses in scope define it
	uses  []use
}

// query checks a SELECT and the WITH clause before it.
func (c *checker) query(tokens []Token) error {
	ctes, rest, err := splitWith(tokens)
	if err != nil {
		return err
	}
	switch first := at(rest, 0); {
	case first.isAny("SELECT", "VALUES"), c.Dialect == Trino && (first.Is("TABLE") || first.Kind == Group):
	case first.Kind == Group:
		return errors.New("A SELECT cannot stand in parentheses here. " +
			"Remove them, or write SELECT * FROM (SELECT ...).")
	case first.Text == "":
		return errors.New("A SELECT is missing. Write WITH name AS (SELECT ...) SELECT ... FROM name.")
	default:
		return fmt.Errorf("Only SELECT can run, since the data is read-only, and this starts with %.40q. "+
			"Send one SELECT, with or without WITH.", first.Text)
	}

	// In SQLite each CTE sees all those of its clause. On Trino it sees the earlier
	// ones, and itself only under RECURSIVE: any other name is a real table there.
	defined := 0
	define := func(count int) {
		for ; defined < count; defined++ {
			c.ctes[ctes[defined].name]++
		}
	}
	for i, cte := range ctes {
		if c.Dialect == SQLite {
			define(len(ctes))
		} else if tokens[1].Is("RECURSIVE") {
			define(i + 1)
		}
		if err := c.query(cte.body); err != nil {
			return err
		}
		define(i + 1)
	}
	end := c.scopeEnd(rest)
	if err := c.level(rest[:end], inExpression); err != nil {
		return err
	}
	for _, cte := range ctes {
		c.ctes[cte.name]--
	}
	if end < len(rest) {
		return c.level(rest[end:], inExpression)
	}
	return nil
}

// scopeEnd returns how many of a query's tokens see its CTEs. SQLite turns a
// compound with ORDER BY ... COLLATE into a subquery, which takes the WITH clause
// along and leaves the LIMIT outside, where a CTE's name means the real table.
func (c *checker) scopeEnd(tokens []Token) int {
	var compound, ordered, collated bool
	for i, t := range tokens {
		compound = compound || t.isAny("UNION", "INTERSECT", "EXCEPT")
		ordered = ordered || compound && t.Is("ORDER")
		collated = collated || ordered && strings.Contains(lowerASCII(t.Text), "collate")
		if collated && t.Is("LIMIT") && c.Dialect == SQLite {
			return i
		}
	}
	return len(tokens)
}

// A cte is a table that a WITH clause defines.
type cte struct {
	name string // in lower case
	body []Token
}

// splitWith splits a leading WITH clause, if there is one, from the statement after it.
func splitWith(tokens []Token) (ctes []cte, rest []Token, err error) {
	if !at(tokens, 0).Is("WITH") {
		return nil, tokens, nil
	}
	i := 1
	skip := func(text string) bool {
		found := at(tokens, i).Is(text)
		if found {
			i++
		}
		return found
	}
	skip("RECURSIVE")
	for {
		name := at(tokens, i)
		i++
		if at(tokens, i).Kind == Group && !slices.ContainsFunc(tokens[i].Inner, Token.isGroup) {
			i++ // the names of its columns
		}
		as := skip("AS")
		skip("NOT")
		skip("MATERIALIZED")
		if !name.isName() || !as || at(tokens, i).Kind != Group {
			return nil, nil, fmt.Errorf("WITH can only name queries, and what starts at %.40q is not one. "+
				"Write WITH a AS (SELECT ...), b AS (SELECT ...) SELECT ...", name.Text)
		}
		ctes = append(ctes, cte{lowerASCII(name.Value()), tokens[i].Inner})
		i++
		if !skip(",") {
			return ctes, tokens[i:], nil
		}
	}
}

// isQuery reports whether a group holds a query. It goes by reserved words, which can be nothing else.
func (c *checker) isQuery(group Token) bool {
	return c.Dialect == Trino && at(group.Inner, 0).Is("WITH") || slices.ContainsFunc(group.Inner, func(t Token) bool {
		return t.isAny("SELECT", "VALUES") || c.Dialect == Trino && t.Is("TABLE")
	})
}

// expression checks what tokens[i], a part of an expression, reads: the queries
// inside a group, or the table of SQLite's "x IN table".
func (c *checker) expression(tokens []Token, i int) error {
	t := tokens[i]
	if c.Dialect == SQLite && t.Is("IN") && at(tokens, i+1).isName() {
		source, _ := readSource(tokens, i+1)
		return c.allow(source)
	}
	if c.isQuery(t) {
		return c.query(t.Inner)
	}
	for j := range t.Inner {
		if err := c.expression(t.Inner, j); err != nil {
			return err
		}
	}
	return nil
}

// A source is a name in a FROM clause, such as orders, main.orders or json_each(...).
type source struct {
	path   []string
	called bool // arguments follow it
	use
}

// readSource reads the dotted name at tokens[i], and returns the index of its last token.
func readSource(tokens []Token, i int) (source, int) {
	path, start := []string{tokens[i].Value()}, tokens[i].Pos
	for at(tokens, i+1).Is(".") && at(tokens, i+2).isName() {
		i += 2
		path = append(path, tokens[i].Value())
	}
	return source{path, at(tokens, i+1).Kind == Group, use{start: start, end: tokens[i].Pos + len(tokens[i].Text)}}, i
}

// The table-valued functions that read nothing but their arguments.
var tableFunctions = [...][]string{
	SQLite: {"json_each", "json_tree", "jsonb_each", "jsonb_tree"},
	Trino:  {"unnest", "lateral"},
}

// allow accepts a CTE in scope, a table of the rules or a harmless table-valued function.
func (c *checker) allow(s source) error {
	qualifiers, name := s.path[:len(s.path)-1], lowerASCII(s.path[len(s.path)-1])
	sameName := func(a, b string) bool { return lowerASCII(a) == lowerASCII(b) }
	inSchema := len(qualifiers) <= len(c.Schema) &&
		slices.EqualFunc(qualifiers, c.Schema[len(c.Schema)-len(qualifiers):], sameName)
	table, known := c.known[name]
	switch {
	case len(qualifiers) == 0 && !s.called && c.ctes[name] > 0:
	case inSchema && !s.called && known:
		s.table = table
		c.uses = append(c.uses, s.use)
	case inSchema && (s.called || c.Dialect == SQLite) && slices.Contains(tableFunctions[c.Dialect], name):
	default:
		return &TableError{Name: strings.Join(s.path, ".")}
	}
	return nil
}
