package store

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// onSummaries calls try with a way to check that SQL gives the same result with summaries as without.
// That reports whether one was used.
func onSummaries(t *testing.T, try func(g *generator, same func(sql string) bool)) {
	g := &generator{Rand: rand.New(rand.NewPCG(1, 0))}
	data, err := OpenFS(g.files(7000), Options{Timeout: math.MaxInt64, MaxRows: 1000})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(ctx context.Context, s *Snapshot) error {
		e := s.engine.(*fileEngine)
		try(g, func(sql string) bool {
			checked, err := s.guard(Statement{SQL: sql})
			if err != nil {
				t.Fatalf("%s: %v", sql, err)
			}
			e.summarizeFrom = 0
			q := e.summarize(ctx, checked, nil)
			if q == nil {
				return false
			}
			q.db.Close()
			fast, fastErr := s.collect(ctx, sql, 1000)
			e.summarizeFrom = math.MaxInt64
			slow, err := s.collect(ctx, sql, 1000)
			if fmt.Sprint(fastErr) != fmt.Sprint(err) || err == nil && (!slices.Equal(fast.Columns, slow.Columns) || !sameRows(fast.Rows, slow.Rows)) {
				t.Fatalf("%s\nsummary: %+v, %v\ndata:    %+v, %v", sql, fast, fastErr, slow, err)
			}
			return true
		})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhichQueriesRunOnASummary(t *testing.T) {
	onSummaries(t, func(_ *generator, same func(string) bool) {
		for sql, want := range map[string]bool{
			"SELECT count(*), count(1), COUNT(word), avg(x), min(at) FROM t":                         true,
			"SELECT count(*), sum(x), avg(n), max(day) FROM t WHERE word = 'none'":                   true,
			`SELECT"sum"(o.id)/2 FROM [T] AS o WHERE o.'n' > '1' -- last`:                            true,
			"SELECT word, sum(id) AS id FROM t GROUP BY 1 ORDER BY id DESC, 1 LIMIT 3":               true,
			"SELECT word, sum(x) AS n FROM t GROUP BY word, n HAVING n > 1 ORDER BY -n, n, 1":        true,
			"SELECT DISTINCT count(DISTINCT n), max(word), max(1, min(n + 1)), count(*) > 0 FROM t":  true,
			"SELECT strftime('%Y', day) y, round(100.0 * sum(n) / count(*), 1) FROM t GROUP BY y":    true,
			"SELECT typeof(sum(n)), typeof(sum(x)), typeof(avg(n)), typeof(max(x)), count(*) FROM t": true,
			"SELECT count(*) FROM t WHERE id > 5":                                                    false, // too many rows would be left
			"SELECT sum(big) FROM t":                                                                 false, // it may overflow
			"SELECT n FROM t":                                                                        false,
			"SELECT max(n, x) FROM t":                                                                false,
			"SELECT *, count(*) FROM t":                                                              false,
			"SELECT count(*), t.* FROM t":                                                            false,
			"SELECT count(*), median(n) FROM t":                                                      false,
			"SELECT count(*), sum(n * x) FROM t":                                                     false,
			"SELECT count(*), sum(word) FROM t":                                                      false,
			"SELECT count(*), max(rowid) FROM t":                                                     false,
			"SELECT count(*) OVER () FROM t":                                                         false,
			"SELECT count(*) FILTER (WHERE n > 1) FROM t":                                            false,
			"SELECT count(*) FROM t WHERE random() > 0":                                              false,
			"SELECT count(*) FROM t WHERE n > (SELECT avg(n) FROM t)":                                false,
			"SELECT count(*) FROM t, json_each('[1, 2]')":                                            false,
			"SELECT count(*) FROM t a JOIN t b USING (id)":                                           false,
			"SELECT count(*) FROM t UNION ALL SELECT n FROM t":                                       false,
			"SELECT count(*) FROM t WHERE n > 1 UNION ALL VALUES (1)":                                false,
			`SELECT n AS "summary of count" FROM t GROUP BY n ORDER BY count(*), "summary of count"`: false,
			"WITH u AS (SELECT 1) SELECT count(*) FROM t":                                            false,
		} {
			if got := same(sql); got != want {
				t.Errorf("%s: summarized is %v", sql, got)
			}
		}
	})
}

func TestSummariesGiveTheSameRowsAsTheData(t *testing.T) {
	onSummaries(t, func(g *generator, same func(string) bool) {
		const queries = 300
		used := 0
		for range queries {
			measure := func() string {
				return pick(g, "count(*)", "count(word)", "sum(n)", "sum(x)", "sum(id) / count(*)", "avg(x)", "avg(n)", "min(at)", "max(x)", "max(word)", "count(DISTINCT n)", "sum(DISTINCT x)")
			}
			keys := []string{"n", "x", "lower(word)", "substr(day, 1, 7)", "n > 1", "date(at) = day", "coalesce(word, n)"}
			g.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
			keys = keys[:g.IntN(3)]
			sql := "SELECT " + strings.Join(append(slices.Clone(keys), measure()+pick(g, "", " AS x", " AS m"), measure()), ", ") + " FROM t" +
				pick(g, "", " WHERE n = '2'", " WHERE word LIKE 'a%'", " WHERE word = 10 OR x IS NULL", " WHERE day >= '2024'", " WHERE n NOT IN (1, 7)", " WHERE 0")
			if len(keys) > 0 {
				sql += " GROUP BY " + strings.Join(keys, ", ") + pick(g, "", " HAVING count(*) > 200")
			}
			if same(sql + pick(g, "", " ORDER BY 2 DESC", " ORDER BY count(x), 1 LIMIT 3 OFFSET 1")) {
				used++
			}
		}
		if used < queries/2 {
			t.Errorf("only %d of %d queries ran on a summary", used, queries)
		}
	})
}
