package kpi_test

import "testing"

const levelKPIs = `
kpis:
  summed: {from: t, value: sum(balance)}
  closing: {from: t, value: sum(balance), over_time: last}
  mean: {from: t, value: sum(balance), over_time: average}
  carried: {from: t, value: sum(balance), over_time: last, each: [account]}
`

func balances(rows string) folder {
	return folder{"t.csv": "day,account,counted_by,balance\n" + rows, "reckon.yaml": levelKPIs}
}

func TestLevelsOfWholeSnapshotsGetNoNotice(t *testing.T) {
	d := balances("2026-01-31,A,Kim,100\n2026-01-31,B,Kim,10\n2026-02-28,A,Lee,90\n2026-02-28,B,Lee,10\n2026-03-31,A,Max,105\n2026-03-31,B,Max,15\n")
	d.check(t, []example{
		{name: "last", request: `{"name": "closing"}`, rows: "120", noticeNever: " "},
		{name: "last by month", request: `{"name": "closing", "grain": "month"}`, rows: "2026-01 110; 2026-02 100; 2026-03 120", total: "120", noticeNever: " "},
		{name: "average", request: `{"name": "mean", "by": ["account"]}`, rows: "A 98.3333; B 11.6667", total: "110", noticeNever: " "},
		{name: "each", request: `{"name": "carried", "period": "2026-Q1"}`, rows: "120", noticeNever: " "},
	})
}

func TestASumOfBalancesIsToldOfOverTime(t *testing.T) {
	balances("2026-01-31,A,Kim,110\n2026-02-28,A,Kim,100\n2026-03-31,A,Kim,120\n").check(t, []example{
		{name: "a plain sum", request: `{"name": "summed"}`, rows: "330", notice: "over_time: last"},
		{name: "as told", request: `{"name": "closing"}`, rows: "120", noticeNever: " "},
	})
}

func TestMembersWithNoRowOnTheLastDate(t *testing.T) {
	balances("2026-01-05,A,Kim,100\n2026-01-05,B,Kim,10\n2026-01-20,A,Kim,90\n2026-03-02,B,Kim,20\n2026-03-02,B,Lee,5\n").check(t, []example{
		{name: "left out", request: `{"name": "closing", "period": "2026-01"}`, rows: "90", notice: "each: [account]"},
		{name: "not when filtered away", request: `{"name": "closing", "period": "2026-01", "filters": [{"column": "account", "op": "eq", "value": "A"}]}`, rows: "90", noticeNever: "each"},
		{name: "carried", request: `{"name": "carried", "to": "2026-02", "grain": "month"}`, rows: "2026-01 100; 2026-02 100", noticeNever: "share the latest"},
		{name: "a tie", request: `{"name": "carried", "from": "2026-03", "to": "2026-04", "grain": "month"}`, rows: "2026-03 115; 2026-04 -", notice: "B has 2 such rows"},
	})
}

func TestDefinitionsThatCannotHold(t *testing.T) {
	for entry, reason := range map[string]string{
		"{from: t, value: sum(balance), each: [account]}":                      "each goes with over_time: last",
		"{from: t, value: sum(balance), over_time: last, each: [acount]}":      `Did you mean "account"`,
		"{from: t, value: count(*), open: {from: day, until: day}, time: day}": "Leave out time",
		"{from: t, value: count(*), open: {from: day, until: account}}":        "not a date column",
		"{from: t, value: count(*), open: {from: day}}":                        "needs until",
		"{from: t, value: max(day), over_time: average}":                       "needs numbers",
		"{from: t, value: closing, over_time: average}":                        "would apply to nothing",
		"{value: closing, where: balance > 0}":                                 "need from",
		"{value: closing / count(*)}":                                          "needs either from and value",
		"{value: closing - summed, target: {column: t.balance, per: month}}":   "alike over time",
		"{from: t, value: sum(balance), decimals: many}":                       "from 0 to 12",
		"{from: t, value: sum(balance), time: account, over_time: last}":       "has a date",
		"{sql: SELECT 1, over_time: last}":                                     "only about and params",
	} {
		balances("2026-01-31,A,Kim,100\n").with("reckon.yaml", levelKPIs+"  k: "+entry).check(t, []example{{name: entry, request: `{"name": "k"}`, fails: reason}})
	}
}
