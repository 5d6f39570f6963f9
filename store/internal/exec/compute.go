package exec

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/columns"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// Compute gives the one value that a SELECT has for each row of its first source, in the stored order. It works only on files,
// and each join must lead to a unique key. The rows are shared among the cores. sinkFrom is called in order for each share,
// with the number of its first row. Where SQLite would mix integers and reals, all may be reals.
func (x *Executor) Compute(ctx context.Context, tree *rel.Query, sinkFrom func(first int) columns.Sink) error {
	err := x.Arrays.Compute(ctx, tree, sinkFrom)
	if !errors.Is(err, columns.ErrDeclined) {
		return err
	}
	own := tree.From[0]
	if rel.RowIDName(own.Dataset) == "" { // a scan has the stored order too
		return x.asSQL(ctx, tree, oneColumn(sinkFrom(0)))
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
		group.Go(func() error { return x.asSQL(ctx, &part, sink) })
	}
	return group.Wait()
}

// oneColumn passes on the rows of a result with one column.
type oneColumn columns.Sink

func (oneColumn) Columns([]string) error { return nil }

func (sink oneColumn) Row(row []table.Value) error { return sink(row) }
