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

	names []string // of the cluster's own tables
	views map[string]view
	types map[string]map[string]nativeType // by dataset and column

	factLimit time.Duration // for one query on behalf of a notice
	facts     facts
}

// newEngine takes a row for each column: its table, name, type and comment.
func newEngine(c *Cluster, rows [][]table.Value, factLimit time.Duration) *Engine {
	e := &Engine{cluster: c, factLimit: factLimit, views: map[string]view{}, types: map[string]map[string]nativeType{}}
	for len(rows) > 0 {
		count := slices.IndexFunc(rows, func(row []table.Value) bool { return row[0] != rows[0][0] })
		if count < 0 {
			count = len(rows)
		}
		d := &table.Dataset{Name: rows[0][0].String(), Rows: -1, Remote: true, Columns: make([]table.Column, count)}
		e.types[d.Name] = map[string]nativeType{}
		for i, row := range rows[:count] {
			native := nativeType(row[2].String())
			d.Columns[i] = native.column(row[1].String())
			d.Columns[i].About = row[3].String()
			e.types[d.Name][d.Columns[i].Name] = native
			if native.zoned() {
				e.Doubts = append(e.Doubts, zoneDoubt(d.Name, d.Columns[i].Name))
			}
		}
		e.Datasets, rows = append(e.Datasets, d), rows[count:]
	}
	e.names, e.Dialect = e.Datasets.Names(), e.DialectOf(e.Datasets)
	return e
}

// DialectOf returns the dialect for trees that read these datasets.
func (e *Engine) DialectOf(datasets table.Datasets) Dialect {
	dialect := Dialect{}
	for _, d := range datasets {
		for i, c := range d.Columns {
			dialect[&d.Columns[i]] = e.types[d.Name][c.Name]
		}
	}
	return dialect
}

var position = regexp.MustCompile(`^line \d+:\d+: `)

// withoutPosition returns an error's message without its line and column.
// Those would mislead where the SQL that was sent is not what the user wrote.
func withoutPosition(err error) string {
	return strings.TrimSuffix(position.ReplaceAllString(err.Error(), ""), ".")
}

// Prepare reports what Trino finds wrong with the statement, without running it.
func (e *Engine) Prepare(ctx context.Context, s guard.Select) error {
	withNulls := func(sql string) string {
		return compile.ReplaceParams(guard.Trino, sql, func(string) string { return " NULL " })
	}
	sql := withNulls(s.Substitute(e.subquery))
	_, err := e.cluster.rows(ctx, "EXPLAIN (TYPE VALIDATE) "+sql)
	r, refused := errors.AsType[*refusal](err)
	switch {
	case !refused:
		return err
	case withNulls(s.SQL()) != s.SQL() && r.name != "COLUMN_NOT_FOUND" && r.name != "AMBIGUOUS_NAME":
		return nil // the NULL may be to blame, as in LIMIT :n
	default:
		return errors.New(withoutPosition(err))
	}
}

// Select runs the statement into the sink. Each parameter goes as a literal of its type,
// which is also how Trino's protocol binds one.
func (e *Engine) Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error {
	e.cluster.lastUse.Store(new(time.Now()))
	if err := e.checkKeys(ctx, s.Tables()); err != nil {
		return err
	}
	return e.cluster.run(ctx, compile.Inline(e.Dialect, guard.Trino, s.Substitute(e.subquery), params), sink)
}

// Close does nothing: the engine holds nothing between queries.
func (*Engine) Close() {}
