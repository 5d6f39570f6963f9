package kpi_test

import (
	"strings"
	"testing"
)

// shops has timestamps, a leap day, quoted names, a shop with no target and a target with no sales.
var shops = folder{
	"sales.csv": `Sold At,Shop,Net Amount,Item
2024-01-01 00:00:00,Aas,100,tea
2024-01-31 23:59:59,Aas,200,jam
2024-02-01 00:00:00,Bo,50,tea
2024-02-29 18:30:00,Aas,290,tea
2024-03-31 23:59:59,Bo,150,jam
2024-03-15 12:00:00,Kiosk,10,tea
`,
	"shops.csv": "Shop,Area,Goal\nAas,East,870\nBo,East,300\nEid,West,90\nKiosk,West,\n",
	"reckon.yaml": `
tables:
  sales: {joins: {Shop: shops.Shop}}
kpis:
  net:
    from: sales
    value: sum("Net Amount")
    by: [Shop]
    target: {column: shops.Goal, per: quarter}
  tea:
    from: sales
    value: sum("Net Amount")
    where: Item = 'tea' and shops.Area = 'East'
    target: {column: shops.Goal, per: quarter}
  tea_in_hundreds: {from: sales, value: tea / 100, target: {column: shops.Goal, per: quarter}}
`,
}

func TestStandingTargets(t *testing.T) {
	shops.check(t, []example{
		{name: "with no range, the whole quarter", request: `{"name": "net"}`,
			rows:  "Aas 590 870 0.678161; Bo 200 300 0.666667; Kiosk 10 - -; Eid 0 90 0",
			total: "800 1260 0.634921", notice: "no target (1 in all): Kiosk"},
		{name: "a month is a third of the quarter", request: `{"name": "net", "period": "2024-01"}`,
			rows: "Aas 300 290 1.03448; Bo 0 100 0; Eid 0 30 0", total: "300 420 0.714286", noticeNever: "no target"},
		{name: "the leap day is a 29th of its month",
			request: `{"name": "net", "from": "2024-02-29", "to": "2024-02-29", "filters": [{"column": "shop", "op": "eq", "value": "Aas"}]}`,
			rows:    "Aas 290 10 29"},
		{name: "a half-year is two targets", request: `{"name": "net", "from": "2024-01-01", "to": "2024-06-30", "by": []}`,
			rows: "800 2520 0.31746", notice: "ends on 2024-03-31, before the range does"},
		{name: "a day past the month's end", request: `{"name": "net", "from": "2024-02-01", "to": "2024-02-31", "by": []}`,
			rows: "340 420 0.809524"},
		{name: "by a column of the target's table", request: `{"name": "net", "by": ["shops.Area"]}`,
			rows: "East 790 1170 0.675214; West 10 90 0.111111", total: "800 1260 0.634921"},
		{name: "by month", request: `{"name": "net", "by": [], "grain": "month"}`,
			rows: "2024-01 300 420 0.714286; 2024-02 340 420 0.809524; 2024-03 160 420 0.380952", total: "800 1260 0.634921"},
		{name: "a filter narrows the target", request: `{"name": "net", "by": [], "filters": [{"column": "shops.Area", "op": "eq", "value": "West"}]}`,
			rows: "10 90 0.111111"},
		{name: "where narrows the target only by what it is split by", request: `{"name": "tea"}`, rows: "440 1170 0.376068"},
		{name: "so does the where of a KPI that it is built on", request: `{"name": "tea_in_hundreds"}`, rows: "4.4 1170 0.00376068"},
		{name: "grouping by what the target is not split by", request: `{"name": "net", "by": ["Item"]}`, fails: `not split by "Item"`},
		{name: "filtering by what the target is not split by",
			request: `{"name": "net", "filters": [{"column": "Item", "op": "eq", "value": "tea"}]}`, fails: `not split by "Item"`},
		{name: "filtering by date",
			request: `{"name": "net", "filters": [{"column": "Sold At", "op": "gte", "value": "2024-03-01"}]}`, fails: "Use period, from, to"},
	})
}

