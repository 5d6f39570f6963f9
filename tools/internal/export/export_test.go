package export

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"reckon/store/table"
)

// repeat is a query with one column and n times the value.
func repeat(column string, v table.Value, n int) Query {
	return func(sink table.Sink) error {
		err := sink.Columns([]string{column})
		for i := 0; i < n && err == nil; i++ {
			err = sink.Row([]table.Value{v})
		}
		return err
	}
}

func export(t *testing.T, f Format, q Query) File {
	t.Helper()
	file, err := ToFolder(t.TempDir(), "Test", f, q, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func readCSV(t *testing.T, path string) [][]string {
	t.Helper()
	content, err := os.ReadFile(path)
	text, marked := strings.CutPrefix(string(content), "\ufeff")
	if err != nil || !marked {
		t.Fatalf("no byte order mark (%v)", err)
	}
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func openXLSX(t *testing.T, path string) *excelize.File {
	t.Helper()
	book, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { book.Close() })
	return book
}

func wantNotice(t *testing.T, file File, v table.Value, want string) {
	t.Helper()
	if got := strings.Join(file.Notices, "\n"); len(file.Notices) > 1 || !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%q has notices %q, want %q", v, got, want)
	}
}

func TestCSVValues(t *testing.T) {
	const marked, altered = "apostrophe", "Excel will change"
	for _, test := range []struct {
		v            table.Value
		want, notice string
	}{
		{table.Text("João, \"Jo\"\nSilva"), "João, \"Jo\"\nSilva", ""},
		{table.Value{}, "", ""},
		{table.Int(-5), "-5", ""},
		{table.Real(-1e-9), "-1e-09", ""},
		{table.Decimal("-12.50"), "-12.50", ""},
		{table.Text("-5"), "-5", ""},
		{table.Text("-"), "-", ""},
		{table.Text("2026-09-01"), "2026-09-01", ""},
		{table.Text("=1+1"), "'=1+1", marked},
		{table.Text(" \t=1+1"), "' \t=1+1", marked},
		{table.Text("-2+3"), "'-2+3", marked},
		{table.Text("+49 30 1234"), "'+49 30 1234", marked},
		{table.Text("@SUM(A1)"), "'@SUM(A1)", marked},
		{table.Text("＝1"), "'＝1", marked},
		{table.Real(math.Inf(-1)), "'-Infinity", marked},
		{table.Int(999_999_999_999_999), "999999999999999", ""},
		{table.Int(9007199254740993), "9007199254740993", altered},
		{table.Text("12345678901234567890"), "12345678901234567890", altered},
		{table.Text("00123"), "00123", altered},
		{table.Text("12E3"), "12E3", altered},
		{table.Text("3-4"), "3-4", altered},
		{table.Text("a\xffb"), "a\ufffdb", "replaced"},
	} {
		file := export(t, CSV, repeat("c", test.v, 1))
		if got := readCSV(t, file.Path); len(got) != 2 || got[1][0] != test.want {
			t.Errorf("%q is written as %q, want %q", test.v, got, test.want)
		}
		wantNotice(t, file, test.v, test.notice)
	}
	if got := readCSV(t, export(t, CSV, repeat("-units", table.Value{}, 0)).Path); got[0][0] != "'-units" {
		t.Errorf("the header is %q", got)
	}
}

func TestXLSXValues(t *testing.T) {
	for _, test := range []struct {
		v                     table.Value
		shown, number, notice string // number is empty for text
	}{
		{table.Text(" João <&>\r\n_x0041_"), " João <&>\r\n_x0041_", "", ""},
		{table.Text("=1+1"), "=1+1", "", ""},
		{table.Text("00123"), "00123", "", ""},
		{table.Int(-5), "-5", "-5", ""},
		{table.Real(0.30000000000000004), "0.3", "0.3", ""},
		{table.Decimal("12.50"), "12.5", "12.5", ""},
		{table.Int(4006381333931), "4006381333931", "4006381333931", ""},
		{table.Int(9007199254740993), "9007199254740993", "", "stored as text"},
		{table.Decimal("1234567890.1234567"), "1234567890.1234567", "", "stored as text"},
		{table.Real(math.Inf(1)), "Infinity", "", "stored as text"},
		{table.Text("2000-01-01"), "2000-01-01", "36526", ""},
		{table.Text("2000-01-01 18:00:00"), "2000-01-01 18:00:00", "36526.75", ""},
		{table.Text("1899-12-31"), "1899-12-31", "", ""},
		{table.Text("2026-02-30"), "2026-02-30", "", ""},
		{table.Text("2026-09"), "2026-09", "", ""},
		{table.Blob([]byte("oak")), "x'6f616b'", "", ""},
		{table.Text("a\x1bb"), "a\ufffdb", "", "replaced"},
	} {
		file := export(t, XLSX, repeat("=header", test.v, 1))
		book := openXLSX(t, file.Path)
		if got, _ := book.GetCols(sheetName); len(got) != 1 || !slices.Equal(got[0], []string{"=header", test.shown}) {
			t.Errorf("%q shows as %q, want %q", test.v, got, test.shown)
		}
		number, _ := book.GetCellValue(sheetName, "A2", excelize.Options{RawCellValue: true})
		if kind, _ := book.GetCellType(sheetName, "A2"); kind == excelize.CellTypeInlineString {
			number = ""
		}
		if number != test.number {
			t.Errorf("%q is stored as the number %q, want %q", test.v, number, test.number)
		}
		for _, cell := range []string{"A1", "A2"} {
			if formula, err := book.GetCellFormula(sheetName, cell); formula != "" || err != nil {
				t.Errorf("%s is the formula %q (%v)", cell, formula, err)
			}
		}
		wantNotice(t, file, test.v, test.notice)
	}
}

func TestEveryRowArrives(t *testing.T) {
	for _, n := range []int{0, rowsMeasured - 2, rowsMeasured - 1, rowsMeasured, 1000} {
		plain, book := export(t, CSV, repeat("n", table.Int(1), n)), export(t, XLSX, repeat("n", table.Int(1), n))
		sheet, _ := openXLSX(t, book.Path).GetRows(sheetName)
		lines := readCSV(t, plain.Path)
		if len(lines) != n+1 || !slices.EqualFunc(sheet, lines, slices.Equal) || plain.Rows != int64(n) || book.Rows != int64(n) {
			t.Errorf("of %d rows and a header, csv has %d and says %d; xlsx has %d and says %d", n, len(lines), plain.Rows, len(sheet), book.Rows)
		}
	}
}

func TestAWideSheet(t *testing.T) {
	const width = 2000
	file := export(t, XLSX, func(sink table.Sink) error {
		return errors.Join(sink.Columns(slices.Repeat([]string{"day"}, width)), sink.Row(slices.Repeat([]table.Value{table.Text("2026-09-01")}, width)))
	})
	book := openXLSX(t, file.Path)
	last, _ := excelize.ColumnNumberToName(width)
	value, _ := book.GetCellValue(sheetName, last+"2")
	if room, _ := book.GetColWidth(sheetName, last); value != "2026-09-01" || room < 11 {
		t.Errorf("the last column holds %q and is %v wide", value, room)
	}
}

func TestAFailureLeavesNothing(t *testing.T) {
	defer func(limit int) { maxBytes = limit }(maxBytes)
	maxBytes = 200_000
	interrupted := func(sink table.Sink) error {
		return errors.Join(repeat("c", table.Text("0123456789"), 500)(sink), errors.New("out of time"))
	}
	for _, test := range []struct {
		format Format
		query  Query
		want   string
	}{
		{CSV, interrupted, "out of time"},
		{XLSX, interrupted, "out of time"},
		{CSV, repeat("c", table.Int(1), math.MaxInt), "1 GiB"},
		{CSV, repeat("c", table.Int(1), 100_000), "1 GiB"},
		{XLSX, repeat("c", table.Int(1), math.MaxInt), "1 GiB"},
		{XLSX, repeat("c", table.Value{}, 1_048_576), "1,048,575 rows"},
		{XLSX, repeat("c", table.Text(strings.Repeat("😀", 16_384)), 1), "32,767 characters"},
		{"pdf", interrupted, "csv, xlsx"},
	} {
		dir := t.TempDir()
		if _, err := ToFolder(dir, "Test", test.format, test.query, nil); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: error = %v, want %q in it", test.format, err, test.want)
		}
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			t.Errorf("%s after %q: left %v", test.format, test.want, entries)
		}
	}
}

