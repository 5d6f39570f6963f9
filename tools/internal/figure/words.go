package figure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reckon/kpi"
	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// Days describes a span as briefly as it can: September 2026, July to September 2026, or 1 to 28 September 2026.
// It returns "" for nil.
func Days(span *kpi.Span) string {
	if span == nil {
		return ""
	}
	from, _ := plan.DayOf(span.From)
	to, _ := plan.DayOf(span.To)
	day := "2 "
	if from.Day() == 1 && to.AddDate(0, 0, 1).Day() == 1 {
		day = ""
	}
	first, last := from.Format(day+"January 2006"), to.Format(day+"January 2006")
	switch {
	case first == last:
		return last
	case from.Year() != to.Year():
	case from.Month() != to.Month():
		first = from.Format(day + "January")
	default:
		first = from.Format("2")
	}
	return first + " to " + last
}

// List joins words as a sentence does: "a, b and c".
func List(words []string) string { return join(words, " and ") }

func join(words []string, beforeLast string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + beforeLast + words[last]
	}
	return strings.Join(words, "")
}

var operators = map[string]string{
	"eq": "is", "in": "is", "neq": "is not", "not_in": "is not", "gt": "is over", "gte": "is at least",
	"lt": "is under", "lte": "is at most", "contains": "contains", "is_null": "is empty", "not_null": "is not empty",
}

// Condition describes a filter: "Region is North or South".
func Condition(f plan.Filter) string {
	var values []string
	if !f.Value.IsNull() {
		values = append(values, memberName(f.Value).String())
	}
	for _, v := range f.Values {
		values = append(values, memberName(v).String())
	}
	return strings.TrimSpace(chart.Heading(ColumnWords(f.Column)) + " " + operators[f.Op] + " " + join(values, " or "))
}

// ColumnWords turns the name or the path of a column into words: "workers district".
func ColumnWords(path string) string { return strings.NewReplacer(".", " ", "_", " ").Replace(path) }

// splitWords is like ColumnWords, but leaves out the name of a dataset, as a result's columns do.
// The name of a joining column stays, since that tells an origin's city from a destination's.
func splitWords(datasets table.Datasets, path string) string {
	dataset, column, isPath := strings.Cut(path, ".")
	if _, err := datasets.Find(dataset); isPath && err == nil {
		return ColumnWords(column)
	}
	return ColumnWords(path)
}

// scopeOf states the days, comparison, window, filters and parameters of a result.
// The figure's title may not, since a model can write it.
func scopeOf(r kpi.Request, days, compared *kpi.Span) string {
	var parts []string
	switch {
	case r.Grain != "" && r.Compare == "year_ago":
		parts = append(parts, Days(days)+", against a year earlier")
	case r.Grain != "" && r.Compare != "" && r.Window != "":
		parts = append(parts, Days(days)+", each window against the one before")
	case r.Grain != "" && r.Compare != "":
		parts = append(parts, Days(days)+", each "+r.Grain+" against the one before")
		if compared != nil {
			parts[0] += " and the whole against " + Days(compared)
		}
	case compared != nil:
		parts = append(parts, Days(days)+", against "+Days(compared))
	case days != nil:
		parts = append(parts, Days(days))
	}
	if r.Window != "" {
		parts = append(parts, "Each value is for "+windowWords(r.Window))
	}
	for _, filter := range r.Filters {
		parts = append(parts, Condition(filter))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		parts = append(parts, fmt.Sprint(chart.Heading(name), " is ", r.Params[name]))
	}
	return strings.Join(parts, " · ")
}

var abbreviatedWindows = map[string]string{"ytd": "year to date", "qtd": "quarter to date", "mtd": "month to date"}

// windowWords returns "the year to date" or "a rolling 12 months", however the request wrote the window.
func windowWords(window string) string {
	words := strings.ToLower(strings.TrimSpace(ColumnWords(window)))
	words = cmp.Or(abbreviatedWindows[words], words)
	if strings.HasSuffix(words, " to date") {
		return "the " + words
	}
	return "a rolling " + words
}
