// Package columns owns the fast way to scan, filter, join, group and sort: on arrays that it builds
// from a snapshot's pages when they are first needed. SQLite defines what a tree means.
// Whatever cannot be done here with the same result is declined.
//
// A SELECT goes through these stages, each in a file of its own: its sources, their join, the flow of
// blocks of rows through that, groups, windows and order. Its expressions are prepared as operands.
package columns

import (
	"context"
	"errors"
	"sync/atomic"

	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// ErrDeclined means that the query should be run as SQL. Errors that wrap it say why, and quote no data.
var ErrDeclined = errors.New("the arrays cannot answer this query")

// A refusal is a reason to decline.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrDeclined }

func isDeclined(err error) bool { return errors.Is(err, ErrDeclined) }

const (
	errMemory     refusal = "it needs more memory than the arrays may take"
	errMixed      refusal = "it mixes texts and numbers"
	errOverflow   refusal = "its integers may overflow"
	errTwins      refusal = "it groups integers with reals that equal them"
	errCollation  refusal = "it has a collation, or passes JSON on"
	errStopsEarly refusal = "SQLite can stop at its first rows"
	errOrder      refusal = "no ORDER BY settles the order of its rows"
	errNotNative  refusal = "the arrays lack one of its operators"
	errBareColumn refusal = "it reads a column that its groups do not determine"
)

// SQLite does for the arrays what they cannot do themselves.
type SQLite interface {
	// Evaluate works out an expression for each row of a table, whose columns
	// hold the inputs: parts of that expression.
	Evaluate(ctx context.Context, e *rel.Expr, inputs []*rel.Expr, rows *pages.Table, sink table.Sink) error
	// Statistic returns the function behind an aggregate such as stddev, or nil.
	// It takes the arguments of each row in turn.
	Statistic(name string, args int) func(values []float64) float64
	// Finish runs a query that the run declined. It reads nothing of the queries around it but their CTEs.
	Finish(r *Run, q *rel.Query, sink table.Sink) error
}

// An Engine answers queries on the datasets of one snapshot. It is safe for concurrent use.
type Engine struct {
	places  map[*table.Column]pages.Part
	sqlite  SQLite
	working atomic.Int64 // bytes that the present runs have taken
	cache
}

// New returns an engine over datasets that have these parts as their columns. Its kept arrays take
// at most budget bytes. No single array takes more than half of that, nor do all running queries together.
func New(datasets table.Datasets, parts [][]pages.Part, budget int64, sqlite SQLite) *Engine {
	e := &Engine{
		places: map[*table.Column]pages.Part{},
		sqlite: sqlite,
		cache:  cache{budget: budget, slots: map[string]*slot{}},
	}
	for i, d := range datasets {
		for c := range d.Columns {
			e.places[&d.Columns[c]] = parts[i][c]
		}
	}
	return e
}

// afford declines an array that needs more than its share of the memory.
func (e *Engine) afford(bytes int) error {
	if int64(bytes) > e.budget/2 {
		return errMemory
	}
	return nil
}