func TestARefusedQueryMakesNoFolder(t *testing.T) {
	dir, refusal := filepath.Join(t.TempDir(), "reports"), errors.New("refused")
	if _, err := ToFolder(dir, "Test", CSV, func(table.Sink) error { return refusal }, nil); !errors.Is(err, refusal) {
		t.Errorf("error = %v", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
}

func TestATakenTitleGetsANumber(t *testing.T) {
	dir := t.TempDir()
	for _, want := range []string{"all-pairs.csv", "all-pairs-2.csv"} {
		if file, err := ToFolder(dir, "../All pairs", CSV, repeat("c", table.Int(1), 1), nil); err != nil || file.Path != filepath.Join(dir, want) {
			t.Errorf("saved as %s (%v), want %s", file.Path, err, want)
		}
	}
}

func TestToFileReplacesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Out.CSV")
	overtaken := func(sink table.Sink) error {
		_, err := ToFile(path, repeat("first", table.Int(1), 1))
		return errors.Join(err, repeat("second", table.Int(2), 1)(sink))
	}
	for _, q := range []Query{overtaken, repeat("third", table.Int(3), 1)} {
		if _, err := ToFile(path, q); err == nil || !strings.Contains(err.Error(), "already exists") || readCSV(t, path)[0][0] != "first" {
			t.Errorf("error = %v, and the file holds %v", err, readCSV(t, path))
		}
	}
	if _, err := ToFile(path+".xls", overtaken); err == nil || !strings.Contains(err.Error(), ".csv or .xlsx") {
		t.Errorf("error = %v, want one that names the formats", err)
	}
}

func BenchmarkMillionOrders(b *testing.B) {
	orders := func(sink table.Sink) error {
		err := sink.Columns([]string{"order_id", "date", "region", "product", "units", "revenue"})
		for i := int64(0); i < 1_000_000 && err == nil; i++ {
			err = sink.Row([]table.Value{
				table.Int(i), table.Text("2026-07-17"), table.Text("East"), table.Text("Pro"), table.Int(i % 20), table.Real(float64(i) / 7),
			})
		}
		return err
	}
	for _, f := range []Format{CSV, XLSX} {
		b.Run(string(f), func(b *testing.B) {
			for b.Loop() {
				if _, err := ToFolder(b.TempDir(), "Orders", f, orders, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
