package tools_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/seed"
	"reckon/store"
	"reckon/tools"
)

// eras are the protocol versions with a handshake and without one.
var eras = []string{"2025-11-25", "2026-07-28"}

// openData opens a folder, or the demo if dir is "".
func openData(t testing.TB, dir string, o store.Options) *store.Store {
	t.Helper()
	data, err := store.OpenFS(seed.FS(), o)
	if dir != "" {
		data.Close()
		data, err = store.Open([]string{dir}, o)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(data.Close)
	return data
}

// folderOf writes the files into a new folder. They are dated an hour back, so that no load waits for more writes.
func folderOf(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path, written := filepath.Join(dir, name), time.Now().Add(-time.Hour)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, written, written))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// A client is a real MCP client of a server in the same process.
type client struct {
	*mcp.ClientSession
	t *testing.T
}

func connectAs(t *testing.T, server *tools.Server, era string, o *mcp.ClientOptions) client {
	t.Helper()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.MCP().Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, o).Connect(t.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{session, t}
}

func connect(t *testing.T, data *store.Store) client {
	t.Helper()
	return connectAs(t, tools.NewServer(data, tools.Options{Reports: t.TempDir(), Define: true}), eras[1], nil)
}

type reply struct {
	*mcp.CallToolResult
	text string
}

// call sends arguments, which are JSON, and checks what must hold for every result.
func (c client) call(tool, arguments string) reply {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Fatalf("%s(%.200s): protocol error: %v", tool, arguments, err)
	}
	r := reply{result, result.Content[0].(*mcp.TextContent).Text}
	if n := len([]rune(r.text)); n > 40_000 {
		c.t.Errorf("%s(%.200s): %d characters of text", tool, arguments, n)
	}
	var said struct{ Notices []string }
	if json.Unmarshal([]byte(r.text), &said) == nil && len(slices.Compact(slices.Sorted(slices.Values(said.Notices)))) < len(said.Notices) {
		c.t.Errorf("%s(%.200s): a notice is repeated in %q", tool, arguments, said.Notices)
	}
	return r
}

func (c client) sql(text string) reply {
	c.t.Helper()
	arguments, _ := json.Marshal(map[string]string{"sql": text})
	return c.call("run_select", string(arguments))
}

// wants fails unless the reply is no error and its text holds each part.
func (r reply) wants(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if r.IsError || !strings.Contains(r.text, part) {
			t.Errorf("want %s in %.1500s", part, r.text)
		}
	}
}

// fails fails unless the reply is an error whose text holds each part.
func (r reply) fails(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !r.IsError || !strings.Contains(r.text, part) {
			t.Errorf("want an error with %q, got %.600s", part, r.text)
		}
	}
}
