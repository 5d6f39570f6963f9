package transport

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// listening serves f on a free loopback port. The function stops it and returns what HTTP did.
func listening(t *testing.T, f *fixture, o HTTPOptions) (*url.URL, func() error) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	bound, ended := make(chan string, 1), make(chan error, 1)
	o.Listening = func(url string) { bound <- url }
	go func() { ended <- HTTP(ctx, f.Server, o) }()
	stop := sync.OnceValue(func() error {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		return <-ended
	})
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
	address, err := url.Parse(await(t, "the port", bound))
	if err != nil {
		t.Fatal(err)
	}
	return address, stop
}

func TestHTTPRules(t *testing.T) {
	address, _ := listening(t, newFixture(), HTTPOptions{Token: "secret", AllowHosts: []string{"Data.example", "edge.example:8443"}})
	port := ":" + address.Port()
	type headers = map[string]string
	for _, c := range []struct {
		name, method, path, body string // by default, a POST of a call to /mcp
		headers                  headers
		status                   int
		holds                    string
	}{
		{name: "a call needs no handshake", status: 200, holds: `{\"n\":1}`},
		{name: "a BOM", body: "\uFEFF" + ping("1"), status: 200},
		{name: "health needs no token", method: "GET", path: "/health", headers: headers{"Authorization": ""}, status: 200, holds: `{"status":"ok"}`},
		{name: "health minds the Host", method: "GET", path: "/health", headers: headers{"Host": "other.example"}, status: 403},
		{name: "another path", path: "/other", status: 404},
		{name: "GET", method: "GET", status: 405},
		{name: "DELETE", method: "DELETE", status: 405},
		{name: "malformed", body: "{", status: 400, holds: "-32700"},
		{name: "text after the message", body: ping("1") + "x", status: 400},
		{name: "not a request", body: `{"a":1}`, status: 400},
		{name: "oversized", body: strings.Repeat(" ", maxBody) + ping("1"), status: 413, holds: "4 MiB"},
		{name: "a form", headers: headers{"Content-Type": "text/plain"}, status: 415},

		{name: "localhost", headers: headers{"Host": "LocalHost" + port}, status: 200},
		{name: "IPv6 loopback", headers: headers{"Host": "[::1]" + port}, status: 200},
		{name: "another port", headers: headers{"Host": "localhost:1"}, status: 403},
		{name: "no port", headers: headers{"Host": "localhost"}, status: 403},
		{name: "a wildcard", headers: headers{"Host": "0.0.0.0" + port}, status: 403},
		{name: "a foreign name", headers: headers{"Host": "localhost.other.example" + port}, status: 403, holds: "--allow-host"},
		{name: "an allowed name", headers: headers{"Host": "data.example"}, status: 200},
		{name: "an allowed name with the bound port", headers: headers{"Host": "data.example" + port}, status: 200},
		{name: "an allowed name and port", headers: headers{"Host": "edge.example:8443"}, status: 200},
		{name: "an allowed name without its port", headers: headers{"Host": "edge.example"}, status: 403},

		{name: "its own origin", headers: headers{"Origin": "http://127.0.0.1" + port}, status: 200},
		{name: "its own origin behind TLS", headers: headers{"Host": "data.example", "Origin": "https://data.example"}, status: 200},
		{name: "a foreign origin", headers: headers{"Origin": "http://other.example"}, status: 403},
		{name: "an origin on another port", headers: headers{"Origin": "http://127.0.0.1:1"}, status: 403},
		{name: "an allowed origin that is not the Host", headers: headers{"Origin": "https://data.example"}, status: 403},
		{name: "the null origin", headers: headers{"Origin": "null"}, status: 403},

		{name: "no token", headers: headers{"Authorization": ""}, status: 401},
		{name: "part of the token", headers: headers{"Authorization": "Bearer secre"}, status: 401},
		{name: "another scheme", headers: headers{"Authorization": "Basic secret"}, status: 401},
		{name: "the scheme in lower case", headers: headers{"Authorization": "bearer secret"}, status: 200},
	} {
		t.Run(c.name, func(t *testing.T) {
			body := strings.NewReader(cmp.Or(c.body, toolCall(1, "echo", `{"n":1}`)))
			request, err := http.NewRequest(cmp.Or(c.method, "POST"), "http://"+address.Host+cmp.Or(c.path, "/mcp"), body)
			if err != nil {
				t.Fatal(err)
			}
			request.Header.Set("Content-Type", "application/json")
			request.Header.Set("Accept", "application/json, text/event-stream")
			request.Header.Set("Authorization", "Bearer secret")
			for name, value := range c.headers {
				request.Header.Set(name, value)
			}
			request.Host = c.headers["Host"]
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			got, _ := io.ReadAll(response.Body)
			if response.StatusCode != c.status || !strings.Contains(string(got), c.holds) {
				t.Errorf("got %d %s, want %d with %q", response.StatusCode, got, c.status, c.holds)
			}
			if kind := response.Header.Get("Content-Type"); c.status == 200 && kind != "application/json" {
				t.Errorf("the reply is %s", kind)
			}
		})
	}
}