func TestTargetsThatDifferByPeriod(t *testing.T) {
	const kpis = `
kpis:
  net:
    from: sales
    value: sum("Net Amount")
    by: [Shop]
    target: {column: budget.Amount, per: month}
`
	examples := []example{
		{name: "each month has its own", request: `{"name": "net", "period": "2024-Q1", "by": [], "grain": "month"}`,
			rows: "2024-01 300 310 0.967742; 2024-02 340 609 0.558292; 2024-03 160 62 2.58065", total: "800 981 0.815494"},
		{name: "months add up for each member", request: `{"name": "net"}`,
			rows: "Aas 590 890 0.662921; Bo 200 91 2.1978; Kiosk 10 - -", notice: "2024-03 Kiosk"},
		{name: "parts of two months", request: `{"name": "net", "from": "2024-01-31", "to": "2024-02-02"}`,
			rows: "Aas 200 50 4; Bo 50 2 25"},
	}
	for name, f := range map[string]folder{
		"dates, joined directly": shops.
			with("budget.csv", "Shop,Month,Amount\nAas,2024-01-01,310\nAas,2024-02-01,580\nBo,2024-02-01,29\nBo,2024-03-01,62\n").
			with("reckon.yaml", "tables:\n  sales: {joins: {Shop: budget.Shop}}"+kpis),
		"any day of the month": shops.
			with("budget.csv", "Shop,Month,Amount\nAas,2024-01-31,310\nAas,2024-02-15,580\nBo,2024-02-29,29\nBo,2024-03-02,62\n").
			with("reckon.yaml", "tables:\n  sales: {joins: {Shop: budget.Shop}}\n  budget: {time: Month}"+kpis),
		"month names, through a table that both join": shops.
			with("budget.csv", "Store,Month,Amount\nAas,2024-01,310\nAas,2024-02,580\nBo,2024-02,29\nBo,2024-03,62\n").
			with("reckon.yaml", "tables:\n  sales: {joins: {Shop: shops.Shop}}\n  budget: {time: Month, joins: {Store: shops.Shop}}"+kpis),
	} {
		t.Run(name, func(t *testing.T) {
			f.check(t, examples)
			if problems := f.open(t).problems(); problems != nil {
				t.Errorf("problems: %q", problems)
			}
		})
	}
}

func TestOtherShapesOfTarget(t *testing.T) {
	folder{
		"sales.csv":   shops["sales.csv"],
		"goal.csv":    "name,amount\ncompany,2400\n",
		"results.csv": "month,team,actual,planned\n2024-01-01,a,5,10\n2024-01-01,b,6,4\n2024-02-01,a,9,10\n",
		"teams.csv":   "team,opened,quota\ntea,2019-05-17,600\njam,2021-11-03,300\n",
		"tally.csv":   "team,won\ntea,300\ntea,150\n",
		"twice.csv":   "team,quota\ntea,1\ntea,2\n",
		"reckon.yaml": `
tables:
  sales: {joins: {Item: teams.team}}
  tally: {time: none, joins: {team: teams.team}}
kpis:
  company: {from: sales, value: sum("Net Amount"), target: {column: goal.amount, per: year}}
  beside: {from: results, value: sum(actual), by: team, target: {column: planned, per: month}}
  opened: {from: sales, value: sum("Net Amount"), by: Item, target: {column: teams.quota, per: quarter}}
  undated: {from: tally, value: sum(won), by: team, target: {column: teams.quota, per: quarter}}
  repeated: {from: sales, value: count(*), target: {column: twice.quota, per: year}}
  mean: {from: sales, value: avg("Net Amount"), target: {column: goal.amount, per: year}}
`,
	}.check(t, []example{
		{name: "one for everything", request: `{"name": "company", "period": "2024-Q1"}`, rows: "800 600 1.33333"},
		{name: "in the rows of the actuals", request: `{"name": "beside"}`, rows: "a 14 20 0.7; b 6 4 1.5", total: "20 24 0.833333"},
		{name: "a date that is no period", request: `{"name": "opened"}`, rows: "tea 450 600 0.75; jam 350 300 1.16667",
			notice: `If "opened" says which quarter it is for`},
		{name: "actuals with no dates", request: `{"name": "undated"}`, rows: "tea 450 600 0.75; jam 0 300 0", notice: "one quarter's target"},
		{name: "two for one member", request: `{"name": "repeated"}`, fails: "more than once"},
		{name: "for a value that does not add up", request: `{"name": "mean"}`, fails: "must be a sum or a count"},
	})
}

