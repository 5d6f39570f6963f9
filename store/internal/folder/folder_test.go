package folder

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"reckon/store/internal/config"
	"reckon/store/internal/ingest"
)

func TestNameOf(t *testing.T) {
	for stem, want := range map[string]string{
		"Sales 2026 (final)": "sales_2026_final",
		"Cafe\u0301":         "café",
		"sqlite_master":      "data_sqlite_master",
		"---":                "data",
	} {
		if got := nameOf(stem); got != want {
			t.Errorf("nameOf(%q) = %q, want %q", stem, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"sales_*.csv", "Sales_2026.CSV", true},
		{"*.csv", "old/sales.csv", false},
		{"**/*.csv", "sales.csv", true},
		{"old/**", "old/2025/q1/sales.csv", true},
		{"sales [1].csv", "sales [1].csv", true},
		{"sales.parquet", "sales.parquet/year=2026/part-0", true},
		{"*", "notes.txt", false},
		{"*.txt", "notes.txt", true},
	} {
		if got := matches([]string{c.pattern}, c.file); got != c.want {
			t.Errorf("%q on %q: got %t, want %t", c.pattern, c.file, got, c.want)
		}
	}
}

// A memoryFolder is a folder in memory, with what loads it.
type memoryFolder struct {
	t       *testing.T
	files   fstest.MapFS
	watcher Watcher
	loader  Loader
}

func newMemoryFolder(t *testing.T) *memoryFolder {
	files := fstest.MapFS{}
	options := ingest.Options{Progress: func(int64) {}}
	return &memoryFolder{t: t, files: files, watcher: Watcher{FS: files}, loader: Loader{Options: options}}
}

// load writes some files, and loads the folder.
func (f *memoryFolder) load(files map[string]string) *Contents {
	for name, text := range files {
		f.files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	c, err := f.loader.Load(f.t.Context(), f.watcher.Look())
	if err != nil {
		f.t.Fatal(err)
	}
	return c
}

func TestFilesBecomeNamedDatasets(t *testing.T) {
	c := newMemoryFolder(t).load(map[string]string{
		"reckon.yaml": "tables: {sales: {files: q*.csv}}",
		"q1.csv":      "n\n1\n2\n",
		"q2.csv":      "n\n3\n",
		"Stock.csv":   "n\n4\n",
		"stock.json":  `[{"n": 5}, {"n": 6}]`,
		".draft.csv":  "n\n7\n",
		"old/q0.csv":  "n\n8\n",
	})
	rows := map[string]int64{}
	for _, d := range c.Datasets {
		rows[d.Name] = d.Rows
	}
	if want := map[string]int64{"sales": 3, "stock": 1, "stock_2": 2}; !maps.Equal(rows, want) {
		t.Errorf("got the rows %v, want %v", rows, want)
	}
}

func TestAReloadKeepsWhatItCannotReplace(t *testing.T) {
	f := newMemoryFolder(t)
	before := f.load(map[string]string{"a.csv": "n\n1\n", "b.csv": "n\n1\n", "c.csv": "n\n1\n"})
	after := f.load(map[string]string{"b.csv": "n\n1\n2\n", "c.csv": "n\n\xff\xfd\n"})
	if after.Tables[0] != before.Tables[0] {
		t.Error("a.csv was read again, though it did not change")
	}
	if rows := after.Tables[1].Rows(); rows != 2 {
		t.Errorf("b has %d rows, want 2", rows)
	}
	if after.Tables[2] != before.Tables[2] || len(after.Problems) != 1 || after.Problems[0].File != "c.csv" {
		t.Errorf("c must keep its last good version and have a problem; got %+v", after.Problems)
	}
}

func TestAHideStaysWhileItsFileIsEmpty(t *testing.T) {
	f := newMemoryFolder(t)
	f.load(map[string]string{"people.csv": "name,pay\nAnn,5\n", "reckon.yaml": "tables: {people: {columns: {pay: {hide: true}}}}"})
	c := f.load(map[string]string{"reckon.yaml": ""})
	if got := c.Datasets[0].ColumnNames(); !slices.Equal(got, []string{"name"}) {
		t.Errorf("got the columns %q, want only name", got)
	}
}

func TestOnlyTheSheetsThatEveryEntryNamesAreRead(t *testing.T) {
	var c config.Config
	c.Add("reckon.yaml", []byte("tables: {all: {files: '*.xlsx', sheets: [Jan, Feb]}, a: {sheets: [feb, Mar]}, b: {sheets: Mar}}"))
	stack := unit{name: "all", stacked: true}
	for name, want := range map[string][]string{"a.xlsx": {"Feb"}, "b.xlsx": nil, "c.xlsx": {"Jan", "Feb"}} {
		got := sheetsOf(stack, file{File: ingest.File{Name: name}}, &c)
		if !got.Limited || !slices.Equal(got.Names, want) {
			t.Errorf("%s: got %+v, want only %q", name, got, want)
		}
	}
}
