package store_test

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"reckon/store"
)

const shopSchema = `
	CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, salary REAL, boss INTEGER REFERENCES staff);
	CREATE TABLE "Order Lines" (seller REFERENCES STAFF(ID), day DATE, amount REAL);
	INSERT INTO staff VALUES (1, 'Ida', 7777, NULL), (2, 'Bo', 8888, 1);
	INSERT INTO "Order Lines" VALUES (1, '2026-01-02', 1.5), (2, '2026-01-03', 2), (2, '2026-01-04', 4), (9, NULL, 8);`

// A program is another program's connection to a database.
type program struct {
	*sql.DB
	t *testing.T
}

// create runs a script on a database of the folder, and leaves that open.
func (f folder) create(name, script string) program {
	f.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(f.dir, name))
	f.must(err)
	db.SetMaxOpenConns(1)
	f.t.Cleanup(func() { db.Close() })
	p := program{db, f.t}
	p.run(script)
	return p
}

func (p program) run(script string) {
	p.t.Helper()
	if _, err := p.Exec(script); err != nil {
		p.t.Fatal(err)
	}
}

// openPaths serves some paths of the folder.
func (f folder) openPaths(o store.Options, names ...string) folder {
	f.t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(f.dir, name))
	}
	return f.serve(store.Open(paths, o))
}

func openDatabase(t *testing.T, script, settings string) folder {
	t.Helper()
	f := folder{t: t, dir: t.TempDir()}
	f.must(f.create("shop.db", script).Close())
	if settings != "" {
		f.write("reckon.yaml", settings)
	}
	return f.openPaths(store.Options{}, "shop.db")
}

func (f folder) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	f.must(err)
	return string(content)
}

// state returns the name, time and content of each file.
func (f folder) state() string {
	entries, err := os.ReadDir(f.dir)
	f.must(err)
	var state strings.Builder
	for _, entry := range entries {
		info, err := entry.Info()
		f.must(err)
		fmt.Fprintln(&state, entry.Name(), info.ModTime(), f.read(entry.Name()))
	}
	return state.String()
}

// about returns a dataset's joins, column types and notices.
func (f folder) about(dataset string) string {
	return f.view(func(_ context.Context, s *store.Snapshot) (string, error) {
		d, err := s.Dataset(dataset)
		if err != nil {
			return "", err
		}
		var columns []string
		for _, c := range d.Columns {
			columns = append(columns, c.Name+" "+string(c.Type))
		}
		return fmt.Sprintf("joins %v columns [%s] %v", d.Joins, strings.Join(columns, ", "), d.Notices), nil
	})
}

// notices returns those for the list of datasets.
func (f folder) notices() string {
	return f.view(func(_ context.Context, s *store.Snapshot) (string, error) { return fmt.Sprint(s.Notices()), nil })
}

func TestTablesAreDatasetsAndForeignKeysAreJoins(t *testing.T) {
	t.Parallel()
	f := openDatabase(t, shopSchema+`
		CREATE TABLE pairs (a, b, code TEXT REFERENCES staff, gone REFERENCES nowhere, half REFERENCES pairs,
			PRIMARY KEY (a, b), FOREIGN KEY (a, b) REFERENCES staff (id, boss)) WITHOUT ROWID;
		INSERT INTO pairs VALUES (2, 1, 'x', 1, 1), (1, 1, 'y', 1, 1);
		CREATE TABLE empty (id INTEGER PRIMARY KEY AUTOINCREMENT);`, "")
	want(t, f.list(), "[empty order_lines pairs staff] []")
	want(t, f.about("order_lines"), "joins [{seller staff id}] columns [seller number, day date, amount number] []")
	want(t, f.about("staff"), "joins [{boss staff id}]")
	want(t, f.about("pairs"), "joins []", `The foreign key from "code" to staff.id is no join`)
	want(t, f.ask("SELECT a, code FROM pairs"), "[[1 y] [2 x]] []")
	want(t, f.ask("SELECT count(*) FROM empty"), "[[0]]")
	want(t, f.ask("SELECT min(day), sum(amount) FROM order_lines"), "[[2026-01-02 15.5]] []")
}

func TestValuesOfADatabaseKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	f := openDatabase(t, `PRAGMA encoding = 'UTF-16be'; PRAGMA page_size = 512;
		CREATE TABLE "a ""b"" 'c'" ("x""y" INTEGER, zip TEXT, mixed, photo BLOB, "" REAL, at DATETIME);
		INSERT INTO "a ""b"" 'c'" VALUES
			(9007199254740993, '01234', 1, x'6f616b', 1.234, '2026-01-02 03:04:05'),
			(-1, '56789', 2.5, zeroblob(600000), 1e300, NULL),
			('', 'Łódź', 'three', NULL, NULL, NULL);`, "")
	want(t, f.about("a_b_c"), `[x"y number, zip string, mixed string, photo string, column_5 number, at date]`)
	want(t, f.ask(`SELECT "x""y" - 9007199254740990, zip, column_5, at FROM a_b_c LIMIT 1`), "[[3 01234 1.234 2026-01-02 03:04:05]]")
	want(t, f.ask(`SELECT count("x""y"), sum(zip = 'Łódź') FROM a_b_c`), "[[2 1]]")
	want(t, f.ask("SELECT mixed FROM a_b_c"), "[[1] [2.5] [three]]", "is kept as text")
	want(t, f.ask("SELECT substr(photo, 1, 9), length(photo) FROM a_b_c LIMIT 2"), "[[x'6f616b' 9] [x'0000000 1001]]", "1 value larger than the limit")
}

func TestEveryRowOfADatabaseIsKept(t *testing.T) {
	t.Parallel()
	f := openDatabase(t, `CREATE TABLE costs (name, amount); INSERT INTO costs VALUES ('Rent', 110), ('Fuel', 25), ('Total', 135);
		CREATE TABLE sparse (name, day, amount);
		INSERT INTO sparse VALUES ('North', NULL, NULL), (NULL, '2026-01-02', 1), (NULL, '2026-01-03', 5), (NULL, NULL, NULL),
			('name', NULL, NULL), (NULL, '2026-01-04', 9), (NULL, '2026-01-05', 2);`, "")
	want(t, f.ask("SELECT count(*), count(name), sum(amount) FROM sparse"), "[[7 2 17]] []")
	doubted := f.ask("SELECT sum(amount) FROM costs")
	want(t, doubted, "[[270]]", "equal to the sum of other rows")
	f.change("reckon.yaml", offered(t, doubted))
	want(t, f.ask("SELECT sum(amount) FROM costs"), "[[135]]")
}

func TestSettingsApplyToTheTablesOfADatabase(t *testing.T) {
	t.Parallel()
	const search = "CREATE VIRTUAL TABLE search USING fts5(salary); INSERT INTO search SELECT salary FROM staff;"
	f := openDatabase(t, shopSchema+search, `tables:
  staff: {columns: {salary: {hide: true}, boss: {hide: true}, number: {from: [id]}}}
  order_lines: {columns: {amount: {type: string}}}`)
	want(t, f.list(), "[order_lines staff] []")
	want(t, f.about("staff"), "joins [] columns [number number, name string]")
	want(t, f.about("order_lines"), "joins [{seller staff number}]", "amount string")

	f.change("reckon.yaml", "tables: {shop: {columns: {salary: {hide: true}}}, order_lines: {joins: {seller: staff.boss}}}")
	want(t, f.about("staff"), "[id number, name string, boss number]")
	want(t, f.about("order_lines"), "joins [{seller staff boss}]")
	f.change("reckon.yaml", "tables: {staf: {columns: {salary: {hide: true}}}}")
	want(t, f.list(), "No data is shown")
}

func TestAnEntryForAWholeDatabase(t *testing.T) {
	t.Parallel()
	f := openDatabase(t, shopSchema+"CREATE TABLE pets (id, name, kind)", "tables: {shop: {columns: {salary: {hide: true}}}}")
	want(t, f.list(), "[order_lines pets staff] []")
	f.change("reckon.yaml", "tables: {shop: {where: amount > 2}}")
	want(t, f.ask("SELECT sum(amount) FROM order_lines"), "error: reckon.yaml line 1", "Put them under the dataset's name")
	f.change("reckon.yaml", "tables: {order_lines: {where: amount > 2, columns: {who: {value: staff.name}}}}")
	want(t, f.ask("SELECT who, amount FROM order_lines"), "[[Bo 4] [ 8]]")
}

