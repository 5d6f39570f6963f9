package store_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	_ "github.com/trinodb/trino-go-client/trino"

	"reckon/store"
	"reckon/store/table"
)

const trinoSecret = "hunter2"

// trinoCluster returns the HTTP address of the cluster for tests.
func trinoCluster(t *testing.T) *url.URL {
	u, err := url.Parse(os.Getenv("RECKON_TEST_TRINO"))
	if err != nil || u.Host == "" {
		t.Skip("RECKON_TEST_TRINO is not set; .ci/trino start prints it")
	}
	u.Scheme = "http"
	return u
}

func trinoStore(t *testing.T, host, rest, settings string) *store.Store {
	t.Helper()
	var o store.Options
	if settings != "" {
		o.Config = trinoFile(t, "reckon.yaml", []byte(settings))
	}
	s, err := store.Open([]string{"trino://ada@" + host + rest}, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func trinoFile(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// trinoAnswer returns the rows or the error, as text.
func trinoAnswer(t *testing.T, s *store.Store, statement string) (answer string) {
	if err := s.View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		result, err := s.Select(ctx, store.Statement{SQL: statement})
		if err == nil {
			answer = fmt.Sprint(result.Rows)
		}
		return err
	}); err != nil {
		return err.Error()
	}
	return answer
}

func trinoWants(t *testing.T, got, want string) {
	t.Helper()
	encoded := base64.StdEncoding.EncodeToString([]byte("ada:" + trinoSecret))
	if !strings.Contains(got, want) || strings.Contains(got, trinoSecret) || strings.Contains(got, encoded) {
		t.Errorf("want %q and no secret, got %s", want, got)
	}
}

func trinoSoon(t *testing.T, s *store.Store, statement, want string) {
	t.Helper()
	for end := time.Now().Add(time.Minute); trinoAnswer(t, s, statement) != want && time.Now().Before(end); {
		time.Sleep(200 * time.Millisecond)
	}
	trinoWants(t, trinoAnswer(t, s, statement), want)
}

// trinoBehindTLS returns the server's host, and the end of a URL that trusts it.
func trinoBehindTLS(t *testing.T, handler http.HandlerFunc) (host, ca string) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return server.Listener.Addr().String(), "?ca=" + trinoFile(t, "ca.pem", certificate)
}

// trinoProxy leaves the addresses in the cluster's responses as they are, which name plain HTTP.
func trinoProxy(t *testing.T) *httputil.ReverseProxy {
	cluster := trinoCluster(t)
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(cluster) }, ErrorLog: log.New(io.Discard, "", 0)}
}

func TestTrinoMistakesAtTheStart(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for _, c := range []struct{ paths, password, token, want string }{
		{paths: "trino://ada:hunter2@HOST/lake/sales", want: "RECKON_TRINO_PASSWORD"},
		{paths: "https://ada:hunter2@HOST/lake/sales", want: "RECKON_TRINO_PASSWORD"},
		{paths: "trino://ada@HOST/lake/sales?password=hunter2", want: "RECKON_TRINO_PASSWORD"},
		{paths: "trino://ada:hunter2/%@HOST/lake/sales", want: "Write the URL as"},
		{paths: "trino://ada@HOST/lake/sales?hunter2", want: "Write the URL as"},
		{paths: "trino://ada@HOST/lake/sales?tls=perhaps", want: "Write the URL as"},
		{paths: "trino://ada@HOST/lake", want: "Write the URL as"},
		{paths: "trino://HOST/lake/sales", want: "Write the URL as"},
		{paths: "trino://ada@HOST/lake/sales?ca=trino.go", want: "holds no certificate"},
		{paths: ". trino://ada:hunter2@HOST/lake/sales", want: "either files or one Trino schema"},
		{paths: "trino://ada@HOST/lake/sales", password: trinoSecret, want: "only over TLS"},
		{paths: "trino://ada@HOST/lake/sales?tls=false", token: trinoSecret, want: "only over TLS"},
		{paths: "trino://ada@HOST/lake/sales?tls=true", token: "Bearer " + trinoSecret, want: "the token alone"},
		{paths: "trino://ada@HOST/lake/sales?tls=true", password: trinoSecret, token: trinoSecret, want: "Unset one"},
	} {
		t.Setenv("RECKON_TRINO_PASSWORD", c.password)
		t.Setenv("RECKON_TRINO_TOKEN", c.token)
		_, err := store.Open(strings.Fields(strings.ReplaceAll(c.paths, "HOST", server.Listener.Addr().String())), store.Options{})
		trinoWants(t, fmt.Sprint(err), c.want)
	}
}

func TestTrinoOpensAndClosesWithoutAnAnswer(t *testing.T) {
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	for _, limit := range []time.Duration{time.Hour, 50 * time.Millisecond} {
		s, err := store.Open([]string{"trino://ada@" + silent.Addr().String() + "/lake/sales"}, store.Options{Timeout: limit})
		if err != nil || s.Dialect() != "Trino" {
			t.Fatal(err)
		}
		if limit < time.Hour {
			trinoWants(t, trinoAnswer(t, s, "SELECT 1"), "did not list its tables within the time limit of 50ms")
		}
		s.Close()
	}
}

