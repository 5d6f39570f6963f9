package ingest

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/xuri/excelize/v2"

	"reckon/store/internal/ingest/grid"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func packed(t testing.TB, data string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(data))
	must(t, err, w.Close())
	return out.String()
}

func noSettings(p Place) Settings { return Settings{Dataset: p.Sheet + p.Other} }

func TestNames(t *testing.T) {
	for name, stem := range map[string]string{"Sales.csv.gz": "Sales", "a.b.XLSX": "a.b", "x.JSONL.GZ": "x", "p.parquet": "p", "t.tsv": "t"} {
		if !Supports(name) || Stem(name) != stem {
			t.Errorf("%s: supported %t, stem %q", name, Supports(name), Stem(name))
		}
	}
	for _, name := range []string{"a.xlsx.gz", "a.gz", "csv", "reckon.yaml", "a.csv.tmp"} {
		if Supports(name) {
			t.Errorf("%s is supported", name)
		}
	}
}

func TestGzip(t *testing.T) {
	whole := packed(t, "\ufeffa;b\nx;1,5\n")
	check(t, []example{
		{name: "CSV", file: "data.csv.gz", data: whole, want: "a|b / x|~1.5"},
		{name: "in an encoding", file: "data.tsv.gz", data: packed(t, "a\n\xe9\n"), encoding: "latin1", want: "a / é"},
		{name: "JSON Lines", file: "data.jsonl.gz", data: packed(t, `{"a":1}`), want: "a / #1"},
		{name: "cut short", file: "data.csv.gz", data: whole[:len(whole)-4], err: "^data.csv.gz is not a whole gzip file"},
	})
}

func TestJSON(t *testing.T) {
	check(t, []example{
		{name: "array", file: "d.json", data: `[{"a": 1, "b": "x\u00e9"}, {"c": {"k": [1, null]}, "a": null, "b": true}, {}]`,
			want: `a|b|c / #1|xé| / |true|{"k":[1,null]} / ||`},
		{name: "numbers", file: "d.json", data: `[{"a": 9007199254740993, "b": 1e3, "c": 1.234, "d": 99999999999999999999}]`,
			want: "a|b|c|d / #9007199254740993|#1000|~1.234|99999999999999999999"},
		{name: "strings", file: "d.json", data: `[{"a": "19.90", "b": "007", "c": "2026-01-05T10:00:00Z"}]`, want: "a|b|c / ~19.9|007|@2026-01-05 10:00:00"},
		{name: "wrapped", file: "d.json", data: `{"ok": true, "data": [{"a": 1}]}`, want: "a / #1", notices: said(`"data"`)},
		{name: "after a page header", file: "d.json", data: `[{"page": 1, "total": 2}, [{"a": 1}, {"a": 2}]]`,
			want: "a / #1 / #2", notices: said("page header")},
		{name: "pages one after another", file: "d.json", data: `[{"page": 1, "pages": 2}, [{"a": 1}]] [{"page": 2, "pages": 2}, [{"a": 2}]]`,
			want: "a / #1 / #2", notices: said("page header")},
		{name: "an array of pages", file: "d.json", data: `[[{"a": 1}], [], [{"a": 2}]]`, want: "a / #1 / #2"},
		{name: "one page of several", file: "d.json", data: `[{"page": 1, "total": "9"}, [{"a": 1}]]`,
			want: "a / #1", notices: said("page header", "!1 of the 9 rows")},
		{name: "more to come", file: "d.json", data: `{"has_more": true, "data": [{"a": 1}]}`, want: "a / #1", notices: said(`"data"`, "!more pages")},
		{name: "a total that counts no rows", file: "d.json", data: `{"total": 90, "items": [{"a": 1}]}`, want: "a / #1", notices: said(`"items"`)},
		{name: "a row is no page header", file: "d.json", data: `[{"a": 1}, [{"a": 2}]]`, err: "not a JSON object"},
		{name: "lines", file: "d.jsonl", data: "\ufeff{\"a\":1}\r\n\r\n{\"a\":2,\"A\":3}\r\n", want: "a|A_2 / #1| / #2|#3"},
		{name: "lines named .json", file: "d.json", data: "{\"a\":1}\n{\"a\":2}", want: "a / #1 / #2"},
		{name: "the line of a cell", file: "d.json", data: "\n[\n{\"a\":1},\n{\"a\":2},\n{\"a\":\"x\"}]",
			want: "a / 1 / 2 / x", notices: said(`!"x" \(line 5\)`)},
		{name: "a broken line", file: "d.jsonl", data: "{\"a\":1}\n{\"a\":2,}\n{\"a\":3}\n", err: `^d.jsonl is not valid JSON \(line 2\)`},
		{name: "cut short", file: "d.json", data: "[\n{\"a\":1},\n{\"a\"", err: `not valid JSON \(line 3\)`},
		{name: "a row that is no object", file: "d.json", data: "[{\"a\":1},\n5]", err: `not a JSON object \(line 2\)`},
		{name: "no table", file: "d.json", data: `{"name": "x"}`, err: "not one array of objects"},
		{name: "no rows", file: "d.json", data: `[]`, err: "is empty"},
		{name: "deep", file: "d.json", data: strings.Repeat("[", 100_000), err: "not valid JSON"},
		{name: "not UTF-8", file: "d.json", data: "[\n{\"a\":\"\xe9\"}]", err: `not UTF-8 \(line 2\)`},
	})
}

