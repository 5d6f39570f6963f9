package ask

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// TestMain lets the test binary be a server that shows what reaches it, and that can crash.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "probe" {
		os.Exit(m.Run())
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "probe", Version: "1"}, nil)
	add := func(name string, hints *mcp.ToolAnnotations, answer func(arguments []byte) string) {
		tool := &mcp.Tool{Name: name, Annotations: hints, InputSchema: json.RawMessage(`{"type":"object"}`)}
		server.AddTool(tool, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer(r.Params.Arguments)}}}, nil
		})
	}
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	crash := func([]byte) string { panic("the probe crashed") }
	add("echo", readOnly, func(arguments []byte) string { return string(arguments) })
	add("environment", readOnly, func([]byte) string { return strings.Join(os.Environ(), "\n") })
	add("crash", readOnly, crash)
	add("unmarked", nil, crash)
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
	syscall.Exit(0) // os.Exit would wait a second under the race detector
}

func probe() *exec.Cmd {
	server := exec.Command(os.Args[0], "probe")
	server.Env = []string{"KEPT=1"}
	return server
}

func TestWhatReachesTheServerAndTheModel(t *testing.T) {
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "must not be sent")
	const arguments = `{"id":9007199254740993,"notices":["Mind the gap."]}`
	const thinking = `{"type":"thinking","thinking":"Hm.","signature":"sealed"}`
	model := scripted(t,
		always(reply("tool_use", thinking, text("Let me look."), use("a", "echo", arguments), use("b", "environment", "{}"), use("c", "unmarked", "{}"))),
		func(s sent) string {
			if got := s.result("a").Text; got != arguments {
				t.Errorf("the server was given %s", got)
			}
			if got := s.result("b").Text; !strings.Contains(got, "KEPT=1") || strings.Contains(got, testKey) || strings.Contains(got, "ANTHROPIC") {
				t.Errorf("the server's environment is %q", got)
			}
			if got := s.result("c"); !got.IsError || !strings.Contains(got.Text, "Tools: crash, echo, environment.") {
				t.Errorf("a withheld tool gave %+v", got)
			}
			wantIn(t, s.body, `"signature":"sealed"`, `"model":"another"`, `"input":{"id":9007199254740993`)
			return reply("end_turn", text("North "), text("is ahead."))
		})
	server := probe()
	server.Env = append(server.Env, "ANTHROPIC_API_KEY=other", "COPY="+testKey)
	stdout, stderr, err := run(t, Request{Server: server, BaseURL: model, Model: "another"})
	if err != nil || stdout != "North is ahead.\n" {
		t.Errorf("got %q, %v", stdout, err)
	}
	wantIn(t, stderr, "Tools given: crash, echo, environment\nTools withheld: unmarked\n-> echo("+arguments+")\n   notice: Mind the gap.\n")
}

func TestNoWholeAnswerIsAnError(t *testing.T) {
	again := always(reply("tool_use", use("a", "echo", "{}")))
	for _, c := range []struct {
		want   string
		rounds int
		turns  []turn
	}{
		{"refused", 0, []turn{always(reply("refusal", text("No")))}},
		{"cut off", 0, []turn{always(reply("max_tokens", text("North sold 14,5")))}},
		{"cut off", 0, []turn{always(reply("max_tokens", use("a", "crash", "{}")))}},
		{"cut off", 0, []turn{always(reply("model_context_window_exceeded"))}},
		{"empty", 0, []turn{always(reply("end_turn"))}},
		{"stopped before", 0, []turn{always("{}")}},
		{"no usable reply", 0, []turn{always("<html>")}},
		{"out of rounds (2)", 2, []turn{again, again}},
		{"out of rounds (8)", 0, []turn{again, again, again, again, again, again, again, again}},
		{"server stopped", 0, []turn{always(reply("tool_use", use("a", "crash", "{}")))}},
	} {
		t.Run(c.want, func(t *testing.T) {
			stdout, _, err := run(t, Request{Server: probe(), BaseURL: scripted(t, c.turns...), Rounds: c.rounds})
			if wantIn(t, fmt.Sprint(err), c.want); stdout != "" {
				t.Errorf("printed %q", stdout)
			}
		})
	}
}

func TestAPIErrorsSayWhatToDo(t *testing.T) {
	for status, want := range map[int]string{400: "did not accept", 401: "ANTHROPIC_API_KEY", 404: "--model", 529: "Try again"} {
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After-Ms", "1")
			w.WriteHeader(status)
			fmt.Fprint(w, `{"type":"error","error":{"type":"api_error","message":"the API's own words"}}`)
		}))
		_, _, err := run(t, Request{Server: probe(), BaseURL: model.URL})
		wantIn(t, fmt.Sprint(err), want, "the API's own words")
		model.Close()
	}
}

func TestAnIncompleteRequestStartsNothing(t *testing.T) {
	for want, r := range map[string]Request{
		"ANTHROPIC_API_KEY": {Question: "Who?"},
		"no question":       {Question: " ", APIKey: testKey},
		"--rounds":          {Question: "Who?", APIKey: testKey, Rounds: -1},
	} {
		r.Server, r.BaseURL = probe(), scripted(t)
		if wantIn(t, fmt.Sprint(Run(t.Context(), r, io.Discard, io.Discard)), want); r.Server.Process != nil {
			t.Errorf("%s: the server was started", want)
		}
	}
}
