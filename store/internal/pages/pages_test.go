package pages

import (
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"reckon/store/table"
)

type rows = [][]table.Value

func randomValue(rng *rand.Rand, longest int) table.Value {
	switch rng.IntN(6) {
	case 0:
		return table.Value{}
	case 1:
		return table.Int(int64(rng.Uint64()) >> rng.IntN(64))
	case 2:
		return table.Int([]int64{0, 1, -1, 127, 128, -128, -129, 1 << 47, math.MaxInt64, math.MinInt64}[rng.IntN(10)])
	case 3:
		return table.Real(rng.NormFloat64() * 1e6)
	default:
		return table.Text(strings.Repeat("é", rng.IntN(longest/2+1)) + fmt.Sprint(rng.IntN(10))[:rng.IntN(2)])
	}
}

func randomRows(rng *rand.Rand, count, columns, longest int) rows {
	all := make(rows, count)
	for i := range all {
		for range columns {
			all[i] = append(all[i], randomValue(rng, longest))
		}
	}
	return all
}

// write packs the rows with a new writer at random places.
func write(rng *rand.Rand, all rows) *Table {
	writers := []*Writer{NewWriter(0)}
	for n, row := range all {
		if rng.IntN(500) == 0 {
			writers = append(writers, NewWriter(int64(n)))
		}
		writers[len(writers)-1].Row(row)
	}
	return Join(writers...)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, image *Image) *sql.DB {
	path := filepath.Join(t.TempDir(), "image.db")
	if err := os.WriteFile(path, must(io.ReadAll(io.NewSectionReader(image, 0, image.Size()))), 0o600); err != nil {
		t.Fatal(err)
	}
	db := must(sql.Open("sqlite", path))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

// insert loads the rows the ordinary way, as the oracle for the written pages.
func insert(db *sql.DB, name string, all rows) {
	for _, row := range all {
		args := make([]any, len(row))
		for i, v := range row {
			args[i] = map[table.Kind]any{table.KindInt: v.Int(), table.KindReal: v.Float(), table.KindText: v.String()}[v.Kind()]
		}
		must(db.Exec("INSERT INTO "+name+" VALUES (?"+strings.Repeat(",?", len(row)-1)+")", args...))
	}
}

func dump(db *sql.DB, name string) (all []string) {
	found := must(db.Query("SELECT * FROM " + name + " ORDER BY rowid"))
	defer found.Close()
	for found.Next() {
		row := make([]any, len(must(found.Columns())))
		targets := make([]any, len(row))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := found.Scan(targets...); err != nil {
			panic(err)
		}
		all = append(all, fmt.Sprintf("%#v", row))
	}
	return all
}

func TestPagesEqualInsertedTables(t *testing.T) {
	for _, c := range []struct {
		name                           string
		tables, rows, columns, longest int
	}{
		{name: "no tables"},
		{name: "empty tables", tables: 3, columns: 2},
		{name: "one tiny column", tables: 1, rows: 3000, columns: 1},
		{name: "three levels", tables: 1, rows: 1500, columns: 3, longest: 3000},
		{name: "overflowing rows", tables: 2, rows: 150, columns: 3, longest: 20_000},
		{name: "headers near 128 bytes", tables: 1, rows: 200, columns: 120, longest: 66},
		{name: "2,000 columns", tables: 1, rows: 4, columns: 2000, longest: 80},
		{name: "hundreds of tables", tables: 400, rows: 2, columns: 12, longest: 10},
	} {
		t.Run(c.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, uint64(c.columns)))
			var entries []Entry
			var contents []rows
			columns := make([]string, c.columns)
			for i := range columns {
				columns[i] = fmt.Sprint("c", i)
			}
			layout := "(" + strings.Join(columns, ",") + ")"
			for i := range c.tables {
				name, all := fmt.Sprint("t", i), randomRows(rng, c.rows, c.columns, c.longest)
				entries = append(entries, Entry{Name: name, SQL: "CREATE TABLE " + name + layout, Table: write(rng, all)})
				contents = append(contents, all)
			}
			db := open(t, NewImage(entries))
			var verdict string
			if err := db.QueryRow("PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
				t.Fatalf("integrity_check: %s, %v", verdict, err)
			}
			must(db.Exec("PRAGMA temp_store = memory"))
			for i, e := range entries {
				must(db.Exec("CREATE TEMP TABLE oracle" + layout))
				insert(db, "oracle", contents[i])
				if !slices.Equal(dump(db, e.Name), dump(db, "oracle")) {
					t.Errorf("%s differs from the inserted table", e.Name)
				}
				must(db.Exec("DROP TABLE oracle"))
				checkReading(t, e.Table, contents[i])
			}
		})
	}
}

