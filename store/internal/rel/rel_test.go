package rel_test

import (
	"slices"
	"strings"
	"testing"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

var datasets = table.Datasets{{Name: "t", Rows: 1, Columns: []table.Column{
	{Name: "n", Type: table.Number, Whole: true}, {Name: "price", Type: table.Number, Unit: "$"},
	{Name: "word", Type: table.String}, {Name: "day", Type: table.Date},
}}}

func tree(t *testing.T, sql string) *rel.Query {
	t.Helper()
	st, err := bind.SQL(sql, guard.SQLite, datasets, nil)
	if err != nil || !st.Exact() {
		t.Fatalf("%s was not bound: %v", sql, err)
	}
	return st.Query
}

// expressions binds a select list over t.
func expressions(t *testing.T, list string) []*rel.Expr {
	t.Helper()
	return tree(t, "SELECT "+list+" FROM t").Selected()
}

func TestSame(t *testing.T) {
	for pair, want := range map[string]bool{
		"SUM( n ), sum(t.n)":                      true,
		"(n + 1), n+1":                            true,
		"n + 1, n + 1.0":                          false,
		"n IS TRUE, n IS 1":                       false,
		"n IN (1), n NOT IN (1)":                  false,
		"count(n), count(DISTINCT n)":             false,
		"sum(n), sum(n) FILTER (WHERE price > 0)": false,
	} {
		if e := expressions(t, pair); rel.Same(e[0], e[1]) != want {
			t.Errorf("Same(%s) is not %v", pair, want)
		}
	}
}

func TestNegation(t *testing.T) {
	for _, pair := range []string{
		"n < 1, n >= 1",
		"n = 1 AND word IS NULL, n <> 1 OR word IS NOT NULL",
		"n NOT IN (1) OR price, n IN (1) AND NOT price",
	} {
		if e := expressions(t, pair); !rel.Same(rel.Negation(e[0]), e[1]) {
			t.Errorf("these are not opposites: %s", pair)
		}
	}
}

func TestRewriteCopiesAndInfersTypesAgain(t *testing.T) {
	e := expressions(t, "abs(n) * 2, n, price, abs(price) * 2")
	got := rel.Rewrite(e[0], func(part *rel.Expr) *rel.Expr {
		if rel.Same(part, e[1]) {
			return e[2]
		}
		return nil
	})
	if !rel.Same(got, e[3]) || got.Type.Kind != rel.Number || got.Type.Unit != "$" {
		t.Errorf("the copy is %+v", got)
	}
	if !rel.Same(e[0].Args[0].Args[0], e[1]) || e[0].Type.Kind != rel.Integer {
		t.Errorf("the original became %+v", e[0])
	}
}

// The answers are those of SQLite's page "Datatypes In SQLite", under "Affinity Of Expressions".
func TestAffinity(t *testing.T) {
	for text, want := range map[string]rel.Affinity{
		"n":                         rel.IntegerAffinity,
		"(price)":                   rel.RealAffinity,
		"day COLLATE nocase":        rel.TextAffinity,
		"+n":                        rel.NoAffinity,
		"lower(word)":               rel.NoAffinity,
		"CAST(n AS varchar)":        rel.TextAffinity,
		"CAST(n AS floating point)": rel.IntegerAffinity, // "point" holds "int"
		"(SELECT word FROM t)":      rel.TextAffinity,
	} {
		if got := expressions(t, text)[0].Affinity(); got != want {
			t.Errorf("%s has the affinity %q, want %q", text, got, want)
		}
	}
}

func TestLineageLeavesOutWhatCannotChangeTheResult(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT n FROM (SELECT * FROM t WHERE price > 0)":    "n price",
		"SELECT n FROM (SELECT DISTINCT n, word FROM t)":     "n word",
		"SELECT 1 WHERE EXISTS (SELECT word FROM t WHERE n)": "n",
		"SELECT word FROM (SELECT word, max(day) FROM t)":    "day word", // the word is that of the latest row
		"SELECT count(*) FROM t":                             "",
	} {
		var names []string
		for _, origin := range tree(t, sql).Lineage().Columns {
			names = append(names, origin.Column.Name)
		}
		slices.Sort(names)
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s depends on %q, want %q", sql, got, want)
		}
	}
}

func TestFactsAboutAQuery(t *testing.T) {
	q := tree(t, "SELECT word, sum(n) + price, max(n, 1) FROM t GROUP BY word")
	if bare := q.BareColumns(q.Selected()...); len(bare) != 2 || bare[0].Name != "price" || bare[1].Name != "n" {
		t.Errorf("the bare columns are %v", bare)
	}
	if tree(t, "SELECT sum(n) OVER (), max(n, 1) FROM t").IsGrouped() {
		t.Error("a window or a scalar max was taken for an aggregate")
	}
	e := expressions(t, "(SELECT 1 FROM t u WHERE u.n = t.n), (SELECT 1 FROM t u WHERE u.n = n)")
	if !e[0].Query.IsCorrelated() || e[1].Query.IsCorrelated() {
		t.Error("only the first subquery reads the outer row")
	}
	for text, want := range map[string]bool{"date()": true, "date('NOW')": true, "current_date": true, "date(day)": false} {
		if got := tree(t, "SELECT (SELECT "+text+") FROM t").ReadsClock(); got != want {
			t.Errorf("%s reads the clock: got %v", text, got)
		}
	}
}
