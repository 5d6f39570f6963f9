package report

import (
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"

	"reckon/store/table"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
)

// save returns the report's file name and its text.
func save(t *testing.T, dir string, r Report) (name, text string) {
	t.Helper()
	saved, err := Save(dir, r, Markdown)
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Base(saved.Path), read(t, saved.Path)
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

// written returns a report with the text and the figures.
func written(title, markdown string, figures ...figure.Figure) Report {
	sections, _ := Compose(title, markdown, slices.Collect(slices.Chunk(figures, 1)))
	return Report{Title: title, Sections: sections}
}

func selected(title, sql string, kind chart.Kind, result *table.Result) figure.Figure {
	f := figure.OfSelect(sql, result, 200)
	f.Title, f.Spec.Kind = title, kind
	return f
}

func TestWholeReport(t *testing.T) {
	r := written("Q3 revenue", "# Q3 Revenue\r\n\r\nNorth **led**.\r\n[Figure 2]\r\nThe end.",
		selected("", "SELECT 1", chart.Bar, &table.Result{Columns: []string{"n"}}),
		selected("By region", "SELECT 2\n", chart.Bar, &table.Result{
			Columns: []string{"region_name", "year", "revenue"},
			Rows: [][]table.Value{
				{table.Text("North"), table.Int(2026), table.Real(68572.456)},
				{table.Text("\x1b[2J"), table.Int(2026), {}},
			},
			Truncated: true,
			Caveats:   []string{"Mind <this>."},
		}))
	orders := table.Source{File: "orders.csv", Modified: time.Date(2026, 10, 1, 9, 30, 0, 0, time.FixedZone("", 2*60*60))}
	r.Sources = []table.Source{{File: "regions.csv"}, orders, orders}
	name, got := save(t, t.TempDir(), r)
	want := strings.ReplaceAll(`# Q3 revenue

North **led**.

**Figure 2. By region**

![Figure 2. By region](q3-revenue-chart.png)

| Region name | Year | Revenue |
| --- | ---: | ---: |
| North | 2026 | 68,572.46 |
| \\u001b\[2J | 2026 | – |

> Note: The table has only the first 2 rows. There are more.

> Note: Mind &lt;this&gt;.

The end.

**Figure 1**

| N |
| --- |

> Note: There are no rows.

## Sources

- 'orders.csv', modified 2026-10-01 07:30:00 UTC
- 'regions.csv'

## Queries

Figure 2. By region

'''sql
SELECT 2
'''

Figure 1

'''sql
SELECT 1
'''
`, "'", "`")
	if name != "q3-revenue.md" || got != want {
		t.Errorf("%s holds:\n%s\nwant:\n%s", name, got, want)
	}
}

func TestEachVersionKeepsItsOwnPicture(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		markdown      string
		kind          chart.Kind
		name, picture string
	}{
		{"first", chart.Bar, "sales.md", "sales-chart.png"},
		{"first", chart.Bar, "sales.md", "sales-chart.png"},
		{"first", chart.Line, "sales-2.md", "sales-chart-2.png"},
		{"second", chart.Bar, "sales-3.md", "sales-chart.png"},
		{"first", chart.Line, "sales-2.md", "sales-chart-2.png"},
	} {
		one := &table.Result{Columns: []string{"n"}, Rows: [][]table.Value{{table.Int(1)}}}
		name, text := save(t, dir, written("Sales", step.markdown, selected("", "", step.kind, one)))
		if name != step.name || !strings.Contains(text, "("+step.picture+")") {
			t.Errorf("%v was saved as %s:\n%s", step, name, text)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 5 {
		t.Errorf("the folder holds %v, want three reports and two pictures", entries)
	}
}

func TestOnlyALineOfItsOwnPlacesAFigure(t *testing.T) {
	const kept = "See [figure 1].\n\n```\n[figure 1]\n```\n\n[figure 3]"
	sections, notices := Compose("Title", kept+"\n\n[figure 2]\n[figure 2]", [][]figure.Figure{{{}}, {{}, {}}})
	var got []string
	for _, s := range sections {
		got = append(got, s.Markdown)
		for _, f := range s.Figures {
			got = append(got, f.Number)
		}
	}
	if want := []string{kept, "2.1", "2.2", "[figure 2]", "1"}; !slices.Equal(got, want) || len(notices) != 2 {
		t.Errorf("got %q with the notices %q, want %q with two", got, notices, want)
	}
}

func TestProseRunsNothingAndFetchesNothing(t *testing.T) {
	for markdown, want := range map[string]string{
		"<script>\nalert(1)\n</script>":               "<p>&lt;script&gt;\nalert(1)\n&lt;/script&gt;</p>",
		"a <b onclick=x>b":                            "<p>a &lt;b onclick=x&gt;b</p>",
		"[a](javascript:x) [b](&#106;avascript:x)":    "<p>a b</p>",
		"[a](file:///etc) [b](//host) <javascript:x>": "<p>a b javascript:x</p>",
		"![*a*](https://example.com/a.png)":           "<p><em>a</em></p>",
		"[![a](data:x)](https://example.com)":         `<p><a href="https://example.com">a</a></p>`,
		"# Top":                                       "<h2>Top</h2>",
	} {
		if got, err := proseHTML(markdown); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%q gives %q, %v; want %q", markdown, got, err, want)
		}
	}
}

func TestProseAsPlainLines(t *testing.T) {
	got := proseLines("## Head\n\nA **b**\nc &amp; \\* `\\*`\n\n3. x\n4. y\n\n- z\n\n|a|b|\n|-|-|\n|1|2|")
	want := []proseLine{{"Head", true}, {text: `A b c & * \*`}, {text: "3. x"}, {text: "4. y"}, {text: "• z"}, {text: "a | b"}, {text: "1 | 2"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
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
		"https://example.com", "www.example.com", "me@example.com", "$", "- ", "1. ", "---", ">"}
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
		cells := figure.Table{
			Columns: []figure.Column{{Heading: text}, {Heading: "n"}},
			Rows:    [][]figure.Cell{{{Value: table.Text(text)}, {Value: table.Int(1)}}},
		}
		blocks := []string{
			grid(cells), noteBlocks([]string{text})[0], "# " + inline(text), paragraph(text),
			fenced("sql", text), sourceList([]source{{File: text}}),
		}

		got := render(t, strings.Join(blocks, "\n\n"))
		got = strings.NewReplacer("<br>", "\n", ">\n", ">").Replace(got)
		got = html.UnescapeString(tag.ReplaceAllString(got, "{$1}"))
		want := "{table}{thead}{tr}{th}" + text + "{/th}{th}n{/th}{/tr}{/thead}{tbody}{tr}{td}" + text + "{/td}{td}1{/td}{/tr}{/tbody}{/table}" +
			"{blockquote}{p}Note: " + line + "{/p}{/blockquote}{h1}" + line +
			"{/h1}{p}" + line + "{/p}{pre}{code}" + text + "\n{/code}{/pre}{ul}{li}{code}" + line + "{/code}{/li}{/ul}"
		if got != want {
			t.Fatalf("%q renders as\n%q, want\n%q", text, got, want)
		}
	}
}

func TestNothingCanTurnTheTextAround(t *testing.T) {
	const controls = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u2028\u2029\u009b"
	const text = "a" + controls + "b"
	result := &table.Result{Columns: []string{text, "n"}, Rows: [][]table.Value{{table.Text(text), table.Int(1)}}, Caveats: []string{text}}
	for _, format := range []Format{Markdown, HTML} {
		r := written(text, text, selected(text, text, chart.Bar, result))
		r.Sources = []table.Source{{File: text}}
		saved, err := Save(t.TempDir(), r, format)
		if err != nil {
			t.Fatal(err)
		}
		if got := read(t, saved.Path); strings.ContainsAny(got, controls) || strings.Count(got, `\u2066`) < 8 {
			t.Errorf("got %+q", got)
		}
	}
}
