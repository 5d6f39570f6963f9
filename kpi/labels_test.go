package kpi_test

import "testing"

func TestTimeReadsLabelsOfPeriods(t *testing.T) {
	labelled := folder{
		"sales.csv":  "month,amount\nDec-25,1\nJan-26,10\nJan-26,20\nFeb-26,40\nlater,500\n",
		"plan.csv":   "month,goal\nJan 2026,60\nFeb 2026,40\n",
		"yearly.csv": "year,goal\nFY2025,12\nFY2026,140\n",
		"reckon.yaml": `tables: {sales: {time: month}, plan: {time: month}, yearly: {time: year}}
kpis:
  sold: {from: sales, value: sum(amount)}
  monthly: {from: sales, value: sum(amount), target: {column: plan.goal, per: month}}
  annual: {from: sales, value: sum(amount), target: {column: yearly.goal, per: year}}`,
	}
	labelled.check(t, []example{
		{name: "by month", request: `{"name": "sold", "grain": "month"}`, rows: "2025-12 1; 2026-01 30; 2026-02 40", notice: "no date"},
		{name: "a month's target", request: `{"name": "monthly", "period": "2026-01"}`, rows: "30 60 0.5"},
		{name: "a year's target", request: `{"name": "annual", "period": "2026"}`, rows: "70 140 0.5"},
		{name: "a filter on the labels", fails: "would also cut",
			request: `{"name": "sold", "period": "2026-02", "compare": "previous", "filters": [{"column": "month", "op": "eq", "value": "Feb-26"}]}`},
	})
}
