package trino

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"reckon/store/internal/advice"
	"reckon/store/internal/columns"
	"reckon/store/internal/compile"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

// factLife is how long the looks on behalf of notices are remembered. Rows change without a word.
const factLife = 30 * time.Second

// facts are the recent looks on behalf of notices.
type facts struct {
	mu     sync.Mutex
	since  time.Time
	rows   map[string][][]table.Value // by the look's SQL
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

	ctx, stop := context.WithTimeout(ctx, e.patience)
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

// Near implements advice.Facts. Only of a table that it has seen whole does it say that a value is not there.
func (e *Engine) Near(ctx context.Context, d *table.Dataset, column, value string) (near advice.Near, ok bool) {
	c, err := d.Column(column)
	if err != nil || e.Dialect[c].base() != "varchar" {
		return near, false
	}
	l := lookAt(d, []string{compile.Name(c.Name)})
	rows, ok := e.fact(ctx, fmt.Sprintf("SELECT i, substr(v, 1, %d), n FROM (%s) ORDER BY i, n DESC, v LIMIT %d", maxLookText, l.tally([]string{"''", "c0"}), maxCandidates))
	if !ok || len(rows) == 0 || len(value) >= maxLookText {
		return near, false
	}
	var slipped []columns.Hit
	sought := spelling.Plain(value)
	for _, row := range rows[1:] {
		stored := row[1].String()
		if plain := spelling.Plain(stored); stored == value {
			near.Stored = true
		} else if plain == sought {
			near.Spellings = append(near.Spellings, stored)
		} else if rank, ok := columns.Meant(sought, plain, len(rows)-1); ok {
			slipped = append(slipped, columns.Hit{Match: table.Match{Value: row[1], Rows: row[2].Int()}, Rank: rank})
		}
	}
	if !near.Stored && near.Spellings == nil {
		for _, hit := range columns.Best(slipped, 3) {
			near.Close = append(near.Close, hit.Value.String())
		}
	}
	return near, near.Stored || rows[0][2].Int() < l.limit && len(rows) < maxCandidates
}

// Unique implements advice.Facts. A repeat in the first rows settles it, and the lack of one only if there are no more.
func (e *Engine) Unique(ctx context.Context, d *table.Dataset, names []string) (unique, ok bool) {
	var values, keys, filled []string
	for i, name := range names {
		values, keys, filled = append(values, compile.Name(name)), append(keys, fmt.Sprint("c", i)), append(filled, fmt.Sprint("c", i, " IS NOT NULL"))
	}
	l := lookAt(d, values)
	rows, ok := e.fact(ctx, fmt.Sprintf("SELECT sum(n), max(n) FILTER (WHERE %s) FROM (SELECT %s, count(*) AS n FROM %s GROUP BY %[2]s)",
		strings.Join(filled, " AND "), strings.Join(keys, ", "), l.sql))
	if !ok {
		return false, false
	}
	unique = rows[0][1].Int() <= 1
	return unique, !unique || rows[0][0].Int() < l.limit
}

// Determines implements advice.Facts. It does not look, since Trino refuses the queries that raise the question.
func (*Engine) Determines(context.Context, *table.Dataset, []string, map[string]string, string) (determines, ok bool) {
	return false, false
}

// Extent implements advice.Facts. It knows only of a NULL in the first rows.
func (e *Engine) Extent(ctx context.Context, d *table.Dataset, column string) (extent advice.Extent, ok bool) {
	rows, ok := e.fact(ctx, "SELECT count(*) - count(c0) FROM "+lookAt(d, []string{compile.Name(column)}).sql)
	extent.HasNull = ok && rows[0][0].Int() > 0
	return extent, extent.HasNull
}
