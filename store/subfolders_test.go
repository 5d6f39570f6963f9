package store_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/parquet-go/parquet-go"

	"reckon/store"
)

var recursive = store.Options{Recursive: true}

func part(t *testing.T, amounts ...int64) string {
	t.Helper()
	type row struct {
		N int64 `parquet:"n"`
	}
	var rows []row
	for _, n := range amounts {
		rows = append(rows, row{n})
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, rows); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// offered returns the first line of reckon.yaml that a text quotes.
func offered(t *testing.T, text string) string {
	t.Helper()
	line := regexp.MustCompile(`tables: \{.*?\}\}+`).FindString(text)
	if line == "" {
		t.Fatalf("no setting in %q", text)
	}
	return line
}

func TestFilesAtTheTopKeepTheirNames(t *testing.T) {
	t.Parallel()
	f := open(t, recursive, map[string]string{
		"z.csv": "n\n1\n", "z_2.csv": "n\n2\n", "a/z.csv": "n\n3\n", "a/b/Deep One.csv": oneRow,
		".git/x.csv": oneRow, "a/notes.txt": oneRow, "z.parquet/0.parquet": part(t, 4),
	})
	want(t, f.list(), "[deep_one z z_2 z_3 z_4] []")
	want(t, f.ask("SELECT z.n, z_2.n, z_3.n, z_4.n FROM z, z_2, z_3, z_4"), "[[1 2 3 4]]")
	want(t, f.about("z_3"), "a/z.csv is called z_3")
	want(t, f.notices(), "a/notes.txt")
	f.change("new/later.csv", oneRow)
	want(t, f.list(), "[deep_one later z ")
}

func TestPatterns(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for _, name := range []string{"s1.csv", "s2.txt", "a/s3.csv", "a/b/S4.CSV", "a/b/t.csv", "c/s5.csv", "x[1]/s6.csv"} {
		files[name] = oneRow
	}
	for pattern, wanted := range map[string]string{
		"s*":              "s1.csv",
		"s*.txt":          "s2.txt",
		"*/s*.csv":        "a/s3.csv c/s5.csv x[1]/s6.csv",
		"**/s[1-4].csv":   "s1.csv a/s3.csv a/b/S4.CSV",
		"./A/**":          "a/s3.csv a/b/S4.CSV a/b/t.csv",
		"a/**/**/b/t.csv": "a/b/t.csv",
		"x[1]/*.csv":      "x[1]/s6.csv",
	} {
		files["reckon.yaml"] = fmt.Sprintf("tables: {every: {files: %q, file_column: f}}", pattern)
		f := open(t, store.Options{}, files)
		got := strings.TrimSuffix(f.ask("SELECT f FROM every"), " []")
		if wanted := "[[" + strings.ReplaceAll(wanted, " ", "] [") + "]]"; got != wanted {
			t.Errorf("%s gave %s, want %s", pattern, got, wanted)
		}
		if list := f.list(); !strings.HasPrefix(list, "[every] ") && !strings.HasPrefix(list, "[every s1] ") {
			t.Errorf("%s also reads %s", pattern, list)
		}
	}
}

func TestNoPatternLeavesTheDataFolder(t *testing.T) {
	t.Parallel()
	f := open(t, recursive, map[string]string{
		"outside.csv": oneRow, "data/t.csv": oneRow, "data/reckon.yaml": "tables: {up: {files: [../outside.csv, '**/../../*.csv']}}",
	}, "data")
	want(t, f.list(), "[t] ", "No file matches")
}

func TestTheReportsFolderIsNeverRead(t *testing.T) {
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	f.write("reckon.yaml", "tables: {sales: {files: '**/s*.csv'}}")
	f.write("a/s1.csv", oneRow)
	f = f.openPaths(store.Options{Recursive: true, Reports: filepath.Join(f.dir, "a", "out")}, ".")
	f.write("a/out/s2.csv", oneRow)
	f.write("a/out/other.csv", oneRow)
	f.change("reports/s3.csv", oneRow)
	want(t, f.list(), "[sales] []")
	want(t, f.ask("SELECT count(*) FROM sales"), "[[2]] []")
}

func TestLinksNeitherLoopNorCountTwice(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	f.write("data/reckon.yaml", "tables: {s: {files: '**/*.csv', file_column: f}}")
	for _, name := range []string{"data/z/1.csv", "drive/2.csv", "private/3.csv"} {
		f.write(name, oneRow)
	}
	for link, target := range map[string]string{
		"data/latest": "z", "data/z/self": ".", "data/z/up": "../..", "data/drive": "../drive", "drive/back": "../data", "data/knot": "knot",
	} {
		f.must(os.Symlink(target, filepath.Join(f.dir, link)))
	}
	want(t, f.openPaths(store.Options{}, "data").ask("SELECT f FROM s ORDER BY 1"), "[[drive/2.csv] [z/1.csv]] []")
	want(t, f.openPaths(recursive, "data", "data/z", "data/drive/2.csv").ask("SELECT count(*) FROM s"), "[[2]] []")
}

func TestSubfoldersUncoverNothing(t *testing.T) {
	t.Parallel()
	const staff = "name,salary\nIda,7777\n"
	f := open(t, recursive, map[string]string{
		"reckon.yaml": "tables: {staff: {files: staff_*.csv, columns: {salary: {hide: true}}}, s: {files: '**/s.csv'}}",
		"staff_1.csv": staff, "old/staff_0.csv": staff, "old/staff.csv": staff, "s.csv": oneRow,
		"hr/pay.csv": staff, "hr/s.csv": oneRow, "hr/reckon.yaml": "tables: {pay: {columns: {salary: {hide: true}}}}",
	})
	want(t, f.list(), "[s staff staff_0 staff_2] ", "hr is not read: it has a reckon.yaml of its own")
	want(t, f.ask("SELECT * FROM staff, staff_0, staff_2"), "[[Ida Ida Ida]] []")
	want(t, f.ask("SELECT count(*) FROM s"), "[[1]]", "s may lack the rows of some files")
}

func TestAHugeTreeIsRefusedWhole(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{
		"reckon.yaml": {Data: []byte("tables: {s: {files: '**/s.csv'}, top: {files: t*.csv}}")},
		"s.csv":       {Data: []byte(oneRow)}, "t.csv": {Data: []byte(oneRow)}, "a/s.csv": {Data: []byte(oneRow)},
	}
	for i := range 20_000 {
		files[fmt.Sprintf("b/%d.png", i)] = &fstest.MapFile{}
	}
	f := folder{t: t}.serve(store.OpenFS(files, store.Options{}))
	want(t, f.list(), "[s top] ", "limit of 20,000")
	want(t, f.ask("SELECT count(*) FROM s"), "[[1]]", "s may lack the rows of some files")
	want(t, f.ask("SELECT count(*) FROM top"), "[[1]] []")
}

func TestAFolderOfPartsIsOneDataset(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"Sales.parquet/year=2025/city=S%C3%A3o Paulo/part-0.snappy.parquet": part(t, 1, 2),
		"Sales.parquet/year=2026/city=__HIVE_DEFAULT_PARTITION__/000000_0":  part(t, 4),
		"Sales.parquet/year=2026/city=Oslo/n=99/empty.parquet":              part(t),
		"Sales.parquet/_temporary/0/part-1.parquet":                         part(t, 100),
		"Sales.parquet/_SUCCESS":                                            "{}",
		"Sales.parquet/year=2025/.part-0.crc":                               "crc",
		"Sales.parquet/README.md":                                           "Sales",
		"delta.parquet/part-0.parquet":                                      part(t, 1),
		"delta.parquet/_delta_log/0.json":                                   "{}",
	}
	const all, rows = "SELECT * FROM sales ORDER BY n", "[[1 2025 São Paulo] [2 2025 São Paulo] [4 2026 ]] []"
	alone := open(t, store.Options{}, files, "Sales.parquet")
	want(t, alone.list(), "[sales] []")
	want(t, alone.ask(all), rows)

	f := open(t, recursive, files)
	want(t, f.list(), "[sales] ", "Delta table")
	want(t, f.ask(all), rows)
	f.change("Sales.parquet/year=2026/city=Oslo/part-0.parquet", "PAR1 cut short")
	want(t, f.ask("SELECT sum(n) FROM sales"), "[[7]]", "lacks the rows of Sales.parquet/year=2026/city=Oslo/part-0.parquet")
	f.change("Sales.parquet/year=2026/city=Oslo/part-0.parquet", part(t, 8))
	want(t, f.ask("SELECT sum(n) FROM sales WHERE year = 2026"), "[[12]] []")
	f.change("reckon.yaml", "tables: {both: {files: 's*.parquet', columns: {year: {type: date}}}}")
	want(t, f.ask("SELECT max(year), sum(n) FROM both"), "[[2026-01-01 15]] []")
	want(t, f.list(), "[both] ")
	f.change("reckon.yaml", "tables: {sales: {columns: {city: {hide: true}}}}")
	want(t, f.list(), "No data is shown", `"city" cannot be hidden`)
}

