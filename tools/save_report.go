package tools

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/store/table"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/report"
)

const (
	minTitle, maxTitle = 3, 80
	maxMarkdown        = 50_000
	maxFigures         = 20
)

type reportArgs struct {
	Title    string   `json:"title" jsonschema:"3 to 80 characters; gives the heading and the file name"`
	Markdown string   `json:"markdown" jsonschema:"The text, up to 50,000 characters"`
	Figures  []figure `json:"figures,omitempty" jsonschema:"Each is run and added as a table with its SQL. Use these in place of typing numbers"`
}

type figure struct {
	Title string     `json:"title"`
	SQL   string     `json:"sql"`
	Kind  chart.Kind `json:"kind,omitempty" oneof:"bar line scatter" jsonschema:"Adds a chart"`
}

func saveReport(dir string) *tool {
	return spec[reportArgs, *mcp.CallToolResult]{
		name:        "save_report",
		title:       "Save a report",
		description: "Save a Markdown report in the user's reports folder. Use it only when the user asks to save or share one. It never overwrites a file.",
		writes:      &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false)},
		handle: func(ctx context.Context, c call, args reportArgs) (*mcp.CallToolResult, error) {
			r, err := buildReport(ctx, c, args)
			if err != nil {
				return nil, err
			}
			path, err := report.Save(dir, r)
			if err != nil {
				return nil, err
			}
			var notices []string
			for _, f := range r.Figures {
				for _, notice := range f.Result.Notices {
					notices = append(notices, fmt.Sprintf("Notice on %.80q: %s", f.Title, notice))
				}
			}
			return textResult(strings.Join(append([]string{"Saved reports/" + filepath.Base(path), path}, fitNotices(notices)...), "\n")), nil
		},
	}.build()
}

func checkTitle(title string) error {
	if n := utf8.RuneCountInString(strings.TrimSpace(title)); n < minTitle || n > maxTitle {
		return fmt.Errorf("title must have %d to %d characters, and has %d.", minTitle, maxTitle, n)
	}
	return nil
}

func buildReport(ctx context.Context, c call, args reportArgs) (r report.Report, err error) {
	if err := checkTitle(args.Title); err != nil {
		return r, err
	}
	if utf8.RuneCountInString(args.Markdown) > maxMarkdown || len(args.Figures) > maxFigures {
		return r, fmt.Errorf("A report's limit is %d characters of markdown and %d figures. Split it in two.", maxMarkdown, maxFigures)
	}
	r = report.Report{Title: args.Title, Markdown: args.Markdown}
	var read table.Datasets
	for _, f := range args.Figures {
		made := report.Figure{Title: f.Title, SQL: f.SQL}
		datasets, err := c.Check(ctx, store.Statement{SQL: f.SQL})
		if err == nil && f.Kind == "" {
			made.Result, err = c.selectRows(ctx, store.Statement{SQL: f.SQL})
		} else if err == nil {
			made.Result, made.PNG, err = c.draw(ctx, f.SQL, chart.Spec{Kind: f.Kind, Title: f.Title})
		}
		if err != nil {
			return r, fmt.Errorf("Nothing was saved, because of the figure %.80q: %w", f.Title, err)
		}
		r.Figures, read = append(r.Figures, made), append(read, datasets...)
	}
	// Without figures, the text may rest on any dataset.
	for _, d := range c.Datasets() {
		for _, source := range d.Sources {
			if (len(args.Figures) == 0 || slices.Contains(read, d)) && !slices.Contains(r.Sources, source) {
				r.Sources = append(r.Sources, source)
			}
		}
	}
	return r, nil
}
