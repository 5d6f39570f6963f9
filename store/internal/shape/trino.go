package shape

import (
	"context"
	"errors"
	"time"

	"reckon/guard"
	"reckon/store/internal/advice"
	"reckon/store/internal/config"
	"reckon/store/internal/trino"
	"reckon/store/table"
)

// retryAfter is how long to wait before a cluster that gave no answer is asked again.
const retryAfter = 15 * time.Second

// OnTrino changes the data, which is the engine's catalog, as the settings say. It reads no row.
// limit is the time for one step.
func OnTrino(ctx context.Context, data *Data, e *trino.Engine, c *config.Config, limit time.Duration) {
	run(ctx, data, c, trinoEngine{e}, limit)
	e.Dialect = e.DialectOf(data.Datasets)
	for _, why := range data.Failed {
		if errors.Is(why, trino.ErrNoAnswer) {
			data.Expires = time.Now().Add(retryAfter)
		}
	}
}

type trinoEngine struct{ *trino.Engine }

func (e trinoEngine) rules(names []string) guard.Rules { return e.Rules(names) }

func (trinoEngine) isEmpty(*table.Dataset, *table.Column) bool { return false }

// reviewed adds the doubts that can be raised with no look at the rows, which may have changed by the time of a query.
func reviewed(ctx context.Context, j job, o outcome) outcome {
	o.review(ctx, j, advice.Advisor{Dialect: guard.Trino, Datasets: j.datasets(), Facts: noFacts{}})
	return o
}

func (e trinoEngine) query(ctx context.Context, j job) outcome {
	columns, doubts, err := e.DefineBySQL(ctx, j.draft.Name, j.checked)
	if err != nil {
		return outcome{err: err}
	}
	if err := checkNames((&table.Dataset{Columns: columns}).ColumnNames()); err != nil {
		return outcome{err: err}
	}
	j.draft.Rows, j.draft.Remote = -1, true
	return reviewed(ctx, j, outcome{columns: columns, doubts: doubts})
}

func (e trinoEngine) compute(ctx context.Context, j job, place int) outcome {
	column, doubts, err := e.DefineColumn(ctx, j.tree, j.lookups, j.draft.Columns[place].Name)
	return reviewed(ctx, j, outcome{columns: []table.Column{column}, doubts: doubts, err: err})
}

func (e trinoEngine) filter(ctx context.Context, j job) outcome {
	return reviewed(ctx, j, outcome{err: e.DefineRows(ctx, j.tree, j.lookups)})
}

func (trinoEngine) unpivot(context.Context, *draft) outcome {
	return outcome{err: errors.New("unpivot applies only to files. " +
		"On Trino, write a sql dataset with CROSS JOIN UNNEST.")}
}

func (trinoEngine) finish(context.Context, *draft) error { return nil }
