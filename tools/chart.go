package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store/table"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/newfile"
)

type chartArgs struct {
	SQL    string     `json:"sql" jsonschema:"One SELECT, as for run_select"`
	Kind   chart.Kind `json:"kind" oneof:"bar line scatter"`
	Title  string     `json:"title,omitempty"`
	X      string     `json:"x,omitempty" jsonschema:"A result column; chosen if left out"`
	Y      []string   `json:"y,omitempty" jsonschema:"Number columns; chosen if left out"`
	Series string     `json:"series,omitempty" jsonschema:"A column whose values each get a colour"`
}

func drawChart() *tool {
	return spec[chartArgs, *mcp.CallToolResult]{
		name:        "chart",
		title:       "Draw a chart",
		description: "Draw the result of a SELECT as a PNG chart, and return it with the plotted rows. Aggregate in SQL: each row is one mark.",
		handle: func(ctx context.Context, c call, args chartArgs) (*mcp.CallToolResult, error) {
			found, err := c.selectRows(ctx, args.SQL)
			if err != nil {
				return nil, err
			}
			png, err := draw(found, chart.Spec{Kind: args.Kind, Title: args.Title, X: args.X, Y: args.Y, Series: args.Series})
			if err != nil {
				return nil, err
			}
			// Not as structured content, beside which some clients drop the picture.
			var plotted selectResult
			fill(&plotted, &plotted.rows, &plotted.remarks, found, asList)
			if room(plotted) < -reserve {
				return nil, errTooWide
			}
			result := textResult(string(encode(plotted)))
			result.Content = append(result.Content, &mcp.ImageContent{Data: png, MIMEType: "image/png"})
			return result, nil
		},
	}.build()
}

// draw returns a chart of the result, to whose notices it adds its own.
func draw(result *table.Result, spec chart.Spec) ([]byte, error) {
	picture, err := chart.Draw(result, spec)
	result.Notices = append(result.Notices, picture.Notices...)
	return picture.PNG, err
}

// A Chart says how to draw a result. What is left empty is chosen from the result.
type Chart struct {
	Kind     string // bar, line or scatter
	Title, X string
	Y        []string
	Series   string
}

// Save draws the result as a new PNG file, and returns the notices on the drawing.
func (c Chart) Save(path string, result *table.Result) ([]string, error) {
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return nil, fmt.Errorf("A chart is a PNG picture, so its name must end in .png, unlike %q.", path)
	}
	picture, err := chart.Draw(result, chart.Spec{Kind: chart.Kind(c.Kind), Title: c.Title, X: c.X, Y: c.Y, Series: c.Series})
	if err != nil {
		return nil, err
	}
	draft, err := newfile.Begin(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer draft.Discard()
	if _, err = draft.Write(picture.PNG); err == nil {
		err = draft.Publish(filepath.Base(path))
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s already exists, and is left as it is. Choose another name, or delete it first.", path)
	}
	return picture.Notices, err
}
