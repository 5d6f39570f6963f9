package trino

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"reckon/store/table"
)

// A handlerTransport answers requests without a network.
type handlerTransport http.HandlerFunc

func (h handlerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, r)
	return recorder.Result(), nil
}

func mockCluster(t *testing.T) *Cluster {
	t.Setenv(passwordVariable, "")
	t.Setenv(tokenVariable, "")
	c, err := Open("trino://ada@mock.invalid:8080/lake/sales")
	if err != nil {
		t.Fatal(err)
	}
	c.transport.Proxy = nil
	c.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Err: io.ErrClosedPipe}
	}
	return c
}

// answering speaks Trino's protocol. The page of each SELECT has the given members, unless status returns an error's.
func answering(t *testing.T, page string, status func(*http.Request) int) *Cluster {
	c := mockCluster(t)
	c.transport.RegisterProtocol("http", handlerTransport(func(w http.ResponseWriter, r *http.Request) {
		if code := status(r); code != http.StatusOK {
			w.WriteHeader(code)
			return
		}
		if r.Method != http.MethodPost {
			fmt.Fprintf(w, `{"id":"q",%s}`, page)
			return
		}
		if sql, _ := io.ReadAll(r.Body); strings.HasPrefix(string(sql), "SELECT") {
			fmt.Fprint(w, `{"id":"q","nextUri":"http://mock.invalid:8080/v1/statement/q/1"}`)
			return
		}
		w.Header().Set("X-Trino-Started-Transaction-Id", "t")
		fmt.Fprint(w, `{"id":"q"}`)
	}))
	return c
}

func healthy(*http.Request) int { return http.StatusOK }

func numbers(rows string) string {
	return `"columns":[{"name":"n","type":"number","typeSignature":{"rawType":"number","arguments":[]}}],"data":` + rows
}

func TestTheTypeNumberIsANumber(t *testing.T) {
	page := numbers(`[["12.5"],["1E+3"],["-2.5E-8"],["12345678901234567890.5"],["-Infinity"],["NaN"],[null]]`)
	rows, err := answering(t, page, healthy).rows(t.Context(), "SELECT n")
	got, _ := json.Marshal(rows)
	const want = `[[12.5],[1000],[-0.000000025],["12345678901234567890.5"],["-Infinity"],["NaN"],[null]]`
	if err != nil || string(got) != want || !rows[3][0].IsNumber() {
		t.Errorf("got %s, %v", got, err)
	}
	column := nativeType("number").column("n")
	if _, comparable := nativeType("number").value("n"); column.Type != table.Number || column.Whole || !comparable {
		t.Errorf("got %+v", column)
	}
}

func TestAGatewayThatFailsForAWhileIsWaitedFor(t *testing.T) {
	for _, code := range []int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout} {
		for _, method := range []string{http.MethodPost, http.MethodGet} {
			for outage, want := range map[time.Duration]string{
				15 * time.Second: "[[7]] <nil>",
				time.Hour:        fmt.Sprint("the answer was HTTP ", code),
			} {
				synctest.Test(t, func(t *testing.T) {
					start := time.Now()
					c := answering(t, numbers(`[["7"]]`), func(r *http.Request) int {
						if r.Method == method && time.Since(start) < outage {
							return code
						}
						return http.StatusOK
					})
					ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
					defer stop()
					if got := fmt.Sprint(c.rows(ctx, "SELECT n")); !strings.Contains(got, want) {
						t.Errorf("%d to each %s for %s: got %s", code, method, outage, got)
					}
				})
			}
		}
	}
}

func TestAClusterThatIsDownIsNotWaitedFor(t *testing.T) {
	c := mockCluster(t)
	var dials atomic.Int32
	refuse := c.transport.DialContext
	c.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		dials.Add(1)
		return refuse(ctx, network, address)
	}
	if _, err := c.rows(t.Context(), "SELECT n"); !strings.Contains(fmt.Sprint(err), "Cannot reach") || dials.Load() != 3 {
		t.Errorf("got %v after %d tries", err, dials.Load())
	}
}

func TestAnotherClusterBehindAGatewayIsExplained(t *testing.T) {
	const page = `"error":{"errorName":"UNKNOWN_TRANSACTION","message":"Unknown transaction ID: t"}`
	_, err := answering(t, page, healthy).rows(t.Context(), "SELECT n")
	if !strings.Contains(fmt.Sprint(err), "Trino Gateway") {
		t.Errorf("got %v", err)
	}
}