func workbook(t testing.TB, fill func(f *excelize.File)) string {
	f := excelize.NewFile()
	fill(f)
	var out bytes.Buffer
	must(t, f.Write(&out), f.Close())
	return out.String()
}

func setRows(t testing.TB, f *excelize.File, sheet string, column, line int, rows ...[]any) {
	for i, row := range rows {
		cell, err := excelize.CoordinatesToCellName(column, line+i)
		must(t, err, f.SetSheetRow(sheet, cell, &row))
	}
}

func setFormat(t testing.TB, f *excelize.File, cell, code string) {
	style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
	must(t, err, f.SetCellStyle("Sheet1", cell, cell, style))
}

func TestWorkbook(t *testing.T) {
	sheet := func(name, want string, notices []string, fill func(f *excelize.File)) example {
		return example{name: name, file: "d.xlsx", data: workbook(t, fill), want: want, notices: notices}
	}
	moment := time.Date(2026, 3, 4, 9, 30, 15, 0, time.UTC)
	check(t, []example{
		sheet("raw values", "a|b|c|d|e / ~1234.567|007|TRUE|@2026-03-04 09:30:15|x & y", nil, func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"a", "b", "c", "d", "e"}, []any{1234.567, "007", true, moment, " x & y "})
			setFormat(t, f, "A2", `#,##0 "days"`)
		}),
		sheet("formats", "a|b|c|d / @2026-01-05|18:00:00|~1.5|@1900-02-28", said(`!"c" holds durations`), func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"a", "b", "c", "d"}, []any{46027, 0.75, 1.5, 59})
			for cell, code := range map[string]string{"A2": `[$-407]dd\.mm\.yyyy`, "B2": "h:mm AM/PM", "C2": "[h]:mm", "D2": "mmm yy"} {
				setFormat(t, f, cell, code)
			}
		}),
		sheet("the 1904 system", "a / @2030-01-06", nil, func(f *excelize.File) {
			must(t, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
			setRows(t, f, "Sheet1", 1, 1, []any{"a"}, []any{46027})
			setFormat(t, f, "A2", "yyyy-mm-dd")
		}),
		sheet("a report away from A1", "a|column_2|n / x|p|~1.234 / y||~2.5", said("Skipped.*line 3", "total.*line 8"), func(f *excelize.File) {
			setRows(t, f, "Sheet1", 3, 3, []any{"Stock"}, nil, []any{"a", nil, "n"}, []any{"x", "p", 1.234}, []any{"y", nil, "2,5"}, []any{"Total", nil, 3.734})
		}),
		sheet("a formula without its result", "a|b / #1|", said("!without their results.*B2"), func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"a", "b"}, []any{1})
			must(t, f.SetCellFormula("Sheet1", "B2", "A2*2"))
		}),
		sheet("merged cells", "a|b / x|#1 / |#2", said("!merged.*A2:A3"), func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"a", "b"}, []any{"x", 1}, []any{nil, 2})
			must(t, f.MergeCell("Sheet1", "A2", "A3"))
		}),
		sheet("a merged header under a title", "a|b Q1|Q2|c Q1 / x|#1|#2|#3", said("Skipped", "two rows"), func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"Stock"}, []any{"a", "b", nil, "c"}, []any{nil, "Q1", "Q2", "Q1"}, []any{"x", 1, 2, 3})
			must(t, f.MergeCell("Sheet1", "A2", "A3"), f.MergeCell("Sheet1", "B2", "C2"))
		}),
		sheet("currencies in formats", "a|b / ~1.234|5 € / ~-2|6 CHF", said(`!"b".*mixed currencies.*€, CHF`), func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"a", "b"}, []any{1.234, 5}, []any{-2, 6})
			for cell, code := range map[string]string{"A2": `\$0.00_€`, "A3": `[$$-409]0.00`, "B2": `#,##0 [$€-407]`, "B3": `"CHF "0`} {
				setFormat(t, f, cell, code)
			}
		}),
		sheet("numbers as text", "a / ~1.501", said("!ambiguous"), func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"a"}, []any{"1.501"})
		}),
		{name: "empty", file: "d.xlsx", data: workbook(t, func(*excelize.File) {}), err: "^d.xlsx is empty"},
		{name: "cut short", file: "d.xlsx", data: "PK\x03\x04 cut short", err: "^d.xlsx is not a whole"},
	})
}

