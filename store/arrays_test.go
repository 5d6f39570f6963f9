package store

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store/internal/bind"
	"reckon/store/internal/exec"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A twoWays runs SQL with the arrays, whatever the size of the data, and on SQLite alone.
type twoWays struct {
	*Snapshot
	t      *testing.T
	origin string // starts the message of a failure
}

func openTwoWays(t *testing.T, files fstest.MapFS, try func(twoWays)) {
	data, err := OpenFS(files, Options{Timeout: math.MaxInt64})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(_ context.Context, s *Snapshot) error {
		s.executor.ArraysFrom = 0
		try(twoWays{Snapshot: s, t: t})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// run returns the first rows of some SQL, and its path.
func (w twoWays) run(ctx context.Context, sql string, withArrays bool) (result table.Result, path string, err error) {
	checked, err := w.guard(Statement{SQL: sql})
	if err != nil {
		return result, "", err
	}
	var tree *rel.Query
	if bound, _ := bind.SQL(sql, w.advisor.Dialect, w.datasets, nil); withArrays && bound != nil && bound.Exact() {
		tree = bound.Query
	}
	rows := &exec.Collector{Limit: 300}
	err = w.executor.Select(exec.WithPaths(ctx, func(taken string) { path = taken }), checked, tree, nil, rows)
	if rows.Result.Truncated {
		err = nil
	}
	return rows.Result, path, err
}

// compare returns the path of some SQL, and fails the test unless both ways give the same columns, rows and types.
// The path is "" if SQLite alone fails, since the arrays need not meet the row that it fails on.
func (w twoWays) compare(ctx context.Context, sql string) (path string) {
	slow, _, err := w.run(ctx, sql, false)
	if err != nil && !strings.Contains(err.Error(), "overflow") {
		return ""
	}
	fast, path, fastErr := w.run(w.t.Context(), sql, true)
	if err != nil {
		if fastErr == nil && !strings.Contains(sql, "(SELECT") && !strings.Contains(sql, "LIMIT") && !fast.Truncated {
			w.t.Errorf("%s\n%s gave no error, but SQLite: %v", w.origin+sql, path, err)
		}
		return ""
	}
	if strings.Contains(path, "indexes") && strings.Contains(sql, " JOIN ") && !sameRows(fast.Rows, slow.Rows) {
		// With an index, SQLite may nest its loops otherwise. Only what depends on an unsorted order can differ.
		if slow.Truncated || strings.Contains(sql, " LIMIT ") || strings.Contains(sql, " OVER ") {
			return ""
		}
		for _, rows := range [][][]table.Value{fast.Rows, slow.Rows} {
			slices.SortFunc(rows, func(a, b []table.Value) int { return slices.CompareFunc(a, b, table.Value.Compare) })
		}
	}
	if fastErr != nil || !slices.Equal(fast.Columns, slow.Columns) || !sameRows(fast.Rows, slow.Rows) {
		w.t.Errorf("%s\n%s: %v\n%s", w.origin+sql, path, fastErr, firstDifference(fast.Rows, slow.Rows))
	}
	return path
}

func firstDifference(got, want [][]table.Value) string {
	format := func(rows [][]table.Value) (text string) {
		for _, row := range rows[:min(3, len(rows))] {
			text += " |"
			for _, v := range row {
				text += fmt.Sprintf(" %s:%d", v, v.Kind())
			}
		}
		return text
	}
	at := 0
	for at < min(len(got), len(want)) && slices.EqualFunc(got[at], want[at], sameValue) {
		at++
	}
	return fmt.Sprintf("%d rows for %d. From row %d:\ngot %s\nwant%s", len(got), len(want), at, format(got[at:]), format(want[at:]))
}

func TestWhichPathAQueryTakes(t *testing.T) {
	paths := map[string][]string{
		"arrays": {
			"SELECT count(*), count(1), COUNT(word), avg(x), min(at), median(n), percentile_cont(x, 0.9), sum(n * x) FROM t",
			"SELECT count(*), sum(x), avg(n), max(day) FROM t WHERE word = 'none'",
			`SELECT"sum"(o.id)/2 FROM [T] AS o WHERE o.'n' > '1' -- last`,
			"SELECT word, sum(id) AS id FROM t GROUP BY 1 ORDER BY id DESC, 1 LIMIT 3",
			"SELECT word, sum(x) AS n FROM t GROUP BY word, n HAVING n > 1 ORDER BY -n, n, 1",
			"SELECT DISTINCT count(DISTINCT n), max(word), max(1, min(n + 1)), count(*) > 0, max(rowid) FROM t",
			"SELECT strftime('%Y', day) y, round(100.0 * sum(n) / count(*), 1) FROM t WHERE y > '2023' GROUP BY y",
			"SELECT typeof(sum(n)), typeof(sum(x)), typeof(avg(n)), sum(n / 2), sum(-n), sum(n > 1) FROM t",
			"SELECT word, sum(CASE WHEN word = 'a' THEN x ELSE 0 END), count(*) FILTER (WHERE n > 1) FROM t GROUP BY 1",
			"SELECT count(*) FILTER (WHERE n IS TRUE), count(*) FILTER (WHERE n IS 1) FROM t",
			"WITH m(k, v) AS (SELECT word, sum(x) FROM t GROUP BY 1) SELECT * FROM m WHERE v > (SELECT avg(v) FROM m)",
			"SELECT count(*) FROM t WHERE day >= date((SELECT max(day) FROM t), '-1 year')",
			"SELECT label, sum(x * rate) FROM t LEFT JOIN side ON side.key = t.n GROUP BY 1",
			"SELECT label, count(id) FROM side FULL JOIN t ON side.key = t.n AND x > 0 GROUP BY 1",
			"SELECT count(*) FROM t a JOIN t b USING (id)",
			"SELECT count(*) FROM t, side WHERE key = n AND x > 1 OR n = key AND label = 'two'",
			"SELECT key, label, sum(x) FROM t JOIN side ON key = n GROUP BY key", // the key determines the label
			"SELECT n, (SELECT count(*) FROM side WHERE key = t.n) FROM t GROUP BY n",
			"SELECT id, (SELECT at FROM t i WHERE i.word = t.word ORDER BY x DESC LIMIT 1) FROM t WHERE id < 9",
			"SELECT count(*) FROM t WHERE NOT EXISTS (SELECT 1 FROM side WHERE key = n) AND n NOT IN (SELECT 7)",
			"SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY word ORDER BY day DESC) AS r FROM t) WHERE r = 1",
			"SELECT id, sum(x) OVER (PARTITION BY n ORDER BY day), lag(word) OVER (PARTITION BY n ORDER BY day) FROM t",
			"SELECT id, word FROM t ORDER BY x * n DESC LIMIT 5 OFFSET 2",
			"SELECT DISTINCT word, n FROM t",
			"WITH b(name, low, high) AS (VALUES ('a', 0, 1), ('b', 1, 9)) SELECT name, count(*) FROM t, b WHERE x >= low AND x < high GROUP BY 1",
			"WITH b(v) AS (VALUES (1 + 1), (7)) SELECT v, count(*) FROM t JOIN b ON v = n GROUP BY 1",
			"WITH RECURSIVE r(v) AS (SELECT 0 UNION ALL SELECT v + 1 FROM r WHERE v < 8) SELECT v, count(id) FROM r LEFT JOIN t ON v = n GROUP BY 1",
			"SELECT word, stddev(x), variance(n), corr(x, n), regr_slope(n, x), skewness(x) FROM t GROUP BY 1",
			"SELECT k, sum(v) FROM (SELECT word AS k, x AS v FROM t UNION ALL SELECT 'side', rate FROM side) GROUP BY 1",
			"SELECT word FROM t WHERE n = 7 EXCEPT SELECT label FROM side",
			"SELECT a.id, b.id FROM t a JOIN t b ON b.id BETWEEN a.id - 2 AND a.id - 1 WHERE a.id < 99 ORDER BY 1, 2",
			"SELECT count(*) FROM t WHERE EXISTS (SELECT 1 FROM t i WHERE i.word = t.word AND i.id + i.x <> t.id)",
			"SELECT count(*) FROM t WHERE id < 99 AND x NOT IN (SELECT x FROM t i WHERE i.id = t.n)",
			"SELECT t.id, label FROM side JOIN t ON key = n", // in the order of SQLite's own join
			"SELECT date(at), strftime('%H', at), count(*) FILTER (WHERE at < '2024-01-01') FROM t GROUP BY 1, 2",
			// Each of these compares as the original does, with or without converting the other side.
			"SELECT n, n = '1', n + 0 = '1', max(n) = '1' FROM t GROUP BY n, n + 0",
			"SELECT CAST(n AS TEXT) = 1, word = 10, lower(word) = 10 FROM t GROUP BY CAST(n AS TEXT), word, lower(word)",
		},
		"SQLite with groups from the arrays": {
			"SELECT word, 5 AS five, count(*) FROM t GROUP BY 1 ORDER BY five, 1 COLLATE NOCASE DESC",
			"SELECT n, n = '1', sum(sum(x)) OVER (w ROWS 1 PRECEDING) FROM t GROUP BY n WINDOW w AS (ORDER BY n)",
			`WITH "groups 1" AS (SELECT 7 AS c0) SELECT count(*), (SELECT c0 FROM "groups 1") FROM t UNION ALL SELECT 1, 2`,
			"SELECT count(*) FROM t UNION ALL SELECT n FROM t WHERE id < 3 UNION ALL VALUES (1)",
		},
		"SQLite with indexes": {
			"SELECT id, (SELECT group_concat(id) FROM t i WHERE i.id = t.n) FROM t WHERE id < 50",
			"SELECT group_concat(a.id) FROM t a JOIN t b ON a.id + 1 = b.id - 1 WHERE a.id < 50",
			"SELECT group_concat(a.id) FROM t a JOIN t b ON a.id || sqlite_version() = b.id || sqlite_version() WHERE a.id < 9",
			"SELECT id, (SELECT count(*) FROM t i WHERE i.id = t.id AND random() NOT NULL) FROM t WHERE id < 50",
		},
		"SQLite, because a recursion in it may have no end": {
			"WITH RECURSIVE r(v) AS (SELECT 0 UNION ALL SELECT v + 1 FROM r) SELECT v, id FROM r CROSS JOIN t LIMIT 3",
		},
		"SQLite, because it only lists": {"SELECT n FROM t", "SELECT max(n, x) FROM t"},
		"SQLite, because it reads a column that its groups do": {
			"SELECT word, max(n) FROM t",
			"SELECT word, sum(n) AS n FROM t GROUP BY word HAVING n > 0",
			"SELECT count(*) FROM t GROUP BY word ORDER BY x",
			"SELECT word, (SELECT count(*) FROM side WHERE key = t.n) FROM t GROUP BY word",
		},
		"SQLite, because a part of it is not understood": {
			"SELECT 3 AS f, word, count(*) FROM t GROUP BY word ORDER BY -(-f)", // written out, it would be a column's number
			"SELECT count(*) FROM t, json_each('[1, 2]')",
		},
		"SQLite, because it is very long": {
			"SELECT sum(n) IN (0" + strings.Repeat(", 1", 200) + ") AS a FROM t HAVING a IN (0" + strings.Repeat(", a", 200) + ")",
		},
		"SQLite, because its integers may overflow":     {"SELECT total(big) FROM t"},
		"SQLite, because it mixes texts and numbers":    {"SELECT count(*), sum(word), sum(day) FROM t"},
		"SQLite, because it has random values":          {"SELECT count(*) FROM t WHERE random() NOT NULL"},
		"SQLite, because it groups integers with reals": {"SELECT count(*) FROM t GROUP BY coalesce(x, 1)"},
		"SQLite, because a subquery in it aggregates":   {"SELECT (SELECT sum(t.n)) FROM t"},
		"SQLite, because no ORDER BY settles":           {"SELECT group_id FROM (SELECT n AS group_id FROM t ORDER BY x)"},
		"SQLite, because it has a collation": {
			"SELECT count(*) FROM t GROUP BY word COLLATE NOCASE",
			"SELECT max(word COLLATE NOCASE) FROM t",
			"SELECT count(*) FROM (SELECT word COLLATE NOCASE AS w FROM t) WHERE w = 'a'",
			"SELECT json_array(json_array(n)) FROM t GROUP BY json_array(n)",
		},
	}
	g := &generator{Rand: rand.New(rand.NewPCG(1, 0))}
	openTwoWays(t, g.files(2500), func(w twoWays) {
		for want, queries := range paths {
			for _, sql := range queries {
				if path := w.compare(t.Context(), sql); !strings.HasPrefix(path, want) {
					t.Errorf("%s\nran on %q, want %q", sql, path, want)
				}
			}
		}
	})
}

// The digits of a sum that cancels out depend on the order of its terms, and so could on the number of cores.
func TestALedgerSumsAsOnSQLite(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	var lines []string
	for range 35_000 {
		amount, book := float64(random.Int64N(1e9))/100*math.Pow(10, float64(random.IntN(8)-4)), random.IntN(3)
		lines = append(lines, fmt.Sprintf("%d,debit,%.6f", book, amount), fmt.Sprintf("%d,credit,%.6f", book, -amount))
	}
	random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	files := fstest.MapFS{"ledger.csv": {Data: []byte("book,side,amount\n" + strings.Join(lines, "\n"))}}
	openTwoWays(t, files, func(w twoWays) {
		for _, sql := range []string{
			"SELECT sum(amount), avg(amount) FROM ledger WHERE side <> 'other'",
			"SELECT book, sum(amount) FROM ledger GROUP BY book",
			"SELECT side, sum(amount) FROM ledger GROUP BY side",
		} {
			fast, path, _ := w.run(t.Context(), sql, true)
			slow, _, err := w.run(t.Context(), sql, false)
			if err != nil || path != "arrays" || !slices.EqualFunc(fast.Rows, slow.Rows, slices.Equal) {
				t.Errorf("%s\n%s: %v\nSQLite: %v, %v", sql, path, fast.Rows, slow.Rows, err)
			}
		}
	})
}
