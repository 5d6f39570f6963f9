package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store/table"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
	"reckon/tools/internal/newfile"
)

type chartArgs struct {
	figureArgs
	Title string `json:"title,omitempty"`
}

func drawChart() *tool {
	return spec[chartArgs, *mcp.CallToolResult]{
		name:  "chart",
		title: "Draw a chart",
		description: "Draw a KPI, an explanation or a SELECT as a PNG chart, and return it with the plotted rows. " +
			"Aggregate in SQL: each row is one mark.",
		handle: func(ctx context.Context, c call, args chartArgs) (*mcp.CallToolResult, error) {
			found, picture, err := c.draw(ctx, args)
			if err != nil {
				return nil, err
			}
			// The rows go as text, since some clients drop a picture that comes with structured content.
			plotted := c.plotted(found, picture.Notices)
			if size(plotted) > maxCharacters {
				return nil, errTooWide
			}
			result := textResult(string(plotted))
			result.Content = append(result.Content, &mcp.ImageContent{Data: picture.PNG, MIMEType: "image/png"})
			return result, nil
		},
	}.build()
}

func (c call) draw(ctx context.Context, args chartArgs) (computed, chart.Picture, error) {
	switch {
	case args.KPI != nil:
		args.Kind = cmp.Or(args.Kind, figure.Usual)
	case args.Explain == nil:
		args.Kind = cmp.Or(args.Kind, chart.Bar)
	}
	found, err := c.compute(ctx, args.figureArgs, args.Title)
	if err != nil {
		return found, chart.Picture{}, err
	}
	picture, err := found.figures[0].PNG()
	if len(found.figures) > 1 {
		picture.Notices = append(picture.Notices,
			"The chart shows only the column that explains most. Ask for each other one alone.")
	}
	return found, picture, err
}

// plotted returns the rows of a chart up to the row cap, as get_kpi or run_select would.
func (c call) plotted(found computed, onDrawing []string) json.RawMessage {
	listed, notices := *found.figures[0].Data, slices.Concat(found.notices, onDrawing)
	if drawn := len(listed.Rows); drawn > c.MaxRows() {
		listed.Rows, listed.Truncated = listed.Rows[:c.MaxRows()], true
		notices = append(notices,
			fmt.Sprintf("The chart shows %d rows. The list of them is cut, so do not add it up.", drawn))
	}
	if found.kpi != nil {
		found.kpi.Notices = notices
		return encode(kpiResultOf(found.kpi))
	}
	var out selectResult
	listed.Notices = notices
	fill(&out, &out.rows, &out.remarks, &listed, asList)
	return encode(out)
}

// A Chart says how to draw a result. What is left empty is chosen from the result.
type Chart struct {
	Kind     string // bar, line, scatter, stacked, waterfall or heatmap
	Title, X string
	Y        []string
	Series   string
}

// Save draws the result as a new PNG file, and returns the notices on the drawing.
func (c Chart) Save(path string, result *table.Result) ([]string, error) {
	return savePicture(path, func() (chart.Picture, error) {
		how := chart.Spec{Kind: chart.Kind(c.Kind), Title: c.Title, X: c.X, Y: c.Y, Series: c.Series}
		return chart.Draw(result, how)
	})
}

// ChartKPI is like Chart.Save for a KPI, with its units and its target. The arguments are those of get_kpi.
func (s *Server) ChartKPI(ctx context.Context, path string, arguments json.RawMessage, how Chart) ([]string, error) {
	args := chartArgs{figureArgs{Kind: chart.Kind(how.Kind), X: how.X, Y: how.Y, Series: how.Series}, how.Title}
	args.KPI = &kpiArgs{}
	if err := decode(arguments, inputSchema[kpiArgs](), args.KPI); err != nil {
		return nil, err
	}
	return savePicture(path, func() (picture chart.Picture, err error) {
		err = s.runCommand(ctx, "chart", func(ctx context.Context, c call) error {
			_, picture, err = c.draw(ctx, args)
			return err
		})
		return picture, err
	})
}

func savePicture(path string, draw func() (chart.Picture, error)) ([]string, error) {
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return nil, fmt.Errorf("A chart is a PNG picture, so its name must end in .png, unlike %q.", path)
	}
	picture, err := draw()
	if err != nil {
		return nil, err
	}
	return picture.Notices, newfile.SaveAs(path, picture.PNG)
}
