package report

import (
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"

	"reckon/store/table"
)

// save returns the report's file name and its text.
func save(t *testing.T, dir string, r Report) (name, text string) {
	t.Helper()
	path, err := Save(dir, r)
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Base(path), read(t, path)
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// render turns Markdown into HTML as GitHub would, but lets raw HTML through.
func render(t *testing.T, markdown string) string {
	t.Helper()
	var out strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWholeReport(t *testing.T) {
	orders := table.Source{File: "orders.csv", Modified: time.Date(2026, 10, 1, 9, 30, 0, 0, time.FixedZone("", 2*60*60))}
	name, got := save(t, t.TempDir(), Report{
		Title:    "Q3 revenue",
		Markdown: "# Q3 Revenue\r\n\r\nNorth **led**.\r\n",
		Figures: []Figure{
			{Title: "By region", SQL: "SELECT 1\n", PNG: []byte("picture"), Result: &table.Result{
				Columns:   []string{"region_name", "revenue"},
				Rows:      [][]table.Value{{table.Text("North"), table.Int(68572)}, {table.Text("\x1b[2J"), {}}},
				Truncated: true,
				Caveats:   []string{"Mind <this>."},
			}},
			{SQL: "SELECT 2", Result: &table.Result{Columns: []string{"n"}}},
		},
		Sources: []table.Source{{File: "regions.csv"}, orders, orders},
	})
	want := strings.ReplaceAll(`# Q3 revenue

North **led**.

## By region

![By region](q3-revenue-chart.png)

| region_name | revenue |
| --- | ---: |
| North | 68572 |
| \\u001b\[2J |  |

**This result was cut after row 2. The query has more rows.**

> Note: Mind &lt;this&gt;.

'''sql
SELECT 1
'''

## Figure 2

| n |
| --- |

The query returned no rows.

'''sql
SELECT 2
'''

## Sources

- 'orders.csv', modified 2026-10-01 07:30:00 UTC
- 'regions.csv'
`, "'", "`")
	if name != "q3-revenue.md" || got != want {
		t.Errorf("%s holds:\n%s\nwant:\n%s", name, got, want)
	}
}

func TestEachVersionKeepsItsOwnPicture(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct{ markdown, picture, want string }{
		{"first", "A", "sales.md"},
		{"first", "A", "sales.md"},
		{"first", "B", "sales-2.md"},
		{"second", "A", "sales-3.md"},
		{"first", "B", "sales-2.md"},
	} {
		figure := Figure{Result: &table.Result{Columns: []string{"n"}}, PNG: []byte(step.picture)}
		name, text := save(t, dir, Report{Title: "Sales", Markdown: step.markdown, Figures: []Figure{figure}})
		picture := read(t, filepath.Join(dir, regexp.MustCompile(`[^(]+\.png`).FindString(text)))
		if name != step.want || picture != step.picture {
			t.Errorf("%v was saved as %s with picture %s", step, name, picture)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 5 {
		t.Errorf("the folder holds %v, want three reports and two pictures", entries)
	}
}

func TestBody(t *testing.T) {
	for markdown, want := range map[string]string{
		"\n## **sales**  ##\ntext":    "text",
		"Sales\n=====\n\ntext":        "text",
		"# Sales":                     "",
		"# Sales by region\ntext":     "# Sales by region\ntext",
		"Sales\n\ntext":               "Sales\n\ntext",
		"    code":                    "    code",
		"```sql\nx":                   "```sql\nx\n```",
		"~~~~\n```\n~~~":              "~~~~\n```\n~~~\n~~~~",
		"- ```\n  x\n  ```\n```\n```": "- ```\n  x\n  ```\n```\n```",
		"```inline``` code":           "```inline``` code",
	} {
		if got := body(markdown, "Sales"); got != want {
			t.Errorf("body(%q) = %q, want %q", markdown, got, want)
		}
	}
}

// Texts are pieced together from markup, put in every place that takes data, and rendered by a real parser.
func TestDataStaysText(t *testing.T) {
	pieces := []string{"|", "\\", "\n", "`", "```", "~~", "*", "_", "__", "[", "](b)", "![", "<b>", "<!--", "&amp;", "#", " ", "a", "é",
		"https://example.com", "www.example.com", "me@example.com", "$", "- ", "---", ">"}
	random := rand.New(rand.NewPCG(1, 2))
	tag := regexp.MustCompile(`<(/?\w+)[^>]*>`)
	for range 1000 {
		text := "x"
		for range 1 + random.IntN(6) {
			if piece := pieces[random.IntN(len(pieces))]; random.IntN(2) == 0 {
				text += piece
			} else {
				text = piece + text
			}
		}
		text = strings.TrimSpace(text)
		line := strings.Join(strings.Fields(text), " ")
		result := &table.Result{Columns: []string{text, "n"}, Rows: [][]table.Value{{table.Text(text), table.Int(1)}}, Caveats: []string{text}}
		blocks := append(resultBlocks(result), "# "+inline(text), fenced("sql", text), sourceList([]table.Source{{File: text}}))

		got := render(t, strings.Join(blocks, "\n\n"))
		got = strings.NewReplacer("<br>", "\n", ">\n", ">").Replace(got)
		got = html.UnescapeString(tag.ReplaceAllString(got, "{$1}"))
		want := "{table}{thead}{tr}{th}" + text + "{/th}{th}n{/th}{/tr}{/thead}{tbody}{tr}{td}" + text + "{/td}{td}1{/td}{/tr}{/tbody}{/table}" +
			"{blockquote}{p}Note: " + line + "{/p}{/blockquote}{h1}" + line + "{/h1}{pre}{code}" + text + "\n{/code}{/pre}{ul}{li}{code}" + line + "{/code}{/li}{/ul}"
		if got != want {
			t.Fatalf("%q renders as\n%q, want\n%q", text, got, want)
		}
	}
}

func TestNothingCanTurnTheTextAround(t *testing.T) {
	const controls = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u2028\u2029\u009b"
	const text = "a" + controls + "b"
	result := &table.Result{Columns: []string{text}, Rows: [][]table.Value{{table.Text(text)}}, Caveats: []string{text}}
	_, saved := save(t, t.TempDir(), Report{
		Title: text, Markdown: text, Figures: []Figure{{Title: text, SQL: text, Result: result}},
		Sources: []table.Source{{File: text}},
	})
	if strings.ContainsAny(saved, controls) || strings.Count(saved, `\u2066`) != 8 {
		t.Errorf("got %+q", saved)
	}
}
