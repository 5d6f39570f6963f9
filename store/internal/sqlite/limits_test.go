package sqlite

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

const (
	endless  = "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) "
	longText = "printf('%.900000c', 'a')"
)

func upTo(n int) string {
	return fmt.Sprintf("WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c WHERE x < %d) ", n)
}

// doubling returns a query whose text is short, but whose program doubles with each level.
func doubling(levels int) string {
	sql := "WITH c0(x) AS (SELECT n FROM t)"
	for n := range levels {
		sql += fmt.Sprintf(", c%d(x) AS (SELECT x + x FROM c%d)", n+1, n)
	}
	return sql + fmt.Sprint(" SELECT x FROM c", levels)
}

// checkRecovers wants a query to work, and the memory of those before it to be free.
func checkRecovers(t *testing.T, db *Database) {
	t.Helper()
	if got, err := db.unguarded(t.Context(), "SELECT sum(n) FROM t WHERE day LIKE '2024%'"); got != "15" {
		t.Errorf("the next query gives %q, %v", got, err)
	}
	if used := memoryUsed(); used > 4<<20 {
		t.Errorf("%d bytes are still in use", used)
	}
}

// Each query would run for hours, so this test ends only if they are stopped.
func TestCancellingStopsTheWork(t *testing.T) {
	db := openTest(t)
	many := func(term string) string {
		return "SELECT " + strings.Repeat(term+" + ", 500) + "0 FROM (SELECT " + longText + " AS a FROM t), t, t, t"
	}
	for name, sql := range map[string]string{
		"before the first row": endless + "SELECT count(*) FROM c",
		"after the first row":  endless + "SELECT x FROM c WHERE x = 1",
		"in LIKE":              many("(a LIKE '%" + strings.Repeat("a", 250) + "b')"),
		"in REGEXP":            many("(a REGEXP '(a{1,30}){1,30}b')"),
		"in a Go aggregate":    endless + "SELECT max(m) FROM (SELECT median(x) OVER (ROWS UNBOUNDED PRECEDING) AS m FROM c)",
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			if _, err := db.unguarded(ctx, sql); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			checkRecovers(t, db)
		})
	}
}

func TestAStoppedConnectionGetsNoMemory(t *testing.T) {
	db := openTest(t)
	conn, err := db.connect()
	if err != nil {
		t.Fatal(err)
	}
	h := handleOf(conn)
	h.stop()
	// An interrupt alone is forgotten when a statement is prepared.
	statement, err := conn.Prepare(doubling(5))
	if err == nil {
		_, err = statement.Query(nil) //nolint:staticcheck // the driver prepares only when it runs
		statement.Close()
	}
	h.forget()
	conn.Close()
	if !outOfMemory(err) {
		t.Errorf("got %v", err)
	}
	checkRecovers(t, db)
}

func TestWorkingMemoryIsBounded(t *testing.T) {
	db := openTest(t)
	LimitMemory(16 << 20)
	for name, sql := range map[string]string{
		"a sort":            endless + "SELECT x, printf('%.5000c', 'a') || x FROM c ORDER BY -x",
		"a temporary table": endless + "SELECT count(DISTINCT printf('%.5000c', 'a') || x) FROM c",
		"a Go aggregate":    endless + "SELECT corr(x, x), corr(x, -x), corr(x, 1), corr(x, 2), median(x), stddev(x) FROM c",
		"a Go map":          endless + "SELECT mode(x) FROM c",
		"a program":         doubling(30),
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := db.unguarded(t.Context(), sql); err == nil || !strings.Contains(err.Error(), "limit of 16 MiB of working memory") {
				t.Errorf("got %v", err)
			}
			checkRecovers(t, db)
		})
	}
}

func TestASortThatSpillsIsRight(t *testing.T) {
	got, err := openTest(t).unguarded(t.Context(), upTo(20011)+`SELECT count(*), sum(x - before = 1) FROM (
		SELECT x, lag(x) OVER (ORDER BY padded) AS before FROM (SELECT x, printf('%0500d', x) AS padded FROM (SELECT x * 7919 % 20011 AS x FROM c)))`)
	if got != "20011 20010" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestValuesAndPatternsAreBounded(t *testing.T) {
	db := openTest(t)
	for sql, want := range map[string]string{
		"SELECT " + strings.Repeat("x, ", 40) + "1 FROM (SELECT zeroblob(1000000) AS x)": "32 MiB",
		"SELECT " + strings.Repeat("NOT ", 5000) + "1":                                   "limit on nesting",
		"SELECT " + strings.Repeat("1 OR ", 2000) + "n FROM t":                           "limit on nesting",
		"SELECT zeroblob(2000000)":                                                       "1 MiB",
		"SELECT " + longText + " || " + longText:                                         "1 MiB",
		"SELECT replace(" + longText + ", 'a', " + longText + ")":                        "1 MiB",
		upTo(300_000) + "SELECT group_concat(x) FROM c":                                  "1 MiB",
		"SELECT 'a' LIKE printf('%.257c', 'a')":                                          "256 bytes",
		"SELECT 'a' REGEXP printf('%.1001c', 'a')":                                       "1000 bytes",
	} {
		if _, err := db.unguarded(t.Context(), sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error with %q, got %v", sql, want, err)
		}
	}
	checkRecovers(t, db)
}
