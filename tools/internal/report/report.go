// Package report owns saved reports: a Markdown file with the author's text,
// figures made from query results, and the files that the data came from.
package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reckon/store/table"
	"reckon/tools/internal/newfile"
)

// A Figure is a query with its result.
type Figure struct {
	Title, SQL string
	Result     *table.Result
	PNG        []byte // nil without a chart
}

// A Report is what Save writes. Markdown is kept as its author wrote it;
// everything else is plain text, and is escaped.
type Report struct {
	Title, Markdown string
	Figures         []Figure
	Sources         []table.Source
}

// Save writes r and its pictures into dir, which it creates, under a name made
// from the title, and returns the report's path. It replaces no file: saving
// the same report again returns the same path, and any other gets a new name.
func Save(dir string, r Report) (string, error) {
	stem := newfile.Stem(r.Title, "report")
	blocks := []string{"# " + inline(r.Title)}
	if text := body(r.Markdown, r.Title); text != "" {
		blocks = append(blocks, text)
	}
	for i, f := range r.Figures {
		title := cmp.Or(inline(f.Title), fmt.Sprint("Figure ", i+1))
		blocks = append(blocks, "## "+title)
		if f.PNG != nil {
			// Pictures go first, so that a report never exists without them.
			path, err := newfile.Save(dir, stem+"-chart", "png", f.PNG)
			if err != nil {
				return "", err
			}
			blocks = append(blocks, fmt.Sprintf("![%s](%s)", title, filepath.Base(path)))
		}
		blocks = append(blocks, resultBlocks(f.Result)...)
		blocks = append(blocks, fenced("sql", f.SQL))
	}
	if len(r.Sources) > 0 {
		blocks = append(blocks, "## Sources", sourceList(r.Sources))
	}
	return newfile.Save(dir, stem, "md", []byte(strings.Join(blocks, "\n\n")+"\n"))
}

func resultBlocks(result *table.Result) []string {
	blocks := []string{grid(result)}
	switch {
	case result.Truncated:
		blocks = append(blocks, fmt.Sprintf("**This result was cut after row %d. The query has more rows.**", len(result.Rows)))
	case len(result.Rows) == 0:
		blocks = append(blocks, "The query returned no rows.")
	}
	for _, notice := range result.Caveats {
		blocks = append(blocks, "> Note: "+inline(notice))
	}
	return blocks
}

// sourceList gives times in UTC, so that a report reads the same wherever it is saved.
func sourceList(sources []table.Source) string {
	var items []string
	for _, s := range sources {
		item := "- " + code(s.File)
		if !s.Modified.IsZero() {
			item += ", modified " + s.Modified.UTC().Format(time.DateTime) + " UTC"
		}
		items = append(items, item)
	}
	slices.Sort(items)
	return strings.Join(slices.Compact(items), "\n")
}
