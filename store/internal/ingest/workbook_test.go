package ingest

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// sheetOf returns an example of a workbook whose one sheet has these rows, and is then edited.
func sheetOf(t *testing.T, name string, rows [][]any, edit func(*excelize.File), want string, notices ...string) example {
	data := workbook(t, func(f *excelize.File) {
		setRows(t, f, "Sheet1", 1, 1, rows...)
		if edit != nil {
			edit(f)
		}
	})
	return example{name: name, file: "d.xlsx", data: data, want: want, notices: notices}
}

func TestHiddenRowsAndColumnsStay(t *testing.T) {
	rows := [][]any{{"rep", "v", "sales"}, {"Ida", 5, 130}, {"Jon", 6, 245}, {"Kai", 7, 66}}
	const all = "rep|v|sales / Ida|#5|#130 / Jon|#6|#245 / Kai|#7|#66"
	hideColumn := func(f *excelize.File) { must(t, f.SetColVisible("Sheet1", "B", false)) }
	check(t, []example{
		sheetOf(t, "rows", rows, func(f *excelize.File) {
			must(t, f.SetRowVisible("Sheet1", 2, false), f.SetRowVisible("Sheet1", 4, false))
		}, all, `!Kept 2 rows that the workbook has hidden.*lines 2, 4`),
		sheetOf(t, "the header and an empty row", rows, func(f *excelize.File) {
			must(t, f.SetRowVisible("Sheet1", 1, false), f.SetRowVisible("Sheet1", 9, false))
		}, all),
		sheetOf(t, "a column", rows, hideColumn, all, `!"v" is hidden in the workbook.*\{v: \{hide: true\}\}`),
		sheetOf(t, "one that the settings hide too", rows, hideColumn, "rep|sales / Ida|#130 / Jon|#245 / Kai|#66").
			with(ColumnSettings{Hide: true}),
		sheetOf(t, "empty columns", rows, func(f *excelize.File) { must(t, f.SetColVisible("Sheet1", "D:XFD", false)) }, all),
		sheetOf(t, "a column of a table away from A1", nil, func(f *excelize.File) {
			setRows(t, f, "Sheet1", 3, 2, rows...)
			must(t, f.SetColVisible("Sheet1", "D", false))
		}, all, `!"v" is hidden`),
	})
}

func TestPlaceholdersOfFormulas(t *testing.T) {
	results := func(name string, recalculate bool, first, second int, notices ...string) example {
		rows := [][]any{{"qty", "total"}, {2, first}, {3, second}}
		return sheetOf(t, name, rows, func(f *excelize.File) {
			must(t, f.SetCellFormula("Sheet1", "B2", "A2*5"), f.SetCellFormula("Sheet1", "B3", "A3*5"))
			must(t, f.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &recalculate}))
		}, fmt.Sprintf("qty|total / #2|#%d / #3|#%d", first, second), notices...)
	}
	check(t, []example{
		results("left to be calculated", true, 0, 0, `!"total" has 2 formulas saved with 0.*placeholder`),
		results("with results from their writer", true, 0, 15),
		results("calculated to be 0", false, 0, 0),
	})
}

func TestDurationsAreDays(t *testing.T) {
	rows := [][]any{{"who", "v"}, {"Ida", 1.5}, {"Jon", 0.25}}
	styled := func(style *excelize.Style) func(*excelize.File) {
		return func(f *excelize.File) {
			id, err := f.NewStyle(style)
			must(t, err, f.SetCellStyle("Sheet1", "B2", "B3", id))
		}
	}
	const days, doubt = "who|v / Ida|~1.5 / Jon|~0.25", `!"v" holds durations as numbers of days.*24`
	check(t, []example{
		sheetOf(t, "hours", rows, styled(&excelize.Style{CustomNumFmt: new("[hh]:mm;@")}), days, doubt),
		sheetOf(t, "minutes", rows, styled(&excelize.Style{CustomNumFmt: new("[m]:ss")}), days, doubt),
		sheetOf(t, "built in", rows, styled(&excelize.Style{NumFmt: 46}), days, doubt),
		sheetOf(t, "shown as times of day", rows, styled(&excelize.Style{NumFmt: 20}), "who|v / Ida|36:00:00 / Jon|06:00:00"),
		sheetOf(t, "confirmed", rows, styled(&excelize.Style{NumFmt: 46}), days).with(ColumnSettings{Type: "number"}),
	})
}