func TestTrinoErrorsKeepTheSecret(t *testing.T) {
	t.Setenv("RECKON_TRINO_PASSWORD", trinoSecret)
	for status, want := range map[int]string{401: `did not let the user "ada" in`, 400: "HTTP 400", 307: "HTTP 307", 200: "Cannot read the answer"} {
		var requests atomic.Int32
		host, ca := trinoBehindTLS(t, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			_, password, _ := r.BasicAuth()
			w.Header().Set("Location", "/"+password)
			http.Error(w, r.Header.Get("Authorization")+password, status)
		})
		trinoWants(t, trinoAnswer(t, trinoStore(t, host, "/lake/sales?tls=true", ""), "SELECT 1"), "is not trusted")
		if requests.Load() != 0 {
			t.Error("a server that is not trusted got a request")
		}
		trinoWants(t, trinoAnswer(t, trinoStore(t, host, "/lake/sales"+ca, ""), "SELECT 1"), want)
	}
}

func TestTrinoRefusesHide(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	s := trinoStore(t, server.Listener.Addr().String(), "/lake/sales", "tables:\n  orders:\n    columns: {email: {hide: true}}")
	trinoWants(t, trinoAnswer(t, s, "SELECT 1"), "reckon.yaml line 3, orders: hide cannot be enforced on Trino")
}

func TestTrinoOverTLS(t *testing.T) {
	proxy := trinoProxy(t)
	for variable, header := range map[string]string{"RECKON_TRINO_PASSWORD": "Basic YWRhOmh1bnRlcjI=", "RECKON_TRINO_TOKEN": "Bearer hunter2"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, trinoSecret)
			var pages atomic.Int32
			host, ca := trinoBehindTLS(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != header {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				if r.Header.Del("Authorization"); r.Method == http.MethodGet {
					pages.Add(1)
				}
				proxy.ServeHTTP(w, r)
			})
			s := trinoStore(t, host, "/TPCH/Tiny"+ca, "")
			trinoWants(t, trinoAnswer(t, s, "SELECT (SELECT count(*) FROM tpch.tiny.nation), current_user"), "[[25 ada]]")
			if pages.Load() == 0 {
				t.Error("the pages of the result went around TLS")
			}
		})
	}
}

func TestTrinoRecovers(t *testing.T) {
	cluster, schema := trinoCluster(t), "test_"+strings.ToLower(rand.Text())
	writer, err := sql.Open("trino", cluster.String()+"?catalog=memory&schema="+schema)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	write := func(statement string) {
		if _, err := writer.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	write("CREATE SCHEMA " + schema)
	defer write("DROP SCHEMA " + schema + " CASCADE")
	write("CREATE TABLE early AS SELECT 1 AS n")

	var up atomic.Bool
	proxy := trinoProxy(t)
	door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !up.Load() {
			panic(http.ErrAbortHandler) // drops the connection
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(door.Close)
	s := trinoStore(t, door.Listener.Addr().String(), "/memory/"+schema, "")
	for range 2 { // at the start, and later
		up.Store(false)
		trinoWants(t, trinoAnswer(t, s, "TABLE early"), "Cannot reach Trino at "+door.Listener.Addr().String())
		up.Store(true)
		trinoSoon(t, s, "TABLE early", "[[1]]")
	}
	write("CREATE TABLE late AS SELECT 2 AS n")
	trinoSoon(t, s, "TABLE late", "[[2]]")
}

func TestTrinoLostInMidResult(t *testing.T) {
	var cut atomic.Bool
	proxy := trinoProxy(t)
	door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cut.Load() && r.Method == http.MethodGet {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(door.Close)
	err := trinoStore(t, door.Listener.Addr().String(), "/tpch/sf1", "").View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		_, err := s.Stream(ctx, store.Statement{SQL: "TABLE orders"}, trinoSink(func() { cut.Store(true) }))
		return err
	})
	trinoWants(t, fmt.Sprint(err), "Cannot reach Trino")
}

// A trinoSink is called for each row.
type trinoSink func()

func (trinoSink) Columns([]string) error { return nil }

func (f trinoSink) Row([]table.Value) error {
	f()
	return nil
}

func TestTrinoSaysWhatDoesNotFit(t *testing.T) {
	host := trinoCluster(t).Host
	trinoWants(t, trinoAnswer(t, trinoStore(t, host, "/tpch/tinny", ""), "SELECT 1"), `Unknown schema "tinny" in tpch. Did you mean "tiny"?`)
	trinoWants(t, trinoAnswer(t, trinoStore(t, host, "/lake/tiny", ""), "SELECT 1"), "Catalog 'lake' does not exist")
	s := trinoStore(t, host, "/tpch/tiny", `tables:
  order: {about: Misspelt}
  nation:
    files: nation_*.csv
    columns: {name: {type: string}, nationkey: {type: string}}`)
	var problems []table.Problem
	if err := s.View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		problems = s.Problems(ctx)
		return nil
	}); err != nil || len(problems) != 3 {
		t.Fatalf("want 3 problems, got %v, %v", problems, err)
	}
	for i, want := range []string{`Did you mean "orders"?`, "line 4, nation: files applies only to files", "nationkey.type applies only to files"} {
		trinoWants(t, problems[i].Reason, want)
	}
}
