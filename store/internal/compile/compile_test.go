package compile_test

import (
	"math"
	"testing"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/compile"
	"reckon/store/internal/sqlite"
	"reckon/store/internal/trino"
	"reckon/store/plan"
	"reckon/store/table"
)

var datasets = table.Datasets{{Name: "t", Rows: 1, Columns: []table.Column{
	{Name: "a", Type: table.Number}, {Name: "b", Type: table.Number}, {Name: `x"y`, Type: table.String},
}}}

func bound(t *testing.T, sql string) *bind.Statement {
	t.Helper()
	st, err := bind.SQL(sql, guard.SQLite, datasets, nil)
	if err != nil || !st.Exact() {
		t.Fatalf("%s was not bound: %v", sql, err)
	}
	return st
}

func TestExpressionsKeepTheirMeaning(t *testing.T) {
	for _, c := range []struct {
		dialect    compile.Dialect
		text, want string
	}{
		{sqlite.Dialect{}, "a - b - 1", `"a" - "b" - 1`},
		{sqlite.Dialect{}, "a - (b - 1)", `"a" - ("b" - 1)`},
		{sqlite.Dialect{}, "(a + b) * 2", `("a" + "b") * 2`},
		{sqlite.Dialect{}, "a - -1", `"a" - (-1)`},
		{sqlite.Dialect{}, "(a OR b) AND NOT a = 1", `("a" OR "b") AND NOT ("a" = 1)`},
		{sqlite.Dialect{}, `[x"y] NOT IN ('it''s')`, `"x""y" NOT IN ('it''s')`},
		{sqlite.Dialect{}, "count(*) FILTER (WHERE a > 1)", `count(*) FILTER (WHERE "a" > 1)`},
		// On Trino a condition is not a number, and a number is not a condition.
		{trino.Dialect{}, "a > 1", `CAST("a" > 1 AS INTEGER)`},
		{trino.Dialect{}, "CASE WHEN a THEN b END", `CASE WHEN "a" <> 0 THEN "b" END`},
	} {
		q := bound(t, "SELECT "+c.text+" FROM t").Query
		if got, err := compile.Over(c.dialect, q.From[0], q.Outputs[0].Expr); err != nil || got != c.want {
			t.Errorf("%s is printed as %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func TestQueries(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT a, sum(b) s FROM t GROUP BY 1 HAVING s > 0 ORDER BY s DESC LIMIT 3": `SELECT "a", sum("b") AS "s" FROM "t" ` +
			`GROUP BY 1 HAVING sum("b") > 0 ORDER BY 2 DESC LIMIT 3`,
		"WITH unused AS (SELECT 1), w AS (SELECT a FROM t) SELECT * FROM w": `WITH "w" AS (SELECT "a" FROM "t")` + "\n" +
			`SELECT "a" FROM "w"`,
		// The inner source gets an alias that does not hide the outer one.
		"SELECT (SELECT max(a) x FROM t) m FROM t": `SELECT (SELECT max("a") AS "x" FROM "t" AS "t_") AS "m" FROM "t"`,
	} {
		if got, err := compile.Query(sqlite.Dialect{}, bound(t, sql).Query); err != nil || got != want {
			t.Errorf("%s\ngot  %s, %v\nwant %s", sql, got, err, want)
		}
	}
	if got, err := compile.Query(trino.Dialect{}, bound(t, "SELECT soundex('a')").Query); err == nil {
		t.Errorf("a function that Trino has no equal of is printed as %s", got)
	}
}

func TestInline(t *testing.T) {
	for _, c := range []struct {
		value plan.Literal
		want  string
	}{
		{plan.Literal{}, "NULL"},
		{plan.Literal{Value: table.Int(-3)}, "(-3)"},
		{plan.Literal{Value: table.Real(2)}, "2.0"},
		{plan.Literal{Value: table.Real(0.30000000000000004)}, "0.30000000000000004"},
		{plan.Literal{Value: table.Real(math.Inf(1))}, "9e999"},
		{plan.Literal{Value: table.Text("it's")}, "'it''s'"},
		{plan.Literal{Value: table.Text("2026-01-31"), Date: true}, "DATE '2026-01-31'"},
	} {
		got := compile.Inline(trino.Dialect{}, guard.Trino, "SELECT ':v', f(:v) -- :v", map[string]plan.Literal{"v": c.value})
		if want := "SELECT ':v', f(" + c.want + ") -- :v"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
