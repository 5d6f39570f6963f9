package trino

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/guard"
	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/plan"
	"reckon/store/table"
)

// An Engine answers questions about the tables that a schema had at one moment.
type Engine struct {
	Datasets table.Datasets
	Doubts   []doubt.Doubt
	Dialect  Dialect
	cluster  *Cluster

	patience time.Duration // for one look at the data on behalf of a notice
	facts    facts
}

// newEngine takes a row for each column: its table, name, type and comment.
func newEngine(c *Cluster, rows [][]table.Value, patience time.Duration) *Engine {
	e := &Engine{Dialect: Dialect{}, cluster: c, patience: patience}
	for len(rows) > 0 {
		count := slices.IndexFunc(rows, func(row []table.Value) bool { return row[0] != rows[0][0] })
		if count < 0 {
			count = len(rows)
		}
		d := &table.Dataset{Name: rows[0][0].String(), Rows: -1, Remote: true, Columns: make([]table.Column, count)}
		for i, row := range rows[:count] {
			native := nativeType(row[2].String())
			d.Columns[i] = native.column(row[1].String())
			d.Columns[i].About, e.Dialect[&d.Columns[i]] = row[3].String(), native
			if native.zoned() {
				e.Doubts = append(e.Doubts, zoneDoubt(d.Name, d.Columns[i].Name))
			}
		}
		e.Datasets, rows = append(e.Datasets, d), rows[count:]
	}
	return e
}

var position = regexp.MustCompile(`^line \d+:\d+: `)

// withoutPosition is for an error in a text that the user did not write as it was sent.
func withoutPosition(err error) string {
	return strings.TrimSuffix(position.ReplaceAllString(err.Error(), ""), ".")
}

// Prepare reports what Trino finds wrong with the statement, without running it.
func (e *Engine) Prepare(ctx context.Context, s guard.Select) error {
	sql := compile.ReplaceParams(guard.Trino, s.SQL(), func(string) string { return " NULL " })
	_, err := e.cluster.rows(ctx, "EXPLAIN (TYPE VALIDATE) "+sql)
	r, refused := errors.AsType[*refusal](err)
	switch {
	case !refused:
		return err
	case sql != s.SQL() && r.name != "COLUMN_NOT_FOUND" && r.name != "AMBIGUOUS_NAME":
		return nil // the NULL may be to blame, as in LIMIT :n
	default:
		return errors.New(withoutPosition(err))
	}
}

// Select runs the statement into the sink. Each parameter goes as a literal of its type,
// which is also how Trino's protocol binds one.
func (e *Engine) Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error {
	e.cluster.lastUse.Store(new(time.Now()))
	return e.cluster.run(ctx, compile.Inline(e.Dialect, guard.Trino, s.SQL(), params), sink)
}

// Close does nothing: the engine holds nothing between queries.
func (*Engine) Close() {}
