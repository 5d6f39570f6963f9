package tools

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/store/table"
)

const (
	jsonType     = "application/json"
	schemaPrefix = "dataset://"
	schemaSuffix = "/schema"
)

func jsonResource(encoded []byte) *mcp.ReadResourceResult {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{MIMEType: jsonType, Text: string(encoded)}}}
}

func (s *Server) addResources() {
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "schema", URITemplate: schemaPrefix + "{name}" + schemaSuffix, MIMEType: jsonType,
		Description: "The columns of a dataset and their types",
	}, s.readSchema)

	addInfo := func() {
		s.mcp.AddResource(&mcp.Resource{
			Name: "server", URI: "info://server", MIMEType: jsonType,
			Description: "This server's name, version and tools",
		}, s.readInfo)
	}
	addInfo()
	s.data.OnReload(addInfo) // adding a resource again makes the SDK tell clients that the list has changed
}

func (s *Server) readInfo(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return jsonResource(encode(struct {
		Name    string   `json:"name"`
		Version string   `json:"version"`
		Tools   []string `json:"tools"`
	}{serverName, s.options.Version, s.toolNames()})), nil
}

func (s *Server) readSchema(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	type column struct {
		Name string     `json:"name"`
		Type table.Type `json:"type"`
	}
	var columns []column
	err := s.data.View(ctx, func(_ context.Context, snapshot *store.Snapshot) error {
		escaped := strings.TrimSuffix(strings.TrimPrefix(req.Params.URI, schemaPrefix), schemaSuffix)
		name, _ := url.PathUnescape(escaped) // a bad escape gives "", which names no dataset
		d, err := snapshot.Dataset(name)
		if err != nil {
			return mcp.ResourceNotFoundError(req.Params.URI)
		}
		for _, c := range d.Columns {
			columns = append(columns, column{c.Name, c.Type})
		}
		return nil
	})
	return jsonResource(encode(columns)), WithHint(err)
}

// listingSchemas adds each dataset of the latest snapshot to the last page of the resources.
func (s *Server) listingSchemas(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		list, ok := result.(*mcp.ListResourcesResult)
		if err != nil || !ok || list.NextCursor != "" {
			return result, err
		}
		err = s.data.View(ctx, func(_ context.Context, snapshot *store.Snapshot) error {
			for _, d := range snapshot.Datasets() {
				list.Resources = append(list.Resources, &mcp.Resource{
					Name: d.Name, URI: schemaPrefix + url.PathEscape(d.Name) + schemaSuffix, MIMEType: jsonType,
					Description: "The columns of " + d.Name + " and their types",
				})
			}
			return nil
		})
		if _, noData := errors.AsType[*store.UnavailableError](err); noData {
			return list, nil // the tools say why, where a user will see it
		}
		return list, WithHint(err)
	}
}
