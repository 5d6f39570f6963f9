package advice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/compile"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// valueSetting returns the line of reckon.yaml that computes a column.
func valueSetting(o rel.Origin, value string) string {
	return infer.Request{Dataset: o.Dataset.Name, Column: o.Column.Name}.Setting("value: " + strconv.Quote(value))
}

// quote returns a value as a SQL string for a message, clipped if it is long.
func quote(s string) string { return compile.Text(rel.Clip(s)) }

// quoteName is like quote for an identifier.
func quoteName(s string) string { return compile.Name(rel.Clip(s)) }

// sqlName returns a column's name for an expression of reckon.yaml, where a plain one needs no quotes.
func sqlName(s string) string {
	if plainName.MatchString(s) {
		return s
	}
	return compile.Name(s)
}

func formatValue(v table.Value) string {
	switch {
	case v.IsNull():
		return "NULL"
	case v.IsNumber():
		return v.String()
	default:
		return quote(v.String())
	}
}

// numeral formats a count with commas.
func numeral(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// someRows returns a phrase such as "1,480 of 8,800 rows".
func someRows(some, all int64) string {
	if all == 1 {
		return "1 row"
	}
	return numeral(some) + " of " + numeral(all) + " rows"
}

// withCounts lists values with their rows: "'USD' (12 rows) and 'JPY' (3)".
func withCounts(counts []table.Count) string {
	var items []string
	for i, c := range counts {
		unit := ""
		if i == 0 && c.Rows == 1 {
			unit = " row"
		} else if i == 0 {
			unit = " rows"
		}
		items = append(items, fmt.Sprintf("%s (%s%s)", quote(c.Value.String()), numeral(c.Rows), unit))
	}
	return joinList(items, "and")
}

// maxListed is how many stored values one notice names.
const maxListed = 5

// list quotes the first few distinct values, and joins them as part of a sentence.
func list(values []string, conjunction string) string {
	var quoted []string
	for _, v := range values {
		if !slices.Contains(quoted, quote(v)) && len(quoted) <= maxListed {
			quoted = append(quoted, quote(v))
		}
	}
	return joinList(quoted, conjunction)
}

// joinList joins the first few items as part of a sentence.
func joinList(items []string, conjunction string) string {
	if len(items) > maxListed {
		items = append(items[:maxListed:maxListed], "others")
	}
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// title returns what a notice calls a source.
func title(s *rel.Source) string {
	if s.Name != "" {
		return rel.Clip(s.Name)
	}
	return strings.TrimSpace("the subquery " + rel.Clip(s.Alias))
}
