package transport

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var eras = []string{"2025-11-25", "2026-07-28"}

// A fixture is a real server with two tools: "echo" returns its arguments, and
// "wait" returns once it is released or cancelled.
type fixture struct {
	*mcp.Server
	started   chan struct{} // a value for each call of wait
	cancelled chan struct{} // a value for each one that saw its context end
	release   chan struct{}
}

func newFixture() *fixture {
	f := &fixture{
		Server:    mcp.NewServer(&mcp.Implementation{Name: "fixture", Version: "1"}, nil),
		started:   make(chan struct{}, 2*maxOwed),
		cancelled: make(chan struct{}, 2*maxOwed),
		release:   make(chan struct{}),
	}
	add := func(name string, run func(context.Context, json.RawMessage) string) {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}
		f.AddTool(tool, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: run(ctx, r.Params.Arguments)}}}, nil
		})
	}
	add("echo", func(_ context.Context, arguments json.RawMessage) string { return string(arguments) })
	add("wait", func(ctx context.Context, arguments json.RawMessage) string {
		f.started <- struct{}{}
		select {
		case <-f.release:
			return "released"
		case <-ctx.Done():
			f.cancelled <- struct{}{}
			if string(arguments) == `{"stubborn":true}` {
				<-f.release
			}
			return "cancelled"
		}
	})
	return f
}

// connect returns a real client, which in the newer era holds a subscription open.
func connect(t *testing.T, transport mcp.Transport, era string) *mcp.ClientSession {
	t.Helper()
	options := &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != era {
		t.Fatalf("negotiated %s, want %s", got, era)
	}
	return session
}

// start calls a tool in the background, and delivers its text or its error.
func start(ctx context.Context, session *mcp.ClientSession, tool string) <-chan string {
	text := make(chan string, 1)
	go func() {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: map[string]int{"n": 1}})
		if err != nil {
			text <- err.Error()
			return
		}
		text <- result.Content[0].(*mcp.TextContent).Text
	}()
	return text
}

func toolCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

// await fails the test where it would otherwise hang.
func await[T any](t *testing.T, what string, values <-chan T) T {
	t.Helper()
	select {
	case v := <-values:
		return v
	case <-time.After(30 * time.Second):
		t.Fatalf("still waiting for %s", what)
		panic("unreachable")
	}
}
