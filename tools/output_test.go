package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"reckon/store"
	"reckon/tools"
)

// areaFiles has two areas, whose margins are 50% and 10% in January, and 40% and 10% in February.
var areaFiles = map[string]string{
	"sales.csv": "date,area,amount,cost\n2026-01-05,=East,1000,500\n2026-01-31,West,1000,900\n" +
		"2026-02-05,=East,3000,1800\n2026-02-20,West,1000,900\n",
	"staff.csv": "name,pay\nAnn,5\nBo,7\n",
	"reckon.yaml": `kpis:
  sold: {from: sales, value: sum(amount), by: [area], unit: "€"}
  costs: {from: sales, value: sum(cost), better: lower}
  margin: {from: sales, value: sum(amount - cost) / sum(amount), by: [area], format: percent}
  areas: {from: sales, value: count(distinct area)}
  newest: {from: sales, value: max(date)}
  wages: {from: staff, value: sum(pay)}
  over: {sql: "SELECT area FROM sales WHERE amount > :least", params: {least: {type: number}}}`,
}

func serverOf(t *testing.T, files map[string]string) (*tools.Server, client, string) {
	dir := t.TempDir()
	server := tools.NewServer(openData(t, folderOf(t, files), store.Options{}), tools.Options{Reports: dir})
	return server, connectAs(t, server, eras[1], nil), dir
}

// wantInFile checks that the file has the parts in that order, and returns its text.
func wantInFile(t *testing.T, path string, parts ...string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rest := string(content)
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", part, content)
		}
		rest = after
	}
	return string(content)
}

func openBook(t *testing.T, path string) *excelize.File {
	t.Helper()
	book, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { book.Close() })
	return book
}

// wantCells checks cells, each as "stored value shown as text".
func wantCells(t *testing.T, book *excelize.File, sheet string, cells map[string]string) {
	t.Helper()
	for at, want := range cells {
		stored, err := book.GetCellValue(sheet, at, excelize.Options{RawCellValue: true})
		shown, _ := book.GetCellValue(sheet, at)
		formula, _ := book.GetCellFormula(sheet, at)
		if got := stored + " as " + shown; err != nil || got != want || formula != "" {
			t.Errorf("%s!%s holds %q with the formula %q, want %q (%v)", sheet, at, got, formula, want, err)
		}
	}
}

const february = `"period": "2026-02", "compare": "previous"`

func TestFiguresOfKPIsAreWrittenForAReader(t *testing.T) {
	_, c, dir := serverOf(t, areaFiles)
	c.call("save_report", `{"title": "Shops", "markdown": "Before.\n\n[figure 1]\n\nAfter.", "figures": [
		{"kpi": {"name": "margin", `+february+`}},
		{"kpi": {"name": "sold", "by": [], "filters": {"column": "area", "op": "eq", "value": "West"}, `+february+`}},
		{"explain": {"name": "margin", "period": "2026-02"}}]}`).wants(t, "Saved reports/shops.md", "2026-02-20")
	text := wantInFile(t, filepath.Join(dir, "shops.md"),
		"Before.", "**Figure 1. Margin by area**", "February 2026, against January 2026",
		"| =East | 40.00% | 50.00% | -10.00 pt |", "| **Overall** | **32.50%** | **30.00%** | **+2.50 pt** |", "> Note: ", "After.",
		"Area is West", "Sold came to €1,000 in February 2026, unchanged from €1,000 in January 2026.",
		"| Area | Before | After | Rate | Mix | Effect |", "| West | 10.00% | 10.00% | 0.00 pt | +5.31 pt | +5.31 pt |",
		"## Sources", "sales.csv", "## Queries", "SELECT")
	if strings.Contains(text, "staff.csv") {
		t.Error("a file that no figure reads is listed as a source")
	}
}

