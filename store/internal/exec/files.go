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

// OnFiles returns an executor over the tables, which hold the rows of the datasets.
// Its arrays keep at most budget bytes.
func OnFiles(datasets table.Datasets, tables []*pages.Table, cal calendar.Calendar, budget int64) (*Executor, error) {
	parts := make([][]pages.Part, len(datasets))
	for i, d := range datasets {
		parts[i] = tables[i].Parts(len(d.Columns))
	}
	x := OnParts(datasets, parts, cal, budget, func() ([]*pages.Table, error) { return tables, nil })
	_, err := x.files()
	return x, err
}

// OnParts returns an executor over datasets whose columns may lie in different tables.
// The arrays read them where they are. Only if SQLite is needed does it call together, for a table of each dataset.
func OnParts(
	datasets table.Datasets, parts [][]pages.Part, cal calendar.Calendar, budget int64,
	together func() ([]*pages.Table, error),
) *Executor {
	db := &lateDatabase{}
	x := &Executor{
		Database: db, Dialect: sqlite.Dialect{}, Rules: FileRules(datasets.Names()),
		ArraysFrom: 1000, calendar: cal, datasets: datasets, tables: sync.OnceValues(together),
	}
	db.open = sync.OnceValues(func() (*sqlite.Database, error) {
		tables, err := x.tables()
		if err == nil {
			db.opened, err = sqlite.Open(datasets, tables, cal)
		}
		return db.opened, err
	})
	x.Arrays, x.files = columns.New(datasets, parts, budget, assistant{x}), db.open
	return x
}

// FileRules returns what SQL over these tables of files may use.
func FileRules(tables []string) guard.Rules {
	return guard.Rules{Dialect: guard.SQLite, Tables: tables, Schema: []string{"main"}}
}

// A lateDatabase is opened at its first use.
type lateDatabase struct {
	open   func() (*sqlite.Database, error)
	opened *sqlite.Database
}

func (db *lateDatabase) Prepare(ctx context.Context, s guard.Select) error {
	opened, err := db.open()
	if err != nil {
		return err
	}
	return opened.Prepare(ctx, s)
}

func (db *lateDatabase) Select(
	ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink,
) error {
	opened, err := db.open()
	if err != nil {
		return err
	}
	return opened.Select(ctx, s, params, sink)
}

func (db *lateDatabase) Close() {
	if db.opened != nil {
		db.opened.Close()
	}
}
