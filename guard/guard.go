// Package guard decides whether a text is one SELECT over known tables.
//
// It has two layers. A lexer with the engine's own rules finds quotes, comments,
// parentheses and the end of the statement. Then each level of the query goes to
// a SQL parser as an outline, and each table in the parser's tree must be
// allowed. What cannot be read is refused. The engine runs the user's text,
// never the outline, and stays the judge of expressions and functions.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Dialect is the SQL of one engine.
type Dialect int

// The dialects.
const (
	SQLite Dialect = iota
	Trino
)

// Rules say what a query may use.
type Rules struct {
	Dialect Dialect
	Tables  []string // matched ignoring the case of A to Z
	Schema  []string // the qualifiers a table may carry: {"main"}, or {catalog, schema}
	Params  []string // the names, without their colon, that may appear as :name

	// MaxBytes, if above zero, bounds the text in place of the usual 100 KB. It is for SQL that a program wrote.
	MaxBytes int
}

// A Select is a text that passed Check. Only Check makes one, so an engine that
// takes nothing else cannot be handed unchecked SQL.
type Select struct {
	sql    string
	tables []string
	uses   []use // in the order of sql
}

// SQL returns the user's own text, without a byte order mark and without the
// closing semicolon and what follows it. It may end in a comment.
func (s Select) SQL() string { return s.sql }

// Tables returns the tables that the query reads, sorted and spelled as in Rules.
func (s Select) Tables() []string { return slices.Clone(s.tables) }

// A TableError reports a table that is unknown or forbidden.
type TableError struct {
	Name string // with any qualifiers, as in "other.orders"
}

func (e *TableError) Error() string {
	return fmt.Sprintf("Unknown table %.100q. "+
		"Only the datasets, and tables that the query defines with WITH, can be read.", e.Name)
}

// Check returns sql as a Select if it is one SELECT that reads only the tables
// of rules. Otherwise the error says why not; for a table it is a *TableError.
// A text that passes may still be one that the engine finds wrong.
func Check(sql string, rules Rules) (Select, error) {
	tokens, err := lex(sql, rules.Dialect, cmp.Or(max(rules.MaxBytes, 0), maxBytes))
	if err != nil {
		return Select{}, err
	}
	start, end := 0, len(sql)
	for at(tokens, 0).Is(";") {
		start, tokens = tokens[0].Pos+1, tokens[1:]
	}
	for last := len(tokens) - 1; at(tokens, last).Is(";"); last-- {
		end, tokens = tokens[last].Pos, tokens[:last]
	}
	if len(tokens) == 0 {
		return Select{}, errors.New("The SQL is empty. Send one SELECT statement.")
	}
	if err := checkTokens(tokens, rules.Params); err != nil {
		return Select{}, err
	}
	c := checker{Rules: rules, known: map[string]string{}, ctes: map[string]int{}}
	for _, name := range rules.Tables {
		c.known[lowerASCII(name)] = name
	}
	if err := c.query(tokens); err != nil {
		return Select{}, err
	}
	s := Select{sql: strings.TrimPrefix(sql[start:end], bom)}
	skipped := end - len(s.sql)
	for _, u := range c.uses {
		u.start, u.end = u.start-skipped, u.end-skipped
		s.uses = append(s.uses, u)
		s.tables = append(s.tables, u.table)
	}
	slices.Sort(s.tables)
	s.tables = slices.Compact(s.tables)
	slices.SortFunc(s.uses, func(a, b use) int { return a.start - b.start })
	return s, nil
}

// checkTokens refuses a second statement and an undeclared parameter, at any depth.
func checkTokens(tokens []Token, params []string) error {
	for _, t := range tokens {
		if t.Is(";") {
			return errors.New("Only one statement can run at a time. " +
				"Remove the semicolon and what follows it, or send each SELECT in a call of its own.")
		}
		if t.Kind == Param && (t.Text[0] != ':' || !slices.Contains(params, t.Text[1:])) {
			if len(params) > 0 {
				return fmt.Errorf("The parameter %.40q is not declared. Parameters: :%s.",
					t.Text, strings.Join(params, ", :"))
			}
			return fmt.Errorf("The parameter %.40q has no value. "+
				"Write the value itself into the SQL, with text in single quotes.", t.Text)
		}
		if err := checkTokens(t.Inner, params); err != nil {
			return err
		}
	}
	return nil
}