func TestAReaderIsToldOfATargetOnlyIfItIsProrated(t *testing.T) {
	server := tools.NewServer(openData(t, "", store.Options{}), tools.Options{})
	for period, isProrated := range map[string]bool{"2026-08": true, "2026-Q3": false} {
		drawn := connectAs(t, server, eras[1], nil).
			call("draw_kpi", `{"width": 400, "kpi": {"name": "target_attainment", "period": "`+period+`"}}`).text
		if strings.Contains(drawn, "gets its share") != isProrated || strings.Contains(drawn, "quarterly_target") {
			t.Errorf("%s: %.600s", period, drawn)
		}
	}
}

func TestAWorkbookHasNumbersAndDates(t *testing.T) {
	_, c, dir := serverOf(t, areaFiles)
	const arguments = `{"title": "Shops", "format": "xlsx", "markdown": "=1+1", "figures": [
		{"title": "Sold: [by] month/area, with a title that is too long", "kpi": {"name": "sold", "grain": "month"}, "kind": "stacked"},
		{"title": "Margin", "kpi": {"name": "margin", ` + february + `}}]}`
	for range 2 { // the same report gets no second file
		c.call("save_report", arguments).wants(t, "Saved reports/shops.xlsx")
	}
	book := openBook(t, filepath.Join(dir, "shops.xlsx"))
	sheets := book.GetSheetList()
	if !slices.Equal(sheets, []string{"Report", "1 Sold by month area, with a ti", "2 Margin", "Sources"}) {
		t.Fatalf("the sheets are %q", sheets)
	}
	wantCells(t, book, "Report", map[string]string{"A3": "=1+1 as =1+1"})
	wantCells(t, book, sheets[1], map[string]string{"A5": "46023 as Jan 2026", "B5": "=East as =East", "C9": "6000 as €6,000"})
	wantCells(t, book, sheets[2], map[string]string{"B5": "0.4 as 40.00%", "D7": "2.5 as +2.50 pt"})
	if panes, err := book.GetPanes(sheets[1]); err != nil || !panes.Freeze || panes.YSplit != 4 {
		t.Errorf("the header is not frozen: %+v, %v", panes, err)
	}
}

func TestChartsOfKPIs(t *testing.T) {
	_, c, _ := serverOf(t, areaFiles)
	c.call("chart", `{"kpi": {"name": "sold", "grain": "month"}, "kind": "stacked"}`).wants(t, `"total":{"sold":6000}`)
	c.call("chart", `{"kpi": "{\"name\": \"sold\", \"by\": \"area\"}"}`).wants(t, `["=East",4000]`)
	c.call("chart", `{"explain": {"name": "sold", "period": "2026-02"}}`).wants(t, `["January 2026",2000],["=East",2000]`)
	c.call("chart", `{"kpi": {"name": "margin", "grain": "month"}, "kind": "stacked"}`).fails(t, "do not add up")
	c.call("chart", `{"kpi": {"name": "margin"}, "kind": "waterfall"}`).fails(t, "do not add up")
	c.call("chart", `{"kpi": {"name": "sold", "grian": "month"}}`).fails(t, `Did you mean "grain"?`)
	c.call("chart", `{"kpi": {"name": "sold"}, "sql": "SELECT 1"}`).fails(t, "exactly one")
	c.call("chart", `{"kind": "bar"}`).fails(t, "exactly one")
}

func TestAFigureWithNoTitleIsNamedByItsNumber(t *testing.T) {
	_, c, _ := serverOf(t, areaFiles)
	c.call("save_report", `{"title": "Empty", "markdown": "", "figures": {"sql": "SELECT 'a' AS k, NULL AS n", "kind": "bar"}}`).
		wants(t, `Notice on "figure 1": The result has no values`)
}

func TestAnExportOfASQLKPISaysIfItsLimitCutsIt(t *testing.T) {
	_, c, _ := serverOf(t, map[string]string{"t.csv": "n\n1\n2\n3\n", "reckon.yaml": `kpis:
  first: {sql: "SELECT n FROM t ORDER BY n LIMIT :most", params: {most: {type: number}}}`})
	for most, isCut := range map[int]bool{2: true, 3: false} {
		r := c.call("export", fmt.Sprintf(`{"title": "First", "kpi": {"name": "first", "params": {"most": %d}}}`, most))
		if r.IsError || strings.Contains(r.text, "LIMIT") != isCut {
			t.Errorf("LIMIT %d: %s", most, r.text)
		}
	}
}

