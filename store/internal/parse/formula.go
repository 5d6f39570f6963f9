package parse

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	meyer "github.com/sqlc-dev/meyer/parser"
	"github.com/sqlc-dev/meyer/token"

	"reckon/guard"
	"reckon/store/internal/rel"
)

// Formula reads an expression of reckon.yaml. That is SQLite's dialect with two liberties: a name may have
// any number of dots, and one that isName knows needs no quotes even if it is a keyword, such as group.
func Formula(text string, isName func(string) bool) (*rel.Expr, error) {
	tokens, err := guard.Lex(text, guard.SQLite)
	if err != nil {
		return nil, err
	}
	q := quoter{text: text, isName: isName}
	q.quoteNames(tokens)
	// The quoted text fails to parse if a column is named like a keyword that the text also uses as a keyword.
	// So the text as written is tried next.
	for _, sql := range []string{q.quoted.String() + text[q.done:], text} {
		parsed, failure := meyer.ParseExpr(sql)
		if failure == nil {
			return converter{sql}.expr(parsed), nil
		}
		err = failure
	}
	if syntax, ok := errors.AsType[*meyer.Error](err); ok {
		err = errors.New(syntax.Message)
	}
	return nil, fmt.Errorf(`%.200q is not an expression: %w. `+
		`Put text in 'single quotes', and a name with spaces in "double quotes".`, text, err)
}

// operatorWords are never taken for names.
var operatorWords = strings.Fields("and or not in between is null distinct case when then else end")

// A quoter copies a text, with quotes around the names that SQLite's parser would not take.
type quoter struct {
	text   string
	isName func(string) bool
	quoted strings.Builder
	done   int // how many bytes of text are in quoted
}

func (q *quoter) quoteNames(tokens []guard.Token) {
	for i := 0; i < len(tokens); i++ {
		first := tokens[i]
		if first.Kind == guard.Group && !q.isSubquery(first) {
			q.quoteNames(first.Inner)
		}
		if first.Kind != guard.Word && first.Kind != guard.Name || slices.ContainsFunc(operatorWords, first.Is) {
			continue
		}
		parts, hasKeyword := []string{first.Value()}, isKeyword(first)
		for ; i+2 < len(tokens) && tokens[i+1].Is("."); i += 2 {
			parts, hasKeyword = append(parts, tokens[i+2].Value()), hasKeyword || isKeyword(tokens[i+2])
		}
		const mostParts = 3 // that SQLite takes
		name, called := strings.Join(parts, "."), i+1 < len(tokens) && tokens[i+1].Kind == guard.Group
		if !called && (len(parts) > mostParts || hasKeyword && (len(parts) > 1 || q.isName(name))) {
			q.quoted.WriteString(q.text[q.done:first.Pos] + `"` + strings.ReplaceAll(name, `"`, `""`) + `"`)
			q.done = tokens[i].Pos + len(tokens[i].Text)
		}
	}
}

// isSubquery reports whether a group starts with the first word of a query, which is not also a name.
func (q *quoter) isSubquery(group guard.Token) bool {
	return len(group.Inner) > 0 && slices.ContainsFunc([]string{"select", "with", "values"}, group.Inner[0].Is) &&
		!q.isName(group.Inner[0].Text)
}

func isKeyword(t guard.Token) bool { return t.Kind == guard.Word && token.Lookup(t.Text) != token.ID }
