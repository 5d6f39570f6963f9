// Package columns owns the fast way to scan, filter, join and group: on arrays that it builds
// from a snapshot's pages when they are first needed. SQLite defines what a tree means.
// Whatever cannot be done here with the same result is declined.
package columns

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// ErrDeclined means that the query should be run as SQL.
var ErrDeclined = errors.New("the columns cannot answer this query")

// An Evaluator works out an expression for each of some rows, which have a value for each of the columns that it reads.
type Evaluator func(ctx context.Context, e *rel.Expr, columns []rel.Ref, rows [][]table.Value) ([]table.Value, error)

// An Engine answers queries on the datasets of one snapshot. It is safe for concurrent use.
type Engine struct {
	tables   map[*table.Dataset]*pages.Table
	places   map[*table.Column]pages.Part
	evaluate Evaluator
	cache
}

// New returns an engine whose kept arrays take at most budget bytes. No single array or query takes more than half of that.
// evaluate works out the expressions that the engine has no arithmetic of its own for.
func New(datasets table.Datasets, tables []*pages.Table, budget int64, evaluate Evaluator) *Engine {
	parts := make([][]pages.Part, len(datasets))
	for i, d := range datasets {
		parts[i] = tables[i].Parts(len(d.Columns))
	}
	e := NewOfParts(datasets, parts, budget, evaluate)
	for i, d := range datasets {
		e.tables[d] = tables[i]
	}
	return e
}

// NewOfParts is like New for datasets whose columns may lie in different tables. The engine groups and computes, but lists no rows.
func NewOfParts(datasets table.Datasets, parts [][]pages.Part, budget int64, evaluate Evaluator) *Engine {
	e := &Engine{
		tables:   map[*table.Dataset]*pages.Table{},
		places:   map[*table.Column]pages.Part{},
		evaluate: evaluate,
		cache:    cache{budget: budget, slots: map[string]*slot{}},
	}
	for i, d := range datasets {
		for c := range d.Columns {
			e.places[&d.Columns[c]] = parts[i][c]
		}
	}
	return e
}

// firstPart returns the cells of the first column of a query's first source. They have no table unless that is one of the engine's datasets.
func (e *Engine) firstPart(q *rel.Query) pages.Part {
	if d := q.From[0].Dataset; d != nil && len(d.Columns) > 0 {
		return e.places[&d.Columns[0]]
	}
	return pages.Part{}
}

// afford declines work that needs more than its share of the memory.
func (e *Engine) afford(bytes int) error {
	if int64(bytes) > e.budget/2 {
		return ErrDeclined
	}
	return nil
}

const (
	blockRows = 2048    // are worked on at once, so that they stay in the processor's cache
	shareRows = 1 << 15 // are the least that is worth a core of its own
)

// Shares returns among how many cores the rows are shared.
func Shares(rows int) int { return max(1, min(runtime.GOMAXPROCS(0), 8, rows/shareRows)) }

func blocks(rows int) int { return (rows + blockRows - 1) / blockRows }

// ShareStart returns the first row of one of count shares. Past the last share, it returns rows.
func ShareStart(rows, share, count int) int { return min(rows, blocks(rows)*share/count*blockRows) }

// InBlocks calls work for each block of rows, in order within each of count parallel shares.
// A block starts at a multiple of blockRows.
func InBlocks(ctx context.Context, rows, count int, work func(share, first, end int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for share := range count {
		group.Go(func() (err error) {
			defer func() {
				if p := recover(); p != nil { // no caller could recover it on this goroutine
					err = fmt.Errorf("internal error: %v", p)
				}
			}()
			for n, end := blocks(rows)*share/count, blocks(rows)*(share+1)/count; n < end && err == nil; n++ {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				err = work(share, n*blockRows, min((n+1)*blockRows, rows))
			}
			return err
		})
	}
	return group.Wait()
}
