package exec

import (
	"context"
	"errors"
	"math"
	"slices"

	"reckon/guard"
	"reckon/store/internal/calendar"
	"reckon/store/internal/columns"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
	"reckon/store/table"
)

// runInParts runs the blocks on the arrays, and then the rest of the tree on SQLite, over their small results.
// It reports false, having given the sink nothing, if the arrays take none of the blocks.
func (x *Executor) runInParts(ctx context.Context, tree *rel.Query, blocks []*block, sink table.Sink) (done bool, err error) {
	var datasets table.Datasets
	var tables []*pages.Table
	standIns := map[*rel.Query]*rel.Query{}
	for _, b := range blocks {
		groups, err := x.Arrays.Run(ctx, b.groups, false)
		if errors.Is(err, columns.ErrDeclined) {
			continue
		} else if err != nil {
			return true, err
		}
		datasets, tables, standIns[b.original] = append(datasets, b.result), append(tables, pages.Of(groups.Rows)), b.finish
	}
	if len(standIns) == 0 {
		return false, nil
	}
	rest, err := guarded(x.Dialect, FileRules(slices.Concat(x.Rules.Tables, datasets.Names())), tree, standIns)
	if err != nil {
		return false, nil //nolint:nilerr // the tree can still run whole
	}
	stillRead := rest.Tables()
	for i, d := range x.datasets {
		if slices.Contains(stillRead, d.Name) {
			datasets, tables = append(datasets, d), append(tables, x.tables[i])
		}
	}
	watched := &watchedSink{Sink: sink}
	err = x.engine.selectFrom(ctx, datasets, tables, rest, watched)
	// Written out, the rest can pass a limit of SQLite's that the text keeps to. A true error comes again.
	return watched.began || ctx.Err() != nil, err
}

// A watchedSink knows whether a result has begun.
type watchedSink struct {
	table.Sink
	began bool
}

func (w *watchedSink) Columns(names []string) error {
	w.began = true
	return w.Sink.Columns(names)
}

// An engine runs SQL over tables other than the snapshot's, with the snapshot's calendar.
type engine struct{ calendar calendar.Calendar }

// selectFrom runs SQL on a database of its own.
func (n engine) selectFrom(ctx context.Context, datasets table.Datasets, tables []*pages.Table, s guard.Select, sink table.Sink) error {
	db, err := sqlite.Open(datasets, tables, n.calendar)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Select(ctx, s, nil, sink)
}

// evaluate is the arrays' Evaluator: it has SQLite work out an expression over a table of the rows.
func (n engine) evaluate(ctx context.Context, e *rel.Expr, refs []rel.Ref, rows [][]table.Value) ([]table.Value, error) {
	d := &table.Dataset{Name: "inputs", Rows: int64(len(rows))}
	for i, ref := range refs {
		d.Columns = append(d.Columns, columnFor(ref, i))
	}
	q := &rel.Query{}
	inputs := q.Read(&rel.Source{Name: d.Name, Dataset: d})
	q.Select("value", rel.Rewrite(e, func(part *rel.Expr) *rel.Expr {
		if part.Op != rel.Column {
			return nil
		}
		return inputs.Column(slices.Index(refs, part.Ref))
	}))
	checked, err := guarded(sqlite.Dialect{}, FileRules([]string{d.Name}), q, nil)
	if err != nil {
		return nil, err
	}
	found := &Collector{Limit: math.MaxInt}
	if err := n.selectFrom(ctx, table.Datasets{d}, []*pages.Table{pages.Of(rows)}, checked, found); err != nil {
		return nil, err
	}
	return slices.Concat(found.Result.Rows...), nil
}
