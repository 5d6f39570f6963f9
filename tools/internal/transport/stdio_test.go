package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	hello = `{"jsonrpc":"2.0","id":"hello","method":"initialize",` +
		`"params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n"
	listen = `{"jsonrpc":"2.0","id":"listen","method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
)

func ping(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"method":"ping"}` }

func cancel(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func serve(ctx context.Context, f *fixture, in io.Reader, out io.Writer) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- Stdio(ctx, f.Server, in, out) }()
	return ended
}

// pipe sends the handshake and input as a file would, and sums up the replies.
func pipe(t *testing.T, f *fixture, input string) []string {
	t.Helper()
	var out bytes.Buffer
	if err := await(t, "the end", serve(t.Context(), f, strings.NewReader(hello+input), &out)); err != nil {
		t.Fatal(err)
	}
	return outcomes(t, out.Bytes())
}

// outcomes formats each reply as "id:code", with 0 for a result, in sorted order.
func outcomes(t *testing.T, output []byte) []string {
	t.Helper()
	var all []string
	for line := range bytes.Lines(output) {
		batch := line[0] == '['
		if !batch {
			line = slices.Concat([]byte("["), line, []byte("]"))
		}
		var messages []struct {
			ID    json.RawMessage
			Error struct{ Code int }
		}
		if err := json.Unmarshal(line, &messages); err != nil {
			t.Fatalf("the output is not protocol: %v in %q", err, line)
		}
		var parts []string
		for _, m := range messages {
			if m.ID != nil && string(m.ID) != `"hello"` {
				parts = append(parts, fmt.Sprintf("%s:%d", m.ID, m.Error.Code))
			}
		}
		if slices.Sort(parts); batch {
			parts = []string{fmt.Sprint(parts)}
		}
		all = append(all, parts...)
	}
	slices.Sort(all)
	return all
}

func TestEveryLineLeavesTheConnectionUsable(t *testing.T) {
	filler := strings.Repeat("x", maxLine)
	for _, c := range []struct{ name, line, want string }{
		{"a word", "hello", "null:-32700"},
		{"cut short", `{"jsonrpc":"2.0","id":7,"method":"pi`, "7:-32700"},
		{"cut short after an inner id", `{"params":{"id":7}`, "null:-32700"},
		{"two on a line", ping("7") + ping("8"), "7:-32700"},
		{"not UTF-8", toolCall(7, "echo", "{\"city\":\"K\xf6ln\"}"), "7:-32700"},
		{"an id that is not UTF-8", ping("\"\xff\""), "null:-32700"},
		{"another object", `{"a":1}`, "null:-32600"},
		{"null", `null`, "null:-32600"},
		{"no version", `{"id":"a","method":"ping"}`, `"a":-32600`},
		{"no method", `{"jsonrpc":"2.0","id":7}`, "7:-32600"},
		{"a method that is a number", `{"jsonrpc":"2.0","id":7,"method":1}`, "7:-32600"},
		{"an unknown method", `{"jsonrpc":"2.0","id":7,"method":"nope"}`, "7:-32601"},
		{"deep nesting", toolCall(7, "echo", strings.Repeat("[", 5000)+strings.Repeat("]", 5000)), "7:-32600"},
		{"a null id", ping("null"), "null:-32600"},
		{"an object as id", ping("{}"), "null:-32600"},
		{"a fraction as id", ping("1.5"), "1.5:-32600"},
		{"an id that would be rounded", ping("9007199254740993"), "9007199254740993:-32600"},
		{"a whole id written as a real", ping("7.0"), "7:0"},
		{"a blank line", " \t\r", ""},
		{"CRLF and spaces", " " + ping("7") + " \r", "7:0"},
		{"a BOM", "\uFEFF" + ping("7"), "7:0"},
		{"an unknown response", `{"jsonrpc":"2.0","id":7,"result":{}}`, ""},
		{"an error from the client", `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"x"}}`, ""},
		{"cancelling nothing", cancel(7), ""},
		{"a cancellation with no params", `{"jsonrpc":"2.0","method":"notifications/cancelled"}`, ""},
		{"an empty batch", "[]", "null:-32600"},
		{"a batch", "[" + ping("7") + "," + cancel(5) + "," + ping("8") + "]", "[7:0 8:0]"},
		{"a batch of notifications", "[" + cancel(5) + "]", ""},
		{"a batch with a bad item", "[" + ping("7") + ",1]", "null:-32600"},
		{"a batch with a repeated id", "[" + ping("7") + "," + ping("7") + "]", "null:-32600"},
		{"a batch with a cancelled call", "[" + toolCall(7, "wait", "{}") + "," + ping("8") + "]\n" + cancel(7), "[8:0]"},
		{"a batch past the limit", "[" + strings.Repeat(cancel(5)+",", maxBatch) + cancel(5) + "]", "null:-32600"},
		{"the id of a running call", toolCall(7, "wait", "{}") + "\n" + ping("7") + "\n" + cancel(7), "null:-32600"},
		{"too long, id first", toolCall(7, "echo", `{"a":"`+filler+`"}`), "7:-32600"},
		{"too long, id last", `{"method":"ping","params":{"id":3,"a":"` + filler + `"},"jsonrpc":"2.0","id":7}`, "7:-32600"},
		{"too long, only an inner id", `{"method":"ping","params":{"a":"` + filler + `","id":3}}`, "null:-32600"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := []string{"99:0"}
			if c.want != "" {
				want = append(want, c.want)
			}
			slices.Sort(want)
			// The last line has no line break.
			if got := pipe(t, newFixture(), c.line+"\n"+ping("99")); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func FuzzStdio(f *testing.F) {
	for _, seed := range []string{ping("1"), cancel(1), listen, hello, "[" + listen + "," + ping("1") + "]", toolCall(1, "echo", "{}")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		fixture := newFixture()
		close(fixture.release)
		const id = `"the last call"`
		if got := pipe(t, fixture, input+"\n"+ping(id)); !slices.Contains(got, id+":0") {
			t.Errorf("the last call was not answered: %v", got)
		}
	})
}

func TestALongFileOfCallsIsAnsweredWhole(t *testing.T) {
	const calls = maxOwed + 100
	var input strings.Builder
	for id := range calls {
		input.WriteString(toolCall(id, "wait", "{}") + "\n")
	}
	f := newFixture()
	go func() {
		for range maxOwed {
			<-f.started
		}
		close(f.release)
	}()
	got := pipe(t, f, input.String())
	if answered := len(slices.Compact(got)); answered != calls || len(f.cancelled) > 0 {
		t.Errorf("%d calls answered and %d cancelled, want %d and 0", answered, len(f.cancelled), calls)
	}
}

func TestASubscriptionDoesNotHoldUpTheEnd(t *testing.T) {
	if got := pipe(t, newFixture(), listen); len(got) != 1 || !strings.HasPrefix(got[0], `"listen":`) {
		t.Errorf("got %v, want one answer to the subscription", got)
	}
}

func TestACancelledCallDoesNotHoldUpTheEnd(t *testing.T) {
	f := newFixture()
	defer close(f.release)
	in, client := io.Pipe()
	var out bytes.Buffer
	ended := serve(t.Context(), f, in, &out)
	fmt.Fprintln(client, hello+toolCall(1, "wait", `{"stubborn":true}`))
	await(t, "the call", f.started)
	fmt.Fprintln(client, cancel(1))
	await(t, "the cancellation", f.cancelled)
	client.Close()
	if err := await(t, "the end", ended); err != nil || len(outcomes(t, out.Bytes())) > 0 {
		t.Errorf("got %v and %q, want no error and no answer", err, &out)
	}
}

func TestStdioWithARealClient(t *testing.T) {
	for _, era := range eras {
		t.Run(era, func(t *testing.T) {
			f := newFixture()
			in, toServer := io.Pipe()
			fromServer, out := io.Pipe()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			ended := serve(ctx, f, in, out)
			session := connect(t, &mcp.IOTransport{Reader: fromServer, Writer: toServer}, era)
			defer in.Close()
			defer out.Close()

			if era < "2026" { // newer servers ask clients nothing
				for s := range f.Sessions() {
					if err := s.Ping(t.Context(), nil); err != nil {
						t.Errorf("the client's response was lost: %v", err)
					}
				}
			}

			impatient, giveUp := context.WithCancel(t.Context())
			start(impatient, session, "wait")
			await(t, "the slow call", f.started)
			if got := await(t, "the quick call", start(t.Context(), session, "echo")); got != `{"n":1}` {
				t.Errorf("echo gave %s", got)
			}
			giveUp()
			await(t, "the cancellation", f.cancelled)

			inFlight := start(t.Context(), session, "wait")
			await(t, "the last call", f.started)
			stop()
			time.AfterFunc(2*linger, func() { close(f.release) })
			if got := await(t, "the answer", inFlight); got != "released" {
				t.Errorf("the call in flight gave %q", got)
			}
			if err := await(t, "the end", ended); err != nil {
				t.Error(err)
			}
		})
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestAFullDiskIsAnError(t *testing.T) {
	err := Stdio(t.Context(), newFixture().Server, strings.NewReader(hello), failingWriter{syscall.ENOSPC})
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

// Only a real standard output raises SIGPIPE, so the test runs itself as the server.
func TestAClosedStdoutEndsTheProcessCleanly(t *testing.T) {
	if os.Getenv("TRANSPORT_TEST_CHILD") != "" {
		if err := Stdio(t.Context(), newFixture().Server, os.Stdin, os.Stdout); err != nil {
			t.Fatal(err)
		}
		syscall.Exit(0)
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "TRANSPORT_TEST_CHILD=1")
	stdin, inErr := child.StdinPipe()
	stdout, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start(), stdout.Close()); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(stdin, hello+toolCall(1, "wait", "{}"))
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()
	if err := await(t, "the exit", ended); err != nil {
		t.Error(err)
	}
}

func TestEveryCallIsAnsweredWhateverItsParams(t *testing.T) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	var input strings.Builder
	calls := 0
	for method := range strings.FieldsSeq(`initialize server/discover ping tools/list tools/call prompts/list prompts/get
		resources/list resources/read resources/templates/list resources/subscribe completion/complete logging/setLevel
		subscriptions/listen notifications/initialized notifications/cancelled notifications/progress notifications/roots/list_changed`) {
		for _, params := range []string{
			"null", "1", `"a"`, "[]", "{}", `{"_meta":null}`, `{"_meta":[]}`,
			"{" + meta + "}", `{"name":null,"ref":null,"cursor":"x","requestId":{}}`,
		} {
			calls++
			fmt.Fprintf(&input, `{"jsonrpc":"2.0","method":%q,"params":%s,"id":%d}`+"\n", method, params, calls)
			fmt.Fprintf(&input, `{"jsonrpc":"2.0","method":%q,"params":%s}`+"\n", method, params)
		}
	}
	if got := pipe(t, newFixture(), input.String()); len(got) != calls {
		t.Errorf("%d of %d calls were answered: %v", len(got), calls, got)
	}
}
