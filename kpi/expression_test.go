package kpi_test

import (
	"fmt"
	"strings"
	"testing"

	"reckon/kpi"
)

var sales = folder{
	"sales.csv": `at,shop,sku,amount,discount,group,current_date
2026-01-05 09:00:00,a,AB-1,100,,x,1
2026-01-31 18:00:00,a,ab-2,200,10,y,2
2026-03-02 12:00:00,b,CD-1,-50,,x,3
`,
	"shops.csv": "shop,town,goal\na,Leith,300\nb,Perth,100\nc,Perth,50\n",
}

func salesKPI(entry string) folder {
	return sales.with("reckon.yaml", "tables: {sales: {joins: {shop: shops.shop}}}\nkpis:\n  k: "+entry+"\n  order: {from: sales, value: count(*)}\n"+
		"  select: {from: sales, value: count(*)}\n")
}

func TestAnyScalarExpression(t *testing.T) {
	for _, c := range []struct{ value, where, want string }{
		{"sum(amount - coalesce(discount, 0))", "", "240"},
		{"round(avg(abs(amount)), 1)", "", "116.7"},
		{"count(*) FILTER (WHERE sku LIKE 'ab%')", "", "2"},
		{"count(*) FILTER (WHERE sku LIKE 'ab%')", "amount > 100", "1"},
		{"sum((shop = 'a')) + (((sum(((amount))))))", "", "252"},
		{"sum(CASE shop WHEN 'a' THEN amount WHEN 'b' THEN -amount ELSE 7 END)", "", "350"},
		{"CASE WHEN sum(amount) > 200 THEN 'good' ELSE 'poor' END", "", "good"},
		{"max(sum(amount), 1000) % 7", "", "6"},
		{"avg(discount IS NULL)", "", "0.666667"},
		{"max(sku)", "sku >= 'B'", "ab-2"},
		{"stddev_pop(amount)", "shop = 'a'", "50"},
		{"sum(DISTINCT length(sku))", "", "4"},
		{"count(DISTINCT strftime('%Y-%m', at))", "", "2"},
		{"julianday(max(date(at))) - julianday(min(date(at)))", "", "56"},
		{"count(*)", "upper(substr(sku, 1, 2)) || shop = 'ABa'", "2"},
		{"count(*)", "month(at) IN (1, '2')", "2"},
		{"count(*)", "date(at, '+1 day') = '2026-02'", "1"},
		{"count(*)", "at <= date('2026-01-31')", "2"}, // a day stands for all of it
		{"count(*)", "iif(amount > 100, at, date(at)) BETWEEN '2026-01-05' AND '2026-01-31'", "2"},
		{"avg(iif(shop = 'a', discount, 0)) FILTER (WHERE amount <> 100)", "", "5"},
		{"count(*)", "discount", "1"},
		{"count(*)", "amount = -50" + strings.Repeat(" OR amount = 100", 1200), "2"},
		{"count(*)", "(amount > 0) IS TRUE AND NOT sku GLOB 'a*'", "1"},
		{"count(*)", "shop IN (SELECT shop FROM shops WHERE goal / 200 > 0.4 AND town = 'Perth')", "1"},
		{"sum(amount) / (SELECT sum(goal) FROM shops)", "", "0.555556"},
		{"sum(iif(shops.town = 'Perth', 1, 0))", "", "1"},
		// A name needs no quotes even if it is one of SQLite's keywords.
		{"sum(current_date) / order", "group = 'x' AND sales.group LIKE 'X'", "2"},
		{"(select + 1) / (1 + select)", "", "1"},
	} {
		entry := fmt.Sprintf("{from: sales, value: %q, where: %q}", c.value, c.where)
		result := salesKPI(entry).open(t).compute(kpi.Request{Name: "k"})
		if got := printed(result.Rows...); got != c.want || len(result.Notices) > 0 {
			t.Errorf("%s is %s with %q, want %s", entry, got, result.Notices, c.want)
		}
	}
}

