package advice_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reckon/guard"
	"reckon/store"
	"reckon/store/internal/advice"
	"reckon/store/internal/bind"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

// facts says that only the keys of regions are unique and that any value is a misspelling, and counts the questions.
type facts struct {
	slow  bool
	asked int
}

func (f *facts) Near(_ context.Context, _ *table.Dataset, _ *table.Column, value string) (spelling.Near, bool) {
	f.asked++
	return spelling.Near{Spellings: []string{value + " "}}, !f.slow
}

func (f *facts) Unique(_ context.Context, d *table.Dataset, _ []*table.Column) (unique, ok bool) {
	f.asked++
	return d.Name == "regions", !f.slow
}

func (f *facts) Ask(context.Context, *rel.Query, int) ([][]table.Value, error) {
	if f.slow {
		return nil, advice.ErrSlow
	}
	return nil, errors.ErrUnsupported
}

func (*facts) Variants(context.Context, *table.Column) [][]string { return nil }

func (*facts) Sample(*table.Column) []string { return nil }

func (f *facts) Extent(context.Context, *table.Dataset, *table.Column) (advice.Extent, bool) {
	f.asked++
	return advice.Extent{HasNull: true}, !f.slow
}

func advisor(t testing.TB, dialect guard.Dialect, f *facts) advice.Advisor {
	a := advice.Advisor{Dialect: dialect, Facts: f}
	err := open(t).View(context.Background(), func(_ context.Context, snapshot *store.Snapshot) error {
		a.Datasets = snapshot.Datasets()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	a.Doubts = doubt.NewIndex(a.Datasets, []doubt.Doubt{{Kind: doubt.Reading, Dataset: "ledger", Column: "posted", Fact: "posted is ambiguous."}})
	return a
}

// review returns the notices on SQL that is taken to have run.
func review(ctx context.Context, a advice.Advisor, sql string) []string {
	st, err := bind.SQL(sql, a.Dialect, a.Datasets, nil)
	if err != nil {
		return []string{err.Error()}
	}
	return doubt.Notices(a.ReviewSQL(ctx, st, st.Query.Lineage().Datasets))
}

func TestTrinoNotices(t *testing.T) {
	a := advisor(t, guard.Trino, &facts{})
	for _, c := range []sqlCase{
		{want: "CAST(sum(revenue) AS double) / count(*)", sql: "SELECT sum(revenue) / count(*) FROM lake.sales.orders"},
		{want: "integer", sql: "SELECT round(a) / b FROM (SELECT units, revenue FROM orders) t (a, b)"},
		{sql: "SELECT CAST(units AS double) / revenue, CAST(units AS decimal(9, 4)) / revenue, ARRAY[1.5][1] / 2 FROM orders"},
		{want: "divides decimals", sql: "SELECT 100.0 * sum(units) / nullif(count(*), 0) FROM orders"},
		{want: "divides decimals", sql: "SELECT sum(CASE WHEN units > 1 THEN 1.0 ELSE 0 END) / count(*) FROM orders"},
		{sql: "SELECT 1e2 * units / revenue, 100.0 * CAST(units AS double) / revenue, avg(units) / 2.0 FROM orders"},
		{want: "more than once", sql: "(SELECT sum(quarterly_target) FROM orders JOIN regions USING (region)) LIMIT 1"},
		{sql: "SELECT sum(revenue) FROM orders JOIN regions USING (region) GROUP BY ROLLUP (manager)"},
		{want: "double quotes", sql: "SELECT * FROM orders ORDER BY 'units'"},
		{want: "never true", sql: "SELECT * FROM orders WHERE region NOT IN (SELECT kind FROM events)"},
		{want: "IS NULL", sql: "SELECT * FROM orders WHERE region = NULL"},
		{want: "at < DATE '2026-02-01'", sql: "SELECT * FROM events WHERE at <= DATE '2026-01-31'"},
		{sql: "SELECT * FROM events WHERE CAST(at AS date) <= DATE '2026-01-31' AND at < TIMESTAMP '2026-02-01 00:00:00'"},
		{sql: "SELECT date - INTERVAL '1' DAY, date - date, extract(month FROM date) FROM orders WHERE date >= CAST('2026-09-01' AS DATE)"},
		{want: "posted", sql: "WITH ledger AS (TABLE ledger) SELECT posted FROM ledger"},
	} {
		if notices := review(t.Context(), a, c.sql); !c.fits(notices) {
			t.Errorf("%s\ngave %q", c.sql, notices)
		}
	}
}

func TestTrinoErrors(t *testing.T) {
	a := advisor(t, guard.Trino, &facts{})
	for _, c := range []struct{ sql, message, want string }{
		{"SELECT o.Revenu FROM orders o", "line 1:8: Column 'o.revenu' cannot be resolved", `Did you mean "revenue"?`},
		{"SELECT month(date) m FROM orders GROUP BY m", "line 1:43: Column 'm' cannot be resolved", "repeat its expression"},
		{`SELECT 1 FROM orders WHERE region = "North"`, "line 1:37: Column 'north' cannot be resolved", "single quotes: 'North'"},
		{"SELECT strftime('%Y', date) FROM orders", "line 1:8: Function 'strftime' not registered", "date_format"},
		{"SELECT 1 FROM orders WHERE region ILIKE 'n%'", "line 1:35: mismatched input 'ILIKE'. Expecting: '%'", "lower(x) LIKE"},
		{"SELECT 1 FROM orders WHERE date > '2026-09-01'", "line 1:33: Cannot apply operator: date < varchar(10)", "DATE '2026-09-01'"},
	} {
		if err := a.Explain(c.sql, errors.New(c.message)); !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngave %v", c.sql, err)
		}
	}
}

func TestExplainKeepsTheCause(t *testing.T) {
	a := advisor(t, guard.SQLite, &facts{})
	cause := errors.New("no such column: revenu")
	if err := a.Explain("SELECT revenu FROM orders", cause); !errors.Is(err, cause) || err.Error() == cause.Error() {
		t.Errorf("an unknown column gave %v", err)
	}
	for _, cause := range []error{nil, context.DeadlineExceeded, errors.New("out of memory")} {
		if err := a.Explain("SELECT now() ILIKE 'x'", cause); err != cause { //nolint:errorlint // it must be the very same error
			t.Errorf("%v became %v", cause, err)
		}
	}
}

func TestSlowFactsSayThatACheckWasSkipped(t *testing.T) {
	const sql = "SELECT sum(quarterly_target) FROM orders JOIN regions USING (region) WHERE product = 'pro'"
	if notices := review(t.Context(), advisor(t, guard.SQLite, &facts{}), sql); len(notices) != 2 {
		t.Errorf("with facts: %q", notices)
	}
	if notices := review(t.Context(), advisor(t, guard.SQLite, &facts{slow: true}), sql); len(notices) != 1 || !strings.Contains(notices[0], "skipped") {
		t.Errorf("without: %q", notices)
	}
}

// panicking is Facts with a fault.
type panicking struct{ advice.Facts }

func TestAPanicInARuleIsNotHidden(t *testing.T) {
	a := advisor(t, guard.SQLite, &facts{})
	a.Facts = panicking{}
	defer func() {
		if recover() == nil {
			t.Error("the review passed for one that found nothing")
		}
	}()
	review(t.Context(), a, "SELECT * FROM orders WHERE region = 'north'")
}

func TestADoubtKnowsWhatItIsAbout(t *testing.T) {
	a := advisor(t, guard.SQLite, &facts{})
	for sql, want := range map[string]doubt.Doubt{
		"SELECT * FROM orders WHERE region = 'north'":                          {Kind: doubt.Spelling, Dataset: "orders", Column: "region"},
		"SELECT sum(quarterly_target) FROM orders JOIN regions USING (region)": {Kind: doubt.Repeated, Dataset: "regions", Joined: "orders"},
		"SELECT units / revenue FROM orders":                                   {Kind: doubt.Query},
	} {
		st, err := bind.SQL(sql, a.Dialect, a.Datasets, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := a.Review(t.Context(), st.Query)
		if len(got) != 1 || got[0].Fact == "" || got[0].Remedy == "" {
			t.Fatalf("%s: %+v", sql, got)
		}
		want.Fact, want.Remedy, want.Fault = got[0].Fact, got[0].Remedy, got[0].Fault
		if got[0] != want {
			t.Errorf("%s: %+v", sql, got[0])
		}
	}
}

// repeat joins n copies of format, each given its number and the one before.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&b, format, i, i-1)
	}
	return b.String()
}