func TestExportsAreWholeOrSayWhyNot(t *testing.T) {
	rows := "date,who,amount\n"
	for n := range 300 {
		rows += fmt.Sprintf("%s,c%d,%d\n", time.Date(2025, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), n, 1000+n)
	}
	_, c, dir := serverOf(t, map[string]string{"t.csv": rows, "reckon.yaml": `kpis: {sold: {from: t, value: sum(amount), by: [who], unit: "€"}}`})
	const whole = `"rows":300,"total":{"sold":344850}}`
	c.call("export", `{"title": "Sold", "format": "xlsx", "kpi": {"name": "sold"}}`).wants(t, whole)
	wantCells(t, openBook(t, filepath.Join(dir, "sold.xlsx")), "Sheet1", map[string]string{"B301": "1000 as €1,000"})
	c.call("export", `{"title": "Days", "kpi": {"name": "sold", "by": [], "grain": "day"}}`).wants(t, whole)
	// The SQL of this one is longer than a person's may be.
	c.call("export", `{"title": "Years", "kpi": {"name": "sold", "by": [], "grain": "day", "from": "2016-01-01", "to": "2025-12-31",
		"compare": "year_ago"}}`).wants(t, `"rows":3653`)
	c.call("chart", `{"kpi": {"name": "sold", "by": [], "grain": "day"}}`).wants(t, "The chart shows 300 rows.")

	for sql, isCut := range map[string]bool{
		"SELECT * FROM t LIMIT 299":                      true,
		"SELECT * FROM (SELECT * FROM t LIMIT 20)":       true,
		"SELECT * FROM t LIMIT 300":                      false,
		"SELECT * FROM t LIMIT 100 OFFSET 200":           false,
		"SELECT *, (SELECT who FROM t LIMIT 1) w FROM t": false,
	} {
		r := c.call("export", `{"title": "Page", "sql": "`+sql+`"}`)
		if r.IsError || strings.Contains(r.text, "LIMIT") != isCut {
			t.Errorf("%s: %s", sql, r.text)
		}
	}
}

func TestReview(t *testing.T) {
	server, _, dir := serverOf(t, areaFiles)
	path := filepath.Join(dir, "review.md")
	notices, err := server.ReviewTo(t.Context(), path, tools.Review{})
	if err != nil {
		t.Fatal(err)
	}
	wantInFile(t, path, "# KPI review\n\nFebruary 2026, against January 2026", "| Sold |  | €4,000 | €2,000 | +100.00% |",
		"| Wages | All of the data | 12 |", "Left out", "over",
		"## Sold", "By area, =East raised it most (+€2,000).", "Sold by day", "Sold by area", "Change in sold, by area",
		"## Margin", "up 2.50 pt from 30.00%", "## Wages", "Wages came to 12.", "all of the data")
	for _, want := range []string{"areas has no drivers", "wages is reviewed over all", "over is left out", "has no chart"} {
		if !strings.Contains(strings.Join(notices, "\n"), want) {
			t.Errorf("no notice says %q: %q", want, notices)
		}
	}

	path = filepath.Join(dir, "review.html")
	if _, err := server.ReviewTo(t.Context(), path, tools.Review{KPIs: []string{"costs", "sold"}}); err != nil {
		t.Fatal(err)
	}
	wantInFile(t, path, `"change bad">▲ 92.86% from 1,400`, `"change good">▲ 100.00% from €2,000`)

	for want, review := range map[string]tools.Review{
		`Did you mean "sold"?`: {KPIs: []string{"soold"}},
		"2026-13":              {Period: "2026-13"},
		`"least"`:              {KPIs: []string{"over"}},
	} {
		if _, err := server.ReviewTo(t.Context(), filepath.Join(dir, "bad.html"), review); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
