package tools

import (
	"context"
	"fmt"
	"strings"

	"reckon/store/table"
)

const maxMatches = 25

type findArgs struct {
	Text    string `json:"text" jsonschema:"A name or part of one"`
	Dataset string `json:"dataset,omitempty" jsonschema:"Only in this dataset"`
}

type findings struct {
	Matches   []table.Match `json:"matches"`
	Truncated bool          `json:"truncated,omitempty"`
	Notices   []string      `json:"notices,omitempty"`
}

func findValues() *tool {
	return spec[findArgs, findings]{
		name:  "find_values",
		title: "Find values",
		description: "Find which columns hold a value and how it is spelled there, " +
			"ignoring case, accents and small typing mistakes. Best matches first. Use it before filtering on a name.",
		handle: find,
	}.build()
}

func find(ctx context.Context, c call, args findArgs) (findings, error) {
	if strings.TrimSpace(args.Text) == "" || len(args.Text) > maxCell {
		return findings{}, fmt.Errorf("text must hold a name or part of one, of at most %d characters. "+
			"For a column's common values, use describe_dataset.", maxCell)
	}
	in := c.Datasets()
	if args.Dataset != "" {
		d, err := c.Dataset(args.Dataset)
		if err != nil {
			return findings{}, err
		}
		in = table.Datasets{d}
	}
	limit := min(maxMatches, c.MaxRows())
	matches, notices, err := c.Find(ctx, args.Text, in, limit+1)
	if err != nil {
		return findings{}, err
	}
	cells, out := cutter{limit: maxCell}, findings{Notices: fitNotices(notices)}
	for i := range matches {
		matches[i].Value = cells.value(matches[i].Value)
	}
	out.Matches = fitting(matches[:min(limit, len(matches))], room(out))
	out.Truncated = len(out.Matches) < len(matches)
	if out.Truncated {
		out.Notices = append(out.Notices, fmt.Sprintf(
			"Only the best %d matches are shown. Give more of the text, or a dataset.", len(out.Matches)))
	}
	out.Notices = append(out.Notices, cells.notices()...)
	c.record.Rows = int64(len(out.Matches))
	return out, nil
}