func TestNothingInADatabaseIsRun(t *testing.T) {
	t.Parallel()
	// Each would never end, or fail, if it were run.
	f := openDatabase(t, `
		CREATE TABLE t (n INTEGER, twice AS (n * 2) STORED);
		INSERT INTO t VALUES (-9223372036854775808 / 4), (2);
		CREATE VIEW endless AS WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r) SELECT count(*) FROM r;
		CREATE VIRTUAL TABLE words USING fts5(n, content = endless);
		CREATE TABLE sorted (k TEXT COLLATE nocase PRIMARY KEY) WITHOUT ROWID;
		CREATE TABLE liar (n);
		CREATE TABLE computed (n, m AS (n));
		INSERT INTO computed VALUES (1);
		PRAGMA writable_schema = ON;
		UPDATE sqlite_schema SET sql = replace(sql, 'nocase', 'its_own') WHERE name = 'sorted';
		UPDATE sqlite_schema SET sql = 'CREATE VIRTUAL TABLE liar USING dbstat' WHERE name = 'liar';
		UPDATE sqlite_schema SET sql = 'CREATE TABLE computed (n CHECK (its_own(n)), m AS (zeroblob(n * 1e12)))' WHERE name = 'computed';`, "")
	want(t, f.list(), "[computed t] []")
	want(t, f.notices(), "left out: endless, words, sorted, liar.")
	want(t, f.ask("SELECT max(twice) FROM t"), "[[4]]")
	want(t, f.about("computed"), "columns [n number]", "computes and does not store")
}

func TestADatabaseIsReadOnlyWhereItIsNamed(t *testing.T) {
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	f.must(f.create("shop.db", shopSchema).Close())
	f.write("staff.csv", oneRow)
	f.write("reckon.yaml", "tables: {s: {files: 'sho*'}}")
	f = f.openPaths(store.Options{Recursive: true}, ".")
	want(t, f.list(), "[staff]", "No file matches")
	want(t, f.notices(), "passed over", "shop.db", `tables: {shop: {files: "shop.db"}}`)

	f.change("reckon.yaml", `tables: {shop: {files: "shop.db"}}`)
	want(t, f.list(), "[order_lines staff staff_2] []")
	want(t, f.about("order_lines"), "joins [{seller staff_2 id}]")
}

func TestOneTableOfSeveralDatabasesIsStacked(t *testing.T) {
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	f.create("a.db", shopSchema)
	f.create("b.db", "PRAGMA journal_mode = wal; CREATE TABLE x (n); CREATE TABLE staff (name, salary); INSERT INTO staff VALUES ('Cy', 0.5)")
	f.write("reckon.yaml", "tables: {staff: {files: '*.db', file_column: source}}")
	f = f.openPaths(store.Options{}, ".")
	want(t, f.ask("SELECT source, sum(salary) FROM staff GROUP BY 1"), "[[a.db 16665] [b.db 0.5]] []")
	f.change("reckon.yaml", "tables: {all: {files: '*.db'}}")
	want(t, f.list(), "[] ", "a.db has no table all", "sheets")
	f.change("reckon.yaml", "tables: {pay: {files: '*.db', sheets: [Staff]}}")
	want(t, f.ask("SELECT sum(salary) FROM pay"), "[[16665.5]] []")
	f.change("reckon.yaml", "tables: {both: {files: b.db, sheets: [x, staff]}}")
	want(t, f.about("both"), "[n string, name string, salary number]")
}

func TestSheetsKeepsTablesOfADatabaseBack(t *testing.T) {
	t.Parallel()
	f := openDatabase(t, shopSchema, "tables: {shop: {sheets: [Order Lines]}}")
	want(t, f.list(), "[order_lines] []")
	want(t, f.about("order_lines"), "joins []")
	for _, saved := range []string{"copy: {files: shop.db}", "staff: {files: '*.db', sheets: [staff]}", "shop: {sheets: [staff]}"} {
		f.change("reckon.saved.yaml", "tables: {"+saved+"}")
		want(t, f.list(), "[order_lines] ")
	}
}

func TestALogIsReadAndNothingIsWritten(t *testing.T) {
	t.Parallel()
	live := folder{t: t, dir: t.TempDir()}
	p := live.create("shop.db", "PRAGMA journal_mode = wal; PRAGMA cache_size = 2;"+shopSchema)
	p.run(`BEGIN; UPDATE "Order Lines" SET amount = 0; CREATE TABLE filler AS SELECT zeroblob(100000)`) // spills into the log

	// As after a crash: a log with no -shm file, and no commit at its end.
	f := folder{t: t, dir: t.TempDir()}
	f.write("shop.db", live.read("shop.db"))
	f.write("shop.db-wal", live.read("shop.db-wal")+"torn")
	before := f.state()
	f = f.openPaths(store.Options{}, "shop.db")
	want(t, f.list(), "[order_lines staff] []")
	want(t, f.ask("SELECT sum(amount) FROM order_lines"), "[[15.5]] []")
	if f.state() != before {
		t.Error("the folder has changed")
	}
}