func TestHTTPWithARealClient(t *testing.T) {
	for _, era := range eras {
		t.Run(era, func(t *testing.T) {
			f := newFixture()
			address, stop := listening(t, f, HTTPOptions{})
			session := connect(t, &mcp.StreamableClientTransport{Endpoint: address.String(), MaxRetries: -1}, era)

			impatient, disconnect := context.WithCancel(t.Context())
			start(impatient, session, "wait")
			await(t, "the slow call", f.started)
			if got := await(t, "the quick call", start(t.Context(), session, "echo")); got != `{"n":1}` {
				t.Errorf("echo gave %s", got)
			}
			disconnect()
			await(t, "the cancellation", f.cancelled)

			inFlight := start(t.Context(), session, "wait")
			await(t, "the last call", f.started)
			time.AfterFunc(100*time.Millisecond, func() { close(f.release) })
			if err := stop(); err != nil {
				t.Error(err)
			}
			if got := await(t, "the answer", inFlight); got != "released" {
				t.Errorf("the call in flight gave %q", got)
			}
		})
	}
}

// The options are checked without binding, so that no test listens beyond loopback.
func TestBindHost(t *testing.T) {
	for _, c := range []struct {
		options       HTTPOptions
		want, refusal string
	}{
		{options: HTTPOptions{}, want: "127.0.0.1"},
		{options: HTTPOptions{Host: "localhost"}, want: "127.0.0.1"},
		{options: HTTPOptions{Host: "[::1]"}, want: "::1"},
		{options: HTTPOptions{Host: "0.0.0.0", Token: "secret"}, want: "0.0.0.0"},
		{options: HTTPOptions{Host: "0.0.0.0"}, refusal: "RECKON_TOKEN"},
		{options: HTTPOptions{Host: "::"}, refusal: "RECKON_TOKEN"},
		{options: HTTPOptions{Host: "192.0.2.1"}, refusal: "RECKON_TOKEN"},
		{options: HTTPOptions{Host: "data.example"}, refusal: "RECKON_TOKEN"},
		{options: HTTPOptions{Host: "0.0.0.0", Token: " "}, refusal: "space"},
		{options: HTTPOptions{Port: 70000}, refusal: "no port 70000"},
		{options: HTTPOptions{AllowHosts: []string{"0.0.0.0:3000"}}, refusal: "--allow-host"},
		{options: HTTPOptions{AllowHosts: []string{"*.example"}}, refusal: "--allow-host"},
		{options: HTTPOptions{AllowHosts: []string{"https://data.example"}}, refusal: "--allow-host"},
		{options: HTTPOptions{AllowHosts: []string{""}}, refusal: "--allow-host"},
	} {
		got, err := c.options.bindHost()
		if got != c.want || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: got %q, %v", c.options, got, err)
		}
	}
}

func TestAcceptedHosts(t *testing.T) {
	for _, c := range []struct {
		bound, port, host string
		want              bool
	}{
		{"0.0.0.0", "3000", "0.0.0.0:3000", false},
		{"::", "3000", "[::]:3000", false},
		{"192.0.2.1", "3000", "192.0.2.1:3000", true},
		{"Data.example", "80", "data.example", true},
		{"data.example", "8080", "data.example", false},
	} {
		if got := acceptedHosts(c.bound, c.port, nil)[c.host]; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAPortInUseSaysWhatToDo(t *testing.T) {
	address, _ := listening(t, newFixture(), HTTPOptions{})
	port, _ := strconv.Atoi(address.Port())
	if err := HTTP(t.Context(), newFixture().Server, HTTPOptions{Port: port}); err == nil || !strings.Contains(err.Error(), "--port") {
		t.Errorf("got %v", err)
	}
}
