package tools

import (
	"context"

	"reckon/store"
	"reckon/store/table"
)

type selectArgs struct {
	SQL string `json:"sql" jsonschema:"One SELECT"`
}

type selectResult struct {
	rows[[]table.Value]
	remarks
}

// dialectHints say what a model would otherwise get wrong in each engine's SQL.
var dialectHints = map[string]string{
	"SQLite": "Dates are text, YYYY-MM-DD. Beside SQLite's own functions there are " +
		"median, percentile_cont(x, fraction), stddev and variance (also _samp and _pop), " +
		"corr, regr_slope(y, x), regr_intercept, regr_r2, skewness, kurtosis, mode, normal_cdf(z), t_cdf(t, df), " +
		"date_trunc(grain, date), year, quarter, month, day, fiscal_year, fiscal_quarter and REGEXP; " +
		"lower and upper know every script. Write 1.0 * a / b to avoid integer division.",
	"Trino": "Write dates as DATE '2026-09-01', and CAST(a AS DOUBLE) / b to avoid integer and decimal division.",
}

func runSelect(dialect string) *tool {
	return spec[selectArgs, selectResult]{
		name:  "run_select",
		title: "Run a SELECT",
		description: "Run one read-only " + dialect + " SELECT over the datasets; " +
			"WITH, joins and window functions work. The rows are capped, so aggregate in SQL. " +
			`Put names in "double quotes" and text in 'single quotes'. ` + dialectHints[dialect],
		handle: func(ctx context.Context, c call, args selectArgs) (out selectResult, err error) {
			found, err := c.selectRows(ctx, store.Statement{SQL: args.SQL})
			if err == nil {
				fill(&out, &out.rows, &out.remarks, found, asList)
			}
			return out, err
		},
	}.build()
}

// selectRows runs a model's SQL, and notes it for the audit log.
func (c call) selectRows(ctx context.Context, st store.Statement) (*table.Result, error) {
	c.record.add(st.SQL, 0)
	found, err := c.Select(ctx, st)
	if err == nil {
		c.record.Rows += int64(len(found.Rows))
	}
	return found, err
}
