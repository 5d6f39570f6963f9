package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/xuri/excelize/v2"
	"github.com/yuin/goldmark/ast"
)

// These tests run the manual's examples that need an MCP client or a workbook.

// blockWith returns the first fenced block of a page that holds the text.
func blockWith(t *testing.T, path, text string) string {
	t.Helper()
	p := readPage(t, filepath.Join(checkout, path))
	for _, block := range nodesOf[*ast.FencedCodeBlock](p) {
		content := string(block.Lines().Value(p.source))
		if strings.Contains(content, text) {
			return content
		}
	}
	t.Fatalf("%s has no example with %q", path, text)
	return ""
}

func TestDocsDefinitionsCanBeSaved(t *testing.T) {
	u := newUser(t)
	u.write("sales/sales_01.csv", blockWith(t, "README.md", "2026-01-01,Harbour"))
	u.write("sales/sales_02.csv", blockWith(t, "README.md", "2026-02-03,Harbour"))
	u.write("sales/budget.csv", blockWith(t, "README.md", "Jan 2026,Feb 2026"))
	arguments, err := json.Marshal(map[string]string{"yaml": blockWith(t, "README.md", "unpivot:")})
	must(t, err)

	session := connect(t, &mcp.CommandTransport{Command: u.command("sales")}, "")
	// The paid sales are 1200 + 900 + 1300 + 500.
	wantIn(t, call(t, session, "define", string(arguments)), `"saved":true`, `"total":3900`)
}

func TestDocsReportIsSaved(t *testing.T) {
	session := connect(t, &mcp.CommandTransport{Command: newUser(t).command()}, "")
	arguments := blockWith(t, "docs/output.md", `"figures"`)
	wantIn(t, call(t, session, "save_report", arguments), "Saved reports/q3-revenue.html")
}

func TestDocsAuditLine(t *testing.T) {
	u := newUser(t)
	session := connect(t, &mcp.CommandTransport{Command: u.command("serve", "--audit", "audit.log")}, "")
	call(t, session, "run_select", `{"sql":"SELECT region FROM regions"}`)
	must(t, session.Close())

	times := regexp.MustCompile(`"(time|duration_ms)":[^,}]+`)
	got, want := u.read("audit.log"), blockWith(t, "docs/safety.md", `"outcome"`)
	if times.ReplaceAllString(got, "") != times.ReplaceAllString(want, "") {
		t.Errorf("the log has %s but the page says %s", got, want)
	}
}

func TestDocsSheetsAreChosen(t *testing.T) {
	u := newUser(t)
	u.write("data/reckon.yaml", blockWith(t, "docs/tables.md", "sheets: [Plan"))
	book := excelize.NewFile()
	for sheet, column := range map[string][]any{
		"Plan":    {"Budget", "Draft", "In euros", "amount", 10},
		"Actuals": {"Booked", "amount", 7},
		"Scratch": {"amount", 99},
	} {
		_, err := book.NewSheet(sheet)
		must(t, err)
		must(t, book.SetSheetCol(sheet, "A1", &column))
	}
	content, err := book.WriteToBuffer()
	must(t, err)
	u.write("data/budget.xlsx", content.String())

	o := u.run("sql", "SELECT p.amount - a.amount AS gap FROM budget_plan p, budget_actuals a", "data", "--format", "csv")
	wantIn(t, o.stdout+o.stderr, "gap\n3\n")
	wantIn(t, u.run("sql", "SELECT * FROM budget_scratch", "data").stderr, "Unknown table")
}
