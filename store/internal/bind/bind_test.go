package bind_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/compile"
	"reckon/store/internal/config"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
	"reckon/store/internal/trino"
	"reckon/store/plan"
	"reckon/store/table"
)

var (
	orders = &table.Dataset{Name: "orders", Rows: 9, Joins: []table.Join{{Column: "region", Dataset: "regions", Key: "region"}}, Columns: []table.Column{
		{Name: "date", Type: table.Date}, {Name: "region", Type: table.String}, {Name: "units", Type: table.Number, Whole: true},
		{Name: "price", Type: table.Number, Unit: "$"}, {Name: "rate", Type: table.Number, Unit: "%"},
	}}
	regions = &table.Dataset{Name: "regions", Rows: 2, Columns: []table.Column{
		{Name: "region", Type: table.String}, {Name: "manager", Type: table.String}, {Name: "rent", Type: table.Number, Whole: true, Unit: "€"},
	}}
	datasets = table.Datasets{orders, regions}
)

func bound(t *testing.T, sql string) *bind.Statement {
	t.Helper()
	st, err := bind.SQL(sql, guard.SQLite, datasets, nil)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return st
}

func TestAResultColumnKnowsItsTypeAndUnit(t *testing.T) {
	for expr, want := range map[string]rel.Type{
		"units / 2":                               {Kind: rel.Integer},
		"units * price":                           {Kind: rel.Number, Unit: "$"},
		"sum(price * (1 - rate)) / count(*)":      {Kind: rel.Number, Unit: "$"},
		"round(avg(coalesce(price, 0)), 2)":       {Kind: rel.Number, Unit: "$"},
		"CASE WHEN units THEN 0 ELSE -price END":  {Kind: rel.Number, Unit: "$"},
		"price / price":                           {Kind: rel.Number},
		"price + (SELECT max(rent) FROM regions)": {Kind: rel.Number},
		"(SELECT sum(rent) FROM regions)":         {Kind: rel.Integer, Unit: "€"},
		"count(price)":                            {Kind: rel.Integer},
		"price > 5":                               {Kind: rel.Boolean},
		"max(date)":                               {Kind: rel.Day},
		"datetime(date, '+1 day')":                {Kind: rel.Timestamp},
		"strftime('%Y-%m', date)":                 {Kind: rel.Text, Shape: "0000-00"},
		"substr(date, 1, 4)":                      {Kind: rel.Text, Shape: "0000", Digits: true},
		"iif(units, region, units)":               {},
	} {
		// The type also passes through a CTE, a star and a compound.
		sql := "WITH c(x) AS (SELECT " + expr + " FROM orders) SELECT * FROM c UNION ALL SELECT NULL"
		if got := bound(t, sql).Query.Outputs[0].Type; got != want {
			t.Errorf("%s is %+v, want %+v", expr, got, want)
		}
	}
}

// format writes a lineage as its columns in the order of the alphabet, and then its joins.
func format(l rel.Lineage) string {
	var words []string
	for _, o := range l.Columns {
		words = append(words, o.Dataset.Name[:1]+"."+o.Column.Name)
	}
	slices.Sort(words)
	for _, s := range l.Joins {
		words = append(words, "join "+s.Label())
	}
	return strings.Join(words, " ")
}

func TestAResultColumnKnowsWhatItDependsOn(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT units, price FROM orders":                                                           "o.units",
		"SELECT sum(units) u, max(price) FROM orders WHERE date > '2026' GROUP BY region":           "o.date o.region o.units",
		"SELECT units, price AS p FROM orders ORDER BY p LIMIT 1":                                   "o.price o.units",
		"SELECT manager FROM orders JOIN regions r USING (region)":                                  "o.region r.manager r.region join r",
		"SELECT b FROM (SELECT units a, price b FROM orders UNION ALL SELECT 1, rent FROM regions)": "o.price r.rent",
		"SELECT a FROM (SELECT DISTINCT units a, price FROM orders)":                                "o.price o.units",
		"SELECT 1 FROM orders o WHERE EXISTS (SELECT * FROM regions WHERE region = o.region)":       "o.region r.region",
		"SELECT rank() OVER v FROM orders WINDOW w AS (PARTITION BY date), v AS (w ORDER BY rate)":  "o.date o.rate",
		"WITH orders AS (SELECT rent AS units FROM regions) SELECT units FROM orders":               "r.rent",
		"WITH orders AS (SELECT rent AS units FROM regions) SELECT units FROM main.orders":          "o.units",
		// In HAVING a column goes before an alias, and in ORDER BY after it.
		"SELECT count(*), sum(price) AS units FROM orders HAVING units > 0":     "o.units",
		"SELECT count(*), sum(price) AS units FROM orders ORDER BY units":       "o.price",
		"SELECT region FROM regions FULL JOIN orders USING (region) WHERE rate": "o.rate o.region r.region join orders",
	} {
		st := bound(t, sql)
		if got := format(st.Query.LineageOf(0)); got != want || !st.Exact() {
			t.Errorf("%s depends on %q, want %q; exact is %v", sql, got, want, st.Exact())
		}
	}
}