func TestWorkbookWithMacros(t *testing.T) {
	data := workbook(t, func(f *excelize.File) {
		f.Path = "d.xlsm" // gives the file that format's content type
		setRows(t, f, "Sheet1", 1, 1, []any{"a", "b"}, []any{"x", 2})
	})
	check(t, []example{{name: "xlsm", file: "d.XLSM", data: data, want: "a|b / x|#2"}})
}

func TestSheets(t *testing.T) {
	for want, sheets := range map[string][]string{"": {"Empty", "Notes", "Q1"}, "Q1 Q2": {"Q1", "Empty", "Q2"}} {
		data := workbook(t, func(f *excelize.File) {
			for _, name := range sheets {
				_, err := f.NewSheet(name)
				must(t, err)
				if name == "Notes" {
					setRows(t, f, name, 1, 1, []any{"Made by the shop"}, []any{"Figures are net"})
				} else if name != "Empty" {
					setRows(t, f, name, 1, 1, []any{"a"}, []any{1})
				}
			}
		})
		tables, err := Read(t.Context(), fileOf("d.xlsx", data), noSettings, Options{})
		must(t, err)
		var names []string
		for _, got := range tables {
			names = append(names, got.Name)
		}
		if got := strings.Join(names, " "); got != want || slices.Contains(sheets, "Notes") != (len(tables[0].Notices) == 1) {
			t.Errorf("%q gave the tables %q, with %q", sheets, got, tables[0].Notices)
		}
	}
}

func parquetOf[T any](t testing.TB, rows ...T) string {
	var out bytes.Buffer
	must(t, parquet.Write(&out, rows))
	return out.String()
}

