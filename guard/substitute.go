package guard

import "strings"

// A use is a place where a text reads a table.
type use struct {
	table      string
	start, end int // of its name, with any qualifiers
	aliased    bool
}

// Substitute returns the text with each table swapped for what relation returns for it, such as a subquery
// in parentheses. That keeps the table's name as its alias. Where relation returns "", the table stays.
// The result has not been checked, and SQLite's "x IN table" takes no alias.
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
