package sqlite

import (
	"slices"
	"strings"

	"modernc.org/sqlite"
)

// builtIn and ofEachRow are the functions of SQLite that a query may call. Absent are those that
// reach outside the data (load_extension, fts3_tokenizer, sqlite_log) and those that
// take quadratic time and cannot be stopped (json_patch, unhex).
var builtIn = strings.Fields(`
	abs char coalesce concat concat_ws format glob hex if ifnull iif instr length like likelihood likely lower ltrim
	nullif octet_length printf quote replace round rtrim sign soundex sqlite_version substr
	substring trim typeof unicode unistr unistr_quote unlikely upper zeroblob
	current_date current_time current_timestamp date datetime julianday strftime time timediff unixepoch
	acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2 mod pi pow power
	radians sin sinh sqrt tan tanh trunc
	-> ->> json json_array json_array_length json_error_position json_extract
	json_insert json_object json_pretty json_quote json_remove json_replace json_set json_type json_valid
	jsonb jsonb_array jsonb_extract jsonb_insert jsonb_object jsonb_remove
	jsonb_replace jsonb_set`)

// ofEachRow are the aggregates, the window functions, and those that give each row another result.
var ofEachRow = strings.Fields(`
	avg count group_concat max min string_agg sum total json_group_array json_group_object jsonb_group_array jsonb_group_object
	cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
	random randomblob`)

// NeedsEachRow reports whether a function's result can depend on more than the values in one row.
func NeedsEachRow(function string) bool {
	_, isStatistic := statistics[function]
	return isStatistic || slices.Contains(ofEachRow, function)
}

// Functions are the names of all the functions that a query may call, sorted.
var Functions = func() []string {
	names := slices.Concat(builtIn, ofEachRow)
	for name := range scalars {
		names = append(names, name)
	}
	for name := range statistics {
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}()

// authorize is the third layer of the guard: SQLite asks it about each thing that a
// statement would do, and whatever is not listed here is denied.
func (db *Database) authorize(action sqlite.AuthorizerActionCode, object, detail, _, _ string) sqlite.AuthorizerReturnCode {
	allowed := false
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRecursive:
		allowed = true
	case sqlite.AuthFunction:
		_, allowed = slices.BinarySearch(Functions, strings.ToLower(detail))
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
