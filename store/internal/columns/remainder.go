package columns

import (
	"slices"

	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

// This file has what passes between the arrays and SQLite when they decline a query.

// Index returns SQLite's index on an expression over one dataset's columns, or ErrDeclined.
// It is kept as the arrays are.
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
