package tools

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/kpi"
	"reckon/tools/internal/view"
)

const (
	appsExtension = "io.modelcontextprotocol/ui"
	viewType      = "text/html;profile=mcp-app"
)

// viewSettings is the ui key of the _meta of a tool or a resource.
type viewSettings struct {
	ResourceURI   string   `json:"resourceUri,omitempty"`
	Visibility    []string `json:"visibility,omitempty"`
	PrefersBorder bool     `json:"prefersBorder,omitempty"`
}

// showKPI answers as get_kpi does. The view that the host opens beside the answer calls drawKPI.
func showKPI() *tool {
	t := spec[kpiArgs, kpiResult]{
		name:  "show_kpi",
		title: "Explore a KPI",
		description: "Like get_kpi, with the same arguments, " +
			"but also shows the user a chart and a table in which they can change the period, split and comparison. " +
			"Use it when they want to see or explore a KPI. You are not told what they change.",
		handle: answerKPI,
	}.build()
	t.InputSchema = withoutDescriptions(inputSchema[kpiArgs]())
	t.Meta = mcp.Meta{"ui": viewSettings{ResourceURI: view.URI()}}
	return t
}

func withoutDescriptions(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema != nil {
		schema.Description = ""
		withoutDescriptions(schema.Items)
		for _, property := range schema.Properties {
			withoutDescriptions(property)
		}
	}
	return schema
}

type drawArgs struct {
	KPI   kpiArgs `json:"kpi"`
	Width int     `json:"width" jsonschema:"Of the chart, in pixels"`
}

type drawResult struct {
	view.Drawing
	Request kpiArgs `json:"request"` // as it was understood, since a model's arguments come in many forms
}

func drawKPI() *tool {
	t := spec[drawArgs, *mcp.CallToolResult]{
		name:        "draw_kpi",
		title:       "Draw the view of a KPI",
		description: "Only for the view of show_kpi. It returns HTML.",
		handle: func(ctx context.Context, c call, args drawArgs) (*mcp.CallToolResult, error) {
			drawing, err := view.Draw(ctx, c.Snapshot, kpi.Request(args.KPI), args.Width)
			if err != nil {
				return nil, err
			}
			c.record.add(drawing.SQL, drawing.Rows)
			return textResult(string(encode(drawResult{drawing, args.KPI}))), nil
		},
	}.build()
	t.Meta = mcp.Meta{"ui": viewSettings{Visibility: []string{"app"}}}
	return t
}

// addView adds the view and its tools, and keeps them out of the lists of clients that cannot show it.
func (s *Server) addView() {
	show, draw := showKPI(), drawKPI()
	s.addTool(show)
	s.addTool(draw)
	isOfView := func(t *mcp.Tool) bool { return t.Name == show.Name || t.Name == draw.Name }
	page := &mcp.ResourceContents{URI: view.URI(), MIMEType: viewType, Text: view.Page()}
	isPage := func(r *mcp.Resource) bool { return r.URI == page.URI }
	page.Meta = mcp.Meta{"ui": viewSettings{PrefersBorder: true}}
	s.mcp.AddResource(&mcp.Resource{Name: "kpi view", URI: page.URI, MIMEType: viewType, Meta: page.Meta},
		func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{new(*page)}}, nil
		})
	s.mcp.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if err != nil || showsViews(req) {
				return result, err
			}
			switch list := result.(type) {
			case *mcp.ListToolsResult:
				list.Tools = slices.DeleteFunc(list.Tools, isOfView)
			case *mcp.ListResourcesResult:
				list.Resources = slices.DeleteFunc(list.Resources, isPage)
			}
			return result, nil
		}
	})
}

func showsViews(req mcp.Request) bool {
	from, ok := req.(interface {
		ClientCapabilities() *mcp.ClientCapabilities
	})
	if !ok || from.ClientCapabilities() == nil {
		return false
	}
	_, declared := from.ClientCapabilities().Extensions[appsExtension]
	return declared
}
