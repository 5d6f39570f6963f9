package columns

import (
	"context"
	"math"
	"sync/atomic"

	"reckon/store/internal/rel"
)

const (
	maxRows = math.MaxInt32 - 1 // in one source
	allRows = math.MaxInt
	// maxRecursion bounds the rows of a recursion that is run ahead of its query, whose LIMIT may be all that ends it.
	maxRecursion = 100_000
)

// A Run is the work of the arrays on one tree. Each of its queries is run at most once.
// It is not safe for concurrent use.
type Run struct {
	engine *Engine
	ctx    context.Context
	spent  atomic.Int64
	// mostSets, unless it is 0, is for how many sets of values it pays to have SQLite work out a function.
	// With more, SQLite is quicker to run the whole query.
	mostSets int
	// enoughRows, unless it is 0, is after how many rows of the result SQLite would read no further.
	enoughRows int

	native, finished memo[*result]
	groups           memo[*groups]
	outer            memo[[]*rel.Expr]
	matched          map[*rel.Query]int64
	loops            map[*rel.Query][]Loop
}

// A memo keeps what was worked out for each query.
type memo[T any] map[*rel.Query]outcome[T]

type outcome[T any] struct {
	value T
	err   error
}

func (m memo[T]) get(q *rel.Query, work func() (T, error)) (T, error) {
	known, isKnown := m[q]
	if !isKnown {
		known.value, known.err = work()
		m[q] = known
	}
	return known.value, known.err
}

// Start begins a run, which must be closed.
func (e *Engine) Start(ctx context.Context) *Run {
	return &Run{
		engine: e, ctx: ctx, native: memo[*result]{}, finished: memo[*result]{},
		groups: memo[*groups]{}, outer: memo[[]*rel.Expr]{}, matched: map[*rel.Query]int64{},
		loops: map[*rel.Query][]Loop{},
	}
}

// Close gives back the run's memory.
func (r *Run) Close() { r.engine.working.Add(-r.spent.Swap(0)) }

// Context returns the context that stops the run.
func (r *Run) Context() context.Context { return r.ctx }

func (r *Run) stopped() error { return context.Cause(r.ctx) }

// spend counts memory that the run takes, and declines it past the limit. It is safe for concurrent use.
func (r *Run) spend(bytes int) error {
	if r.engine.working.Add(int64(bytes)) > r.engine.budget/2 {
		r.engine.working.Add(-int64(bytes))
		return errMemory
	}
	r.spent.Add(int64(bytes))
	return nil
}

// A meter charges a run for something that grows.
type meter struct {
	run  *Run
	paid int
}

func (m *meter) reach(bytes int) error {
	if bytes <= m.paid {
		return nil
	}
	owed := bytes - m.paid
	m.paid = bytes
	return m.run.spend(owed)
}

func (r *Run) outerColumns(q *rel.Query) []*rel.Expr {
	columns, _ := r.outer.get(q, func() ([]*rel.Expr, error) { return q.OuterColumns(), nil })
	return columns
}

// nativeResult runs a query on the arrays.
func (r *Run) nativeResult(q *rel.Query) (*result, error) {
	return r.native.get(q, func() (*result, error) { return r.query(q, allRows) })
}
