package main

import (
	"fmt"
	"time"
)

const (
	maxUnits   = 50
	repeats    = 7
	firstBound = (maxUnits - repeats) / 2
)

// A question is asked of both sides. Its %d is a bound on units that about half of the rows pass,
// in no order. It differs in each repeat, so that remembering results would gain nothing.
type question struct {
	name, tool, arguments, sql string
}

const (
	someRows   = `{"column": "units", "op": "lte", "value": %d}`
	ofOrders   = `{"dataset": "orders", "filters": [` + someRows
	sumRevenue = `"aggregate": [{"op": "sum", "column": "revenue"}]`
	fromOrders = " FROM orders WHERE units <= %d"

	westSQL     = "SELECT sum(revenue)" + fromOrders + " AND region = 'West'"
	byRegionSQL = "SELECT region, sum(revenue)" + fromOrders + " GROUP BY 1"

	// The arrays take no SELECT over a subquery, so these show SQLite reading every row.
	fromSubquery = " FROM (SELECT * FROM orders) WHERE units <= %d"
	scanSQL      = "SELECT sum(units * revenue)" + fromSubquery + " AND region = 'West'"
	groupSQL     = "SELECT region, sum(units * revenue)" + fromSubquery + " GROUP BY 1"
)

var questions = []question{
	{"filter and sum", "query", ofOrders + `, {"column": "region", "op": "eq", "value": "West"}], ` + sumRevenue + `}`, westSQL},
	{"by region", "query", ofOrders + `], "group_by": ["region"], ` + sumRevenue + `}`, byRegionSQL},
	{"by region and month", "query", ofOrders + `], "group_by": ["region", "date"], "grain": "month", "limit": 200, ` + sumRevenue + `}`,
		"SELECT region, date_trunc('month', date), sum(revenue)" + fromOrders + " GROUP BY 1, 2"},
	{"top 10 of 50,000", "query", ofOrders + `], "group_by": ["customer"], "sort": [{"column": "sum_revenue", "direction": "desc"}], "limit": 10, ` + sumRevenue + `}`,
		"SELECT customer, sum(revenue)" + fromOrders + " GROUP BY 1 ORDER BY 2 DESC LIMIT 10"},
	{"count distinct", "query", ofOrders + `], "aggregate": [{"op": "count_distinct", "column": "customer"}]}`, "SELECT count(DISTINCT customer)" + fromOrders},
	{"revenue by region", "get_kpi", `{"name": "revenue_by_region", "filters": [` + someRows + `]}`, byRegionSQL},
	{"filter and sum", "run_select", `{"sql": "` + westSQL + `"}`, westSQL},
	{"by region", "run_select", `{"sql": "` + byRegionSQL + `"}`, byRegionSQL},
	{"filter and sum, row by row", "run_select", `{"sql": "` + scanSQL + `"}`, scanSQL},
	{"by region, row by row", "run_select", `{"sql": "` + groupSQL + `"}`, groupSQL},
}

// measure returns the median time of ask, which is given the text with its bound filled in.
func (q question) measure(text string, ask func(string) (float64, error)) (f figure, err error) {
	times := make([]float64, repeats)
	for i := range times {
		start := time.Now()
		if f.Answer, err = ask(fmt.Sprintf(text, firstBound+i)); err != nil {
			return f, err
		}
		times[i] = since(start)
	}
	f.Name, f.Value = q.tool+": "+q.name+", ms", median(times)
	return f, nil
}

func since(start time.Time) float64 { return float64(time.Since(start).Microseconds()) / 1000 }
