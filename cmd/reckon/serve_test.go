package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// eras are the protocol versions with a handshake and without one.
var eras = []string{"2025-11-25", "2026-07-28"}

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize",` +
	`"params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func selectLine(id int, sql string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"run_select","arguments":{"sql":%q}}}`+"\n", id, sql)
}

func connect(t *testing.T, transport mcp.Transport, era string) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: era})
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

func call(t *testing.T, session *mcp.ClientSession, tool, arguments string) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	must(t, err)
	return result.Content[0].(*mcp.TextContent).Text
}

// start runs cmd, and returns the lines of the stream that pipe opens.
func start(t *testing.T, cmd *exec.Cmd, pipe func() (io.ReadCloser, error)) *bufio.Scanner {
	stream, err := pipe()
	must(t, err)
	must(t, cmd.Start())
	return bufio.NewScanner(stream)
}

func TestStdioInBothEras(t *testing.T) {
	for _, era := range eras {
		t.Run(era, func(t *testing.T) {
			u := newUser(t)
			u.run("demo", "my data")
			session := connect(t, &mcp.CommandTransport{Command: u.command("my data", "--audit", "audit.log")}, era)
			if got := session.InitializeResult(); got.ProtocolVersion != era || got.ServerInfo.Version != builtVersion {
				t.Errorf("got protocol %s from version %s", got.ProtocolVersion, got.ServerInfo.Version)
			}
			wantIn(t, call(t, session, "get_kpi", `{"name":"revenue_by_region","period":"2026-09"}`), `["North",14575]`)
			wantIn(t, call(t, session, "run_select", `{"sql":"DROP TABLE orders"}`), "read-only")
			call(t, session, "save_report", `{"title":"Q3 revenue","markdown":"North led."}`)
			must(t, session.Close()) // which fails unless the exit status is 0
			wantIn(t, u.read("reports/q3-revenue.md"), "North led.")
			wantIn(t, u.read("audit.log"), `"get_kpi"`, "DROP TABLE orders", `"save_report"`)
		})
	}
}

func TestWhereReportsGo(t *testing.T) {
	for want, args := range map[string][]string{
		"reckon/reports":  {},
		"data/reports":    {"data/a.csv"},
		"reports/reports": {"reports"},
		"out":             {"data", "--reports", "out"},
	} {
		u := newUser(t)
		u.write("data/a.csv", "n\n1\n")
		u.write("reports/a.csv", "n\n1\n")
		call(t, connect(t, &mcp.CommandTransport{Command: u.command(args...)}, ""), "export", `{"title":"One","sql":"SELECT 7 AS seven"}`)
		wantIn(t, u.read(want+"/one.csv"), "seven")
	}
}

func TestTheInstalledEntryServesFromAnyFolder(t *testing.T) {
	u := withSales(t)
	if o := u.typed("install cursor data --read-only --audit audit.log --max-rows 1 --max-memory 1500MB"); o.status != 0 {
		t.Fatalf("got %+v", o)
	}
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	must(t, json.Unmarshal([]byte(u.read(".cursor/mcp.json")), &config))
	entry := config.MCPServers["reckon"]
	if entry.Command != binary || !slices.Contains(entry.Args, "1500000000") {
		t.Errorf("got %+v", entry)
	}
	session := connect(t, &mcp.CommandTransport{Command: newUser(t).command(entry.Args...)}, "")
	wantIn(t, call(t, session, "run_select", `{"sql":"SELECT n FROM sales"}`), `"rows":[[1]],"truncated":true`)
	wantIn(t, call(t, session, "export", `{"title":"All","sql":"SELECT 1"}`), "Unknown tool")
	wantIn(t, u.read("audit.log"), "SELECT n FROM sales")
}

func TestRequestsFromAFileAreAllAnswered(t *testing.T) {
	u, requests := newUser(t), handshake+"not JSON\n"
	answers := []string{`"code":-32700`}
	for id := 1; id <= 50; id++ {
		requests += selectLine(id, fmt.Sprintf("SELECT count(*) * %d FROM orders", id))
		answers = append(answers, fmt.Sprintf(`"rows":[[%d]]`, 120*id))
	}
	u.write("requests.jsonl", requests)
	file, err := os.Open(filepath.Join(u.home, "requests.jsonl"))
	must(t, err)
	defer file.Close()
	cmd := u.command("serve")
	cmd.Stdin = file
	o := u.finish(cmd)
	wantIn(t, o.stdout, answers...)
	if o.status != 0 || o.stderr != "" {
		t.Errorf("status %d: %s", o.status, o.stderr)
	}
	for line := range strings.Lines(o.stdout) {
		if !json.Valid([]byte(line)) {
			t.Errorf("stdout holds %q", line)
		}
	}
}

