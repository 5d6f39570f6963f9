package columns

import (
	"context"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

// Takes returns why no part of a tree may run apart from the rest, or nil.
func Takes(tree *rel.Query) error {
	readsRows := func(e *rel.Expr) bool {
		return e.Op == rel.Column || e.Query != nil && len(e.Query.OuterColumns()) > 0
	}
	for _, q := range tree.Queries() {
		isOwn := func(e *rel.Expr) bool { return slices.Contains(q.From, e.Ref.Source) }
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

// IsListing reports whether a query gives rows of one dataset as they are stored, so that SQLite can stop
// after the first.
func IsListing(q *rel.Query) bool {
	return len(q.From) == 1 && q.From[0].Dataset != nil && len(q.Queries()) == 1 && len(q.OrderBy) == 0 &&
		!q.Distinct && !q.IsGrouped() && !slices.ContainsFunc(q.Selected(), (*rel.Expr).HasWindow)
}

// An Answer is the rows of a tree. Nothing is declined once there is one.
type Answer struct {
	Matched int64 // rows that passed the tree's WHERE

	ctx     context.Context
	vectors []*vector.Vector
	rows    int
}

// Answer finds the first rows of a tree, at most so many, or returns ErrDeclined.
func (r *Run) Answer(tree *rel.Query, most int) (*Answer, error) {
	if _, count, err := limitsOf(tree); err == nil && len(tree.OrderBy) == 0 && !tree.IsGrouped() {
		r.enoughRows = min(count, most)
	}
	if IsListing(tree) && most < maxRows {
		r.mostSets = manySets
	}
	vectors, rows, err := r.columns(tree, min(most, maxRows))
	r.mostSets = 0
	if err != nil {
		return nil, err
	}
	// SQLite has the limits on a value and on a row.
	const maxValue, maxRow = 1 << 20, 32 << 20
	longest := 0
	for _, v := range vectors {
		if v.Texts != nil {
			longest += min(v.Texts.Bytes(), maxValue)
		}
	}
	if longest > maxRow {
		return nil, errMemory
	}
	return &Answer{r.matched[tree], r.ctx, vectors, rows}, nil
}

// Each passes one row after another to take, which may keep it.
func (a *Answer) Each(take func(row []table.Value) error) error {
	columns := make([][]int64, len(a.vectors))
	return InBlocks(a.ctx, a.rows, 1, func(_, first, end int) error {
		for i, v := range a.vectors {
			columns[i] = v.Span(first+1, make([]int64, end-first))
		}
		for n := range end - first {
			row := make([]table.Value, len(columns))
			for i, v := range a.vectors {
				row[i] = v.Value(columns[i][n])
			}
			if err := take(row); err != nil {
				return err
			}
		}
		return nil
	})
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

// Total returns the outputs after the keys of a grouped tree, over all its
// rows; or nil, if that would need another scan.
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
	row := make([]table.Value, len(vectors))
	for i, v := range vectors {
		row[i] = v.Value(v.Words()[1])
	}
	return row
}

// Query returns the Rows and Matched of a tree, on a run of its own; or ErrDeclined.
func (e *Engine) Query(ctx context.Context, tree *rel.Query) (*table.Result, error) {
	r := e.Start(ctx)
	defer r.Close()
	answer, err := r.Answer(tree, allRows)
	if err != nil {
		return nil, err
	}
	result := &table.Result{Matched: answer.Matched}
	return result, answer.Each(func(row []table.Value) error {
		result.Rows = append(result.Rows, row)
		return nil
	})
}

// A Sink takes the values of some rows, in order. It must not keep the slice.
type Sink func(values []table.Value) error

// Compute gives the one value that a SELECT has for each row of its first source, in the stored order, or ErrDeclined.
// Its joins must be LEFT JOINs on unique keys. The rows are shared among the cores. sinkFrom is called in order for
// each share, with the number of its first row.
func (r *Run) Compute(tree *rel.Query, sinkFrom func(first int) Sink) error {
	if len(tree.Queries()) == 1 && !tree.Outputs[0].Expr.HasWindow() {
		r.mostSets = max(manySets, int(tree.From[0].Dataset.Rows)/4)
	}
	vectors, rows, err := r.columns(tree, allRows)
	r.mostSets = 0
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
