// Package transport carries an MCP server over standard input and output, or
// over HTTP. It owns what lies between the bytes and the server: framing, who
// may connect, cancellation and shutdown. It knows nothing of the tools.
package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	methodCancelled = "notifications/cancelled"
	methodListen    = "subscriptions/listen"

	// linger is how long input is still read after the order to stop, because a
	// signal can overtake a call that was sent before it.
	linger = 100 * time.Millisecond
)

// Stdio serves one client that sends a JSON-RPC message on each line of in.
// A line that cannot be used gets an error reply, and the connection goes on.
//
// When in ends or ctx is done, Stdio answers the calls that it has received and
// returns nil. It does not wait for the handlers of cancelled calls. If the
// client closes out, the calls are cancelled and Stdio returns nil at once.
// A read of in that is blocked stays blocked until the caller closes in.
func Stdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	// Unless SIGPIPE is caught, a write to a closed standard output kills the process.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	c := &connection{
		replies:  newReplies(out),
		incoming: make(chan jsonrpc.Message),
		closed:   make(chan struct{}),
	}
	if _, err := server.Connect(context.WithoutCancel(ctx), c, nil); err != nil {
		return fmt.Errorf("starting the session: %w", err)
	}
	defer close(c.closed)

	reading, stopReading := context.WithCancel(context.WithoutCancel(ctx))
	defer stopReading()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(linger, stopReading) })()

	readErr := c.receive(reading, in)
	for _, id := range c.replies.subscriptions() {
		c.incoming <- cancellation(id)
	}
	if err := c.replies.finish(); err != nil && !hungUp(err) {
		return fmt.Errorf("writing a reply: %w", err)
	}
	return readErr
}

// A connection stands between the lines and the SDK, which would end the session
// at the first bad line, and drop the calls in flight at the end of input.
type connection struct {
	replies  *replies
	incoming chan jsonrpc.Message // the SDK reads it until the channel closed is closed
	closed   chan struct{}
}

// receive passes requests to the server until in ends, ctx is done or a write fails.
func (c *connection) receive(ctx context.Context, in io.Reader) error {
	lines := make(chan line)
	ended := make(chan error, 1)
	go func() { ended <- readLines(ctx, in, lines) }()
	for {
		next := lines
		if c.replies.full() {
			next = nil
		}
		select {
		case l := <-next:
			c.accept(l)
		case <-c.replies.settled:
			if c.replies.failed() {
				return nil
			}
		case err := <-ended:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}

func (c *connection) accept(l line) {
	m, refused := l.parse()
	if refused == nil {
		refused = c.replies.expect(m)
	}
	if refused != nil {
		c.replies.refuse(refused)
		return
	}
	for _, request := range m.requests {
		if id, ok := cancelledID(request); ok {
			c.replies.cancel(id)
		}
		c.incoming <- request
	}
	for _, response := range m.responses {
		c.incoming <- response
	}
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	}
}

// Write keeps a failure of the output from the SDK. Stdio ends the session for it.
func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if err != nil {
			data = unencodable(response.ID, err)
		}
		c.replies.answer(response.ID, data)
		return nil
	}
	if err == nil {
		c.replies.send(data)
	}
	return err
}

// Close does nothing: only Stdio ends the connection.
func (c *connection) Close() error { return nil }

func (c *connection) SessionID() string { return "" }

// hungUp reports whether a write failed because the client closed its end.
func hungUp(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)) {
		return true
	}
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) ||
		errors.Is(err, io.ErrClosedPipe) || errors.Is(err, os.ErrClosed)
}
