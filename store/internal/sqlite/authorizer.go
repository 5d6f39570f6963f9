package sqlite

import (
	"slices"
	"strings"

	"modernc.org/sqlite"

	"reckon/store/internal/rel"
)

// authorize is the third layer of the guard: SQLite asks it about each thing that a
// statement would do, and whatever is not listed here is denied.
func (db *Database) authorize(
	action sqlite.AuthorizerActionCode, object, detail, _, _ string,
) sqlite.AuthorizerReturnCode {
	allowed := false
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRecursive:
		allowed = true
	case sqlite.AuthFunction:
		_, allowed = slices.BinarySearch(rel.SQLiteFunctions, strings.ToLower(detail))
	case sqlite.AuthRead:
		// A CTE's name arrives as a read too, so only SQLite's own objects can be told apart.
		allowed = !isInternal(object) || slices.Contains(db.datasets.Names(), object)
	}
	if allowed {
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

func isInternal(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "sqlite_") || strings.HasPrefix(name, "pragma_") ||
		name == "dbstat" || name == "bytecode" || name == "tables_used"
}
