package kpi_test

import (
	"fmt"
	"strings"
	"testing"

	"reckon/kpi"
)

var seats = folder{
	"seats.csv": `id,plan,Seat Price,seats,signed,"it's"
1,pro,10,3,2026-01-05,x\
2,pro,20,,2026-02-05,y
3,free,0,4,2026-02-06,y
4,,5,1,,y
`,
	"plans.csv": "plan,tier\npro,paid\npro,trial\n",
}

// define gives the KPI k, on line 2, beside the KPI pro.
func define(entry string) folder {
	return seats.with("reckon.yaml", "kpis:\n  k: "+entry+"\n  pro: {from: seats, value: count(*), where: plan = 'pro'}\n")
}

func TestExpressions(t *testing.T) {
	for _, c := range []struct{ value, where, want string }{
		{`sum("Seat Price" * seats)`, "", "35"},
		{"sum([Seat Price]) + sum(`SEATS`)", "", "43"},
		{`sum(seats) / count(*)`, "", "2"},
		{`count(seats) / count(*)`, "", "0.75"},
		{`sum(seats / 2)`, "", "4"},
		{`sum(seats) / min("Seat Price")`, "", "-"},
		{`-sum(seats) - -1`, "", "-7"},
		{`2 * (sum(seats) - 1)`, "", "14"},
		{`count(distinct plan)`, "", "2"},
		{`median(seats)`, "", "3"},
		{`max(signed)`, "", "2026-02-06"},
		{`pro / count(*)`, "", "0.5"},
		{`pro / count(*)`, "id > 1", "0.333333"},
		{`sum(plan = 'pro')`, "", "2"},
		{`sum(case when plan = 'pro' then "Seat Price" else 0 end)`, "", "30"},
		{`avg(case when plan = 'pro' then 1 else 0 end)`, "", "0.5"},
		{`avg(case when plan = 'pro' then seats else 0 end)`, "", "1"},
		{`sum(seats)`, "plan = 'none'", "0"},
		{`avg(seats)`, "plan = 'none'", "-"},
		{`count(*)`, "not plan = 'pro'", "1"},
		{`count(*)`, "not (plan = 'pro' and seats > 1)", "2"},
		{`count(*)`, "plan not in ('free')", "2"},
		{`count(*)`, "plan is null or seats is null", "2"},
		{`count(*)`, "seats not between 2 and 3", "2"},
		{`count(*)`, "3 <= seats", "2"},
		{`count(*)`, `"Seat Price" > seats`, "2"},
		{`count(*)`, "signed between '2026-02-01' and '2026-02-31'", "2"},
		{`count(*)`, `"it's" = 'x\' -- a backslash is plain`, "1"},
	} {
		entry := fmt.Sprintf("{from: seats, value: %q}", c.value)
		if c.where != "" {
			entry = fmt.Sprintf("{from: seats, value: %q, where: %q}", c.value, c.where)
		}
		if got := printed(define(entry).open(t).compute(kpi.Request{Name: "k"}).Rows...); got != c.want {
			t.Errorf("%s is %s, want %s", entry, got, c.want)
		}
	}
}

func TestADayColumnStandsForItsWholeDay(t *testing.T) {
	folder{
		"t.csv":       "at,due\n2026-03-01 00:00:00,2026-03-01\n2026-03-01 23:59:59,2026-03-01\n2026-03-02 00:00:00,2026-03-01\n",
		"reckon.yaml": "kpis:\n  late: {from: t, value: sum(at > due), also: on_time}\n  on_time: {from: t, value: count(*), where: due >= at}",
	}.check(t, []example{{name: "beside a timestamp", request: `{"name": "late"}`, rows: "1 2", noticeNever: "timestamp"}})
}

