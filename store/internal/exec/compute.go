package exec

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/columns"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
	"reckon/store/table"
)

// Compute gives the one value that a SELECT has for each row of its first source, in the stored order.
// It works only on files, and each join must lead to a unique key. The rows are shared among the cores. sinkFrom is
// called in order for each share, with the number of its first row.
func (x *Executor) Compute(ctx context.Context, tree *rel.Query, sinkFrom func(first int) columns.Sink) error {
	if err := x.prepareWithoutRows(ctx, tree); err != nil {
		return err
	}
	run := x.Arrays.Start(ctx)
	defer run.Close()
	if columns.Takes(tree) == nil && isSmall(tree) {
		if err := run.Compute(tree, sinkFrom); !errors.Is(err, columns.ErrDeclined) {
			return err
		}
	}
	rest := x.remainder(run, tree)
	if err := rest.visit(tree, false); err != nil {
		return err
	}
	return rest.withIndexes(func(db Database) error { return x.computeOn(ctx, db, tree, sinkFrom) })
}

// prepareWithoutRows reports what SQLite finds wrong with a tree, which the arrays take to be valid. It needs no table.
func (x *Executor) prepareWithoutRows(ctx context.Context, tree *rel.Query) error {
	checked, err := guarded(x.Dialect, x.Rules, tree, nil)
	if err != nil {
		return err
	}
	db, err := sqlite.Open(x.datasets, slices.Repeat([]*pages.Table{pages.Of(nil)}, len(x.datasets)), x.calendar)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Prepare(ctx, checked)
}

func (x *Executor) computeOn(ctx context.Context, db Database, tree *rel.Query, sinkFrom func(int) columns.Sink) error {
	own := tree.From[0]
	if rel.RowIDName(own.Dataset) == "" { // a scan has the stored order too
		return x.printedOn(ctx, db, tree, oneColumn(sinkFrom(0)))
	}
	rows, rowID := int(own.Dataset.Rows), own.Column(rel.RowID)
	shares := columns.Shares(rows)
	if tree.Outputs[0].Expr.HasWindow() { // it must see all rows at once
		shares = 1
	}
	group, ctx := errgroup.WithContext(ctx)
	for share := range shares {
		first, end := columns.ShareStart(rows, share, shares), columns.ShareStart(rows, share+1, shares)
		part, sink := *tree, oneColumn(sinkFrom(first))
		part.Where = rel.New(rel.Between, rowID, rel.NewInt(first+1), rel.NewInt(end))
		part.OrderBy = []rel.Order{{Expr: rowID}}
		group.Go(func() error { return x.printedOn(ctx, db, &part, sink) })
	}
	return group.Wait()
}

// oneColumn passes on the rows of a result with one column.
type oneColumn columns.Sink

func (oneColumn) Columns([]string) error { return nil }

func (sink oneColumn) Row(row []table.Value) error { return sink(row) }
