package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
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
			found, png, err := c.draw(ctx, args.SQL, chart.Spec{Kind: args.Kind, Title: args.Title, X: args.X, Y: args.Y, Series: args.Series})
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

// maxDrawn is the most rows in a line or scatter chart. Bars need names, so they keep to the row cap.
const maxDrawn = 5000

// draw returns a chart of the SQL, and its rows up to the row cap with the notices on both.
func (c call) draw(ctx context.Context, sql string, spec chart.Spec) (*table.Result, []byte, error) {
	st := store.Statement{SQL: sql}
	if spec.Kind != chart.Bar {
		st.MaxRows = max(maxDrawn, c.MaxRows())
	}
	result, err := c.selectRows(ctx, st)
	if err != nil {
		return nil, nil, err
	}
	picture, err := chart.Draw(result, spec)
	result.Notices = append(result.Notices, picture.Notices...)
	if drawn := len(result.Rows); drawn > c.MaxRows() {
		result.Rows, result.Truncated = result.Rows[:c.MaxRows()], true
		result.Notices = append(result.Notices, fmt.Sprintf("The chart shows %d rows. The list of them is cut, so do not add it up.", drawn))
	}
	return result, picture.PNG, err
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
