package tools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/store/table"
	"reckon/tools/internal/figure"
	"reckon/tools/internal/report"
)

const (
	minTitle, maxTitle = 3, 80
	maxMarkdown        = 50_000
	maxFigures         = 20
)

const onFigure = "Notice on "

type reportArgs struct {
	Title    string         `json:"title" jsonschema:"3 to 80 characters; gives the heading and the file name"`
	Markdown string         `json:"markdown" jsonschema:"The text, up to 50,000 characters. A line [figure 2] puts the second figure there"`
	Figures  []reportFigure `json:"figures,omitempty" jsonschema:"Each is run and added as a table, and with kind as a chart too. Use these in place of typing numbers"`
	Format   report.Format  `json:"format,omitempty" oneof:"md html xlsx" jsonschema:"md by default; html is one file to send or print"`
}

type reportFigure struct {
	Title string `json:"title,omitempty"`
	figureArgs
}

func saveReport(dir string) *tool {
	return spec[reportArgs, *mcp.CallToolResult]{
		name:  "save_report",
		title: "Save a report",
		description: "Save a report in the user's reports folder. " +
			"Use it only when the user asks to save or share one. It never overwrites a file.",
		writes: &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false)},
		handle: func(ctx context.Context, c call, args reportArgs) (*mcp.CallToolResult, error) {
			r, notices, err := buildReport(ctx, c, args)
			if err != nil {
				return nil, err
			}
			saved, err := report.Save(dir, r, cmp.Or(args.Format, report.Markdown))
			if err != nil {
				return nil, err
			}
			for _, notice := range saved.Notices {
				notices = append(notices, onFigure+notice)
			}
			lines := []string{"Saved reports/" + filepath.Base(saved.Path), saved.Path}
			return textResult(strings.Join(append(lines, fitNotices(notices)...), "\n")), nil
		},
	}.build()
}

func checkTitle(title string) error {
	if n := utf8.RuneCountInString(strings.TrimSpace(title)); n < minTitle || n > maxTitle {
		return fmt.Errorf("title must have %d to %d characters, and has %d.", minTitle, maxTitle, n)
	}
	return nil
}

func buildReport(ctx context.Context, c call, args reportArgs) (r report.Report, notices []string, err error) {
	if err := checkTitle(args.Title); err != nil {
		return r, nil, err
	}
	if utf8.RuneCountInString(args.Markdown) > maxMarkdown || len(args.Figures) > maxFigures {
		return r, nil, fmt.Errorf("A report's limit is %d characters of markdown and %d figures. Split it in two.",
			maxMarkdown, maxFigures)
	}
	var figures [][]figure.Figure
	for i, f := range args.Figures {
		found, err := c.compute(ctx, f.figureArgs, f.Title)
		name := cmp.Or(f.Title, fmt.Sprint("figure ", i+1))
		if err != nil {
			return r, nil, report.Blame(name, err)
		}
		figures = append(figures, found.figures)
		for _, notice := range report.OnFigure(name, found.notices) {
			notices = append(notices, onFigure+notice)
		}
	}
	sections, onLines := report.Compose(args.Title, args.Markdown, figures)
	r = report.Report{Title: args.Title, Sections: sections}
	r.Sources, err = c.sources(ctx, r.Statements())
	return r, append(onLines, notices...), err
}

// sources returns the files that the statements read.
// With no statements it returns all files, since the text of the report may be based on any of them.
func (c call) sources(ctx context.Context, statements []string) (sources []table.Source, err error) {
	var read table.Datasets
	for _, sql := range statements {
		datasets, err := c.Check(ctx, store.Statement{SQL: sql, Printed: true})
		if err != nil {
			return nil, err
		}
		read = append(read, datasets...)
	}
	for _, d := range c.Datasets() {
		if len(statements) == 0 || slices.Contains(read, d) {
			sources = append(sources, d.Sources...)
		}
	}
	return sources, nil
}
