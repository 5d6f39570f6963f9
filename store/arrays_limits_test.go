package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"reckon/store/internal/exec"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// Each of these would keep the arrays busy for hours.
func TestTheArraysStopWithTheirContext(t *testing.T) {
	g := &generator{Rand: rand.New(rand.NewPCG(1, 0))}
	openTwoWays(t, g.files(40_000), func(w twoWays) {
		for _, sql := range []string{
			"SELECT count(*) FROM t a, t b, t c WHERE a.id + b.id <> c.id",
			"SELECT sum((SELECT count(*) FROM t b, t c WHERE b.id + c.id <> a.id)) FROM t a",
			"SELECT count(*) FROM t a LEFT JOIN t b ON a.id <> b.id FULL JOIN t c ON c.word = b.word",
		} {
			ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
			_, path, err := w.run(ctx, sql, true)
			stop()
			if !errors.Is(err, context.DeadlineExceeded) || path != "" {
				t.Errorf("%s\nended with %v on %q", sql, err, path)
			}
		}
	})
}

func TestTheArraysLeaveToSQLiteWhatPassesTheirBudget(t *testing.T) {
	const rows, budget = 3000, 400 << 10
	d := &table.Dataset{Name: "t", Rows: rows, Columns: []table.Column{{Name: "id", Type: table.Number, Whole: true}}}
	var stored [][]table.Value
	for id := range rows {
		stored = append(stored, []table.Value{table.Int(int64(id))})
	}
	openTwoWays(t, (&generator{Rand: rand.New(rand.NewPCG(1, 0))}).files(0), func(w twoWays) {
		small, err := exec.OnFiles(table.Datasets{d}, []*pages.Table{pages.Of(stored)}, w.config.Calendar, budget)
		if err != nil {
			t.Fatal(err)
		}
		defer small.Database.Close()
		w.Snapshot = &Snapshot{executor: small, datasets: table.Datasets{d}, advisor: w.advisor}
		// The budget is given back after each query, so the first one still fits at the end.
		const fits = "SELECT count(DISTINCT id) FROM t"
		for _, c := range []struct {
			sql, path string
			want      int64
		}{
			{fits, "arrays", rows},
			{"SELECT count(*) FROM t a, t b WHERE b.id < 100", "arrays", 100 * rows}, // joined rows do not pile up
			{"SELECT count(DISTINCT 100 * a.id + b.id) FROM t a, t b WHERE b.id < 100", "more memory", 100 * rows},
			{"SELECT max(n) FROM (SELECT row_number() OVER () AS n FROM t a, t b WHERE b.id < 30)", "more memory", 30 * rows},
			{fits, "arrays", rows},
		} {
			got, path, err := w.run(t.Context(), c.sql, true)
			if err != nil || !strings.Contains(path, c.path) || got.Rows[0][0] != table.Int(c.want) {
				t.Errorf("%s\ngave %v, %v on %q, want %d on %q", c.sql, got.Rows, err, path, c.want, c.path)
			}
		}
	})
}

// Done for all rows, or anew at each level, these would take far longer.
func TestAFewRowsCostLittle(t *testing.T) {
	chain := "WITH c0 AS MATERIALIZED (SELECT id AS a, x AS b FROM t)"
	for level := range 40 {
		chain += fmt.Sprintf(", c%d AS MATERIALIZED (SELECT a + b AS a, a - b AS b FROM c%d)", level+1, level)
	}
	g := &generator{Rand: rand.New(rand.NewPCG(1, 0))}
	openTwoWays(t, g.files(2000), func(w twoWays) {
		for sql, want := range map[string]string{
			chain + " SELECT * FROM c40 LIMIT 3": "arrays",
			"SELECT id FROM t WHERE (SELECT count(*) FROM t b, t c WHERE b.id < 300 AND b.id + c.id <> t.id) > 0 LIMIT 1": "stop at its first rows",
		} {
			if path := w.compare(t.Context(), sql); !strings.Contains(path, want) {
				t.Errorf("%s\nran on %q, want %q", sql, path, want)
			}
		}
	})
}

// The queries build and share the same arrays, dictionaries and indexes at the same time.
func TestQueriesAtOnceGiveSQLitesRows(t *testing.T) {
	tables := (&generator{Rand: rand.New(rand.NewPCG(1, 0))}).sqlTables([3]int{40, 25, 17})
	openTwoWays(t, tables, func(w twoWays) {
		var readers sync.WaitGroup
		for range 3 {
			readers.Go(func() {
				g := &generator{Rand: rand.New(rand.NewPCG(2, 0))}
				for range 60 {
					w.compare(t.Context(), g.statement([]string{"a", "b", "c"}))
				}
			})
		}
		readers.Wait()
	})
}

// A correlated subquery in a computed column is a join too. Row by row, each of these would take minutes.
func TestComputedColumnsWithSubqueries(t *testing.T) {
	const rows = 60_000
	text := []byte("id,parent")
	for id := range rows {
		text = fmt.Appendf(text, "\n%d,%d", id, id/3)
	}
	files := (&generator{Rand: rand.New(rand.NewPCG(1, 0))}).files(0)
	files["t.csv"].Data, files["reckon.yaml"].Data = text, []byte(`
tables:
  t:
    columns:
      children: {value: "(SELECT count(*) FROM t c WHERE c.parent = t.id)"}
      listed: {value: "(SELECT group_concat(c.id, ' ') FROM t c WHERE c.parent = t.id)"}`)
	data, err := OpenFS(files, Options{Timeout: math.MaxInt64})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(ctx context.Context, s *Snapshot) error {
		got, err := s.Select(ctx, Statement{SQL: "SELECT sum(children), count(listed), max(iif(id = 7, listed, NULL)) FROM t"})
		if err == nil && fmt.Sprint(got.Rows) != "[[60000 20000 21 22 23]]" {
			t.Errorf("got %v", got.Rows)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