func TestWhatWasPassedOverIsNamedWithASettingThatReadsIt(t *testing.T) {
	t.Parallel()
	for name, dataset := range map[string]string{"old/2025/a.csv": "old", "notes.txt": "notes", "old/p.parquet/0.parquet": "old"} {
		content := "n\n5\n"
		if strings.HasSuffix(name, ".parquet") {
			content = part(t, 5)
		}
		f := open(t, store.Options{}, map[string]string{"t.csv": oneRow, name: content, "notes.md": "text", "Thumbs.db": "x", ".git/x.csv": oneRow})
		want(t, f.list(), "[t] []")
		f.change("reckon.yaml", offered(t, f.notices()))
		want(t, f.ask("SELECT n FROM "+dataset), "[[5]] []")
		if got := f.notices(); got != "[]" {
			t.Errorf("%s is read, but the notices are %s", name, got)
		}
	}
	if got := open(t, store.Options{}, map[string]string{"t.csv": oneRow, "u.txt": oneRow, "a/v.csv": oneRow}, "t.csv").notices(); got != "[]" {
		t.Errorf("what lies beside a file that was given is named: %s", got)
	}
}

func TestFilesWithOneHeaderAreOfferedAsAStack(t *testing.T) {
	t.Parallel()
	for files, wanted := range map[string]string{
		"Sales 2025-12.csv,Sales 2026-01.csv":   `tables: {sales: {files: "Sales *.csv"}}`,
		"t_jan.csv,t_jun.csv":                   `tables: {t_all: {files: ["t_jan.csv", "t_jun.csv"]}}`,
		"2025/sales.csv,2026/sales.csv":         `tables: {sales: {files: "**/sales.csv"}}`,
		"log/y=1/part-0.csv,log/y=2/part-1.csv": `tables: {log: {files: "log/**/part-*.csv"}}`,
		"north.csv,south.csv":                   `tables: {data: {files: ["north.csv", "south.csv"]}}`,
	} {
		content := map[string]string{"t.csv": "a,b\n1,2\n", "t_other.csv": "c,d\n1,2\n"}
		for name := range strings.SplitSeq(files, ",") {
			content[name] = oneRow
		}
		f := open(t, recursive, content)
		line := offered(t, f.notices())
		want(t, line, wanted)
		f.change("reckon.yaml", line)
		want(t, f.ask("SELECT sum(n) FROM "+strings.Trim(strings.Fields(line)[1], "{:")), "[[2]] []")
	}
	if got := open(t, recursive, map[string]string{"t.csv": oneRow, "t.tsv": "n\tm\n1\t2\n"}).notices(); got != "[]" {
		t.Errorf("a copy in another format is offered: %s", got)
	}
}
