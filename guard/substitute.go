package guard

import "strings"

// A use is a place where a text reads a table.
type use struct {
	table      string
	start, end int // of its name, with any qualifiers
	aliased    bool
}

// Substitute returns the text with each table replaced by what relation returns for it, such as a subquery in
// parentheses. The replacement gets the table's name as its alias, unless the text gives one. Where relation
// returns "", the table stays. The result has not been checked, and is not valid SQL if it replaces the table of
// SQLite's "x IN table", which takes no alias.
func (s Select) Substitute(relation func(table string) string) string {
	var sql strings.Builder
	done := 0
	for _, u := range s.uses {
		other := relation(u.table)
		if other == "" {
			continue
		}
		sql.WriteString(s.sql[done:u.start] + " " + other + " ")
		if !u.aliased {
			sql.WriteString(`AS "` + strings.ReplaceAll(u.table, `"`, `""`) + `" `)
		}
		done = u.end
	}
	return sql.String() + s.sql[done:]
}