// Each of these would take years, or all memory, if the work doubled with each part.
var hardQueries = map[string]string{
	"doubling expressions": "WITH t0(x) AS (SELECT 1)" + repeat(2000, ", t%d(x) AS (SELECT x + x FROM t%d)") + " SELECT x / 3 FROM t2000",
	"doubling columns":     "WITH t0 AS (SELECT * FROM orders)" + repeat(1500, ", t%d AS (SELECT *, * FROM t%d)") + " SELECT 1 / 3 FROM t1500",
	"doubling joins": "WITH t0 AS (SELECT units x FROM orders)" + repeat(1000, ", t%d AS (SELECT a.x FROM t%[2]d a JOIN t%[2]d b ON a.x = b.x)") +
		" SELECT sum(x) / 3 FROM t1000",
	"doubling unions": "WITH t0(x) AS (SELECT 1)" + repeat(1000, ", t%d AS (SELECT x FROM t%[2]d UNION SELECT x FROM t%[2]d)") +
		" SELECT x / 3 FROM t1000",
	"a long chain": "SELECT units" + strings.Repeat("/units", 15_000) + " FROM orders",
	"a long list":  "SELECT 1 / 3 FROM orders WHERE region IN (''" + repeat(7_000, ",'%d%d'") + ")",
	"many sums": "SELECT 1 / 3" + strings.Repeat(", sum(a.units)", 3_000) + " FROM orders a, orders b WHERE 1" +
		strings.Repeat(" AND a.date = b.date", 2_000),
}

