package trino

import (
	"fmt"
	"regexp"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// A nativeType is a column's type as Trino writes it, such as "decimal(12,2)".
type nativeType string

const zoneSuffix = " with time zone"

// base returns the type's first word.
func (t nativeType) base() string {
	if end := strings.IndexAny(string(t), "( "); end >= 0 {
		return string(t[:end])
	}
	return string(t)
}

func (t nativeType) zoned() bool {
	return t.base() == "timestamp" && strings.HasSuffix(string(t), zoneSuffix)
}

// column describes a column of this type. Whatever is neither a number nor a date is text.
func (t nativeType) column(name string) table.Column {
	c := table.Column{Name: name, Type: table.String}
	switch base := t.base(); base {
	case "tinyint", "smallint", "integer", "bigint":
		c.Type, c.Whole = table.Number, true
	case "decimal":
		c.Type, c.Exact, c.Whole = table.Number, true, strings.HasSuffix(string(t), ",0)")
	case "number": // a decimal with no fixed scale
		c.Type, c.Exact = table.Number, true
	case "real", "double":
		c.Type = table.Number
	case "date", "timestamp":
		c.Type, c.Timed = table.Date, base == "timestamp"
	}
	return c
}

// zoneDoubt returns the doubt on a column of timestamps with time zones.
func zoneDoubt(dataset, column string) doubt.Doubt {
	return doubt.Doubt{
		Kind: doubt.Reading, Dataset: dataset, Column: column,
		Fact:   fmt.Sprintf("%q has time zones. Filters and periods go by its time in UTC.", column),
		Remedy: "SQL goes by each value's own zone, unless it says AT TIME ZONE.",
	}
}

// noJSON finds the parts of a nested type that Trino cannot cast to JSON.
var noJSON = regexp.MustCompile(
	`\b(char|time|varbinary|uuid|ipaddress|interval)[(), ]|map\((date|timestamp|array|map|row)`)

// value returns the SQL that gives a column as the type that users see.
// It reports false for a type that has no text, which can then be shown but not compared.
func (t nativeType) value(ref string) (string, bool) {
	switch t.base() {
	case "bigint", "decimal", "number", "double", "date", "varchar":
		return ref, true
	case "tinyint", "smallint", "integer": // their products overflow early
		return "CAST(" + ref + " AS BIGINT)", true
	case "real": // its sums keep 7 digits, and widened directly 0.1 becomes 0.100000001
		return "CAST(CAST(" + ref + " AS VARCHAR) AS DOUBLE)", true
	case "timestamp":
		if t.zoned() {
			return "CAST(at_timezone(" + ref + ", 'UTC') AS " + strings.TrimSuffix(string(t), zoneSuffix) + ")", true
		}
		return ref, true
	case "char":
		return "rtrim(CAST(" + ref + " AS VARCHAR))", true
	case "boolean", "uuid", "ipaddress", "time", "interval":
		return "CAST(" + ref + " AS VARCHAR)", true
	case "varbinary":
		return "('x''' || lower(to_hex(" + ref + ")) || '''')", true
	case "json", "array", "map", "row":
		if !noJSON.MatchString(string(t)) {
			return "json_format(CAST(" + ref + " AS JSON))", true
		}
	}
	return ref, false
}
