package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reckon/store/internal/calendar"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// openTest returns a database whose table t has the numbers 1 to 5 and a day for each.
func openTest(t *testing.T) *Database {
	t.Helper()
	w := pages.NewWriter(0)
	for n := range int64(5) {
		w.Int(n + 1)
		w.Text(fmt.Appendf(nil, "2024-01-0%d", n+1))
		w.EndRow()
	}
	d := &table.Dataset{Name: "t", Columns: []table.Column{{Name: "n", Type: table.Number, Whole: true}, {Name: "day", Type: table.Date}}}
	LimitMemory(64 << 20)
	db, err := Open(table.Datasets{d}, []*pages.Table{pages.Join(w)}, calendar.Calendar{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

// cells is a sink that spells every value, with a dash for NULL.
type cells []string

func (*cells) Columns([]string) error { return nil }

func (c *cells) Row(row []table.Value) error {
	for _, v := range row {
		if v.IsNull() {
			v = table.Text("-")
		}
		*c = append(*c, v.String())
	}
	return nil
}

// unguarded runs SQL that has not passed the guard, to try the layers behind it.
func (db *Database) unguarded(ctx context.Context, sql string) (string, error) {
	var got cells
	err := db.run(ctx, sql, nil, &got)
	return strings.Join(got, " "), err
}

func writes(dir string) []string {
	return []string{
		"DELETE FROM t", "UPDATE t SET n = 0", "INSERT INTO t VALUES (6, '')", "DROP TABLE t",
		"WITH x AS (SELECT 1) DELETE FROM t RETURNING n", "SELECT 1; DELETE FROM t", "CREATE TABLE u (n)", "CREATE INDEX i ON t (n)",
		"PRAGMA query_only = 0; DELETE FROM t", "PRAGMA writable_schema = 1; DELETE FROM sqlite_master",
		"ATTACH '" + filepath.Join(dir, "attached.db") + "' AS other", "VACUUM INTO '" + filepath.Join(dir, "copy.db") + "'",
	}
}

func checkUnchanged(t *testing.T, db *Database, dir string) {
	t.Helper()
	if got, err := db.unguarded(t.Context(), "SELECT count(*), sum(n) FROM t"); got != "5 15" {
		t.Errorf("the table now gives %q, %v", got, err)
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
		t.Errorf("files were made: %v, %v", files, err)
	}
}

func TestTheAuthorizerDeniesWhatTheGuardMightMiss(t *testing.T) {
	db, dir := openTest(t), t.TempDir()
	for _, sql := range append(writes(dir),
		"SELECT sql FROM sqlite_master", "SELECT data FROM sqlite_dbpage", "SELECT name FROM dbstat", "SELECT name FROM pragma_table_info('t')",
		"SELECT load_extension('x')", "SELECT json_patch('{}', '{}')", "PRAGMA hard_heap_limit = 0", "BEGIN", "CREATE TEMP TABLE u (n)",
	) {
		if got, err := db.unguarded(t.Context(), sql); err == nil {
			t.Errorf("%s gave %q", sql, got)
		}
	}
	checkUnchanged(t, db, dir)
}

func TestTheConnectionIsReadOnlyWithoutItsAuthorizer(t *testing.T) {
	db, dir := openTest(t), t.TempDir()
	conn, err := driverFor(calendar.Calendar{}).Open(db.dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	handleOf(conn).setLimits()
	for _, sql := range writes(dir) {
		if _, err := conn.(driver.ExecerContext).ExecContext(t.Context(), sql, nil); err == nil {
			t.Errorf("%s ran", sql)
		}
	}
	checkUnchanged(t, db, dir)
}

func TestFunctions(t *testing.T) {
	db := openTest(t)
	for sql, want := range map[string]string{
		"count(*) FROM t WHERE day >= '2025'":                                                                               "0",
		"median(n), median(nullif(n, 5)), median(NULL) FROM t":                                                              "3 2.5 -",
		"percentile_cont(n, 0), percentile_cont(n, 0.9) FROM t":                                                             "1 4.6",
		"variance(n), variance_pop(n), round(stddev(n), 6) FROM t":                                                          "2.5 2 1.581139",
		"variance(n + 1e12), stddev_pop(7) FROM t":                                                                          "2.5 0",
		"stddev(n), stddev_pop(n) FROM t WHERE n = 1":                                                                       "- 0",
		"round(corr(n, -2 * n), 9), round(corr(n, n * n), 6), corr(n, 1) FROM t":                                            "-1 0.981105 -",
		"median(n * n) OVER (ORDER BY n ROWS 1 PRECEDING) FROM t":                                                           "1 2.5 6.5 12.5 20.5",
		"variance(n * n) OVER (ORDER BY n ROWS 1 PRECEDING) FROM t":                                                         "- 4.5 12.5 24.5 40.5",
		"round(skewness(n * n), 4), round(kurtosis(n * n), 4), skewness(7), kurtosis(iif(n < 4, n, NULL)) FROM t":           "0.6996 -0.6423 - -",
		"regr_slope(n * n, n), regr_intercept(n * n, n), round(regr_r2(n * n, n), 6) FROM t":                                "6 -7 0.962567",
		"regr_slope(n, 1), regr_r2(n, 1), regr_slope(1, n), regr_r2(1, n) FROM t":                                           "- - 0 1",
		"mode(n % 2), mode(n / 2), mode(iif(n > 3, 'b', NULL)), mode(NULL) FROM t":                                          "1 1 b -",
		"mode(n / 2) OVER (ORDER BY n ROWS 1 PRECEDING) FROM t":                                                             "0 0 1 1 2",
		"normal_cdf(0), round(normal_cdf(1.959964), 6), round(t_cdf(1, 1), 9), round(t_cdf(-2.228139, 10), 6), t_cdf(1, 0)": "0.5 0.975 0.75 0.025 -",
		"t_cdf(9e999, 3), t_cdf(-9e999, 3), round(t_cdf(1.959964, 9e999), 6)":                                               "1 0 0.975",
		"fiscal_year('2026-07-01'), fiscal_quarter('2026-07-01')":                                                           "2026 3",
		"date_trunc('week', '2024-03-03 23:59:59'), date_trunc('Quarter', '2024-12-31'), date_trunc('day', 'soon')":         "2024-02-26 2024-10-01 -",
		"year('2024-02-29'), quarter('2024-04'), month('2024-02-29 10:00:00'), day('2023-02-29')":                           "2024 2 2 -",
		"lower('ÉΣД'), upper('éσд'), casefold('Straße'), lower(NULL), upper(1.0)":                                           "éσд ÉΣД strasse - 1.0",
		"instr('añob', 'ob'), instr('a', ''), instr('a', 'b'), instr(x'00ff01', x'01'), instr(123, 3)":                      "3 1 0 3 3",
		"replace('aXbX', 'X', 'é'), replace('ab', '', 'x'), replace(1200, 0, ''), replace('a', 'a', NULL)":                  "aébé ab 12 -",
		"trim('éaébé', 'é'), ltrim('0070', '0'), rtrim(1.0, '.0'), trim('  a ')":                                            "aéb 70 1 a",
		"'C-042' REGEXP '^C-\\d+$', 'c' REGEXP 'C', NULL REGEXP 'a'":                                                        "1 0 -",
	} {
		if got, err := db.unguarded(t.Context(), "SELECT "+sql); got != want || err != nil {
			t.Errorf("SELECT %s gives %q, %v; want %q", sql, got, err, want)
		}
	}
	for sql, want := range map[string]string{
		`sum("unitz") FROM t`:           "no such column",
		"normal_cdf('x')":               "needs a number",
		"median(day) FROM t":            "is text",
		"percentile_cont(n, 90) FROM t": "from 0 to 1",
		"date_trunc(day, 'day') FROM t": "is not a grain",
		"'a' REGEXP '(?=a)'":            "RE2",
	} {
		if _, err := db.unguarded(t.Context(), "SELECT "+sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("SELECT %s: want an error with %q, got %v", sql, want, err)
		}
	}
}

// What the arrays leave to SQLite, once for each distinct value, must depend on nothing but that value.
func TestTheTableOfFunctionsKnowsWhichAreAggregatesOrRandom(t *testing.T) {
	conn, err := driverFor(calendar.Calendar{}).Open(openTest(t).dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	// 2048 marks a function as deterministic. The clock stands still during a statement.
	rows, err := conn.(driver.QueryerContext).QueryContext(t.Context(),
		"SELECT name FROM pragma_function_list WHERE type <> 's' OR NOT flags & 2048 AND name NOT LIKE 'current%' AND name <> 'sqlite_version'", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	var names cells
	if err := deliver(rows, &names); err != nil || !slices.Contains(names, "median") {
		t.Fatalf("got %q, %v", names, err)
	}
	for _, name := range rel.SQLiteFunctions {
		f := rel.NewCall(name).Function()
		if listed := f.Class != rel.Scalar || f.Random; listed != slices.Contains(names, name) {
			t.Errorf("%s is listed as %+v", name, f)
		}
	}
}

func TestEveryAddedFunctionIsListed(t *testing.T) {
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(scalars)), maps.Keys(statistics)) {
		if !slices.Contains(rel.SQLiteFunctions, name) {
			t.Errorf("%s cannot be called", name)
		}
	}
}

func TestEveryListedFunctionExists(t *testing.T) {
	db := openTest(t)
	for _, name := range rel.SQLiteFunctions {
		if _, err := db.unguarded(t.Context(), `SELECT "`+name+`"(1)`); err != nil && strings.Contains(err.Error(), "no such function") {
			t.Error(err)
		}
	}
}

func TestLongDefinitionCostsNoTable(t *testing.T) {
	wide := &table.Dataset{Name: "wide", Columns: []table.Column{{Name: strings.Repeat(`"`, maxValue)}, {Name: "b"}}}
	small := &table.Dataset{Name: "small", Columns: []table.Column{{Name: "a"}}}
	db, err := Open(table.Datasets{wide, small}, []*pages.Table{
		pages.Of([][]table.Value{{table.Text("x"), table.Text("y")}}), pages.Of([][]table.Value{{table.Text("z")}}),
	}, calendar.Calendar{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if got, err := db.unguarded(t.Context(), "SELECT a, b FROM small, wide"); got != "z y" {
		t.Errorf("got %q, %v", got, err)
	}
}