func TestHardQueriesStayBounded(t *testing.T) {
	f := &facts{}
	a := advisor(t, guard.SQLite, f)
	for name, sql := range hardQueries {
		f.asked = 0
		notices := review(t.Context(), a, sql)
		if len(notices) == 0 || len(notices) > 5 || !strings.Contains(notices[0], "integer") || len(notices[0]) > 300 || f.asked > 40 {
			t.Errorf("%s asked %d questions and gave %q", name, f.asked, notices)
		}
	}
}

func BenchmarkReview(b *testing.B) {
	a := advisor(b, guard.SQLite, &facts{})
	bench := func(name, sql string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				review(b.Context(), a, sql)
			}
		})
	}
	bench("typical", "SELECT manager, sum(revenue) / count(*) FROM orders JOIN regions USING (region) WHERE date >= '2026-09-01' GROUP BY 1")
	for name, sql := range hardQueries {
		bench(name, sql)
	}
}

// survive gives any text to both dialects' advice. It fails by a panic or a hang.
func survive(ctx context.Context, a advice.Advisor, sql string) {
	for _, a.Dialect = range []guard.Dialect{guard.SQLite, guard.Trino} {
		review(ctx, a, sql)
		for _, message := range []string{"no such column: region", "no such column: o.units", "ambiguous column name: region", `near "group": syntax error`} {
			_ = a.Explain(sql, errors.New(message))
		}
	}
}

func TestSplicedQueriesDoNotPanic(t *testing.T) {
	a := advisor(t, guard.SQLite, &facts{})
	var queries [][]string
	for _, c := range slices.Concat(readCases(t, "notices.txt"), readCases(t, "errors.txt")) {
		queries = append(queries, strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", ",", " , ").Replace(c.sql)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2_000 {
		host, guest := queries[random.IntN(len(queries))], queries[random.IntN(len(queries))]
		i, j := random.IntN(len(host)), random.IntN(len(guest))
		sql := slices.Concat(host[:i], guest[j:min(j+random.IntN(5), len(guest))], host[min(i+random.IntN(5), len(host)):])
		survive(t.Context(), a, strings.Join(sql, " "))
	}
}

func FuzzAdvice(f *testing.F) {
	a := advisor(f, guard.SQLite, &facts{})
	for _, c := range slices.Concat(readCases(f, "notices.txt"), readCases(f, "errors.txt")) {
		f.Add(c.sql)
	}
	f.Fuzz(func(t *testing.T, sql string) { survive(t.Context(), a, sql) })
}
