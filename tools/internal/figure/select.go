package figure

import (
	"fmt"
	"slices"

	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// OfSelect returns the figure of a SELECT, whose table has at most maxRows of the rows.
// It has no total, since nothing says which columns add up.
func OfSelect(sql string, result *table.Result, maxRows int) Figure {
	listed := *result
	if len(result.Rows) > maxRows {
		listed.Rows, listed.Truncated = result.Rows[:maxRows], true
	}
	formats := make([]*table.Format, len(result.Columns))
	for i, isAmount := range chart.Amounts(result) {
		if isAmount {
			formats[i] = new(table.Format{}.For(columnOf(listed.Rows, i)))
		}
	}
	return Figure{Table: tableOf(&listed, formats), Notes: notesOn(&listed), SQL: sql, Data: result}
}

func notesOn(result *table.Result) []string {
	switch {
	case result.Truncated && result.Total == nil: // a KPI with a total has its own words for this
		cut := fmt.Sprintf("The table has only the first %d rows. There are more.", len(result.Rows))
		return slices.Concat([]string{cut}, result.Caveats)
	case len(result.Rows) == 0:
		return slices.Concat([]string{"There are no rows."}, result.Caveats)
	}
	return result.Caveats
}
