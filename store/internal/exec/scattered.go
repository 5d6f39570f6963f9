package exec

import (
	"context"
	"sync"

	"reckon/guard"
	"reckon/store/internal/calendar"
	"reckon/store/internal/columns"
	"reckon/store/internal/pages"
	"reckon/store/internal/sqlite"
	"reckon/store/plan"
	"reckon/store/table"
)

// OnParts returns an executor for Compute and for plans, over datasets whose columns may lie in different tables.
// The arrays read them where they are. Only if SQLite is needed does it call together, for a table of each dataset.
func OnParts(datasets table.Datasets, parts [][]pages.Part, cal calendar.Calendar, budget int64, together func() ([]*pages.Table, error)) *Executor {
	db := &lateDatabase{}
	db.open = sync.OnceValue(func() error {
		tables, err := together()
		if err == nil {
			db.opened, err = sqlite.Open(datasets, tables, cal)
		}
		return err
	})
	return &Executor{
		Database: db, Dialect: sqlite.Dialect{}, Rules: FileRules(datasets.Names()),
		Arrays: columns.NewOfParts(datasets, parts, budget, engine{cal}.evaluate), engine: engine{cal},
	}
}

// A lateDatabase is opened at its first use.
type lateDatabase struct {
	open   func() error
	opened *sqlite.Database
}

func (db *lateDatabase) Prepare(ctx context.Context, s guard.Select) error {
	if err := db.open(); err != nil {
		return err
	}
	return db.opened.Prepare(ctx, s)
}

func (db *lateDatabase) Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error {
	if err := db.open(); err != nil {
		return err
	}
	return db.opened.Select(ctx, s, params, sink)
}

func (db *lateDatabase) Close() {
	if db.opened != nil {
		db.opened.Close()
	}
}
