package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// splitColumns are the text columns of the sales that the month-end
// questions are put to, with how many values each has.
var splitColumns = []struct {
	name   string
	values int
}{{"region", 4}, {"channel", 3}, {"segment", 8}, {"country", 40}, {"product", 500}}

// monthEndQuestions are answered with the sum of the rows' last column, or of the sizes of the members' effects.
var monthEndQuestions = []question{
	{
		"rolling 12 months by month and region", "get_kpi",
		`{"name": "sales", "from": "2025-01", "to": "2026-12", "grain": "month", "by": ["region"],
			"window": "12 months", "filters": [` + someRows + `]}`,
		`SELECT * FROM (SELECT month, region,
				sum(revenue) OVER (PARTITION BY region ORDER BY month RANGE INTERVAL 11 MONTH PRECEDING)
			FROM (SELECT date_trunc('month', date) AS month, region, sum(revenue) AS revenue` + fromOrders + `
				AND date >= '2024-02-01' GROUP BY 1, 2))
		WHERE month >= '2025-01-01'`,
	},
	{
		"a year's change over five columns", "explain_change",
		`{"name": "sales", "period": "2026", "filters": [` + someRows + `]}`,
		largestEffectsSQL(),
	},
}

// largestEffectsSQL gives the sizes of the five largest changes from 2025 to 2026 in each column.
func largestEffectsSQL() string {
	var arms []string
	for _, c := range splitColumns {
		arms = append(arms, `(SELECT `+c.name+`, abs(sum(if(date >= '2026-01-01', revenue, -revenue))) AS size
			FROM orders WHERE units <= %[1]d AND date >= '2025-01-01' GROUP BY 1 ORDER BY 2 DESC LIMIT 5)`)
	}
	return strings.Join(arms, " UNION ALL ")
}

func generateSales(dir string, rows int) error {
	r := rand.New(rand.NewPCG(2, 0))
	text := []byte("date,units,revenue")
	for _, c := range splitColumns {
		text = append(text, ","+c.name...)
	}
	for range rows {
		day := time.Date(2024, 1, 1+r.IntN(1096), 0, 0, 0, 0, time.UTC)
		text = fmt.Appendf(text, "\n%s,%d,%d.%02d",
			day.Format(time.DateOnly), 1+r.IntN(maxUnits), r.IntN(5000), r.IntN(100))
		for _, c := range splitColumns {
			text = fmt.Appendf(text, ",%s %d", c.name, r.IntN(c.values))
		}
	}
	const settings = "kpis: {sales: {from: orders, value: sum(revenue)}}\n"
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "orders.csv"), append(text, '\n'), 0o600),
		os.WriteFile(filepath.Join(dir, "reckon.yaml"), []byte(settings), 0o600))
}

// compareMonthEnd adds the month-end questions to a report. It fails if the two sides give different answers.
func compareMonthEnd(ctx context.Context, results *report, binary string, rows, runs int) error {
	dir, err := os.MkdirTemp("", "reckon-benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := generateSales(dir, rows); err != nil {
		return err
	}
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec("CREATE TABLE orders AS SELECT * FROM read_csv(?)", filepath.Join(dir, "orders.csv"))
	if err != nil {
		return err
	}

	for _, q := range monthEndQuestions {
		for range runs {
			ours, ourErr := measureAfresh(ctx, binary, dir, q)
			theirs, theirErr := q.measure(q.sql, func(text string) (float64, error) { return sumLastColumn(db, text) })
			if err := errors.Join(ourErr, theirErr); err != nil {
				return err
			}
			if err := results.add([]figure{ours}, []figure{theirs}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) askOfKPI(ctx context.Context, tool, arguments string) (sum float64, err error) {
	if tool != "explain_change" {
		return s.ask(ctx, tool, arguments)
	}
	result, err := s.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return 0, err
	}
	var explanation struct {
		Drivers []struct{ Members []struct{ Effect float64 } }
	}
	if text := result.Content[0].(*mcp.TextContent).Text; json.Unmarshal([]byte(text), &explanation) != nil {
		return 0, fmt.Errorf("%s(%s): %s", tool, arguments, text)
	}
	for _, driver := range explanation.Drivers {
		for _, member := range driver.Members {
			sum += math.Abs(member.Effect)
		}
	}
	return sum, nil
}
