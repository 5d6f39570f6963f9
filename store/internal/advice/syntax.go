package advice

import "strings"

// An op is the form of an expression: one of those below, or an infix operator as
// SQL spells it in lower case, with == as = and != as <>.
type op string

const (
	opColumn  op = "column" // table.name
	opNumber  op = "number" // name is its digits
	opString  op = "string" // name is its value
	opNull    op = "null"
	opCall    op = "call"    // name(args); rest is its FILTER, ORDER BY and window
	opCast    op = "cast"    // CAST(args[0] AS name), or Trino's DATE '...'
	opCase    op = "case"    // args are the results, rest the conditions
	opCollate op = "collate" // args[0] COLLATE name
	opIn      op = "in"      // args[0] IN (args[1:])
	opBetween op = "between" // args[0] BETWEEN args[1] AND args[2]
	opIs      op = "is"      // also IS NOT DISTINCT FROM
	opLike    op = "like"    // also GLOB, REGEXP and MATCH
	opNot     op = "not"
	opSign    op = "sign"  // a leading + or -
	opRow     op = "row"   // (args)
	opQuery   op = "query" // a subquery
	opExists  op = "exists"
	opOther   op = "other" // anything else, with the expressions inside it as args
)

// An expr is an expression. The parser fills the first fields and the analysis the others.
type expr struct {
	op        op
	text      string // as written
	name      string
	table     string
	args      []*expr
	rest      []*expr
	subject   *expr // the x of CASE x WHEN
	query     *query
	negated   bool // NOT IN, IS NOT and the like
	distinct  bool
	window    bool    // a call with OVER
	over      string  // the named window that it builds on
	partition []*expr // of its window

	value  value
	scope  *scope
	ref    ref       // the source column that a column names,
	alias  *expr     // or else the select item
	result *relation // of a subquery
	asText bool      // it is compared with text or a date
}

// String returns the expression for a notice, short and on one line.
func (e *expr) String() string { return strings.Join(strings.Fields(clip(e.text)), " ") }

// is reports whether e is the number spelled so.
func (e *expr) is(digits string) bool { return e.op == opNumber && e.name == digits }

// A query is a WITH clause, one or more SELECTs joined by set operators, and its ORDER BY and LIMIT.
type query struct {
	with    []*cte
	cores   []*core
	sets    bool // a set operator other than UNION ALL compares whole rows
	orderBy []*expr
	limits  []*expr // of LIMIT, OFFSET and FETCH
}

// A cte is a table that WITH defines.
type cte struct {
	name    string
	columns []string
	query   *query

	scope    *scope
	relation *relation // set at its first use
}

// A core is one SELECT, one row of VALUES, or a query in parentheses.
type core struct {
	nested     *query
	distinct   bool
	items      []item
	sources    []*source
	conditions []*expr // of ON and WHERE; the analysis adds those that USING stands for
	groupBy    []*expr
	having     []*expr
	rest       []*expr            // of window definitions, and whatever was not understood
	windows    map[string][]*expr // the PARTITION BY of each named window
	odd        bool               // something was not understood

	outputs    []*expr // items, with each * expanded
	aggregates bool
	picksRow   bool   // by min or max, whose row gives SQLite the other columns
	joins      *joins // worked out at the first need
}

// An item is an entry of a select list. With no expr it is table.* or *.
type item struct {
	expr  *expr
	alias string
	table string
}

// A source is a table, subquery or function in a FROM clause.
type source struct {
	name      string
	qualified bool // by a schema, so it is no CTE
	query     *query
	call      *expr
	alias     string
	columns   []string // new names for its columns
	natural   bool
	using     []string
	keepsOwn  bool // a RIGHT or FULL join keeps its unmatched rows

	core     *core
	relation *relation
	merged   map[int]bool // the columns that USING folds into an earlier source's
}

// label returns the name by which the query refers to s.
func (s *source) label() string {
	if s.alias != "" {
		return s.alias
	}
	return s.name
}

// title returns what a notice calls s.
func (s *source) title() string {
	if s.name != "" {
		return clip(s.name)
	}
	return strings.TrimSpace("the subquery " + clip(s.alias))
}

// A set holds lower-case words.
type set map[string]bool

func words(text string) set {
	s := set{}
	for word := range strings.FieldsSeq(text) {
		s[word] = true
	}
	return s
}
