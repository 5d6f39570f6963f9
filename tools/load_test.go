package tools_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"modernc.org/libc"
	sqlite "modernc.org/sqlite/lib"

	"reckon/seed"
	"reckon/store"
	"reckon/tools"
)

const (
	loadClients = 32
	loadCalls   = 20_000
	loadOrders  = 10_000

	// What a server at rest may have gained: the runtime's own tables, and the caches of idle connections.
	goSlack, sqliteSlack = 4 << 20, 8 << 20
)

const (
	counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	// waitedOut is the only query of the load that may reach the time limit.
	waitedOut = counting + "SELECT count(*) FROM n"
)

// BenchmarkLoad fails on a wrong answer, on a cancelled query that runs on, or if
// the calls leave goroutines or memory behind.
func BenchmarkLoad(b *testing.B) {
	dir := b.TempDir()
	if err := seed.Write(dir, loadOrders); err != nil {
		b.Fatal(err)
	}
	calls := mixedCalls(b, filepath.Join(dir, "orders.csv"))
	url := serveForLoad(b, dir)
	sendAll(b, url, calls[1:10]) // one of each ordinary kind, for what is built on first use
	start := atRest(func(footprint) bool { return true })

	var waits []time.Duration
	for b.Loop() {
		waits = sendAll(b, url, calls)
	}

	settled := func(f footprint) bool {
		return f.goroutines <= start.goroutines && f.goHeap <= start.goHeap+goSlack && f.sqliteHeap <= start.sqliteHeap+sqliteSlack
	}
	end := atRest(settled)
	b.Logf("before: %v", start)
	if !settled(end) {
		b.Error("the calls left something behind")
	}
	b.Logf("after:  %v", end)
	slices.Sort(waits)
	b.ReportMetric(float64(b.N*loadCalls)/b.Elapsed().Seconds(), "calls/s")
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "p99-ms")
}

func serveForLoad(b *testing.B, dir string) string {
	unopened := sqliteHeap()
	data, err := store.Open([]string{dir}, store.Options{Timeout: 5 * time.Second})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		data.Close()
		if kept := sqliteHeap() - unopened; kept > 0 {
			b.Errorf("SQLite keeps %d bytes after the data was closed", kept)
		}
	})
	listening, stopped := make(chan string), make(chan error, 1)
	go func() {
		stopped <- tools.NewServer(data, tools.Options{Audit: timeoutWatch{b}}).
			RunHTTP(b.Context(), tools.HTTPOptions{Listening: func(url string) { listening <- url }})
	}()
	select {
	case url := <-listening:
		b.Cleanup(func() {
			if err := <-stopped; err != nil {
				b.Error(err)
			}
		})
		return url
	case err := <-stopped:
		b.Fatal(err)
		return ""
	}
}

// A timeoutWatch reads the audit log, which alone shows how a call ended once its client has gone.
type timeoutWatch struct{ b *testing.B }

func (w timeoutWatch) Write(line []byte) (int, error) {
	if text := string(line); strings.Contains(text, `"outcome":"timeout"`) && !strings.Contains(text, waitedOut) {
		w.b.Errorf("a call ran to the time limit: %s", text)
	}
	return len(line), nil
}

// A loadCall is a call and a part of its right answer. With no such part, the client cancels it.
type loadCall struct {
	tool, arguments, want string
	runaway               bool
}

