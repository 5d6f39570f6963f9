package database

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
)

// openDatabase makes shop.db in a folder, and keeps it open so that its log stays.
func openDatabase(t *testing.T, statements string) (folder fs.FS) {
	dir := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, "shop.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.Exec("PRAGMA synchronous = OFF;" + statements); err != nil {
		t.Fatal(err)
	}
	return os.DirFS(dir)
}

func readDatabase(t *testing.T, folder fs.FS) []grid.Sheet {
	budget := grid.NewBudget(0)
	data, err := Copy(folder, "shop.db", &budget.Unpacked)
	if err != nil {
		t.Fatal(err)
	}
	sheets, err := Read(t.Context(), data, budget)
	if err != nil {
		t.Fatal(err)
	}
	return sheets
}

func TestTablesAreReadWithTheirKeys(t *testing.T) {
	sheets := readDatabase(t, openDatabase(t, `
		CREATE TABLE items (name, id INTEGER PRIMARY KEY);
		CREATE TABLE sales (item REFERENCES items, value);
		CREATE VIEW recent AS SELECT * FROM sales;
		INSERT INTO items VALUES ('Awl', 7);
		INSERT INTO sales VALUES (7, 1.5), (7, x'00ff'), (NULL, 'n');`))
	if len(sheets) != 2 || sheets[1].Name != "sales" {
		t.Fatalf("got %+v, want items and sales", sheets)
	}
	if got, want := gridtest.Text(t, sheets[1]), "7|1.5\n7|x'00ff'\n|n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []grid.Reference{{Place: 0, Sheet: "items", KeyPlace: 1}}; !slices.Equal(sheets[1].References, want) {
		t.Errorf("got %+v, want %+v", sheets[1].References, want)
	}
}

func TestTheLogCountsUpToItsLastWholeCommit(t *testing.T) {
	folder := openDatabase(t, "PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2);")
	data, dataErr := fs.ReadFile(folder, "shop.db")
	log, logErr := fs.ReadFile(folder, "shop.db"+LogSuffix)
	if err := errors.Join(dataErr, logErr); err != nil {
		t.Fatal(err)
	}
	torn := slices.Clone(log)
	torn[len(torn)-1]++
	for _, c := range []struct {
		name string
		log  []byte
		want string
	}{
		{"whole", log, "1\n2"},
		{"cut short", log[:len(log)-1], "1"},
		{"with a wrong checksum", torn, "1"},
	} {
		sheets := readDatabase(t, fstest.MapFS{"shop.db": {Data: data}, "shop.db" + LogSuffix: {Data: c.log}})
		if got := gridtest.Text(t, sheets[0]); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