func TestCellsTypedAsText(t *testing.T) {
	column := func(name string, cells ...any) [][]any {
		rows := [][]any{{"k", name}}
		for _, cell := range cells {
			rows = append(rows, []any{"x", cell})
		}
		return rows
	}
	day := func(month time.Month, day int) time.Time { return time.Date(2026, month, day, 0, 0, 0, 0, time.UTC) }
	check(t, []example{
		sheetOf(t, "codes that would merge", column("v", "1.10", "1.1"), nil, "k|v / x|1.10 / x|1.1", "kept as text.*type: number"),
		sheetOf(t, "versions", column("version", "1.9", "1.10"), nil, "k|version / x|1.9 / x|1.10", "kept as text"),
		sheetOf(t, "perhaps codes", column("v", "1.9", "1.10"), nil, "k|v / x|~1.9 / x|~1.1", "!1.10 became 1.1"),
		sheetOf(t, "amounts", column("v", "12.50", "3.00"), nil, "k|v / x|~12.5 / x|~3"),
		sheetOf(t, "amounts typed unevenly", column("price", "1.10", "1.1"), nil, "k|price / x|~1.1 / x|~1.1"),
		sheetOf(t, "dates that were half converted", column("v", day(3, 1), day(12, 1), "14/01/2026"), nil,
			"k|v / x|@2026-03-01 / x|@2026-12-01 / x|@2026-01-14", `!day and month swapped in 2 dates.*"14/01/2026"`),
		sheetOf(t, "the other way round", column("v", day(3, 1), "1/14/2026"), nil, "k|v / x|@2026-03-01 / x|@2026-01-14", "!swapped"),
		sheetOf(t, "one date typed as text", column("v", day(1, 3), day(1, 13), "14/01/2026"), nil,
			"k|v / x|@2026-01-03 / x|@2026-01-13 / x|@2026-01-14"),
	})
}

func TestProgressMovesWhileAFileIsReadWhole(t *testing.T) {
	const count = 3000
	var objects []string
	cells, records := [][]any{{"n"}}, make([]typedRow, count)
	for n := range count {
		objects, cells = append(objects, fmt.Sprintf(`{"n": %d}`, n)), append(cells, []any{n})
	}
	for name, data := range map[string]string{
		"d.xlsx": sheetOf(t, "", cells, nil, "").data, "d.parquet": parquetOf(t, records...),
		"d.json": "[" + strings.Join(objects, ",") + "]", "d.jsonl": strings.Join(objects, "\n"),
	} {
		var mu sync.Mutex
		var sum, largest int64
		_, err := Read(t.Context(), fileOf(name, data), noSettings, Options{Progress: func(bytes int64) {
			mu.Lock()
			defer mu.Unlock()
			sum, largest = sum+bytes, max(largest, bytes)
		}})
		must(t, err)
		if size := float64(len(data)); math.Abs(float64(sum)/size-1) > 0.01 || float64(largest) > size/4 {
			t.Errorf("%s: progress summed to %d of %d bytes, with a step of %d", name, sum, len(data), largest)
		}
	}
}

func TestMarksFollowTablesSideBySide(t *testing.T) {
	data := workbook(t, func(f *excelize.File) {
		setRows(t, f, "Sheet1", 1, 1, []any{"region", "sales"}, []any{"North", 1}, []any{"South", 2})
		setRows(t, f, "Sheet1", 4, 1, []any{"product", "cost"}, []any{"Awl", 3}, []any{"Saw", 4}, []any{"Axe", 5})
		must(t, f.AddTable("Sheet1", &excelize.Table{Range: "A1:B3"}), f.AddTable("Sheet1", &excelize.Table{Range: "D1:E4"}))
		must(t, f.SetColVisible("Sheet1", "E", false), f.SetRowVisible("Sheet1", 4, false))
	})
	tables, err := Read(t.Context(), fileOf("d.xlsx", data), noSettings, Options{})
	if err != nil || len(tables) != 2 {
		t.Fatalf("got %d tables and %v", len(tables), err)
	}
	left, right := strings.Join(remarksOf(tables[0]), " "), strings.Join(remarksOf(tables[1]), " ")
	if strings.Contains(left, "hidden") || !strings.Contains(right, `"cost" is hidden`) || !strings.Contains(right, "filtered out (line 4)") {
		t.Errorf("got %q and %q", left, right)
	}
}

func TestFormulasThatSumTheirColumn(t *testing.T) {
	summing := func(name, formula, label, want string, notices ...string) example {
		return sheetOf(t, name, nil, func(f *excelize.File) {
			setRows(t, f, "Sheet1", 2, 1, []any{"item", "n"}, []any{"a", 100}, []any{"b", 200}, []any{label, 300}, []any{"c", 50})
			must(t, f.SetCellFormula("Sheet1", "C4", formula))
		}, want, notices...)
	}
	const all, doubted = "item|n / a|#100 / b|#200 / Food|#300 / c|#50", `!equal to the sum of other rows \(line 4\)`
	check(t, []example{
		summing("SUM", "SUM(C2:C3)", "Food", all, doubted),
		summing("SUBTOTAL", "SUBTOTAL(9,$C$2:$C$3)", "Food", all, doubted),
		summing("of another column", "SUM(E2:E3)", "Food", all),
		summing("of another sheet", "SUM(Other!C2:C3)", "Food", all),
		summing("already left out", "SUM(C2:C3)", "Subtotal", "item|n / a|#100 / b|#200 / c|#50", "Left out 1 row with the total"),
	})
}
