package tools

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
)

// A tool is a schema and the function that answers it.
type tool struct {
	*mcp.Tool
	run func(context.Context, *store.Store, json.RawMessage, *auditRecord) (*mcp.CallToolResult, error)
}

// A call is what a tool's handler works with.
type call struct {
	*store.Snapshot
	record *auditRecord
}

// A spec describes a tool. The json and jsonschema tags of Args give its input schema.
// A Result other than *mcp.CallToolResult is sent as structured content, and gives the output schema.
type spec[Args, Result any] struct {
	name, title, description string
	writes                   *mcp.ToolAnnotations // nil for a tool that only reads
	handle                   func(ctx context.Context, c call, args Args) (Result, error)
	// change stands in place of handle for a tool that needs more than one snapshot.
	change func(ctx context.Context, data *store.Store, record *auditRecord, args Args) (Result, error)
	// unavailable, if not nil, answers when the store has no data to show.
	unavailable func(*store.UnavailableError) Result
}

func (sp spec[Args, Result]) build() *tool {
	input := inputSchema[Args]()
	t := &tool{Tool: &mcp.Tool{
		Name: sp.name, Title: sp.title, Description: sp.description, InputSchema: listedSchema[Args](),
		Annotations: sp.writes,
	}}
	if t.Annotations == nil {
		t.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	}
	t.Annotations.OpenWorldHint = new(false)
	if reflect.TypeFor[Result]() != reflect.TypeFor[*mcp.CallToolResult]() {
		t.OutputSchema = outputSchema[Result]()
	}

	t.run = func(
		ctx context.Context, data *store.Store, arguments json.RawMessage, record *auditRecord,
	) (*mcp.CallToolResult, error) {
		var args Args
		if err := decode(arguments, input, &args); err != nil {
			return nil, err
		}
		result, err := sp.answer(ctx, data, record, args)
		unavailable, ok := errors.AsType[*store.UnavailableError](err)
		if ok && sp.unavailable != nil && unavailable.Problems != nil {
			result, err = sp.unavailable(unavailable), nil
		}
		if err != nil {
			return nil, err
		}
		if ready, ok := any(result).(*mcp.CallToolResult); ok {
			return ready, nil
		}
		encoded := encode(result)
		if size(encoded) > maxCharacters {
			return nil, errTooWide
		}
		structured := textResult(string(encoded))
		structured.StructuredContent = encoded
		return structured, nil
	}
	return t
}

func (sp spec[Args, Result]) answer(
	ctx context.Context, data *store.Store, record *auditRecord, args Args,
) (result Result, err error) {
	if sp.change != nil {
		return sp.change(ctx, data, record, args)
	}
	err = data.View(ctx, func(ctx context.Context, snapshot *store.Snapshot) (err error) {
		result, err = sp.handle(ctx, call{snapshot, record}, args)
		return err
	})
	return result, err
}

// call runs a tool and logs it. Whatever goes wrong becomes an error result.
func (s *Server) call(ctx context.Context, t *tool, arguments json.RawMessage) (result *mcp.CallToolResult) {
	record := newAuditRecord(t.Name)
	var err error
	defer func() {
		if p := recover(); p != nil {
			err = panicError(p)
		}
		s.audit.write(record, err)
		if err != nil {
			result = errorResult(err)
		}
	}()
	result, err = t.run(store.WithPaths(ctx, record.notePath), s.data, arguments, record)
	return result
}

// runCommand calls do with a snapshot, for a terminal command that is not a tool. It logs that as a call of the name.
func (s *Server) runCommand(ctx context.Context, name string, do func(context.Context, call) error) error {
	record := newAuditRecord(name)
	err := s.data.View(ctx, func(ctx context.Context, snapshot *store.Snapshot) error {
		return do(ctx, call{snapshot, record})
	})
	s.audit.write(record, err)
	return WithHint(err)
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func errorResult(err error) *mcp.CallToolResult {
	result := textResult(cut(WithHint(err).Error(), maxErrorCharacters))
	result.IsError = true
	return result
}
