package exec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/columns"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
	"reckon/store/table"
)

// assistant is the arrays' way to SQLite.
type assistant struct{ x *Executor }

func (a assistant) Finish(run *columns.Run, q *rel.Query, sink table.Sink) error {
	whole, ok := standingAlone(q)
	if !ok {
		return errors.New("the query's tables cannot be told apart by name")
	}
	r := a.x.remainder(run, whole)
	if err := r.visit(q, true); err != nil {
		return err
	}
	notePath(run.Context(), "a subquery on "+r.path(nil))
	return r.selectInto(sink)
}

func (assistant) Statistic(name string, args int) func(values []float64) float64 {
	return sqlite.Statistic(name, args)
}

// standingAlone returns a query with the rows of q, which defines the CTEs that q reads from outside.
// It reports false if one of those would hide another table.
func standingAlone(q *rel.Query) (*rel.Query, bool) {
	whole, defined := &rel.Query{Recursive: true}, map[*rel.CTE]bool{}
	for _, inner := range q.Queries() {
		for _, cte := range inner.With {
			defined[cte] = true
		}
	}
	sources := q.Sources()
	for _, s := range sources {
		if s.CTE == nil || defined[s.CTE] {
			continue
		}
		hides := func(other *rel.Source) bool { return other.CTE != s.CTE && strings.EqualFold(other.Name, s.Name) }
		if slices.ContainsFunc(sources, hides) {
			return nil, false
		}
		defined[s.CTE], whole.With = true, append(whole.With, s.CTE)
	}
	var names []string
	for i := range q.Outputs {
		names = append(names, fmt.Sprint("c", i))
	}
	var from *rel.Source
	if at := slices.IndexFunc(whole.With, func(cte *rel.CTE) bool { return cte.Query == q }); at >= 0 { // a recursion
		from = whole.With[at].Source("")
	} else {
		own := whole.Define("the subquery", q)
		own.Columns = names
		from = own.Source("")
	}
	whole.Read(from)
	for i, name := range names {
		whole.Select(name, from.Column(i))
	}
	return whole, true
}

func (a assistant) Evaluate(
	ctx context.Context, e *rel.Expr, inputs []*rel.Expr, rows *pages.Table, sink table.Sink,
) error {
	q, held := newStandIn("inputs", inputs)
	q.Select("value", rel.Rewrite(e, held.column))
	checked, err := guarded(sqlite.Dialect{}, FileRules([]string{held.source.Name}), q, nil)
	if err != nil {
		return err
	}
	db, err := sqlite.Open(table.Datasets{held.source.Dataset}, []*pages.Table{rows}, a.x.calendar)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Select(ctx, checked, nil, sink)
}
