package compile

import (
	"strings"

	"reckon/guard"
	"reckon/store/plan"
)

// Inline returns sql with each :name replaced by its value, for people to read.
func Inline(d Dialect, lexical guard.Dialect, sql string, params map[string]plan.Literal) string {
	if len(params) == 0 {
		return sql
	}
	return ReplaceParams(lexical, sql, func(name string) string {
		literal := Constant(d, params[name].Value, params[name].Date)
		if strings.HasPrefix(literal, "-") { // after another minus it would start a comment
			return "(" + literal + ")"
		}
		return literal
	})
}

// ReplaceParams returns sql with each :name replaced, from left to right.
// A text that cannot be lexed is returned as it is.
func ReplaceParams(lexical guard.Dialect, sql string, replacement func(name string) string) string {
	tokens, _ := guard.Lex(sql, lexical) // the guard reports such a text
	var out strings.Builder
	done := 0
	var walk func([]guard.Token)
	walk = func(tokens []guard.Token) {
		for _, t := range tokens {
			if t.Kind == guard.Param {
				out.WriteString(sql[done:t.Pos] + replacement(t.Text[1:]))
				done = t.Pos + len(t.Text)
			}
			walk(t.Inner)
		}
	}
	walk(tokens)
	return out.String() + sql[done:]
}
