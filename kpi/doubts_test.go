package kpi_test

import (
	"strings"
	"testing"

	"reckon/kpi"
)

func TestOneFaultGivesOneNotice(t *testing.T) {
	shop := folder{
		"deals.csv":    "day,product,amount\n2026-01-01,Basic,5\n2026-01-31,ProMax,7\n2026-02-01,ProMax,11\n2026-02-02,ProMax,13\n2026-02-28,Basic,17\n",
		"products.csv": "product,series,goal\nBasic,X,100\nPro Max,Y,200\n",
		"reckon.yaml": `tables: {deals: {joins: {product: products.product}}}
kpis:
  won: {from: deals, value: sum(amount), by: products.series}
  goals: {from: deals, value: sum(products.goal), where: product = 'Basic'}`,
	}.open(t)
	notices := shop.compute(kpi.Request{Name: "won", Period: "2026-02", Compare: "previous", Grain: "month"}).Notices
	if len(notices) != 1 || !strings.Contains(notices[0], "2 of 3 rows taken from deals match no row") {
		t.Errorf("unmatched rows gave %q", notices)
	}
	goals := shop.compute(kpi.Request{Name: "goals"})
	if got := strings.Join(goals.Notices, "\n"); printed(goals.Total) != "200" || !strings.Contains(got, "up to 2 times") ||
		!strings.Contains(got, "from: products") {
		t.Errorf("a joined column's sum is %v, with %q", goals.Total, got)
	}
}

func TestADateMayStandForItsPeriod(t *testing.T) {
	for name, c := range map[string]struct {
		dates, period string
		whole         bool
	}{
		"firsts of months":   {"2026-04-01 2026-05-01 2026-06-01", "2026-Q2", true},
		"firsts of quarters": {"2026-01-01 2026-04-01 2026-07-01 2026-10-01", "2026", true},
		"ends of quarters":   {"2026-03-31 2026-06-30 2026-09-30 2026-12-31", "2026", true},
		"firsts of years":    {"2025-01-01 2026-01-01", "2026", true},
		"a month too few":    {"2026-04-01 2026-05-01", "2026-Q2", false},
		"days":               {"2026-04-01 2026-05-17 2026-05-18 2026-06-01", "2026-Q2", false},
	} {
		dated := folder{"t.csv": "day\n" + strings.ReplaceAll(c.dates, " ", "\n") + "\n", "reckon.yaml": "kpis: {n: {from: t, value: count(*)}}"}
		if notices := dated.open(t).compute(kpi.Request{Name: "n", Period: c.period}).Notices; (len(notices) == 0) != c.whole {
			t.Errorf("%s gave %q", name, notices)
		}
	}
}

func TestTheTotalHasItsOwnDoubts(t *testing.T) {
	folder{
		"t.csv":       "day,currency,amount\n2026-01-01,USD,5\n2026-01-31,EUR,7\n",
		"reckon.yaml": "kpis: {sold: {from: t, value: sum(amount), by: currency}}",
	}.check(t, []example{
		{name: "by currency", request: `{"name": "sold"}`, rows: "EUR 7; USD 5", notice: "In the total: "},
		{name: "by month too", request: `{"name": "sold", "grain": "month"}`, rows: "2026-01 EUR 7; 2026-01 USD 5", notice: "In the total: "},
		{name: "one currency", request: `{"name": "sold", "filters": [{"column": "currency", "op": "eq", "value": "USD"}]}`, rows: "USD 5",
			noticeNever: "currenc"},
	})
}