// SQLite's integrity check compares each entry of an index with its table, and checks their order.
func TestIndexesPassSQLitesCheck(t *testing.T) {
	for _, c := range []struct{ rows, longest int }{{0, 0}, {1, 5}, {4, 980}, {5, 980}, {400, 980}, {3000, 40}, {70_000, 6}} {
		rng := rand.New(rand.NewPCG(3, uint64(c.rows)))
		all, order := randomRows(rng, c.rows, 1, c.longest), rng.Perm(c.rows)
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(all[a][0].Compare(all[b][0]), a-b) })
		w := NewIndexWriter()
		for _, row := range order {
			if !w.Add(all[row][0], int64(row+1)) {
				t.Fatalf("%q was refused", all[row][0])
			}
		}
		if w.Add(table.Text(strings.Repeat("z", 1000)), 1) {
			t.Error("a key that does not fit a page was taken")
		}
		index := IndexEntry{Name: "i", SQL: "CREATE INDEX i ON t(a)", Index: w.Index()}
		db := open(t, NewImage([]Entry{{Name: "t", SQL: "CREATE TABLE t(a)", Table: Of(all), Indexes: []IndexEntry{index}}}))
		var verdict string
		if err := db.QueryRow("PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
			t.Errorf("%d rows: integrity_check: %s, %v", c.rows, verdict, err)
		}
	}
}

func checkReading(t *testing.T, written *Table, all rows) {
	for n, row := range all {
		if !slices.Equal(written.Row(int64(n)), row) {
			t.Fatalf("row %d reads back changed", n)
		}
	}
	for column := 0; len(all) > 0 && column < len(all[0]); column++ {
		read := 0
		for n, cell := range written.Column(column, len(all)/3, len(all)) {
			read++
			if cell.Value() != all[n][column] {
				t.Fatalf("cell %d of row %d reads back changed", column, n)
			}
		}
		cells := make([]Cell, len(all)/2)
		written.Cells(column, len(all)/3, cells)
		for i, cell := range cells {
			if cell.Value() != all[len(all)/3+i][column] {
				t.Fatalf("among many, cell %d of row %d reads back changed", column, len(all)/3+i)
			}
		}
		if want := len(all) - len(all)/3; read != want {
			t.Errorf("Column gave %d cells, want %d", read, want)
		}
	}
}

// The real lock page lies at 1 GiB. Moved to any earlier place, it must stay
// blank while every row is still found.
func TestTheLockPageIsSkipped(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	entries := []Entry{{Name: "t", SQL: "CREATE TABLE t(a, b)", Table: write(rng, randomRows(rng, 12, 2, 15_000))}}
	whole := NewImage(entries)
	want := dump(open(t, whole), "t")
	for lock := 2; lock <= len(whole.pages); lock++ {
		image := newImage(entries, uint32(lock))
		var p page
		must(image.ReadAt(p[:], int64(lock-1)*pageSize))
		if p != (page{}) || !slices.Equal(dump(open(t, image), "t"), want) {
			t.Errorf("with the lock page at %d, it is used or rows differ", lock)
		}
	}
}
