// Package columns owns the fast way to answer a plan: on arrays that it builds
// from a snapshot's pages when they are first needed. SQL defines what a plan
// means. Whatever cannot be done here with the same result is declined.
package columns

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/pages"
	"reckon/store/plan"
	"reckon/store/table"
)

// ErrDeclined means that the plan should be run as SQL.
var ErrDeclined = errors.New("the columns cannot answer this plan")

// An Engine answers plans on the datasets of one snapshot. It is safe for concurrent use.
type Engine struct {
	tables map[*table.Dataset]*pages.Table
	places map[*table.Column]place
	budget int64

	// mu guards arrays, their size and used fields, and clock.
	mu     sync.Mutex
	arrays map[string]*slot
	clock  int64
}

// A place is where a column's cells are.
type place struct {
	table *pages.Table
	index int
}

func (p place) rows() int { return int(p.table.Rows()) }

type array interface{ bytes() int64 }

// A slot holds one array. Whoever holds its turn may read or build the array.
type slot struct {
	turn  chan struct{}
	array array
	err   error
	size  int64
	used  int64
}

// New returns an engine whose kept arrays take at most budget bytes.
// No single array or plan takes more than half of that.
func New(datasets table.Datasets, tables []*pages.Table, budget int64) *Engine {
	e := &Engine{
		tables: map[*table.Dataset]*pages.Table{},
		places: map[*table.Column]place{},
		arrays: map[string]*slot{},
		budget: budget,
	}
	for i, d := range datasets {
		e.tables[d] = tables[i]
		for c := range d.Columns {
			e.places[&d.Columns[c]] = place{tables[i], c}
		}
	}
	return e
}

// afford declines work that needs more than its share of the memory.
func (e *Engine) afford(bytes int) error {
	if int64(bytes) > e.budget/2 {
		return ErrDeclined
	}
	return nil
}

// nameOf names the array of the given kind for some Fields and Buckets.
func nameOf(kind string, keys ...plan.Expr) string {
	name := []byte(kind)
	for _, key := range keys {
		f, _ := key.(plan.Field)
		if b, ok := key.(plan.Bucket); ok {
			f, name = b.Field, fmt.Append(name, " ", b.Grain)
		}
		name = fmt.Appendf(name, " %p", f.Column)
		for _, hop := range f.Via {
			name = fmt.Appendf(name, " %p=%p", hop.From, hop.Key)
		}
	}
	return string(name)
}

// cached returns the array of that name, building it unless an earlier call did.
func cached[A array](ctx context.Context, e *Engine, name string, build func() (A, error)) (A, error) {
	var none A
	e.mu.Lock()
	s := e.arrays[name]
	if s == nil {
		s = &slot{turn: make(chan struct{}, 1)}
		e.arrays[name] = s
	}
	e.clock++
	s.used = e.clock
	e.mu.Unlock()

	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
	if s.array == nil && s.err == nil {
		built, err := build()
		switch {
		case errors.Is(err, ErrDeclined):
			s.err = err
		case err != nil: // only this call was cancelled, so the next one builds again
			return none, err
		default:
			s.array = built
			e.keep(s, built.bytes())
		}
	}
	if s.err != nil {
		return none, s.err
	}
	return s.array.(A), nil
}

// keep counts a new array, and forgets those unused the longest until all fit the budget.
func (e *Engine) keep(s *slot, size int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	s.size = size
	for {
		total, oldest := int64(0), ""
		for name, other := range e.arrays {
			total += other.size
			if other.size > 0 && (oldest == "" || other.used < e.arrays[oldest].used) {
				oldest = name
			}
		}
		if total <= e.budget {
			return
		}
		delete(e.arrays, oldest)
	}
}

const (
	blockRows = 2048    // are worked on at once, so that they stay in the processor's cache
	shareRows = 1 << 15 // are the least that is worth a core of its own
)

// shares returns among how many cores the rows are shared.
func shares(rows int) int { return max(1, min(runtime.GOMAXPROCS(0), 8, rows/shareRows)) }

func blocks(rows int) int { return (rows + blockRows - 1) / blockRows }

// inBlocks calls work for each block of rows, in order within each of count parallel shares.
// A block starts at a multiple of blockRows.
func inBlocks(ctx context.Context, rows, count int, work func(share, first, end int) error) error {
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
