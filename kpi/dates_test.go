package kpi_test

import "testing"

func TestDataWithOneDateForEachPeriod(t *testing.T) {
	d := folder{
		"months.csv": "month,n\nJan 2025,10\nFeb 2025,20\nMar 2025,30\n",
		"years.csv":  "year,n\n2023,1\n2024,2\n",
		"reckon.yaml": `
tables: {months: {time: month}, years: {time: year}}
kpis:
  monthly: {from: months, value: sum(n)}
  yearly: {from: years, value: sum(n)}
`,
	}
	d.check(t, []example{
		{name: "whole months", request: `{"name": "monthly", "period": "ytd", "grain": "month"}`, rows: "2025-01 10; 2025-02 20; 2025-03 30", noticeNever: " "},
		{name: "a range that cuts them", request: `{"name": "monthly", "from": "2025-01-15", "to": "2025-02-14"}`, rows: "20",
			notice: "one date for each month"},
		{name: "a window of days", request: `{"name": "monthly", "window": "28 days"}`, rows: "0", notice: "one date for each month"},
		{name: "mtd holds the last date", request: `{"name": "yearly", "period": "mtd"}`, rows: "2", notice: "one date for each year"},
		{name: "whole years", request: `{"name": "yearly", "period": "ytd", "compare": "previous"}`, rows: "2 1 1", noticeNever: " "},
	})
	d.with("reckon.yaml", d["reckon.yaml"]+"calendar: {year_starts: July, year_named_by: end}").check(t, []example{
		{name: "usual years in a fiscal one", request: `{"name": "yearly", "period": "FY2024"}`, rows: "2", notice: "one date for each year"},
	})
}

func TestRowsWithNoDate(t *testing.T) {
	folder{
		"t.csv": "ordered,shipped,status\n2026-01-01,2026-01-01,sent\n2026-01-09,2026-01-31,sent\n2026-01-31,,open\n",
		"reckon.yaml": `
kpis:
  all: {from: t, value: count(*), time: shipped}
  sent: {from: t, value: count(*), time: shipped, where: status = 'sent'}
`,
	}.check(t, []example{
		{name: "are outside a range", request: `{"name": "all", "period": "2026-01"}`, rows: "2", notice: "are not counted: 1 of them"},
		{name: "count with none", request: `{"name": "all"}`, rows: "3", notice: "are counted too"},
		{name: "do not matter if where leaves them out", request: `{"name": "sent", "period": "2026-01"}`, rows: "2", noticeNever: " "},
		{name: "nor then with no range", request: `{"name": "sent"}`, rows: "2", noticeNever: " "},
	})
}

func TestAFiscalLabelInAnExpression(t *testing.T) {
	folder{
		"t.csv": "day,n\n2025-06-30,1\n2025-07-01,10\n2025-10-01,100\n2026-07-01,1000\n",
		"reckon.yaml": `
calendar: {year_starts: July, year_named_by: end}
kpis:
  year: {from: t, value: sum(n), where: day = 'FY2026'}
  listed: {from: t, value: sum(n), where: "day in ('FY2025', 'FY2026-Q2')"}
  since: {from: t, value: sum(n) filter (where day > 'FY2026-Q1')}
`,
	}.check(t, []example{
		{name: "equal", request: `{"name": "year"}`, rows: "110"},
		{name: "in", request: `{"name": "listed"}`, rows: "101"},
		{name: "after", request: `{"name": "since"}`, rows: "1100"},
	})
}
