package store

import (
	"context"

	"reckon/guard"
	"reckon/store/internal/pages"
	"reckon/store/internal/sqlite"
	"reckon/store/internal/summary"
	"reckon/store/plan"
	"reckon/store/table"
)

// A summary pays where SQLite would take a noticeable time, and is left with far fewer rows.
const (
	summarizeFrom = 100_000 // rows in the dataset
	summaryGain   = 16      // times fewer rows, at least
)

// Select runs a statement on a summary of its dataset where it can, and otherwise on the data.
func (e *fileEngine) Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error {
	if q := e.summarize(ctx, s, params); q != nil {
		defer q.db.Close()
		return q.db.Select(ctx, q.sql, params, renaming{sink, q.names})
	}
	return e.Database.Select(ctx, s, params, sink)
}

// A summarized statement gives the rows of another from a small database of its own.
type summarized struct {
	db    *sqlite.Database
	sql   guard.Select
	names []string // of the original's columns
}

// summarize returns nil for any hindrance. The statement then runs as it is, and meets any real error there.
func (e *fileEngine) summarize(ctx context.Context, s guard.Select, params map[string]plan.Literal) *summarized {
	read := e.snapshot.read(s)
	if len(read) != 1 || read[0].Rows < e.summarizeFrom {
		return nil
	}
	names, err := e.ColumnNames(ctx, s)
	if err != nil {
		return nil
	}
	split, ok := summary.Of(s.SQL(), read[0], sqlite.NeedsEachRow)
	if !ok {
		return nil
	}
	sql, err := e.snapshot.guard(Statement{SQL: split.SQL, Params: params})
	if err != nil {
		return nil
	}
	merged, err := e.RunWhole(ctx, split.Plan, int(read[0].Rows/summaryGain))
	if err != nil {
		return nil
	}
	db, err := sqlite.Open(table.Datasets{split.Dataset}, []*pages.Table{pages.Of(merged.Rows)})
	if err != nil {
		return nil
	}
	return &summarized{db, sql, names}
}

// renaming gives a sink other names for the columns.
type renaming struct {
	table.Sink
	names []string
}

func (r renaming) Columns([]string) error { return r.Sink.Columns(r.names) }
