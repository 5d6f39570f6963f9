package trino

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"reckon/store/internal/compile"
	"reckon/store/internal/failure"
	"reckon/store/table"
)

// A cluster announces no changes, so its tables are listed again and again. The pause is a
// tenth of the time since the last query, within these bounds, so an idle server asks little.
const (
	minPause       = 5 * time.Second
	maxPause       = 5 * time.Minute
	minFailedPause = time.Second
	maxFailedPause = 15 * time.Second
	deniedPause    = 15 * time.Minute // trying a wrong password often would lock the account
)

// A Schema keeps up with the tables of a cluster's schema. One goroutine calls its methods.
type Schema struct {
	cluster *Cluster
	limit   time.Duration // for a call, and so for a listing

	list    func() listing // nil until the first Engine
	latest  listing
	pending chan listing // nil unless a listing is under way
}

// A listing has a row for each column of the schema, or else an error.
type listing struct {
	rows         [][]table.Value
	err          error
	denied       bool // the credentials were refused
	began, ended time.Time
}

// NewSchema makes no connection. limit is the time limit of a call.
func NewSchema(c *Cluster, limit time.Duration) *Schema { return &Schema{cluster: c, limit: limit} }

// Engine returns a new engine for the tables as they were last listed.
// The first call lists them, and its ctx ends all later listings too.
func (s *Schema) Engine(ctx context.Context) (*Engine, error) {
	if s.list == nil {
		s.list = func() listing {
			tooSlow := fmt.Sprintf("Trino did not list its tables within the time limit of %s. "+
				"Check that the cluster is running and has a worker.", s.limit)
			ctx, stop := context.WithTimeoutCause(ctx, s.limit, failure.New(tooSlow, table.ErrTimeLimit))
			defer stop()
			began := time.Now()
			rows, err := s.cluster.columns(ctx)
			_, denied := errors.AsType[denial](err)
			return listing{rows, err, denied, began, time.Now()}
		}
		s.latest = s.list()
	}
	if s.latest.err != nil {
		return nil, s.latest.err
	}
	return newEngine(s.cluster, s.latest.rows, s.limit/6), nil
}

// Changed reports whether a new listing differs from the one before. It never waits for the cluster.
func (s *Schema) Changed() bool {
	select {
	case next := <-s.pending:
		before := s.latest
		s.latest, s.pending = next, nil
		if before.err == nil && next.err != nil {
			// The old tables are still the best guess, and each query will report the error.
			s.latest.rows, s.latest.err = before.rows, nil
		}
		return fmt.Sprint(before.err) != fmt.Sprint(s.latest.err) ||
			!slices.EqualFunc(before.rows, s.latest.rows, slices.Equal)
	default:
	}
	if s.list != nil && s.pending == nil && time.Since(s.latest.ended) > s.pause() {
		pending := make(chan listing, 1)
		s.pending = pending
		go func() { pending <- s.list() }()
	}
	return false
}

func (s *Schema) pause() time.Duration {
	idle := time.Since(*s.cluster.lastUse.Load()) / 10
	switch l := s.latest; {
	case l.denied:
		return deniedPause
	case l.err != nil:
		return min(max(idle, minFailedPause), maxFailedPause)
	default: // a schema that is slow to list is listed less often
		return min(max(idle, minPause, 10*l.ended.Sub(l.began)), maxPause)
	}
}

// columns lists the schema's tables and views, and reads none of them.
func (c *Cluster) columns(ctx context.Context) ([][]table.Value, error) {
	rows, err := c.rows(ctx, "SELECT table_name, column_name, data_type, comment "+
		"FROM information_schema.columns WHERE table_schema = "+
		compile.Text(c.schema)+" ORDER BY table_name, ordinal_position")
	if _, refused := errors.AsType[*refusal](err); refused {
		return nil, fmt.Errorf("Trino cannot list %s.%s: %s. "+
			"Check the catalog and the user in the URL.", c.catalog, c.schema, withoutPosition(err))
	} else if err != nil || len(rows) > 0 {
		return rows, err
	}

	rows, err = c.rows(ctx,
		"SELECT schema_name FROM information_schema.schemata WHERE schema_name <> 'information_schema' ORDER BY 1")
	if err != nil {
		return nil, err
	}
	unknown := &table.UnknownError{Kind: "schema", Name: c.schema, In: c.catalog}
	for _, row := range rows {
		unknown.Choices = append(unknown.Choices, row[0].String())
	}
	if slices.Contains(unknown.Choices, c.schema) {
		return nil, fmt.Errorf("%s.%s has no table that the user %q may see. "+
			"Name another schema in the URL, or ask for access.", c.catalog, c.schema, c.server.User.Username())
	}
	return nil, unknown
}
