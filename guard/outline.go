package guard

import (
	"errors"
	"fmt"
	"strings"

	"github.com/xwb1989/sqlparser"
)

// A place is the part of a query that a token is in.
type place int

const (
	inExpression place = iota // outside any FROM clause
	atTable                   // after FROM, JOIN or a comma between tables
	afterTable                // where an alias may come
	inCondition               // in ON, or anything else between a table and the next one
)

// An outline is one level of a query in the SQL that sqlparser reads: expressions
// are blanked, FROM is kept, and each name is replaced by a number. That parser
// follows MySQL on quotes and comments, so no text of the user's may reach it.
//
//	SELECT rank() OVER () FROM "orders" o LEFT JOIN [regions] r USING (region) EXCEPT SELECT 1
//	select 1 from `0` `1` join `2` `3` union select 1
type outline struct {
	text    strings.Builder
	sources map[string]source // by number; one with no path is a group, which is a level of its own
}

func (o *outline) add(s source) {
	number := fmt.Sprint(len(o.sources))
	o.sources[number] = s
	o.text.WriteString(" `" + number + "`")
}

// level checks one query level, and through its groups all those below it. It
// starts atTable for a join in parentheses.
func (c *checker) level(tokens []Token, where place) error {
	o := outline{sources: map[string]source{}}
	o.text.WriteString("select 1")
	if where == atTable {
		o.text.WriteString(" from")
	}
	for i := 0; i < len(tokens); i++ {
		var err error
		switch t := tokens[i]; {
		case c.Dialect == Trino && t.Is("TABLE") && at(tokens, i+1).Kind == Group:
			err = errors.New("TABLE(...) functions cannot be used, " +
				"since they can pass any statement on to another system. Select from the datasets.")
		case startsFrom(tokens, i), c.Dialect == Trino && t.Is("TABLE"):
			o.text.WriteString(" from")
			where = atTable
		case t.isAny("UNION", "INTERSECT", "EXCEPT"):
			o.text.WriteString(" union select 1")
			where = inExpression
		case where == inExpression, c.endsFrom(tokens, i):
			where, err = inExpression, c.expression(tokens, i)
		case t.isAny(",", "JOIN"):
			o.text.WriteString(" join")
			where = atTable
		case where == atTable && t.Kind == Group:
			o.add(source{})
			where = afterTable
			if c.isQuery(t) {
				err = c.query(t.Inner)
			} else {
				err = c.level(t.Inner, atTable)
			}
		case where == inCondition, where == afterTable && t.isAny(afterAlias...):
			where, err = inCondition, c.expression(tokens, i)
		case where == afterTable && (t.Kind == Group || t.isAny(aroundAlias...)):
			err = c.expression(tokens, i)
		case t.isName():
			var s source
			s, i = readSource(tokens, i)
			o.add(s)
			where = afterTable
		default:
			err = unreadable(tokens[i:])
		}
		if err != nil {
			return err
		}
	}
	return c.parse(&o, tokens)
}

var (
	// Words that the outline drops.
	aroundAlias = strings.Fields("AS NATURAL LEFT RIGHT FULL OUTER INNER CROSS")
	// Words after which no table comes before the next JOIN or comma. Most can also
	// be an alias, so they must not end the FROM clause.
	afterAlias = strings.Fields("ON USING INDEXED NOT WITH FOR TABLESAMPLE MATCH_RECOGNIZE LIMIT OFFSET FETCH")
)

// startsFrom reports whether tokens[i] is a FROM other than that of IS [NOT] DISTINCT FROM.
func startsFrom(tokens []Token, i int) bool {
	return tokens[i].Is("FROM") && (!at(tokens, i-1).Is("DISTINCT") || !at(tokens, i-2).isAny("IS", "NOT"))
}

// endsFrom reports whether tokens[i] surely starts a later clause. WINDOW, and on
// Trino LIMIT, can also be an alias with more tables after it.
func (c *checker) endsFrom(tokens []Token, i int) bool {
	t, next := tokens[i], at(tokens, i+1)
	return t.isAny("WHERE", "HAVING") ||
		t.isAny("GROUP", "ORDER") && next.Is("BY") ||
		t.Is("LIMIT") && c.Dialect == SQLite ||
		t.Is("WINDOW") && next.isName() && at(tokens, i+2).Is("AS") && at(tokens, i+3).Kind == Group
}

// parse lets the parser tell tables from aliases, and checks each table.
func (c *checker) parse(o *outline, tokens []Token) error {
	tree, err := sqlparser.ParseStrictDDL(o.text.String())
	if _, isSelect := tree.(sqlparser.SelectStatement); err != nil || !isSelect {
		for i := range tokens {
			if startsFrom(tokens, i) {
				return unreadable(tokens[i:])
			}
		}
		return unreadable(tokens)
	}
	aliased := false
	return sqlparser.Walk(func(node sqlparser.SQLNode) (bool, error) {
		if table, ok := node.(*sqlparser.AliasedTableExpr); ok { // it comes just before its name
			aliased = !table.As.IsEmpty()
		}
		// A SELECT with no FROM reads "dual" in the tree, which is no source's number.
		if name, ok := node.(sqlparser.TableName); ok {
			if s := o.sources[name.Name.String()]; s.path != nil {
				s.aliased = aliased
				return false, c.allow(s)
			}
		}
		return true, nil
	}, tree)
}

func unreadable(tokens []Token) error {
	var words []string
	for _, t := range tokens[:min(len(tokens), 8)] {
		words = append(words, t.Text)
	}
	return fmt.Errorf("There is a syntax error in a FROM clause, near %.80q. "+
		"Write FROM table [alias] [JOIN table [alias] ON condition], with unusual names in double quotes.",
		strings.Join(words, " "))
}
