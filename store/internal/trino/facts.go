package trino

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"reckon/store/internal/advice"
	"reckon/store/internal/compile"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

// factLife is how long the results of queries for notices are kept. A cluster does not announce changes to its rows.
const factLife = 30 * time.Second

// facts are the results of recent queries for notices.
type facts struct {
	mu     sync.Mutex
	since  time.Time
	rows   map[string][][]table.Value // by SQL
	failed bool                       // then no more are tried, so that slow ones do not add up
}

// fact runs a query on behalf of a notice. It reports false where that fails or is slow.
func (e *Engine) fact(ctx context.Context, sql string) ([][]table.Value, bool) {
	f := &e.facts
	f.mu.Lock()
	if time.Since(f.since) > factLife {
		f.since, f.rows, f.failed = time.Now(), map[string][][]table.Value{}, false
	}
	rows, known := f.rows[sql]
	failed := f.failed
	f.mu.Unlock()
	if known || failed {
		return rows, known
	}

	ctx, stop := context.WithTimeout(ctx, e.factLimit)
	defer stop()
	rows, err := e.cluster.rows(ctx, sql)
	f.mu.Lock()
	defer f.mu.Unlock()
	if err != nil {
		f.failed = true
		return nil, false
	}
	f.rows[sql] = rows
	return rows, true
}

// Near implements advice.Facts. It says that a value is absent only if it has seen the whole table.
func (e *Engine) Near(ctx context.Context, d *table.Dataset, c *table.Column, value string) (spelling.Near, bool) {
	if e.Dialect[c].base() != "varchar" {
		return spelling.Near{}, false
	}
	s := e.sampleOf(d, []string{compile.Name(c.Name)})
	rows, ok := e.fact(ctx, fmt.Sprintf("SELECT i, substr(v, 1, %d), n FROM (%s) ORDER BY i, n DESC, v LIMIT %d",
		maxSampleText, s.tally([]string{"''", "c0"}), maxCandidates))
	if !ok || len(rows) == 0 || len(value) >= maxSampleText {
		return spelling.Near{}, false
	}
	var seen spelling.Vocabulary
	for _, row := range rows[1:] {
		seen.Values, seen.Rows = append(seen.Values, row[1]), append(seen.Rows, row[2].Int())
		seen.Plain = append(seen.Plain, spelling.Plain(row[1].String()))
	}
	near := seen.Near(value)
	return near, near.Stored || rows[0][2].Int() < s.limit && len(rows) < maxCandidates
}

// Unique implements advice.Facts. A repeat in the first rows proves that the columns are not unique.
// Finding none proves that they are only if the table has no more rows.
func (e *Engine) Unique(ctx context.Context, d *table.Dataset, columns []*table.Column) (unique, ok bool) {
	var values, keys, filled []string
	for i, c := range columns {
		values = append(values, compile.Name(c.Name))
		keys = append(keys, fmt.Sprint("c", i))
		filled = append(filled, fmt.Sprint("c", i, " IS NOT NULL"))
	}
	s := e.sampleOf(d, values)
	rows, ok := e.fact(ctx, fmt.Sprintf("SELECT sum(n), max(n) FILTER (WHERE %s) "+
		"FROM (SELECT %s, count(*) AS n FROM %s GROUP BY %[2]s)",
		strings.Join(filled, " AND "), strings.Join(keys, ", "), s.sql))
	if !ok {
		return false, false
	}
	unique = rows[0][1].Int() <= 1
	return unique, !unique || rows[0][0].Int() < s.limit
}

// Ask implements advice.Facts. It always declines, since a probe would read whole tables again.
func (*Engine) Ask(context.Context, *rel.Query, int) ([][]table.Value, error) {
	return nil, errors.ErrUnsupported
}

// Variants implements advice.Facts. It finds none, since it does not query the cluster.
func (*Engine) Variants(context.Context, *table.Column) [][]string { return nil }

// Sample implements advice.Facts. It returns nothing, since it would cost each sort by a text a second query.
func (*Engine) Sample(*table.Column) []string { return nil }

// Extent implements advice.Facts. It knows only of a NULL in the first rows.
func (e *Engine) Extent(ctx context.Context, d *table.Dataset, c *table.Column) (extent advice.Extent, ok bool) {
	rows, ok := e.fact(ctx, "SELECT count(*) - count(c0) FROM "+e.sampleOf(d, []string{compile.Name(c.Name)}).sql)
	extent.HasNull = ok && rows[0][0].Int() > 0
	return extent, extent.HasNull
}