func TestATargetIsNeverMatchedByAGuess(t *testing.T) {
	files := folder{
		"flights.csv":  "day,origin,destination\n2026-01-05,A,B\n2026-01-06,A,B\n2026-01-31,B,A\n",
		"airports.csv": "code\nA\nB\n",
		"goals.csv":    "airport,goal\nA,4\nB,10\n",
	}
	const kpis = `
kpis:
  leaving: {from: flights, value: count(*), by: origin, target: {column: goals.goal, per: month}}
  arriving: {from: flights, value: count(*), where: destination = 'A', target: {column: goals.goal, per: month}}
  either: {from: flights, value: count(*), target: {column: goals.goal, per: month}}
`
	for _, tables := range []string{
		"{flights: {joins: {origin: goals.airport, destination: goals.airport}}}",
		"{flights: {joins: {origin: airports.code, destination: airports.code}}, goals: {joins: {airport: airports.code}}}",
	} {
		files.with("reckon.yaml", "tables: "+tables+kpis).check(t, []example{
			{name: "by chooses", request: `{"name": "leaving"}`, rows: "A 2 4 0.5; B 1 10 0.1", noticeNever: "no target"},
			{name: "where chooses", request: `{"name": "arriving"}`, rows: "1 4 0.25"},
			{name: "the other is then no split", request: `{"name": "leaving", "by": ["destination"]}`, fails: "It is split by origin."},
			{name: "nothing chooses", request: `{"name": "either"}`, fails: "or through origin = airport"},
		})
	}
	files.
		with("goals.csv", "origin,destination,goal\nA,B,4\nB,A,10\n").
		with("reckon.yaml", "tables:\n  flights: &both {joins: {origin: airports.code, destination: airports.code}}\n  goals: *both"+kpis).
		check(t, []example{
			{name: "a target for each route", request: `{"name": "either", "by": ["origin", "destination"]}`, rows: "A B 2 4 0.5; B A 1 10 0.1"},
			{name: "a joined column says which ways there are", request: `{"name": "either", "by": ["code"]}`, fails: `"destination.code" or "origin.code"`},
		})
}

func TestWhatMayBeATargetsPeriodIsNoticed(t *testing.T) {
	for budget, e := range map[string]example{
		"Shop,From,To,Goal\nAas,2024-01-01,2024-01-31,100":     {rows: "800 300 2.66667", notice: `If "From" says which month`},
		"Shop,Month,Goal\nAas,2024-01,100":                     {rows: "800 300 2.66667", notice: `If "Month" says which month`},
		"Shop,Zip,Year,Goal\nAas,2010,2023,100":                {rows: "800 300 2.66667", notice: `If "Year" says which month`},
		"Shop,Zip,Goal\nAas,2010,100":                          {rows: "800 300 2.66667", noticeNever: "says which month"},
		"Shop,Day,Goal\nAas,2024-01-15,100\nBo,2024-02-15,200": {rows: "800 300 2.66667", notice: "Each month in it"},
	} {
		e.name, e.request = budget, `{"name": "k"}`
		shops.with("budget.csv", budget).
			with("reckon.yaml", "tables: {sales: {joins: {Shop: budget.Shop}}}\nkpis: {k: {from: sales, value: 'sum(\"Net Amount\")', target: {column: "+
				"budget.Goal, per: month}}}").
			check(t, []example{e})
	}
}

func TestAMissingJoinIsNoticed(t *testing.T) {
	shops.with("shops.csv", "Shop,Goal\nAas,870\n").
		with("reckon.yaml", "kpis: {k: {from: sales, value: count(*), target: {column: shops.Goal, per: quarter}}}").
		check(t, []example{{name: "on the result", request: `{"name": "k"}`, rows: "6 870 0.00689655", notice: "No join leads from sales to shops"}})
}

func TestAMistypedTimeColumnIsNoticed(t *testing.T) {
	shops.
		with("shops.csv", "Shop,Area,Goal,Quarter\nAas,East,870,2023-10-01\n").
		with("reckon.yaml", strings.Replace(shops["reckon.yaml"], "tables:", "tables:\n  shops: {time: Quater}", 1)).
		check(t, []example{{name: "on the result", request: `{"name": "net", "by": []}`, rows: "800 870 0.91954", notice: `Did you mean "Quarter"?`}})
}

func TestAStrayDateIsNoticed(t *testing.T) {
	shops.with("sales.csv", shops["sales.csv"]+"2023-01-05 10:00:00,Aas,1,tea\n,Aas,7,tea\n").check(t, []example{
		{name: "it stretches the default range", request: `{"name": "net", "by": []}`, rows: "801 6300 0.127143", notice: "Only 2 of the 5 quarters"},
		{name: "a row with no date", request: `{"name": "net", "by": [], "period": "2024-Q1"}`, rows: "800 1260 0.634921", notice: "no date"},
	})
}
