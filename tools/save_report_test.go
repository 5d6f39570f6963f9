package tools_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reckon/store"
	"reckon/tools"
)

func TestWritingToolsAddFilesAndReplaceNone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "reports")
	c := connectAs(t, tools.NewServer(openData(t, "", store.Options{}), tools.Options{Reports: dir}), eras[1], nil)
	report := demoCalls["save_report"][0]
	c.call("save_report", report).wants(t, "Saved reports/q3-revenue.md\n"+filepath.Join(dir, "q3-revenue.md"))
	c.call("save_report", report).wants(t, "Saved reports/q3-revenue.md")
	c.call("save_report", `{"title": "../../Q3 revenue", "markdown": "Other text."}`).wants(t, "Saved reports/q3-revenue-2.md")
	c.call("save_report", `{"title": "Bad", "markdown": "", "figures": {"title": "All", "sql": "DELETE FROM orders"}}`).fails(t, "Nothing was saved")
	c.call("export", `{"title": "Regions", "sql": "SELECT * FROM regions"}`).wants(t, "regions.csv")
	c.call("export", `{"title": "Regions", "sql": "SELECT 1"}`).wants(t, "regions-2.csv")
	c.call("export", `{"title": "Bad", "sql": "SELECT abs(-9223372036854775807 - (order_id = 1100)) FROM orders"}`).fails(t, "overflow")

	var names []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".png" {
			names = append(names, entry.Name())
		}
	}
	if !slices.Equal(names, []string{"q3-revenue-2.md", "q3-revenue.md", "regions-2.csv", "regions.csv"}) || len(entries) != len(names)+1 {
		t.Errorf("the folder holds %v", entries)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "q3-revenue.md"))
	if got := string(text); !strings.HasPrefix(got, "# Q3 revenue\n") || !strings.Contains(got, "68,572") ||
		!strings.Contains(got, "orders.csv") || strings.Contains(got, "visits.csv") {
		t.Errorf("the report is:\n%s", got)
	}
}

func TestAReportNamesSavedDefinitionsOnceAmongItsSources(t *testing.T) {
	data, dir := folderOf(t, map[string]string{
		"sales.csv":         "day,amount\n2026-01-31,1\n2026-02-28,-10\n",
		"reckon.saved.yaml": "tables: {sales: {where: amount > 0}}\nkpis: {k: {from: sales, value: sum(amount)}}",
	}), t.TempDir()
	c := connectAs(t, tools.NewServer(openData(t, data, store.Options{}), tools.Options{Reports: dir}), eras[0], nil)
	c.call("save_report", `{"title": "Sales", "markdown": "", "figures": [
		{"title": "One", "kpi": {"name": "k"}}, {"title": "Two", "sql": "SELECT * FROM sales"}]}`).wants(t, "where of sales")
	text, err := os.ReadFile(filepath.Join(dir, "sales.md"))
	figures, sources, _ := strings.Cut(string(text), "## Sources")
	if err != nil || strings.Contains(figures, "saved") || strings.Count(sources, "where of sales") != 1 {
		t.Errorf("%v\n%s", err, text)
	}
}
