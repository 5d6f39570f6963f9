package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxBody   = 4 << 20
	maxHeader = 64 << 10

	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second // for a whole request; the call that follows has its own limit
	idleTimeout   = 2 * time.Minute
	shutdownGrace = time.Minute // longer than a call's default time limit
)

// HTTPOptions say where the server listens and whom it answers.
type HTTPOptions struct {
	Host       string           // the address to bind; 127.0.0.1 if empty
	Port       int              // 0 picks a free port
	AllowHosts []string         // further Host values, each "name" or "name:port"
	Token      string           // if set, /mcp needs it as a bearer token
	Listening  func(url string) // if not nil, is told the URL of /mcp once the port is bound
}

// HTTP serves stateless Streamable HTTP at /mcp, and GET /health, until ctx is
// done. It then answers the calls in flight and returns nil.
//
// It refuses to bind beyond loopback without a token. It adds a middleware to
// server that cancels a call when its client disconnects.
func HTTP(ctx context.Context, server *mcp.Server, o HTTPOptions) error {
	host, err := o.bindHost()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(o.Port)))
	if err != nil {
		return fmt.Errorf("Could not listen (%w). "+
			"Choose another port with --port, or another address with --host.", err)
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)

	server.AddReceivingMiddleware(endWithRequest)
	routes := http.NewServeMux()
	routes.Handle("/mcp", requireToken(o.Token, mcpHandler(ctx, server)))
	routes.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, []byte(`{"status":"ok"}`))
	})
	web := &http.Server{
		Handler:           requireHost(acceptedHosts(host, port, o.AllowHosts), routes),
		MaxHeaderBytes:    maxHeader,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		IdleTimeout:       idleTimeout,
	}
	defer web.Close() // cancels whatever outlasts the grace

	stopped := make(chan error, 1)
	go func() { stopped <- web.Serve(listener) }()
	if o.Listening != nil {
		if wildcard(host) {
			host = loopback
		}
		o.Listening("http://" + net.JoinHostPort(host, port) + "/mcp")
	}
	select {
	case err := <-stopped:
		return fmt.Errorf("serving HTTP: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		return fmt.Errorf("Some calls were still running %v after the order to stop, and were cut off: %w",
			shutdownGrace, err)
	}
	return nil
}

// mcpHandler answers /mcp. Subscriptions end when serving is done.
func mcpHandler(serving context.Context, server *mcp.Server) http.Handler {
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:           true,
		JSONResponse:        true,
		MaxRequestBodyBytes: maxBody,
		// requireHost is stricter, and the SDK's check would turn away an allowed
		// name that comes through a proxy on the same machine.
		DisableLocalhostProtection: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			deny(w, http.StatusMethodNotAllowed, "This server keeps no sessions. Send each MCP message with POST.")
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			deny(w, http.StatusRequestEntityTooLarge, tooLong(maxBody))
			return
		}
		if err != nil {
			deny(w, http.StatusBadRequest, "The message did not arrive whole. Send it again.")
			return
		}
		if _, refused := (line{text: body}).parse(); refused != nil {
			writeJSON(w, http.StatusBadRequest, refused.encode())
			return
		}
		ends := lifetimes{request: r.Context(), serving: serving}
		r = r.WithContext(context.WithValue(r.Context(), lifetimesKey{}, ends))
		r.Body = io.NopCloser(bytes.NewReader(bytes.TrimPrefix(body, bom)))
		sdk.ServeHTTP(w, r)
	})
}

// lifetimes reach a handler as a context value, because the SDK passes on the
// values of an older client's request but not its cancellation.
type lifetimes struct{ request, serving context.Context }

type lifetimesKey struct{}

// endWithRequest cancels a handler when its client disconnects. It also ends a
// subscription at shutdown, which would otherwise wait for it.
func endWithRequest(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		ends, ok := ctx.Value(lifetimesKey{}).(lifetimes)
		if !ok {
			return next(ctx, method, request)
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(ends.request, cancel)()
		if method == methodListen {
			defer context.AfterFunc(ends.serving, cancel)()
		}
		return next(ctx, method, request)
	}
}

func deny(w http.ResponseWriter, status int, sentence string) {
	writeJSON(w, status, invalid(nil, sentence).encode())
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone needs no answer
}
