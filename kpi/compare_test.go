package kpi_test

import "testing"

func TestComparisons(t *testing.T) {
	folder{
		"t.csv": `day,who,n
2023-02-01,a,1
2023-02-28,a,2
2023-03-01,a,4
2023-12-31,b,-8
2024-01-10,a,16
2024-01-31,b,32
2024-02-10,a,64
2024-02-29,a,128
2024-04-30,b,256
`,
		"reckon.yaml": "kpis:\n  n: {from: t, value: sum(n)}\n  mean: {from: t, value: avg(n)}\n",
	}.check(t, []example{
		{name: "a month follows a longer one", request: `{"name": "n", "period": "2024-02", "compare": "previous"}`, rows: "192 48 3", total: "192 48 3"},
		{name: "the first days of a month", request: `{"name": "n", "from": "2024-02-01", "to": "2024-02-10", "compare": "previous"}`, rows: "64 16 3"},
		{name: "two whole months", request: `{"name": "n", "from": "2024-02-01", "to": "2024-03-31", "compare": "previous"}`, rows: "192 40 3.8"},
		{name: "any other range goes by days", request: `{"name": "n", "from": "2024-02-10", "to": "2024-02-19", "compare": "previous"}`, rows: "64 32 1"},
		{name: "a rise from a loss is positive", request: `{"name": "n", "period": "2024-01", "compare": "previous"}`, rows: "48 -8 7"},
		{name: "a leap February a year ago", request: `{"name": "n", "period": "2024-02", "compare": "year_ago"}`, rows: "192 3 63"},
		{name: "the leap day a year ago", request: `{"name": "n", "period": "2024-02-29", "compare": "year_ago"}`, rows: "128 2 63"},
		{name: "an empty period inside the data is 0", request: `{"name": "n", "period": "2024-04", "compare": "previous"}`, rows: "256 0 -"},
		{name: "an empty period has no mean", request: `{"name": "mean", "period": "2024-04", "compare": "previous"}`, rows: "256 - -"},
		{name: "a period before the data is unknown", request: `{"name": "n", "period": "2023-02", "compare": "previous"}`, rows: "3 - -"},
		{name: "a period that the data covers in part", request: `{"name": "n", "period": "2024-Q1", "compare": "year_ago"}`, rows: "240 7 33.2857",
			notice: "only part of the period compared with"},
		{name: "a member that is gone still shows",
			request: `{"name": "n", "period": "2024-02", "by": ["who"], "compare": "previous"}`, rows: "a 192 16 11; b 0 32 -1"},
		{name: "each period follows its own", request: `{"name": "n", "from": "2024-01-01", "to": "2024-04-30", "grain": "month", "compare": "previous"}`,
			rows: "2024-01 48 -8 7; 2024-02 192 48 3; 2024-03 0 192 -1; 2024-04 256 0 -", total: "496 -8 63"},
		{name: "weeks start on Monday",
			request: `{"name": "n", "from": "2023-12-25", "to": "2024-01-14", "grain": "week"}`, rows: "2023-12-25 -8; 2024-01-01 0; 2024-01-08 16"},
		{name: "a period that the range cuts", request: `{"name": "n", "from": "2024-01-15", "to": "2024-02-29", "grain": "month"}`,
			rows: "2024-01 32; 2024-02 192", notice: "cuts the month 2024-01 short"},
		{name: "a range with no data", request: `{"name": "n", "period": "1980"}`, rows: "0", notice: "nothing in the range"},
		{name: "a filter on the dates would cut the earlier period",
			request: `{"name": "n", "period": "2024-02", "compare": "previous", "filters": [{"column": "day", "op": "gte", "value": "2024-02"}]}`,
			fails:   "from and to"},
		{name: "a filter on the dates empties periods",
			request: `{"name": "n", "grain": "year", "filters": [{"column": "day", "op": "gte", "value": "2024"}]}`, rows: "2023 0; 2024 496",
			notice: "still listed"},
		{name: "a total that is compared otherwise than its row",
			request: `{"name": "n", "from": "2024-02-01", "to": "2024-02-10", "grain": "year", "compare": "previous"}`,
			rows:    "2024 64 1 63", total: "64 16 3", notice: "2023-02-01 to 2023-02-10, and the total with 2024-01-01 to 2024-01-10"},
		{name: "an open end", request: `{"name": "n", "from": "2024-02-29"}`, rows: "384"},
		{name: "an open start", request: `{"name": "n", "to": "2023"}`, rows: "-1"},
		{name: "nothing to compare", request: `{"name": "n", "compare": "previous"}`, fails: "Add a period"},
		{name: "a range backwards", request: `{"name": "n", "from": "2024-02-01", "to": "2024-01-01"}`, fails: "ends before it starts"},
		{name: "both kinds of range", request: `{"name": "n", "period": "2024", "to": "2024-01-01"}`, fails: "not both"},
		{name: "no such month", request: `{"name": "n", "period": "2024-13"}`, fails: "is not a period"},
	})
}
