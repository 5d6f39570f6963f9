package main

import (
	"fmt"
	"time"
)

const (
	maxUnits   = 50
	repeats    = 8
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

	// The arrays have no group_concat, so these show SQLite reading every row.
	scanSQL  = "SELECT length(group_concat(units))" + fromOrders + " AND region = 'West' AND revenue < 100"
	groupSQL = "SELECT units, length(group_concat(units))" + fromOrders + " GROUP BY 1"
)

// inSQL returns a question that both sides are asked in the same words.
func inSQL(name, sql string) question {
	return question{name, "run_select", `{"sql": "` + sql + `"}`, sql}
}

var questions = []question{
	{"filter and sum", "query",
		ofOrders + `, {"column": "region", "op": "eq", "value": "West"}], ` + sumRevenue + `}`, westSQL},
	{"by region", "query", ofOrders + `], "group_by": ["region"], ` + sumRevenue + `}`, byRegionSQL},
	{"by region and month", "query",
		ofOrders + `], "group_by": ["region", "date"], "grain": "month", "limit": 200, ` + sumRevenue + `}`,
		"SELECT region, date_trunc('month', date), sum(revenue)" + fromOrders + " GROUP BY 1, 2"},
	{"top 10 of 50,000", "query",
		ofOrders + `], "group_by": ["customer"], "sort": [{"column": "sum_revenue", "direction": "desc"}],
			"limit": 10, ` + sumRevenue + `}`,
		"SELECT customer, sum(revenue)" + fromOrders + " GROUP BY 1 ORDER BY 2 DESC LIMIT 10"},
	{"count distinct", "query",
		ofOrders + `], "aggregate": [{"op": "count_distinct", "column": "customer"}]}`,
		"SELECT count(DISTINCT customer)" + fromOrders},
	{"revenue by region", "get_kpi", `{"name": "revenue_by_region", "filters": [` + someRows + `]}`, byRegionSQL},
	inSQL("filter and sum", westSQL),
	inSQL("by region", byRegionSQL),
	inSQL("a join",
		"SELECT segment, sum(revenue * (1 - rebate)) FROM orders JOIN customers USING (customer) WHERE units <= %d "+
			"GROUP BY 1"),
	inSQL("a join on lower()",
		"SELECT segment, sum(revenue) FROM orders o JOIN customers c ON lower(c.customer) = lower(o.customer) "+
			"WHERE units <= %d GROUP BY 1"),
	inSQL("NOT EXISTS", "SELECT segment, count(*) FROM customers c WHERE NOT EXISTS "+
		"(SELECT 1 FROM orders o WHERE o.customer = c.customer AND units <= %d AND date >= '2026-12-01') GROUP BY 1"),
	inSQL("above its customer's average", "SELECT region, count(*) FROM orders o WHERE units <= %d AND "+
		"revenue > (SELECT avg(revenue) + 0.00001 FROM orders i WHERE i.customer = o.customer) GROUP BY 1"),
	inSQL("each customer's latest order", "SELECT region, count(*) FROM (SELECT region, "+
		"row_number() OVER (PARTITION BY customer ORDER BY date DESC, order_id) AS n"+
		fromOrders+") WHERE n = 1 GROUP BY 1"),
	inSQL("filter, row by row", scanSQL),
	inSQL("groups, row by row", groupSQL),
}

// measure times the first call of ask and the median of its repeats. It is given the text with its bound filled in.
func (q question) measure(text string, ask func(string) (float64, error)) (f figure, err error) {
	times := make([]float64, repeats)
	for i := range times {
		start := time.Now()
		f.Answer, err = ask(fmt.Sprintf(text, firstBound+i))
		if err != nil {
			return f, err
		}
		times[i] = since(start)
	}
	f.Name, f.First, f.Value = q.tool+": "+q.name+", ms", times[0], median(times[1:])
	return f, nil
}

func since(start time.Time) float64 { return float64(time.Since(start).Microseconds()) / 1000 }