// mixedCalls returns nine ordinary calls to each runaway. Their answers are added up here, from the file.
func mixedCalls(b *testing.B, orders string) []loadCall {
	content, err := os.ReadFile(orders)
	if err != nil {
		b.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
	if err != nil {
		b.Fatal(err)
	}
	rows = rows[1:]
	revenue := map[string]int{} // by "month region" and by "product units"
	for _, row := range rows {
		n, _ := strconv.Atoi(row[5])
		revenue[row[1][:7]+" "+row[2]] += n
		revenue[row[3]+" "+row[4]] += n
	}
	calls := make([]loadCall, loadCalls)
	for i := range calls {
		row := rows[i%len(rows)]
		id, month, region, product, units := row[0], row[1][:7], row[2], row[3], row[4]
		switch i % 10 {
		case 0:
			calls[i] = runawayCall(i / 10)
		case 1, 2:
			calls[i] = selectCall("SELECT order_id, revenue FROM orders WHERE order_id = "+id, "[["+id+","+row[5]+"]]")
		case 3, 4:
			calls[i] = selectCall(fmt.Sprintf("SELECT sum(revenue) FROM orders WHERE product = '%s' AND units = %s", product, units),
				fmt.Sprintf("[[%d]]", revenue[product+" "+units]))
		case 5, 6:
			arguments := fmt.Sprintf(`{"dataset":"orders","filters":[{"column":"units","op":"eq","value":%s}],`+
				`"group_by":["product"],"aggregate":[{"op":"sum","column":"revenue"}]}`, units)
			calls[i] = loadCall{tool: "query", arguments: arguments, want: fmt.Sprintf(`{"product":%q,"sum_revenue":%d}`, product, revenue[product+" "+units])}
		case 7, 8:
			calls[i] = loadCall{
				tool: "get_kpi", arguments: fmt.Sprintf(`{"name":"target_attainment","period":%q}`, month),
				want: fmt.Sprintf(`[%q,%d,`, region, revenue[month+" "+region]),
			}
		case 9:
			calls[i] = loadCall{tool: "describe_dataset", arguments: `{"name":"orders"}`, want: fmt.Sprintf(`"rows":%d,`, loadOrders)}
		}
	}
	return calls
}

func selectCall(sql, want string) loadCall {
	return loadCall{tool: "run_select", arguments: fmt.Sprintf(`{"sql":%q}`, sql), want: want}
}

// runawayCall returns a query that only a limit or the client ends.
func runawayCall(n int) (call loadCall) {
	n %= 100
	switch {
	case n == 0:
		call = selectCall(waitedOut, "time limit")
	case n%10 == 3:
		call = selectCall(counting+"SELECT i FROM n", `[200]],"truncated":true`)
	case n%10 == 7:
		call = selectCall("WITH RECURSIVE t(s) AS (SELECT 'ab' UNION ALL SELECT s || s FROM t) SELECT max(length(s)) FROM t", "1 MiB")
	case n%2 == 0:
		call = selectCall(counting+"SELECT median(i) FROM n", "")
	default:
		call = selectCall("SELECT a.revenue FROM orders a, orders b, orders c ORDER BY a.units + b.units + c.units", "")
	}
	call.runaway = true
	return call
}

// sendAll shares the calls among clients of both eras, and returns how long each ordinary one took.
func sendAll(b *testing.B, url string, calls []loadCall) (waits []time.Duration) {
	next := make(chan loadCall, len(calls))
	for _, call := range calls {
		next <- call
	}
	close(next)
	var clients sync.WaitGroup
	var mu sync.Mutex // guards waits
	for n := range loadClients {
		clients.Go(func() {
			web := &http.Client{Transport: &http.Transport{}}
			defer web.CloseIdleConnections()
			transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: web, DisableStandaloneSSE: true}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "load"}, nil).
				Connect(b.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: eras[n%len(eras)]})
			if err != nil {
				b.Error(err)
				return
			}
			defer session.Close()
			for call := range next {
				sent := time.Now()
				if err := call.send(b.Context(), session); err != nil {
					b.Errorf("%s(%s): %v", call.tool, call.arguments, err)
				}
				if b.Failed() {
					return
				}
				if took := time.Since(sent); !call.runaway {
					mu.Lock()
					waits = append(waits, took)
					mu.Unlock()
				}
			}
		})
	}
	clients.Wait()
	if b.Failed() {
		b.FailNow()
	}
	return waits
}

func (c loadCall) send(ctx context.Context, session *mcp.ClientSession) error {
	if c.want == "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 50*time.Millisecond)
		defer cancel()
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
	if c.want == "" && errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	if text := result.Content[0].(*mcp.TextContent).Text; c.want == "" || !strings.Contains(text, c.want) {
		return fmt.Errorf("want %q in %.500s", c.want, text)
	}
	return nil
}

// A footprint is what the process holds, clients included.
type footprint struct {
	goroutines         int
	goHeap, sqliteHeap int64
}

func (f footprint) String() string {
	return fmt.Sprintf("%d goroutines, %.1f MiB in Go, %.1f MiB in SQLite", f.goroutines, float64(f.goHeap)/(1<<20), float64(f.sqliteHeap)/(1<<20))
}

func sqliteHeap() int64 {
	tls := libc.NewTLS()
	defer tls.Close()
	return sqlite.Xsqlite3_memory_used(tls)
}

// atRest measures once connections have had time to close, and for a while longer if the result is not good.
func atRest(good func(footprint) bool) (f footprint) {
	for range 6 {
		time.Sleep(500 * time.Millisecond)
		runtime.GC()
		runtime.GC() // the second empties each sync.Pool
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		f = (footprint{runtime.NumGoroutine(), int64(stats.HeapAlloc), sqliteHeap()})
		if good(f) {
			break
		}
	}
	return f
}
