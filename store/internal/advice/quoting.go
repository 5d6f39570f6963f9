package advice

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	inQuotes  = regexp.MustCompile("'[^']*'|\"[^\"]*\"|`[^`]*`")
	keywords  = words(`add all alter and as between case check collate commit constraint create default delete distinct drop
		else end escape except exists foreign from group having in index insert intersect into is join limit not nothing null
		on or order primary references returning select set table then to transaction union unique update using values when where`)
)

// unquotedNames finds names of the query's datasets and columns that need the double quotes they lack.
func (a Advisor) unquotedNames(sql, message string) []string {
	keyword, _ := captured(nearWord, message)
	lower := strings.ToLower(sql[:min(len(sql), 100<<10)])
	bare := inQuotes.ReplaceAllString(lower, "''")
	var hints []string
	for _, d := range a.Datasets {
		if !strings.Contains(lower, strings.ToLower(d.Name)) {
			continue
		}
		for _, name := range append(d.ColumnNames(), d.Name) {
			folded := strings.ToLower(name)
			isKeyword := keywords[folded] && strings.EqualFold(name, keyword)
			if isKeyword || !plainName.MatchString(name) && holdsWhole(bare, folded) {
				hints = append(hints, fmt.Sprintf(`The name %s needs double quotes: "%s".`, clip(name), strings.ReplaceAll(clip(name), `"`, `""`)))
			}
		}
	}
	return distinct(hints)
}

// holdsWhole reports whether name first occurs in sql other than as a part of a longer word.
func holdsWhole(sql, name string) bool {
	before, after, found := strings.Cut(sql, name)
	const edges = " \t\r\n(),.;=<>!+-*/|"
	return found && (before == "" || strings.ContainsAny(before[len(before)-1:], edges)) && (after == "" || strings.ContainsAny(after[:1], edges))
}

// isQuotedName reports whether e is a text that spells a column or an alias of s.
func (s *scope) isQuotedName(e *expr) bool {
	return e.op == opString && (len(s.matches("", e.name)) > 0 || s.aliases[strings.ToLower(e.name)] != nil)
}

func (e *expr) isConstant() bool {
	return e.op == opString || e.op == opNumber || e.op == opNull || e.op == opSign && e.args[0].isConstant()
}

// checkQuoted warns of names in single quotes among expressions that make no sense as constants.
func (r *analysis) checkQuoted(s *scope, list ...*expr) {
	for _, e := range list {
		if e.op == opCollate {
			e = e.args[0]
		}
		if s.isQuotedName(e) {
			r.warn(`%s in single quotes is a fixed text, the same for every row. For the column, use double quotes: "%s".`, e, strings.ReplaceAll(clip(e.name), `"`, `""`))
		}
	}
}
