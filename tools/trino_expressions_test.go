package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"reckon/store"
)

const sales = `id,at,day,sku,units,price
1,2024-01-31 09:00:00,2024-01-31,AB-1,3,2.5
2,2024-02-29 23:59:59,2024-03-01, ab-É ,-7,-1.5
3,2023-12-31 00:00:00,,x%y,0,
4,,2024-12-30,,,10.75
`

// Each expression is worked out for each row, and files are the judge.
var scalarsOnBothEngines = []string{
	"coalesce(price, units, 0) + ifnull(units, 1) - nullif(units, 3)", "abs(price) * sign(units) + -units",
	"round(price) + round(price, 1) + round(units, -1)", "floor(price) + 10 * ceil(price) + 100 * trunc(price)",
	"units / 2 + price / units", "units % 2 + price % 2", "mod(price, units)", "CAST(price AS INTEGER) + CAST(units AS REAL)",
	"sqrt(units)", "ln(units) + log10(units)", "power(price, 0.5) + exp(units)", "min(units, price) + max(units, 1)",
	"(units > 0) + 2 * (price IS NULL) + 4 * (units IS 3) + 8 * (units IS NOT price) + 16 * (units IS TRUE)",
	"iif(units, 1, 2)", "CASE WHEN NOT price THEN 'a' WHEN units < 0 OR price > 5 THEN 'b' END", "CASE units WHEN 3 THEN price ELSE 0 END",
	"sku LIKE 'ab%'", "sku NOT LIKE '%é%'", `sku LIKE '_\%_' ESCAPE '\'`, "day LIKE '2024-0%'", "sku REGEXP '^[A-Z]+-'",
	"lower(sku) || upper(sku) || units", "concat(sku, '/', units)", "length(trim(sku)) + instr(sku, '-')", "ltrim(sku, 'A ') || rtrim(sku)",
	"replace(sku, '-', '') || replace(sku, '', '.')", "substr(sku, 2, 2) || substr(sku, -2) || substr(sku, -9) || substr(sku, 0, 2)",
	"substr(sku, units, 2) || '|' || substr(sku, 3, units) || '|' || substr(sku, 1, instr(sku, '-') - 1)", "CAST(at AS TEXT) || day",
	"year(at) + month(day) + quarter(at) + day(at)", "date(at) = day", "at >= day", "coalesce(day, '2020-01-01') < '2024-03'",
	"date(day, '+1 month')", "date(at, '-1 year', '+2 days')", "datetime(at, '+90 minutes')", "date(at, 'start of month', '-1 day')",
	"date_trunc('week', day)", "julianday(day) - julianday(date(at))", "unixepoch(at)", "at < date('now')",
	"strftime('%Y-%m %H:%M:%S %j %V', at)", "strftime('%w', at) || strftime('%s', day)", "strftime('%Y', day) + 1",
	"strftime('%Y-%m-%d', at) > '2024-01-31'", "substr(at, 1, 10) = '2024-02'", "units IN (SELECT id FROM sales WHERE id / 2 = 1.5)",
}

var aggregatesOnBothEngines = []string{
	"total(price) FILTER (WHERE units) + sum(DISTINCT units > 0)", "avg(units > 0) + sum(price IS NULL)", "median(price) + stddev(units)",
	"var_pop(price) + corr(units, price)", "CASE WHEN count(*) > 3 THEN max(sku) END", "sum(units) > 0", "round(avg(abs(price)), 1)",
}

func TestTrinoGivesExpressionsTheirMeaningOnFiles(t *testing.T) {
	var yaml strings.Builder
	var calls []string
	define := func(value, by string) {
		fmt.Fprintf(&yaml, "  k%d: {from: sales, value: %q, by: [%s]}\n", len(calls), value, by)
		calls = append(calls, fmt.Sprintf(`{"name": "k%d"}`, len(calls)))
	}
	for _, scalar := range scalarsOnBothEngines {
		define("max("+scalar+")", "id")
	}
	for _, aggregate := range aggregatesOnBothEngines {
		define(aggregate, "")
	}
	dir := folderOf(t, map[string]string{"sales.csv": sales, "reckon.yaml": "kpis:\n" + yaml.String()})
	cluster, files := connect(t, lakeOf(t, dir).open(t, store.Options{})), connect(t, openData(t, dir, store.Options{}))
	for _, call := range calls {
		got, want := cluster.call("get_kpi", call), decoded(t, files.call("get_kpi", call))
		if got.IsError || !holds(decoded(t, got)["rows"], want["rows"]) {
			t.Errorf("%s\nTrino gave %s\nfiles gave %v", want["description"], got.text, want["rows"])
		}
	}
}

func TestTrinoNamesWhatItHasNoEqualOf(t *testing.T) {
	refused := []string{"soundex(sku)", "sku GLOB 'A*'", "date(day, 'weekday 1')", "strftime('%W', day)", "units & 1", "(SELECT id FROM sales ORDER BY day)"}
	yaml := "kpis:\n"
	for i, expression := range refused {
		yaml += fmt.Sprintf("  k%d: {from: sales, value: %q}\n", i, "max("+expression+")")
	}
	cluster := connect(t, lakeOf(t, folderOf(t, map[string]string{"sales.csv": sales, "reckon.yaml": yaml})).open(t, store.Options{}))
	for i, expression := range refused {
		cluster.call("get_kpi", fmt.Sprintf(`{"name": "k%d"}`, i)).fails(t, fmt.Sprint("line ", i+2), expression+" has no equal on Trino")
	}
}
