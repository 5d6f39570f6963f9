// Package trino owns the engine over one schema of a Trino cluster: the connection, the read-only transaction
// around each query, Trino's dialect and types, and the bounded samples behind profiles, searches and notices.
package trino

import (
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	client "github.com/trinodb/trino-go-client/trino"

	"reckon/store/table"
)

const (
	maxResponse  = 32 << 20        // bytes in one page of a result, which Trino aims to keep near 1 MiB
	cleanupLimit = 2 * time.Second // for cancelling a query and ending its transaction

	// A request is sent again after a broken connection, and for longer while the answer is 429, 502, 503 or 504.
	maxFailures  = 3
	maxRetryTime = time.Minute
)

// A Cluster is one schema of a Trino cluster. It is safe for concurrent use.
type Cluster struct {
	catalog, schema string
	server          url.URL // with the user's name, and never a password
	authorization   string
	transport       *http.Transport
	lastUse         atomic.Pointer[time.Time] // by a user's query, or else the start
}

// run sends sql in a read-only transaction of its own, and its rows to the sink.
// However it ends, the query is over on the cluster too.
func (c *Cluster) run(ctx context.Context, sql string, sink table.Sink) error {
	s := &session{Cluster: c}
	connector, err := client.NewConnector(&client.Config{
		ServerURI: c.server.String(), Catalog: c.catalog, Schema: c.schema, Source: "reckon", TimeZone: "UTC",
		HTTPClient: &http.Client{Transport: s}, RequestRetryTimeout: new(retryLimit(ctx)),
	})
	if err != nil {
		return err
	}
	s.conn, err = connector.Connect(ctx)
	if err != nil {
		return err
	}
	_, err = s.conn.(driver.ConnBeginTx).BeginTx(ctx, driver.TxOptions{ReadOnly: true})
	if err != nil {
		err = c.explain(err)
	} else {
		err = s.query(ctx, sql, sink)
		s.end(ctx, err != nil)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// retryLimit returns how long one request is tried. That ends before the time limit, so that the error can say why.
func retryLimit(ctx context.Context) time.Duration {
	deadline, limited := ctx.Deadline()
	if !limited {
		return maxRetryTime
	}
	return max(time.Millisecond, min(time.Until(deadline)*2/3, maxRetryTime))
}

// rows returns the whole result of a query of ours, which must bound its own size.
func (c *Cluster) rows(ctx context.Context, sql string) ([][]table.Value, error) {
	var all allRows
	err := c.run(ctx, sql, &all)
	return all, err
}

type allRows [][]table.Value

func (*allRows) Columns([]string) error { return nil }

func (all *allRows) Row(row []table.Value) error {
	*all = append(*all, row)
	return nil
}

// A session is one transaction, and carries its HTTP requests.
type session struct {
	*Cluster
	conn     driver.Conn
	page     atomic.Pointer[url.URL] // the last one asked for
	failures atomic.Int32            // requests in a row that got no answer
}

// RoundTrip adds the credentials, which the client therefore cannot put in an error. It sends
// each request to the address that the user gave, whatever address a response named for it.
func (s *session) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host, request.Host = s.server.Scheme, s.server.Host, ""
	request.Header.Del("X-Trino-Query-Data-Encoding") // which would allow rows to be left on other hosts
	if s.authorization != "" {
		request.Header.Set("Authorization", s.authorization)
	}
	if request.Method == http.MethodGet {
		s.page.Store(request.URL)
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		if s.failures.Add(1) >= maxFailures {
			err = errors.New(err.Error()) // the client retries only errors whose type it knows
		}
		return nil, err
	}
	s.failures.Store(0)
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	return response, nil
}

func (s *session) query(ctx context.Context, sql string, sink table.Sink) error {
	statement, err := s.conn.(driver.ConnPrepareContext).PrepareContext(ctx, sql)
	if err != nil {
		return err
	}
	defer statement.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop() // first, since closing waits for the request under way

	// The rows are not closed: that would wait for their next page, and send no cancellation if none came.
	rows, err := statement.(driver.StmtQueryContext).QueryContext(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	names := rows.Columns()
	if len(names) == 0 {
		return fmt.Errorf("%s sent no result. Check that the address is Trino's.", s.server.Host)
	}
	types := make([]string, len(names))
	for i := range types {
		types[i] = rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
	}
	cells := make([]driver.Value, len(names))
	if err := sink.Columns(names); err != nil {
		return err
	}
	for {
		err := rows.Next(cells)
		if err == io.EOF { //nolint:errorlint // a broken connection wraps EOF, and is not the end of the rows
			return nil
		}
		if err != nil {
			return s.explain(err)
		}
		row, err := rowOf(cells, types)
		if err != nil {
			return err
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
}

// end cancels a query that was left unfinished, and closes the transaction.
// If either fails, the cluster does the same by itself some minutes later.
func (s *session) end(ctx context.Context, unfinished bool) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
	defer stop()
	if page := s.page.Load(); unfinished && page != nil {
		header := http.Header{"X-Trino-User": {s.server.User.Username()}}
		request := &http.Request{Method: http.MethodDelete, URL: page, Header: header}
		if response, err := s.RoundTrip(request.WithContext(ctx)); err == nil {
			response.Body.Close()
		}
	}
	// The client's own Rollback has no time limit.
	if statement, err := s.conn.(driver.ConnPrepareContext).PrepareContext(ctx, "ROLLBACK"); err == nil {
		_, _ = statement.(driver.StmtExecContext).ExecContext(ctx, nil)
		statement.Close()
	}
}

// A refusal is an error that Trino itself reported for a query.
type refusal struct{ name, message string }

func (r *refusal) Error() string { return r.message }

// A denial says that the credentials were not accepted.
type denial string

func (d denial) Error() string { return string(d) }

// explain puts an error of the client's in a user's words. It never repeats the
// body of an HTTP error, in which a proxy may echo the request's credentials.
func (c *Cluster) explain(err error) error {
	if e, ok := errors.AsType[*client.ErrTrino](err); ok {
		if e.ErrorType == "INSUFFICIENT_RESOURCES" {
			return &refusal{e.ErrorName, "The query passed a limit of the cluster: " + e.Message + ". " +
				"Filter or aggregate earlier, and check that every join has a condition."}
		}
		if e.ErrorName == "UNKNOWN_TRANSACTION" {
			return errors.New("The query reached a cluster that does not know its transaction. " +
				"If Trino has just restarted, try again. " +
				`Behind Trino Gateway or a load balancer, route the source "reckon" to a single cluster.`)
		}
		return &refusal{e.ErrorName, e.Message}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("The rows are too big: Trino sent more than the limit of %d MiB at once. "+
			"Select fewer columns, or shorten them with substr().", maxResponse>>20)
	}
	if e, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("The certificate of %s is not trusted: %w. "+
			"If your own authority signed it, end the URL in ?ca=FILE.", c.server.Host, e.Err)
	}
	const unreachable = "Cannot reach Trino at %s: %w. " +
		"Check the host, the port and the tls setting, and that the cluster is running. " +
		"reckon connects again by itself."
	if e, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf(unreachable, c.server.Host, e.Err)
	}
	failed, ok := errors.AsType[*client.ErrQueryFailed](err)
	switch {
	case errors.Is(err, client.ErrQueryCancelled):
		return errors.New("The query was cancelled on the cluster. Ask its administrator why, or try again.")
	case !ok || failed.StatusCode == 0:
		return fmt.Errorf("Cannot read the answer of Trino at %s: %w. "+
			"Try again, or cast unusual columns to varchar.", c.server.Host, err)
	case failed.StatusCode == http.StatusUnauthorized || failed.StatusCode == http.StatusForbidden:
		return denial(fmt.Sprintf("Trino at %s did not let the user %q in (HTTP %d). "+
			"Check %s or %s, and that the URL asks for TLS. Then start reckon again.",
			c.server.Host, c.server.User.Username(), failed.StatusCode, passwordVariable, tokenVariable))
	default:
		status := fmt.Errorf("the answer was HTTP %d %s", failed.StatusCode, http.StatusText(failed.StatusCode))
		return fmt.Errorf(unreachable, c.server.Host, status)
	}
}
