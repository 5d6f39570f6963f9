package guard_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"reckon/guard"
)

// Each table and index takes the next page, after the schema's own.
const schema = `
	CREATE TABLE orders (order_id, date, region, product, units, revenue);
	CREATE INDEX by_region ON orders (region);
	CREATE TABLE regions (region, manager, quarterly_target);
	CREATE TABLE dual (x); CREATE TABLE "été" (x); CREATE TABLE "left" (x); CREATE TABLE secret (x)`

var tableAtPage = []string{1: "sqlite_schema", "orders", "orders", "regions", "dual", "été", "left", "secret"}

// An oracle is a real SQLite that says what a text means. It compiles statements and never runs them.
type oracle struct {
	tls *libc.TLS
	db  uintptr
}

func newOracle(t testing.TB) *oracle {
	o := &oracle{tls: libc.NewTLS()}
	out := o.tls.Alloc(8)
	name, _ := libc.CString(":memory:")
	script, _ := libc.CString(schema)
	lib.Xsqlite3_open(o.tls, name, out)
	o.db = libc.AtomicLoadPUintptr(out)
	t.Cleanup(func() {
		lib.Xsqlite3_close(o.tls, o.db)
		libc.Xfree(o.tls, name)
		libc.Xfree(o.tls, script)
		o.tls.Free(8)
		o.tls.Close()
	})
	if code := lib.Xsqlite3_exec(o.tls, o.db, script, 0, 0, 0); code != lib.SQLITE_OK {
		t.Fatalf("the schema failed with code %d", code)
	}
	lib.Xsqlite3_hard_heap_limit64(o.tls, 256<<20)
	return o
}

// A meaning is what SQLite makes of the first statement of a text.
type meaning struct {
	tail     string // the text after it
	readOnly bool
	columns  int
	tables   []string // that its program opens; "virtual" for any virtual table
}

func (o *oracle) compile(sql string) (meaning, error) {
	text, _ := libc.CString(sql)
	defer libc.Xfree(o.tls, text)
	out := o.tls.Alloc(16)
	defer o.tls.Free(16)
	if lib.Xsqlite3_prepare_v2(o.tls, o.db, text, -1, out, out+8) != lib.SQLITE_OK {
		return meaning{}, errors.New(libc.GoString(lib.Xsqlite3_errmsg(o.tls, o.db)))
	}
	statement := libc.AtomicLoadPUintptr(out)
	if statement == 0 {
		return meaning{}, nil
	}
	defer lib.Xsqlite3_finalize(o.tls, statement)
	m := meaning{
		tail:     sql[libc.AtomicLoadPUintptr(out+8)-text:],
		readOnly: lib.Xsqlite3_stmt_readonly(o.tls, statement) != 0 && lib.Xsqlite3_stmt_isexplain(o.tls, statement) == 0,
		columns:  int(lib.Xsqlite3_column_count(o.tls, statement)),
	}
	// The program is read because the authorizer is not told of every table.
	if lib.Xsqlite3_stmt_explain(o.tls, statement, 1) != lib.SQLITE_OK {
		return m, errors.New("the program cannot be listed")
	}
	for lib.Xsqlite3_step(o.tls, statement) == lib.SQLITE_ROW {
		switch libc.GoString(lib.Xsqlite3_column_text(o.tls, statement, 1)) {
		case "OpenRead", "ReopenIdx":
			m.tables = append(m.tables, tableAtPage[lib.Xsqlite3_column_int(o.tls, statement, 3)])
		case "VOpen":
			m.tables = append(m.tables, "virtual")
		}
	}
	return m, nil
}

var (
	jsonTable  = regexp.MustCompile(`(?i)jsonb?_(each|tree)`)
	unreadable = regexp.MustCompile(`^(There is a syntax error|WITH can only|The character|Nothing opens)|is never closed\.|is not a number\.`)
)

// check holds the guard to SQLite: what passes is one read-only statement over the tables that
// it reports, and what it calls malformed is so. It reports whether both accepted the text.
func (o *oracle) check(t *testing.T, sql string) bool {
	query, refusal := guard.Check(sql, sqliteRules)
	if refusal != nil {
		// A PRAGMA takes effect when it is compiled. SQLite reads a vertical tab as a space only after another space.
		if unreadable.MatchString(refusal.Error()) && !strings.ContainsAny(sql, ";\v") && !strings.Contains(strings.ToLower(sql), "pragma") {
			if m, err := o.compile(sql); err == nil && m.readOnly {
				t.Errorf("SQLite accepts %q, but: %v", sql, refusal)
			}
		}
		return false
	}
	m, err := o.compile(query.SQL())
	if err != nil {
		return false
	}
	if m.tail != "" || !m.readOnly || m.columns == 0 {
		t.Errorf("%q passed, and is %+v", sql, m)
	}
	for _, name := range m.tables {
		if name == "virtual" && jsonTable.MatchString(sql) {
			continue
		}
		if !slices.Contains(query.Tables(), name) || !slices.Contains(sqliteRules.Tables, name) {
			t.Errorf("%q passed as reading %q, and reads %s", sql, query.Tables(), name)
		}
	}
	return true
}

func TestOracleSeesWhatIsForbidden(t *testing.T) {
	o := newOracle(t)
	if m, _ := o.compile("WITH x AS (SELECT 1) DELETE FROM orders; SELECT 2"); m.readOnly || m.tail != " SELECT 2" {
		t.Errorf("a write and a second statement: %+v", m)
	}
	m, _ := o.compile("SELECT 1 FROM dual JOIN secret USING (x), sqlite_master, pragma_database_list")
	if slices.Sort(m.tables); !slices.Equal(m.tables, []string{"dual", "secret", "sqlite_schema", "virtual"}) {
		t.Errorf("tables: %q", m.tables)
	}
}

func TestSQLiteAcceptsWhatPasses(t *testing.T) {
	o := newOracle(t)
	for _, c := range readCases(t, "guard.txt") {
		if c.reason == "" && !o.check(t, c.sql) {
			_, err := o.compile(c.sql)
			t.Errorf("guard.txt:%d: %q: %v", c.line, c.sql, err)
		}
	}
}

// Splicing the cases word by word reaches valid SQL far more often than changing bytes does.
func TestSplicedCases(t *testing.T) {
	o := newOracle(t)
	var cases [][]string
	for _, c := range readCases(t, "guard.txt") {
		cases = append(cases, strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", ",", " , ").Replace(c.sql)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	span := func(words []string) (from, to int) {
		from = random.IntN(len(words) + 1)
		return from, min(from+random.IntN(6), len(words))
	}
	accepted := 0
	for range 4_000 {
		host, guest := cases[random.IntN(len(cases))], cases[random.IntN(len(cases))]
		i, j := span(host)
		from, to := span(guest)
		if o.check(t, strings.Join(slices.Concat(host[:i], guest[from:to], host[j:]), " ")) {
			accepted++
		}
	}
	if accepted < 150 {
		t.Errorf("only %d spliced queries were valid, too few to show anything", accepted)
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range slices.Concat(readCases(f, "guard.txt"), readCases(f, "guard-trino.txt")) {
		f.Add(c.sql)
	}
	o := newOracle(f)
	f.Fuzz(func(t *testing.T, sql string) {
		o.check(t, sql)
		_, _ = guard.Check(sql, trinoRules) // must not panic
	})
}