func TestABadDefinitionCostsOnlyItself(t *testing.T) {
	for entry, reason := range map[string]string{
		`{from: seat, value: count(*)}`:                              `Did you mean "seats"?`,
		`{from: seats, value: sum(seets)}`:                           `Did you mean "seats"?`,
		`{from: seats, valeu: count(*)}`:                             `Did you mean "value"?`,
		`{from: seats, value: pra / 2}`:                              `Did you mean "pro"?`,
		`{from: seats, value: seats}`:                                "needs an aggregate",
		`{from: seats, value: 1 + 1}`:                                "needs an aggregate",
		`{from: seats, value: sum(plan)}`:                            "is text",
		`{from: seats, value: sum(sum(seats))}`:                      "inside an aggregate",
		`{from: seats, value: "count(*); drop table seats"}`:         "",
		`{from: seats, value: count(*) from seats}`:                  "not an expression",
		`{from: seats, value: count(seats > 1)}`:                     "sum(condition)",
		`{from: seats, value: k + 1}`:                                "cycle",
		`{from: seats, value: count(*), where: plan = pro}`:          "single quotes",
		`{from: seats, value: count(*), where: seats = null}`:        "null equals nothing",
		`{from: seats, value: count(*), where: signed > '5/1/2026'}`: "is not a date",
		`{from: seats, value: count(*), by: [plans.tier]}`:           "not joined",
		`{from: seats, value: count(*), also: [nope]}`:               `Unknown KPI "nope"`,
		`{from: plans, value: pro, where: plan = 'pro'}`:             "another dataset",
		`{from: seats, value: count(*), target: {column: id}}`:       "needs per",
		`{from: seats}`:                 "either from and value",
		`{sql: DELETE FROM seats}`:      "SELECT",
		`{sql: SELECT nope FROM seats}`: "nope",
		`{sql: "SELECT :undeclared"}`:   "undeclared",
		`{sql: "SELECT :n", params: {n: {type: number, default: many}}}`:     "not a number",
		`{sql: SELECT 1, from: seats}`:                                       "only about and params",
		`{from: seats, value: count(*), target: {column: plan, per: year}}`:  "is text",
		`{from: seats, value: count(*), target: {column: seats, per: week}}`: "takes one of",
	} {
		d := define(entry).open(t)
		problems := d.problems()
		if len(problems) != 1 || !strings.Contains(problems[0], reason) || !strings.HasPrefix(problems[0], "reckon.yaml line 2, k: ") {
			t.Errorf("%s: want one problem on line 2 with %q, got %q", entry, reason, problems)
			continue
		}
		if _, err := d.try(kpi.Request{Name: "k"}); err == nil || err.Error() != problems[0] {
			t.Errorf("%s: asking for it gives %v", entry, err)
		}
		if got := printed(d.compute(kpi.Request{Name: "PRO"}).Rows...); got != "2" {
			t.Errorf("%s: the KPI beside it is %s", entry, got)
		}
	}
}

func TestAJoinNeverMultipliesRows(t *testing.T) {
	f := seats.with("reckon.yaml", "tables:\n  seats: {joins: {plan: plans.plan}}\nkpis:\n  k: {from: seats, value: count(*)}\n")
	if problems := f.open(t).problems(); len(problems) != 1 ||
		!strings.Contains(problems[0], `line 2, seats: The join to plans.plan needs a unique key, but "pro"`) {
		t.Errorf("problems: %q", problems)
	}
	f.check(t, []example{
		{name: "without the join", request: `{"name": "k"}`, rows: "4"},
		{name: "with it", request: `{"name": "k", "by": ["plans.tier"]}`, fails: "counted twice"},
	})
}

func TestKPIsThatDoubleAtEachLevelAreRefused(t *testing.T) {
	yaml := "kpis:\n  k0: {from: seats, value: count(*)}\n"
	for n := range 60 {
		yaml += fmt.Sprintf("  k%d: {from: seats, value: k%d + k%[2]d}\n", n+1, n)
	}
	seats.with("reckon.yaml", yaml).check(t, []example{
		{name: "a few levels", request: `{"name": "k3"}`, rows: "32"},
		{name: "sixty", request: `{"name": "k60"}`, fails: "more than 100 others"},
	})
}

func TestParametersAreTypedAndBound(t *testing.T) {
	define(`{sql: "SELECT id FROM seats WHERE plan = :plan AND seats -:least >= 0 AND signed >= :since -- :plan",
      params: {plan: {type: string}, least: {type: number, default: 3}, since: {type: date, default: 2026-01-01}}}`).check(t, []example{
		{name: "defaults", request: `{"name": "k", "params": {"plan": "pro"}}`, rows: "1"},
		{name: "a number as text", request: `{"name": "k", "params": {"plan": "free", "least": "4"}}`, rows: "3"},
		{name: "a negative number", request: `{"name": "k", "params": {"plan": "free", "least": -1}}`, rows: "3"},
		{name: "text stays text", request: `{"name": "k", "params": {"plan": "x' OR '1'='1"}}`, rows: ""},
		{name: "a missing one", request: `{"name": "k"}`, fails: `needs a string for its parameter "plan"`},
		{name: "an unknown one", request: `{"name": "k", "params": {"plan": "pro", "leest": 1}}`, fails: `Did you mean "least"?`},
		{name: "the wrong type", request: `{"name": "k", "params": {"plan": "pro", "since": "May"}}`, fails: "is not a date"},
		{name: "a slice that it would ignore", request: `{"name": "k", "period": "2026", "params": {"plan": "pro"}}`, fails: "fixed SELECT"},
	})
}
