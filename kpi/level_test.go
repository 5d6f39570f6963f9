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
		{name: "last by month", request: `{"name": "closing", "grain": "month"}`, rows: "2026-01 110; 2026-02 100; 2026-03 120", total: "120",
			noticeNever: " "},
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
		{name: "not when filtered away", request: `{"name": "closing", "period": "2026-01", "filters": [{"column": "account", "op": "eq", "value": "A"}]}`,
			rows: "90", noticeNever: "each"},
		{name: "carried", request: `{"name": "carried", "to": "2026-02", "grain": "month"}`, rows: "2026-01 100; 2026-02 100", noticeNever: "share the latest"},
		{name: "a tie", request: `{"name": "carried", "from": "2026-03", "to": "2026-04", "grain": "month"}`, rows: "2026-03 115; 2026-04 -",
			notice: "B has 2 such rows"},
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
		balances("2026-01-31,A,Kim,100\n").with("reckon.yaml",
			levelKPIs+"  k: "+entry).check(t, []example{{name: entry, request: `{"name": "k"}`, fails: reason}})
	}
}

func TestALevelIsComparedOverTheSameDays(t *testing.T) {
	balances("2026-01-01,A,Kim,5\n2026-02-10,A,Kim,100\n2026-02-28,A,Kim,300\n2026-03-10,A,Kim,150\n").check(t, []example{
		{name: "each", request: `{"name": "carried", "period": "2026-03", "compare": "previous"}`, rows: "150 300 -0.5",
			notice: "same 10 days, it is 150 against 100"},
		{name: "average", request: `{"name": "mean", "period": "2026-03", "compare": "previous"}`, rows: "150 200 -0.25",
			notice: "same 10 days, it is 150 against 100"},
	})
}

func TestSnapshotsWithATimeOfDay(t *testing.T) {
	const days = "2026-03-01 10:00,A,Kim,10\n2026-03-01 11:00,B,Kim,30\n2026-03-02 10:01,A,Kim,11\n2026-03-02 11:02,B,Kim,31\n"
	balances(days).check(t, []example{
		{name: "last", request: `{"name": "closing"}`, rows: "42", noticeNever: " "},
		{name: "average", request: `{"name": "mean"}`, rows: "41", noticeNever: " "},
	})
	balances(days+"2026-03-02 15:00,B,Kim,33\n").check(t, []example{
		{name: "an account twice in a day", request: `{"name": "closing"}`, rows: "75", notice: "counts the same thing again"},
	})
}

func TestOpenWhereNothingHasEnded(t *testing.T) {
	folder{
		"t.csv":       "name,hired,left_on\nKim,2025-01-31,\nLee,2025-02-01,\n",
		"reckon.yaml": "kpis: {k: {from: t, value: count(*), open: {from: hired, until: left_on}}}",
	}.check(t, []example{
		{name: "by month", request: `{"name": "k", "to": "2025-02", "grain": "month"}`, rows: "2025-01 1; 2025-02 2", total: "2", noticeNever: " "},
	})
}

func TestNoticesOnMembersGoByTheRowsThatCount(t *testing.T) {
	kims := `"filters": [{"column": "counted_by", "op": "eq", "value": "Kim"}]`
	balances("2026-01-31,A,Kim,1\n2026-01-31,B,Kim,2\n2026-02-28,A,Kim,4\n2026-02-28,B,Lee,8\n").check(t, []example{
		{name: "one that ceases to pass a filter is not absent", request: `{"name": "closing", ` + kims + `}`, rows: "4", noticeNever: " "},
	})
	folder{
		"t.csv": "day,shop,stock\n2026-01-30,1,10\n2026-01-30,2,20\n2026-01-30,2,25\n2026-01-31,1,15\n",
		"reckon.yaml": `
kpis:
  closing: {from: t, value: sum(stock), over_time: last, by: [shop]}
  first: {from: t, value: sum(stock), over_time: last, by: [shop], where: shop = 1}
  carried: {from: t, value: sum(stock), over_time: last, each: [shop], where: shop = 1}
`,
	}.check(t, []example{
		{name: "a numbered member", request: `{"name": "closing"}`, rows: "1 15", notice: "each: [shop]"},
		{name: "absent outside where", request: `{"name": "first"}`, rows: "1 15", noticeNever: " "},
		{name: "a tie outside where", request: `{"name": "carried"}`, rows: "15", noticeNever: " "},
	})
}