func TestAPlanAndItsSQLHaveOneLineage(t *testing.T) {
	scope := plan.Scope{Datasets: datasets, Dataset: orders}
	keys, _ := scope.Columns([]string{"regions.manager"}, nil)
	price, _ := scope.Field("price")
	tree := bind.Plan(plan.Plan{Dataset: orders, Keys: keys, Measures: []plan.Output{{Name: "p", Expr: plan.Aggregate{Func: plan.Sum, Of: price}}}, Limit: 1})
	sql, err := compile.Query(sqlite.Dialect{}, tree)
	if err != nil {
		t.Fatal(err)
	}
	for _, q := range []*rel.Query{tree, bound(t, sql).Query} {
		if got := format(q.LineageOf(1)); got != "o.price o.region r.manager r.region join regions" || q.Outputs[1].Type.Unit != "$" {
			t.Errorf("%s depends on %q, and is %+v", sql, got, q.Outputs[1].Type)
		}
	}
}

func TestWhatIsNotKnownIsNotExact(t *testing.T) {
	for _, sql := range []string{
		"SELECT nope FROM orders",
		"SELECT region FROM orders, regions",
		"SELECT 1 FROM nope",
		"SELECT value FROM json_each('[]')",
		"SELECT :missing",
		"SELECT 1 FROM orders LEFT JOIN (regions a JOIN regions b ON 1) ON 1",
		"SELECT units + 1 FROM orders UNION SELECT 1 ORDER BY units + 1",
		"SELECT count(*) AS n FROM orders HAVING (SELECT n FROM regions)",
		"SELECT (WITH c AS (SELECT units) SELECT * FROM c) FROM orders",
	} {
		if bound(t, sql).Exact() {
			t.Errorf("%s passes for exact", sql)
		}
	}
}

// FuzzBind fails by a panic or a hang, or if a tree reads a table that the guard did not find.
func FuzzBind(f *testing.F) {
	for _, file := range []string{"../../../testdata/guard.txt", "../../../testdata/guard-trino.txt", "../advice/testdata/notices.txt"} {
		text, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if at := max(strings.Index(line, "| WITH"), strings.Index(line, "  WITH")); at >= 0 {
				f.Add(line[at+2:])
			} else if _, rest, found := strings.Cut(line, "SELECT "); found {
				f.Add("SELECT " + rest)
				selected, _, _ := strings.Cut(rest, " FROM ")
				f.Add(selected)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range []guard.Dialect{guard.SQLite, guard.Trino} {
			bindSQL(t, text, dialect)
		}
		bindKPI(fmt.Sprintf("kpis: {k: {from: orders, value: %q}}", text))
		bindKPI(fmt.Sprintf("kpis: {k: {from: orders, value: sum(units), where: %q}}", text))
	})
}

func bindSQL(t *testing.T, sql string, dialect guard.Dialect) {
	st, err := bind.SQL(sql, dialect, datasets, nil)
	if err != nil {
		return
	}
	read := st.Query.Lineage().Datasets
	if dialect != guard.SQLite || !st.Exact() {
		return
	}
	_, _ = compile.Query(sqlite.Dialect{}, st.Query)
	checked, err := guard.Check(sql, guard.Rules{Tables: datasets.Names(), Schema: []string{"main"}})
	for _, d := range read {
		if err == nil && !slices.Contains(checked.Tables(), d.Name) {
			t.Errorf("%s reads %s, which the guard did not find", sql, d.Name)
		}
	}
}

func bindKPI(yaml string) {
	settings := &config.Config{}
	settings.Add("reckon.yaml", []byte(yaml))
	printInBoth := func(q *rel.Query) error {
		_, _ = compile.Query(trino.Dialect{}, q)
		_, err := compile.Query(sqlite.Dialect{}, q)
		return err
	}
	k, _ := settings.Definition("k")
	measures, _ := bind.Catalog{Datasets: datasets, Config: settings, Dataset: datasets.Find, Check: printInBoth}.Measures(k)
	for _, m := range measures {
		for _, term := range m.Terms {
			p := plan.Plan{Dataset: term.Dataset, Where: term.Where, Measures: []plan.Output{{Name: "k", Expr: term.Value}}}
			merged, _ := bind.Merge(plan.Merge{Parts: []plan.Part{{Name: "actual", Plan: p}}, Columns: []string{"k"}})
			_ = printInBoth(merged.Query)
		}
	}
}