func TestWhatWouldMisleadIsRefused(t *testing.T) {
	for _, c := range []struct{ value, where, want string }{
		{"sum(amount) OVER ()", "", "cannot be sliced"},
		{"nvl(sum(amount), 0)", "", `no function "nvl"`},
		{"rond(sum(amount))", "", "Did you mean round?"},
		{"round(sum(amount), 1, 2)", "", "wrong number of arguments to function round"},
		{"load_extension(min(sku))", "", "no function"},
		{"sum(coalesce(sku, shop))", "", "is text"},
		{"max(at) - min(at)", "", "julianday"},
		{"sum(amount) * :rate", "", "write a sql KPI"},
		{"avg(iif(amount > 0, at, 0))", "", "holds dates"},
		{"count(*)", "at <= coalesce(date(at), at)", "a day in some rows and a timestamp in others"},
		{"count(*)", "shop IN (SELECT shp FROM shops)", `Did you mean "shop"?`},
		{"count(*)", "sku", "A condition compares"},
		{"count(*)", "strftime('%Y', at) = 2026", "cannot be compared"},
		{"count(*)", "sku > 5", "has no order"},
		{"count(*)", "date(at) > '1/5/2026'", "is not a date"},
		{"count(*)", "amount > avg(amount)", "Compare with a subquery"},
		{"count(*)", "shop IN (SELECT shop FROM shop)", `Did you mean "shops"?`},
		{"count(*)", "EXISTS (SELECT 1 FROM shops WHERE goal > amount)", "cannot read the KPI's row"},
		{"count(*)", "1 IN (SELECT 1 FROM sqlite_schema)", "Unknown dataset"},
		{"count(*)", strings.Repeat("(", 40) + "amount" + strings.Repeat(" BETWEEN amount AND amount)", 40), "Make it simpler"},
	} {
		entry := fmt.Sprintf("{from: sales, value: %q, where: %q}", c.value, c.where)
		if problems := salesKPI(entry).open(t).problems(); len(problems) != 1 || !strings.Contains(problems[0], c.want) {
			t.Errorf("%s: want one problem with %q, got %q", entry, c.want, problems)
		}
	}
}

func TestAPeriodWithNoRowsHasTheValueOverNoRows(t *testing.T) {
	const request = `{"name": "k", "grain": "month", "compare": "previous"}`
	for value, rows := range map[string]string{
		"round(sum(amount) / 3)":                   "2026-01 100 - -; 2026-02 0 100 -1; 2026-03 -17 0 -",
		"coalesce(avg(amount), -1)":                "2026-01 150 - -; 2026-02 -1 150 -1.00667; 2026-03 -50 -1 -49",
		"nullif(count(*), 1)":                      "2026-01 2 - -; 2026-02 0 2 -1; 2026-03 - 0 -",
		"max(sku COLLATE NOCASE) = 'AB-2'":         "2026-01 1 - -; 2026-02 - 1 -; 2026-03 0 - -",
		"json_array_length(json_group_array(sku))": "2026-01 2 - -; 2026-02 0 2 -1; 2026-03 1 0 -",
		"max(date(at))":                            "2026-01 2026-01-31 - -; 2026-02 - 2026-01-31 -; 2026-03 2026-03-02 - -",
	} {
		salesKPI(fmt.Sprintf("{from: sales, value: %q}", value)).check(t, []example{{name: value, request: request, rows: rows}})
	}
}

func TestAnyConditionNarrowsTheTargetThatIsSplitByIt(t *testing.T) {
	for where, rows := range map[string]string{
		"lower(shops.town) LIKE 'per%'":       "-50 150 -0.333333",
		"NOT (shop = 'b' OR sku LIKE 'ab-2')": "100 350 0.285714",
		"upper(shop) = 'A' OR amount < 0":     "250 450 0.555556", // which the target cannot follow
	} {
		entry := fmt.Sprintf("{from: sales, value: sum(abs(amount) * sign(amount)), where: %q, target: {column: shops.goal, per: quarter}}", where)
		salesKPI(entry).check(t, []example{{name: where, request: `{"name": "k"}`, rows: rows}})
	}
}

func TestAConditionInsideTheAggregateNarrowsTheTargetToo(t *testing.T) {
	for _, value := range []string{
		"sum(CASE WHEN shop = 'a' THEN amount ELSE 0 END)", "sum(iif(shop = 'a', amount, 0))", "round(sum(amount) FILTER (WHERE shop = 'a'), 2)",
	} {
		entry := fmt.Sprintf("{from: sales, value: %q, target: {column: shops.goal, per: quarter}}", value)
		salesKPI(entry).check(t, []example{{name: value, request: `{"name": "k"}`, rows: "300 300 1"}})
	}
}

func TestRowsPastTheListedPeriodsDoNotVanish(t *testing.T) {
	salesKPI("{from: sales, value: sum(amount)}").check(t, []example{
		{name: "the data starts after them",
			request: `{"name": "k", "grain": "day", "by": ["shop"], "from": "2000", "to": "2026"}`, fails: "Start the range later"},
	})
}
