package columns

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

const (
	maxRows = math.MaxInt32 - 1 // in one source
	allRows = math.MaxInt
	// maxRecursion bounds the rows of a recursion that is run ahead of its query, whose LIMIT may be all that ends it.
	maxRecursion = 100_000
)

// A Run is the work of the arrays on one tree. Each of its queries is run at most once. It is not safe for concurrent use.
type Run struct {
	engine *Engine
	ctx    context.Context
	spent  atomic.Int64
	// canStopEarly says that SQLite would give the first rows without reading the rest.
	canStopEarly bool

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

// anyResult runs a query on the arrays, or else has SQLite finish it.
func (r *Run) anyResult(q *rel.Query) (*result, error) {
	found, err := r.nativeResult(q)
	if !isDeclined(err) {
		return found, err
	}
	return r.finished.get(q, func() (*result, error) {
		sink := &columnSink{run: r, columns: make([]vector.Builder, len(q.Outputs))}
		if slices.ContainsFunc(q.Sources(), func(s *rel.Source) bool { return s.CTE != nil && s.Query == nil }) {
			sink.most = maxRecursion
		}
		if err := r.engine.sqlite.Finish(r, q, sink); err != nil {
			return nil, r.failed(err)
		}
		return builtResult(q, sink.columns, sink.rows), nil
	})
}

// builtResult returns the result of a query whose columns, of so many rows, are in some builders.
func builtResult(q *rel.Query, columns []vector.Builder, rows int) *result {
	outputs := outputsOf(q)
	built := wholeSource(rows, columnsOf(outputs[0].Ref.Source), func(e *rel.Expr) (*vector.Vector, error) {
		v, ok := columns[e.Ref.Index].Vector()
		switch {
		case slices.ContainsFunc(q.Values(e.Ref.Index), carriesMore) || passesCollation(q):
			return nil, errCollation
		case !ok || !keepsValues(q, e.Ref.Index, v.Kind):
			return nil, errMixed
		default:
			return v, nil
		}
	})
	return &result{built, outputs, ordering{settled: true}}
}

// passesCollation reports whether a column of any table in q's FROM clauses may carry more than its values.
func passesCollation(q *rel.Query) bool {
	return slices.ContainsFunc(q.Sources(), func(s *rel.Source) bool {
		return s.Call != nil || slices.ContainsFunc(s.Query.Queries(), func(inner *rel.Query) bool {
			return slices.ContainsFunc(inner.Selected(), carriesMore)
		})
	})
}

// Takes returns why no part of a tree may run apart from the rest, or nil.
func Takes(tree *rel.Query) error {
	for _, q := range tree.Queries() {
		isOwn := func(e *rel.Expr) bool { return slices.Contains(q.From, e.Ref.Source) }
		readsRows := func(e *rel.Expr) bool { return e.Op == rel.Column || e.Query != nil && len(e.Query.OuterColumns()) > 0 }
		for _, clause := range q.Clauses() {
			for e := range clause.Parts() {
				switch {
				case e.Function().Random:
					return refusal("it has random values")
				case e.IsAggregate() && q != tree && e.Has(readsRows) && !e.Has(isOwn):
					return refusal("a subquery in it aggregates the rows of the query outside")
				}
			}
		}
	}
	return nil
}

// IsListing reports whether a query gives rows of one dataset as they are stored, so that SQLite can stop after the first.
func IsListing(q *rel.Query) bool {
	return len(q.From) == 1 && q.From[0].Dataset != nil && len(q.Queries()) == 1 && len(q.OrderBy) == 0 &&
		!q.Distinct && !q.IsGrouped() && !slices.ContainsFunc(q.Selected(), (*rel.Expr).HasWindow)
}

// Rows returns the first rows of a tree, at most so many, and how many passed its WHERE; or ErrDeclined.
func (r *Run) Rows(tree *rel.Query, most int) (*table.Result, error) {
	r.canStopEarly = IsListing(tree) && most < maxRows
	vectors, count, err := r.columns(tree, min(most, maxRows))
	r.canStopEarly = false
	if err == nil {
		err = r.spend(40 * count * (len(vectors) + 1))
	}
	if err != nil {
		return nil, err
	}
	found := &table.Result{Columns: (&rel.Source{Query: tree}).ColumnNames(), Matched: r.matched[tree]}
	found.Rows, err = r.rowsOf(vectors, count)
	return found, err
}

// columns returns the vectors of a tree's outputs. With allRows and no LIMIT, they are not sorted.
func (r *Run) columns(tree *rel.Query, most int) (vectors []*vector.Vector, rows int, err error) {
	err = safely(func() error {
		found, err := r.query(tree, most)
		if err == nil {
			rows = found.rows
			vectors, err = r.vectorsOf(found.source, found.outputs)
		}
		return err
	})
	return vectors, rows, err
}

func (r *Run) rowsOf(vectors []*vector.Vector, count int) (rows [][]table.Value, err error) {
	scratch := make([]int64, min(count, blockRows))
	err = InBlocks(r.ctx, count, 1, func(_, first, end int) error {
		for range end - first {
			rows = append(rows, make([]table.Value, len(vectors)))
		}
		textBytes := 0
		for column, v := range vectors {
			for i, word := range v.Span(first+1, scratch[:end-first]) {
				if v.Kind == vector.Text && word != 0 {
					textBytes += len(v.Texts.Text(word))
				}
				if textBytes > maxBlockText {
					return errMemory
				}
				rows[first+i][column] = v.Value(word)
			}
		}
		return r.spend(textBytes)
	})
	return rows, err
}

// maxBlockText bounds the text in a block of a result, in bytes. SQLite has the limits on longer rows.
const maxBlockText = 16 << 20

// Total returns the outputs after the keys of a grouped tree, over all its rows; or nil, if that would need another scan.
func (r *Run) Total(tree *rel.Query) []table.Value {
	g, err := r.groupsOf(tree)
	if err != nil {
		return nil
	}
	total, err := g.total()
	if err != nil {
		return nil
	}
	vectors, err := r.vectorsOf(total, rel.RewriteAll(tree.Selected()[len(tree.GroupBy):], rel.WithoutAliases))
	if err != nil {
		return nil
	}
	rows, err := r.rowsOf(vectors, 1)
	if err != nil {
		return nil
	}
	return rows[0]
}

// Groups returns a table of the groups of a SELECT that reads nothing from the queries around it, and the
// expression in each column: its keys, its aggregates, and the columns beside those. It may return ErrDeclined.
func (r *Run) Groups(q *rel.Query) ([]*rel.Expr, *pages.Table, error) {
	g, err := r.groupsOf(q)
	if err != nil {
		return nil, nil, err
	}
	count := len(g.keys) + len(g.measures)
	return g.fetched.exprs[:count], tableOf(g.fetched.vectors[:count], 0, g.rows), nil
}

// Index returns SQLite's index on an expression over one dataset's columns, or ErrDeclined. It is kept as the arrays are.
func (r *Run) Index(s *rel.Source, e *rel.Expr) (*pages.Index, error) {
	stored, err := r.dataset(s)
	if err != nil {
		return nil, err
	}
	var inputs []*rel.Expr
	var columns []*table.Column
	for part := range e.Parts() {
		if part.Op == rel.Column {
			inputs, columns = append(inputs, part), append(columns, part.Ref.Column())
		}
	}
	return Keep(r.ctx, r.engine, "pages of"+fingerprint(e, inputs), columns, func() (*pages.Index, int, error) {
		order, err := r.sort(stored, []term{{Expr: e}})
		if err != nil {
			return nil, 0, err
		}
		keys, err := r.vectorOf(stored, e)
		if err != nil {
			return nil, 0, err
		}
		w, words := pages.NewIndexWriter(), keys.Words()
		err = InBlocks(r.ctx, len(order.rows), 1, func(_, first, end int) error {
			for _, row := range order.rows[first:end] {
				if !w.Add(keys.Value(words[row]), int64(row)) {
					return refusal("its keys are too long for an index")
				}
			}
			return r.engine.afford(w.Size())
		})
		return w.Index(), w.Size(), err
	})
}

// Query returns the rows of a tree as Run.Rows does, on a run of its own.
func (e *Engine) Query(ctx context.Context, tree *rel.Query) (*table.Result, error) {
	r := e.Start(ctx)
	defer r.Close()
	return r.Rows(tree, allRows)
}

// A Sink takes the values of some rows, in order. It must not keep the slice.
type Sink func(values []table.Value) error

// Compute gives the one value that a SELECT has for each row of its first source, in the stored order, or ErrDeclined.
// Its joins must be LEFT JOINs on unique keys. The rows are shared among the cores. sinkFrom is called in order for
// each share, with the number of its first row.
func (r *Run) Compute(tree *rel.Query, sinkFrom func(first int) Sink) error {
	vectors, rows, err := r.columns(tree, allRows)
	if err != nil {
		return err
	}
	type writer struct {
		sink   Sink
		words  [blockRows]int64
		values [blockRows]table.Value
	}
	writers := make([]writer, Shares(rows))
	for share := range writers {
		writers[share].sink = sinkFrom(ShareStart(rows, share, len(writers)))
	}
	return InBlocks(r.ctx, rows, len(writers), func(share, first, end int) error {
		w := &writers[share]
		for i, word := range vectors[0].Span(first+1, w.words[:end-first]) {
			w.values[i] = vectors[0].Value(word)
		}
		return w.sink(w.values[:end-first])
	})
}
