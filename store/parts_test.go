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

	"reckon/guard"
	"reckon/store/internal/exec"
	"reckon/store/internal/profile"
	"reckon/store/plan"
	"reckon/store/table"
)

// counting is a database that counts the statements which reach it whole.
type counting struct {
	exec.Database
	statements *int
}

func (c counting) Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error {
	*c.statements++
	return c.Database.Select(ctx, s, params, sink)
}

// inParts calls try with a way to check that SQL gives the same result when the arrays take a part of it as on SQLite alone.
// That reports whether they took one.
func inParts(t *testing.T, files fstest.MapFS, try func(same func(sql string) bool)) {
	data, err := OpenFS(files, Options{Timeout: math.MaxInt64, MaxRows: 1000})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(ctx context.Context, s *Snapshot) error {
		whole := 0
		probing := *s.executor // the advice's own statements do not count
		s.advisor.Facts = profile.Files{Executor: &probing}
		s.executor.Database = counting{s.executor.Database, &whole}
		try(func(sql string) bool {
			s.executor.SplitFrom, whole = 0, 0
			fast, fastErr := s.Select(ctx, Statement{SQL: sql})
			if whole > 0 {
				return false
			}
			s.executor.SplitFrom = math.MaxInt64
			slow, err := s.Select(ctx, Statement{SQL: sql})
			if err != nil || fastErr != nil || !slices.Equal(fast.Columns, slow.Columns) || !slices.EqualFunc(fast.Rows, slow.Rows, slices.Equal) {
				t.Fatalf("%s\nin parts: %+v, %v\nwhole:    %+v, %v", sql, fast, fastErr, slow, err)
			}
			return true
		})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhichQueriesRunInParts(t *testing.T) {
	g := &generator{Rand: rand.New(rand.NewPCG(1, 0))}
	inParts(t, g.files(7000), func(same func(string) bool) {
		for _, sql := range []string{
			"SELECT count(*), count(1), COUNT(word), avg(x), min(at), median(n), sum(n * x) FROM t",
			"SELECT count(*), sum(x), avg(n), max(day) FROM t WHERE word = 'none'",
			`SELECT"sum"(o.id)/2 FROM [T] AS o WHERE o.'n' > '1' -- last`,
			"SELECT word, sum(id) AS id FROM t GROUP BY 1 ORDER BY id DESC, 1 LIMIT 3",
			"SELECT word, sum(x) AS n FROM t GROUP BY word, n HAVING n > 1 ORDER BY -n, n, 1",
			"SELECT DISTINCT count(DISTINCT n), max(word), max(1, min(n + 1)), count(*) > 0, max(big) FROM t",
			"SELECT strftime('%Y', day) y, round(100.0 * sum(n) / count(*), 1) FROM t WHERE y > '2023' GROUP BY y",
			"SELECT typeof(sum(n)), typeof(sum(x)), typeof(avg(n)), typeof(max(x)), sum(n / 2), sum(-n), sum(n > 1) FROM t",
			"SELECT count(*) FILTER (WHERE n > 1) FROM t WHERE id > 5 AND NOT id BETWEEN 10 AND 20",
			"SELECT word, 5 AS five, count(*) FROM t GROUP BY 1 ORDER BY five, 1 COLLATE NOCASE DESC",
			"SELECT n, sum(x), sum(sum(x)) OVER w, rank() OVER (w ROWS 1 PRECEDING) FROM t GROUP BY n WINDOW w AS (ORDER BY n)",
			"WITH m(k, v) AS (SELECT word, sum(x) FROM t GROUP BY 1) SELECT * FROM m WHERE v > (SELECT avg(v) FROM m)",
			`WITH "groups 1" AS (SELECT 7 AS c0) SELECT count(*), (SELECT c0 FROM "groups 1") FROM t`,
			"SELECT count(*) FROM t WHERE n > (SELECT avg(n) FROM t)",
			"SELECT count(*) FROM t UNION ALL SELECT n FROM t WHERE id < 3 UNION ALL VALUES (1)",
			"SELECT label, sum(x * rate) FROM t LEFT JOIN side ON side.key = t.n GROUP BY 1",
			// Each of these compares as the original does, with or without converting the other side.
			"SELECT n, n = '1', n + 0 = '1', max(n) = '1' FROM t GROUP BY n, n + 0",
			"SELECT CAST(n AS TEXT) = 1, word = 10, lower(word) = 10 FROM t GROUP BY CAST(n AS TEXT), word, lower(word)",
		} {
			if !same(sql) {
				t.Errorf("%s ran whole", sql)
			}
		}
		for _, sql := range []string{
			"SELECT n FROM t",
			"SELECT max(n, x) FROM t",
			"SELECT count(*) OVER () FROM t",
			// A column that is no key has the value of an arbitrary row.
			"SELECT *, count(*) FROM t",
			"SELECT word, sum(n) AS n FROM t GROUP BY word HAVING n > 0",
			"SELECT word, max(n) FROM t",
			"SELECT count(*) FROM t GROUP BY word ORDER BY x",
			"SELECT word, (SELECT count(*) FROM side WHERE key = t.n) FROM t GROUP BY word",
			"SELECT 3 AS f, word, count(*) FROM t GROUP BY word ORDER BY -(-f)", // written out, it would be a column's number
			// Written out, this would grow with the square of its length.
			"SELECT sum(n) IN (0" + strings.Repeat(", 1", 200) + ") AS a FROM t HAVING a IN (0" + strings.Repeat(", a", 200) + ")",
			"SELECT sum(big) FROM t", // it may overflow
			"SELECT count(*), sum(word), sum(day) FROM t",
			"SELECT count(*), max(rowid) FROM t",
			"SELECT count(*) FROM t WHERE random() > 0",
			"SELECT count(*) FROM t GROUP BY word COLLATE NOCASE",
			"SELECT max(word COLLATE NOCASE) FROM t",
			"SELECT count(*) FROM t GROUP BY coalesce(x, 1)", // 1 and 1.0 are one group
			"SELECT json_array(json_array(n)) FROM t GROUP BY json_array(n)",
			"SELECT count(*) FROM t, json_each('[1, 2]')",
			"SELECT count(*) FROM t a JOIN t b USING (id)",
			"SELECT count(*) FROM side LEFT JOIN t ON side.key = t.n",
		} {
			if same(sql) {
				t.Errorf("%s ran in parts", sql)
			}
		}
	})
}

func (g *generator) groupedSQL() string {
	measure := func() string {
		return pick(g, "count(*)", "count(word)", "sum(n)", "sum(x)", "sum(id) / count(*)", "avg(x)", "avg(n)", "min(at)", "max(x)",
			"max(word)", "count(DISTINCT n)", "count(DISTINCT lower(word))", "sum(n % 2)", "sum(x / n)", "sum(n / n)", "sum(word LIKE 'a%')",
			"min(length(word))", "sum(x) FILTER (WHERE day < at)", "coalesce(sum(x), 'none')", "sum(iif(n > 1, x, NULL))", "max(big)",
			"sum(count(*)) OVER (ORDER BY count(*))", "median(x)", "sum(CAST(word AS INTEGER))", "max(day || word)")
	}
	keys := []string{"n", "x", "word", "lower(word)", "substr(day, 1, 7)", "n > 1", "date(at) = day", "coalesce(word, 'none')", "CAST(x AS INT)", "big"}
	g.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	keys = keys[:g.IntN(3)]
	condition := func() string {
		return pick(g, "n = '2'", "word LIKE 'a%'", "word = 10", "x IS NULL", "day >= '2024'", "n NOT IN (1, 7)", "n IN (1, NULL)", "NOT n",
			"'2024-01-01' < at", "at <= '2024-01-01'", "word > 'A'", "word IN (10, 'a')", "x BETWEEN 0 AND n", "day NOT BETWEEN '2024' AND at",
			"big > 9007199254740992", "x = 1", "n IS NOT 1", "day < date('now')", "word = 'a' COLLATE NOCASE", "day > 2024", "x IS TRUE")
	}
	sql := "SELECT " + strings.Join(append(slices.Clone(keys), measure()+pick(g, "", " AS m"), measure()), ", ") + " FROM t" +
		pick(g, "", " WHERE "+condition(), " WHERE "+condition()+" OR "+condition(), " WHERE NOT ("+condition()+" AND "+condition()+")")
	if len(keys) > 0 {
		sql += " GROUP BY " + strings.Join(keys, ", ") + pick(g, "", " HAVING count(*) > 20", " HAVING ("+keys[0]+") <> '1'")
	}
	sql += pick(g, "", " ORDER BY 2 DESC", " ORDER BY count(*) > 0 DESC", " ORDER BY count(x), 1 LIMIT 3 OFFSET 1")
	return fmt.Sprintf(pick(g, "%s", "%s", "SELECT * FROM (%s) LIMIT 4", "WITH c AS (%s) SELECT * FROM c UNION ALL SELECT * FROM c"), sql)
}

func TestRunningInPartsNeverChangesAnAnswer(t *testing.T) {
	for rows, queries := range map[int]int{1: 100, 40: 400, 3000: 200} {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(rows), 0))}
		inParts(t, g.files(rows), func(same func(string) bool) {
			used := 0
			for range queries {
				if same(g.groupedSQL()) {
					used++
				}
			}
			if used < queries/2 {
				t.Errorf("only %d of %d queries on %d rows ran in parts", used, queries, rows)
			}
		})
	}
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
	inParts(t, files, func(same func(string) bool) {
		for _, sql := range []string{
			"SELECT sum(amount), avg(amount) FROM ledger WHERE side <> 'other'",
			"SELECT book, sum(amount) FROM ledger GROUP BY book",
			"SELECT side, sum(amount) FROM ledger GROUP BY side",
		} {
			if !same(sql) {
				t.Errorf("%s ran whole", sql)
			}
		}
	})
}