func withFooter(footer string) string {
	return "PAR1" + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

type encodedRow struct {
	Delta  int64   `parquet:"delta,delta"`
	Prefix string  `parquet:"prefix,delta"`
	Coded  *string `parquet:"coded,dict,optional"`
	Flag   bool    `parquet:"flag"`
	List   []int32 `parquet:"list,list"`
}

// encodedFiles returns the same rows in every codec and kind of page, and how render must spell them.
func encodedFiles(t testing.TB, count int) (files []string, want string) {
	rows, want := make([]encodedRow, count), "delta|prefix|coded|flag|list"
	for n := range rows {
		rows[n] = encodedRow{int64(n * n), fmt.Sprint("item ", n), nil, n%3 == 0, slices.Repeat([]int32{7}, n%200)}
		coded := strings.Repeat("x", n%4)
		if coded != "" {
			rows[n].Coded = &coded
		}
		list := strings.TrimSuffix(strings.Repeat("7,", n%200), ",")
		want += fmt.Sprintf(" / #%d|item %d|%s|%t|[%s]", n*n, n, coded, n%3 == 0, list)
	}
	codecs := []compress.Codec{
		&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw,
	}
	for _, codec := range codecs {
		for _, version := range []int{1, 2} {
			var out bytes.Buffer
			must(t, parquet.Write(&out, rows, parquet.Compression(codec), parquet.DataPageVersion(version),
				parquet.PageBufferSize(1000), parquet.MaxRowsPerRowGroup(300)))
			files = append(files, out.String())
		}
	}
	return files, want
}

func TestParquetEncodings(t *testing.T) {
	files, want := encodedFiles(t, 500)
	for _, data := range files {
		e := example{file: "d.parquet", data: data, want: want}
		got, err := e.read(t, 0)
		e.compare(t, got, err)
	}
}

type typedRow struct {
	Day    int32     `parquet:"day,date"`
	At     time.Time `parquet:"at,timestamp(millisecond)"`
	Price  int64     `parquet:"price,decimal(2:10)"`
	Wide   [9]byte   `parquet:"wide,decimal(1:20)"`
	Ratio  float32   `parquet:"ratio"`
	Serial uint64    `parquet:"serial"`
	Zip    string    `parquet:"zip"`
	Count  *int64    `parquet:"count"`
}

func TestParquet(t *testing.T) {
	type point struct {
		X    *int32   `parquet:"x"`
		Tags []string `parquet:"tags,list"`
	}
	type nestedRow struct {
		Points []point          `parquet:"points,list"`
		Sizes  map[string]int32 `parquet:"sizes"`
	}
	minusOne := [9]byte(bytes.Repeat([]byte{0xff}, 9))
	typed := parquetOf(t, typedRow{20458, time.Date(2026, 1, 5, 9, 30, 0, 0, time.UTC), -5, minusOne, 0.1, math.MaxUint64, "10001", nil})
	// A footer that claims a schema of 2^31 - 1 entries.
	const greedy = "PAR1\x15\x02\x19\xfc\xff\xff\xff\xff\x07\x00\x0a\x00\x00\x00PAR1"
	check(t, []example{
		{name: "types", file: "d.parquet", data: typed,
			want: "day|at|price|wide|ratio|serial|zip|count / @2026-01-05|@2026-01-05 09:30:00|~-0.05|~-0.1|~0.1|18446744073709551615|10001|"},
		{name: "nested", file: "d.parquet",
			data: parquetOf(t, nestedRow{[]point{{new(int32(1)), []string{"a", "<"}}, {}}, map[string]int32{"k": 2}}, nestedRow{}),
			want: `points|sizes / [{"x":1,"tags":["a","<"]},{"x":null,"tags":[]}]|{"k":2} / []|{}`},
		{name: "no rows", file: "d.parquet", data: parquetOf[point](t), want: "x|tags"},
		{name: "cut short", file: "d.parquet", data: typed[:len(typed)/2], err: "^d.parquet is not a whole"},
		{name: "a greedy footer", file: "d.parquet", data: greedy, err: "^d.parquet is not a whole"},
		{name: "an endless footer", file: "d.parquet", data: withFooter(strings.Repeat("\x1c", 20<<20)), err: "is not a whole"},
	})
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("x", grid.MaxCell)
	check(t, []example{
		{name: "the longest value", data: "a\n" + long + "\n", want: "a / " + long},
		{name: "a longer one", data: "a,b\n1,2\n3," + long + "x\n", err: `1 MiB \(line 3\)`},
		{name: "a longer one of many lines", data: "a,b\n1,\"" + strings.Repeat(long[:1023]+"\n", 1025) + "\"\n", err: `1 MiB \(line 2\)`},
		{name: "a longer one in JSON", file: "d.json", data: `[{"a":"x` + long + `"}]`, err: "1 MiB"},
		{name: "a long header", data: "a" + long[1:] + ",b\n1,2\n", err: "header larger than the limit of 1 MiB"},
		{name: "too many columns", data: strings.Repeat("a,", grid.MaxColumns) + "a\n", err: "limit of 2,000"},
		{name: "many empty ones", data: "a" + strings.Repeat(",", 16_000) + "\n1\n", want: "a / #1"},
	})
}

func TestProgressSumsToTheSize(t *testing.T) {
	data := "a,b\n" + strings.Repeat("x,1\n", 10_000)
	var sum atomic.Int64
	_, err := Read(t.Context(), fileOf("", data), noSettings, Options{chunkSize: 4000, Progress: func(n int64) { sum.Add(n) }})
	must(t, err)
	if math.Abs(float64(sum.Load())/float64(len(data))-1) > 0.01 {
		t.Errorf("progress summed to %d of %d bytes", sum.Load(), len(data))
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Read(ctx, fileOf("", strings.Repeat("x,1\n", 1000)), noSettings, Options{chunkSize: 100, Progress: func(int64) { cancel() }})
	cancel()
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFileThatChangesBetweenPasses(t *testing.T) {
	data := []byte("a\n1\n2\n")
	file := File{FS: fstest.MapFS{"d.csv": {Data: data}}, Name: "d.csv"}
	_, err := Read(t.Context(), file, noSettings, Options{Progress: func(int64) { data[2] = 'x' }})
	if !errors.Is(err, grid.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestMissingFile(t *testing.T) {
	_, err := Read(t.Context(), File{FS: fstest.MapFS{}, Name: "d.csv"}, noSettings, Options{})
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "d.csv cannot be read") {
		t.Errorf("got %v", err)
	}
}

func TestAStackOfAllPagesLacksNone(t *testing.T) {
	page := func(n int) File {
		return fileOf(fmt.Sprint(n, ".json"), fmt.Sprintf(`{"page": %d, "total": 3, "has_more": %t, "data": [{"a": %[1]d}]}`, n, n < 3))
	}
	for want, files := range [][]File{{page(1), page(2), page(3)}, {page(1), page(3)}} {
		got, _, err := stackOf(t, files, Settings{}, Options{})
		if err != nil || len(got.Doubts) != want {
			t.Errorf("%d pages gave %v and the doubts %v", len(files), err, got.Doubts)
		}
	}
}