func TestACommitToTheLogAloneIsNoticed(t *testing.T) {
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	f.must(os.Mkdir(filepath.Join(f.dir, "app"), 0o700))
	p := f.create("app/live.db", "PRAGMA journal_mode = wal;"+shopSchema+"PRAGMA wal_checkpoint(restart)")
	name := "app/live.db"
	if runtime.GOOS != "windows" { // the log of a link lies beside its target
		name = "link.db"
		f.must(os.Symlink("app/live.db", filepath.Join(f.dir, name)))
	}
	f = f.openPaths(store.Options{}, name)
	want(t, f.ask("SELECT count(*) FROM staff"), "[[2]] []")
	p.run("INSERT INTO staff (name) VALUES ('Cy')") // over the start of the log, whose size stays
	<-f.reloaded
	want(t, f.ask("SELECT count(*) FROM staff"), "[[3]] []")
}

func TestAHalfDoneWriteIsNeverServed(t *testing.T) {
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	p := f.create("shop.db", "PRAGMA cache_size = 2;"+shopSchema)
	served := f.openPaths(store.Options{}, "shop.db")
	p.run(`BEGIN; UPDATE "Order Lines" SET amount = 0; CREATE TABLE filler AS SELECT zeroblob(100000)`) // spills into the file
	<-served.reloaded
	want(t, served.ask("SELECT sum(amount) FROM order_lines"), "[[15.5]]")

	f.write("reckon.yaml", "tables: {staff: {columns: {salary: {hide: true}}}}")
	f = f.openPaths(store.Options{}, "shop.db")
	want(t, f.list(), "[] ", "in the middle of a write")
	want(t, f.ask("SELECT * FROM staff"), "in the middle of a write")
	want(t, f.about("staff"), "in the middle of a write")
	p.run("COMMIT")
	<-f.reloaded
	want(t, f.ask("SELECT sum(amount) FROM order_lines"), "[[0]] []")
}

func TestACopyIsConsistentWhileAProgramWrites(t *testing.T) {
	for _, mode := range []string{"wal", "delete", "persist"} {
		t.Run(mode, func(t *testing.T) {
			f := folder{t: t, dir: t.TempDir()}
			p := f.create("bank.db", "PRAGMA journal_mode = "+mode+`; PRAGMA synchronous = off; PRAGMA wal_autocheckpoint = 300;
				CREATE TABLE accounts AS WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r LIMIT 200)
				SELECT i, 0 AS balance, zeroblob(3000) AS filler FROM r`)
			ctx, stop := context.WithCancel(t.Context())
			stopped := make(chan struct{})
			go func() {
				defer close(stopped)
				for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
					if _, err := p.Exec("UPDATE accounts SET balance = balance + iif(i > 100, 1, -1)"); err != nil {
						t.Error(err)
					}
				}
			}()
			for range 10 {
				served := f.openPaths(store.Options{}, "bank.db")
				if got := served.ask("SELECT count(*), sum(balance) FROM accounts"); !strings.HasPrefix(got, "[[200 0]]") {
					want(t, served.list(), "It will be read when")
				}
				served.Close()
			}
			stop()
			<-stopped
		})
	}
}

func TestABadDatabaseCostsOnlyItself(t *testing.T) {
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	f.must(f.create("shop.db", "PRAGMA page_size = 512;"+shopSchema+"CREATE TABLE long AS SELECT zeroblob(3000) AS b").Close())
	f.must(f.create("views.db", "CREATE VIEW v AS SELECT 1").Close())
	sound := f.read("shop.db")
	f.write("cut.db", sound[:len(sound)-700])
	f.write("Thumbs.db", "something else altogether")
	f.write("ok.csv", oneRow)
	want(t, f.openPaths(store.Options{}, "cut.db", "Thumbs.db", "views.db", "ok.csv").list(),
		"[ok] ", "cut.db is not a whole SQLite database", "Thumbs.db is not a SQLite database", "views.db has no table")
	want(t, f.openPaths(store.Options{MaxData: 2000}, "shop.db").list(), "[] ", "more data than the limit")

	random, names := rand.New(rand.NewPCG(1, 2)), []string{"ok.csv"}
	for i := range 300 {
		damaged := []byte(sound)
		for range 1 + random.IntN(6) {
			damaged[random.IntN(len(damaged)/512)*512+random.IntN(1+random.IntN(512))] = byte(random.IntN(256))
		}
		names = append(names, fmt.Sprint(i, ".db"))
		f.write(names[i+1], string(damaged))
	}
	f = f.openPaths(store.Options{}, names...)
	want(t, f.ask("SELECT n FROM ok"), "[[1]] []")
	want(t, f.list(), "damaged")
}
