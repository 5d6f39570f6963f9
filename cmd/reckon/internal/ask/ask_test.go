package ask

import (
	"bytes"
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

	"reckon/cmd/reckon/internal/modeltest"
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
	model := modeltest.Serve(t,
		modeltest.Always(modeltest.Reply("tool_use", thinking, modeltest.Text("Let me look."),
			modeltest.Use("a", "echo", arguments), modeltest.Use("b", "environment", "{}"), modeltest.Use("c", "unmarked", "{}"))),
		func(s modeltest.Request) string {
			if got := s.Result("a").Text; got != arguments {
				t.Errorf("the server was given %s", got)
			}
			if got := s.Result("b").Text; !strings.Contains(got, "KEPT=1") || strings.Contains(got, modeltest.Key) || strings.Contains(got, "ANTHROPIC") {
				t.Errorf("the server's environment is %q", got)
			}
			if got := s.Result("c"); !got.IsError || !strings.Contains(got.Text, "Tools: crash, echo, environment.") {
				t.Errorf("a withheld tool gave %+v", got)
			}
			wantIn(t, s.Body, `"signature":"sealed"`, `"model":"another"`, `"input":{"id":9007199254740993`)
			return modeltest.Reply("end_turn", modeltest.Text("North "), modeltest.Text("is ahead."))
		})
	server := probe()
	server.Env = append(server.Env, "ANTHROPIC_API_KEY=other", "COPY="+modeltest.Key)
	stdout, stderr, err := run(t, Request{Server: server, BaseURL: model, Model: "another"})
	if err != nil || stdout != "North is ahead.\n" {
		t.Errorf("got %q, %v", stdout, err)
	}
	wantIn(t, stderr, "Tools given: crash, echo, environment\nTools withheld: unmarked\n-> echo("+arguments+")\n   notice: Mind the gap.\n")
}

func TestNoWholeAnswerIsAnError(t *testing.T) {
	again := modeltest.Always(modeltest.Reply("tool_use", modeltest.Use("a", "echo", "{}")))
	for _, c := range []struct {
		want   string
		rounds int
		turns  []modeltest.Turn
	}{
		{"refused", 0, []modeltest.Turn{modeltest.Always(modeltest.Reply("refusal", modeltest.Text("No")))}},
		{"cut off", 0, []modeltest.Turn{modeltest.Always(modeltest.Reply("max_tokens", modeltest.Text("North sold 14,5")))}},
		{"cut off", 0, []modeltest.Turn{modeltest.Always(modeltest.Reply("max_tokens", modeltest.Use("a", "crash", "{}")))}},
		{"cut off", 0, []modeltest.Turn{modeltest.Always(modeltest.Reply("model_context_window_exceeded"))}},
		{"empty", 0, []modeltest.Turn{modeltest.Always(modeltest.Reply("end_turn"))}},
		{"stopped before", 0, []modeltest.Turn{modeltest.Always("{}")}},
		{"no usable reply", 0, []modeltest.Turn{modeltest.Always("<html>")}},
		{"out of rounds (2)", 2, []modeltest.Turn{again, again}},
		{"out of rounds (8)", 0, []modeltest.Turn{again, again, again, again, again, again, again, again}},
		{"server stopped", 0, []modeltest.Turn{modeltest.Always(modeltest.Reply("tool_use", modeltest.Use("a", "crash", "{}")))}},
	} {
		t.Run(c.want, func(t *testing.T) {
			stdout, _, err := run(t, Request{Server: probe(), BaseURL: modeltest.Serve(t, c.turns...), Rounds: c.rounds})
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

func TestASpendingLimitIsNotARateLimit(t *testing.T) {
	for _, c := range []struct {
		status        int
		failure, want string
	}{
		{429, `"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}`, "spending limit"},
		{403, `"type":"permission_error","details":{"error_code":"contract_spend_limit_reached"}`, "spending limit"},
		{400, `"type":"invalid_request_error","message":"You have reached your specified API usage limits."`, "spending limit"},
		{402, `"type":"billing_error"`, "spending limit"},
		{429, `"type":"rate_limit_error","message":"This request would exceed your rate limit."`, "in a minute"},
	} {
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After-Ms", "1")
			w.WriteHeader(c.status)
			fmt.Fprintf(w, `{"type":"error","error":{%s}}`, c.failure)
		}))
		_, _, err := run(t, Request{Server: probe(), BaseURL: model.URL})
		wantIn(t, fmt.Sprint(err), c.want)
		model.Close()
	}
}

func TestWithNoKeyNothingStarts(t *testing.T) {
	r := Request{Question: "Who?", Server: probe(), BaseURL: modeltest.Serve(t)}
	if wantIn(t, fmt.Sprint(Run(t.Context(), r, io.Discard, io.Discard)), "ANTHROPIC_API_KEY"); r.Server.Process != nil {
		t.Error("the server was started")
	}
}

// run asks a question, and checks that the server does not outlive it.
func run(t *testing.T, r Request) (stdout, stderr string, err error) {
	t.Helper()
	var out, log bytes.Buffer
	r.Question, r.APIKey = "Who is ahead?", modeltest.Key
	err = Run(t.Context(), r, &out, &log)
	if r.Server.ProcessState == nil {
		t.Error("the server is still running")
	}
	return out.String(), log.String(), err
}

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in %q", part, got)
		}
	}
}