func TestSIGTERMAnswersTheCallInFlight(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	cmd := newUser(t).command("serve", "--timeout", "1s")
	stdin, err := cmd.StdinPipe()
	must(t, err)
	replies := start(t, cmd, cmd.StdoutPipe)
	fmt.Fprint(stdin, handshake, selectLine(1, endless), selectLine(2, "SELECT 1"))
	var all string
	for replies.Scan() {
		all += replies.Text()
		if strings.Contains(replies.Text(), `"id":2`) { // so the first call was read
			must(t, cmd.Process.Signal(syscall.SIGTERM))
		}
	}
	wantIn(t, all, "time limit of 1s")
	must(t, cmd.Wait())
}

// serveOverHTTP starts a server that must end cleanly on SIGTERM, and returns its URL.
func (u user) serveOverHTTP(args ...string) string {
	cmd := u.command(append(args, "--http")...)
	log := start(u.T, cmd, cmd.StderrPipe)
	log.Scan()
	url, found := strings.CutPrefix(log.Text(), "reckon is serving MCP at ")
	if !found {
		u.Fatalf("the server said %q", log.Text())
	}
	u.Cleanup(func() {
		if cmd.Process.Signal(syscall.SIGTERM) == nil { // which Windows cannot send
			must(u.T, cmd.Wait())
		} else {
			_, _ = cmd.Process.Kill(), cmd.Wait()
		}
	})
	return url
}

func post(t *testing.T, url, token, body string) (status int, reply string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	must(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + token}}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(content)
}

func TestHTTPInBothEras(t *testing.T) {
	// The flags win over the variables.
	url := newUser(t, "HOST=0.0.0.0", "PORT=x").serveOverHTTP("--host", "127.0.0.1", "--port", "0")
	for _, era := range eras {
		session := connect(t, &mcp.StreamableClientTransport{Endpoint: url}, era)
		wantIn(t, call(t, session, "run_select", `{"sql":"SELECT sum(revenue) FROM orders"}`), "[[160090]]")
	}
}

func TestHTTPTakesItsVariables(t *testing.T) {
	url := newUser(t, "PORT=0", "RECKON_TOKEN=secret").serveOverHTTP("serve")
	request := selectLine(1, "SELECT 1 AS n")
	if status, _ := post(t, url, "guess", request); status != http.StatusUnauthorized || strings.Contains(url, ":3000/") {
		t.Errorf("%s gave a wrong token the status %d", url, status)
	}
	_, reply := post(t, url, "secret", request)
	wantOnPage(t, "http.md", strings.TrimSpace(request)+"'\n"+strings.TrimSpace(reply)+"\n")

	o := newUser(t, "HOST=0.0.0.0", "PORT=0").run("serve", "--http")
	wantIn(t, o.stderr, "RECKON_TOKEN")
	if o.status != 1 {
		t.Errorf("beyond loopback with no token: got %+v", o)
	}
}

func TestServeSurvivesAMissingPath(t *testing.T) {
	u := withSales(t)
	session := connect(t, &mcp.CommandTransport{Command: u.command("serve", "drive/exports", "data")}, "")
	wantIn(t, call(t, session, "list_datasets", `{}`), `"name":"sales"`, `"file":"exports","reason":"Cannot open `)
	call(t, session, "export", `{"title":"One","sql":"SELECT 7 AS seven"}`)
	wantIn(t, u.read("reports/one.csv"), "seven")
}

func TestWhereDefineIsOffered(t *testing.T) {
	const west = `{"yaml":"kpis: {west: {from: orders, value: sum(revenue), where: region = 'West'}}"}`
	u := newUser(t)
	overHTTP := func(args ...string) mcp.Transport {
		return &mcp.StreamableClientTransport{Endpoint: u.serveOverHTTP(append(args, "--port", "0")...)}
	}
	wantIn(t, call(t, connect(t, &mcp.CommandTransport{Command: u.command("--read-only")}, ""), "define", west), "Unknown tool")
	wantIn(t, call(t, connect(t, overHTTP(), ""), "define", west), "Unknown tool")
	wantIn(t, call(t, connect(t, overHTTP("--allow-define"), ""), "define", west), `"total":24259`)
	wantIn(t, call(t, connect(t, &mcp.CommandTransport{Command: u.command()}, ""), "define", west), `"total_before":24259`)

	wantIn(t, u.read("reckon/reports/reckon.saved.yaml"), "west:")
	wantIn(t, u.run("kpi", "west", "--read-only").stdout, "24,259")
	wantIn(t, u.run("serve", "--allow-define").stderr, "--allow-define needs --http")
	wantIn(t, u.run("serve", "--http", "--allow-define", "--read-only").stderr, "cannot go with --read-only")
}
