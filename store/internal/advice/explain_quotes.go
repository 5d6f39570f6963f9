package advice

import (
	"fmt"
	"regexp"
	"strings"

	"reckon/store/internal/rel"
)

var (
	plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	inQuotes  = regexp.MustCompile("'[^']*'|\"[^\"]*\"|`[^`]*`")
	keywords  = words(`add all alter and as between case check collate commit constraint create default delete
		distinct drop else end escape except exists foreign from group having in index insert intersect into is
		join limit not nothing null on or order primary references returning select set table then to transaction
		union unique update using values when where`)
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
			lowerName := strings.ToLower(name)
			isKeyword := keywords[lowerName] && strings.EqualFold(name, keyword)
			if isKeyword || !plainName.MatchString(name) && holdsWhole(bare, lowerName) {
				hint := fmt.Sprintf("The name %s needs double quotes: %s.", rel.Clip(name), quoteName(name))
				hints = append(hints, hint)
			}
		}
	}
	return distinct(hints)
}

// holdsWhole reports whether name first occurs in sql other than as a part of a longer word.
func holdsWhole(sql, name string) bool {
	before, after, found := strings.Cut(sql, name)
	const edges = " \t\r\n(),.;=<>!+-*/|"
	startsWord := before == "" || strings.ContainsAny(before[len(before)-1:], edges)
	endsWord := after == "" || strings.ContainsAny(after[:1], edges)
	return found && startsWord && endsWord
}
