package exec

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"reckon/guard"
	"reckon/store/internal/columns"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// Select runs a user's SQL into the sink. tree is its exact meaning, or nil if that is not known.
func (x *Executor) Select(
	ctx context.Context, s guard.Select, tree *rel.Query, params map[string]plan.Literal, sink table.Sink,
) error {
	whole := func(db Database) error { return db.Select(ctx, s, params, sink) }
	if x.Arrays == nil {
		return whole(x.Database)
	}
	most := math.MaxInt
	if c, ok := sink.(*Collector); ok {
		most = min(c.Limit, math.MaxInt-1) + 1
	}
	if why := x.whyWhole(tree, most); why != "" {
		notePath(ctx, "SQLite, because "+why)
		return whole(x.Database)
	}
	db, err := x.files()
	if err != nil {
		return err
	}
	names, err := db.ColumnNames(ctx, s) // which also shows that SQLite takes the text
	if err != nil {
		return err
	}
	j := &job{x: x, tree: tree, sink: renaming{sink, names}, most: most, whyNot: columns.Takes(tree), whole: whole}
	return j.run(ctx)
}

// whyWhole returns why the arrays should have no part in a user's SQL, or "".
func (x *Executor) whyWhole(tree *rel.Query, most int) string {
	isLarge := func(s *rel.Source) bool { return s.Dataset != nil && s.Dataset.Rows >= x.ArraysFrom }
	switch {
	case tree == nil:
		return "a part of it is not understood"
	case !isSmall(tree):
		return "it is very long"
	case !slices.ContainsFunc(tree.Sources(), isLarge):
		return fmt.Sprintf("its datasets have under %d rows", x.ArraysFrom)
	case columns.IsListing(tree) && (tree.Where == nil || most == math.MaxInt):
		return "it only lists stored rows"
	default:
		return ""
	}
}

// isSmall reports whether preparing a user's tree is sure to be quick. That writes out each use of an alias, and
// looks through each subquery, so its work can grow with the square of the text.
func isSmall(tree *rel.Query) bool {
	const maxQueries, maxParts = 500, 20_000
	queries, parts := tree.Queries(), 0
	var count func(e *rel.Expr)
	count = func(e *rel.Expr) {
		parts++
		for _, child := range e.Resolved().Children() {
			if parts > maxParts {
				return
			}
			count(child)
		}
	}
	for _, q := range queries {
		for _, clause := range q.Clauses() {
			count(clause)
		}
	}
	return len(queries) <= maxQueries && parts <= maxParts
}

// A job is one tree on its way to a sink. The arrays try all of it. If they decline, SQLite runs it with their help.
type job struct {
	x      *Executor
	tree   *rel.Query
	sink   table.Sink
	most   int   // rows that the sink will look at
	whyNot error // the arrays may give only indexes, or nil

	whole func(Database) error                // runs the statement as it is
	done  func(*columns.Run, *columns.Answer) // unless it is nil, it is called if the arrays did it all
}

func (j *job) run(ctx context.Context) error {
	run := j.x.Arrays.Start(ctx)
	defer run.Close()
	why := j.whyNot
	if why == nil {
		run.Nest(j.tree, j.x.nesting(ctx, j.tree))
		answer, err := run.Answer(j.tree, j.most)
		if err == nil {
			return j.deliver(run, answer)
		} else if !errors.Is(err, columns.ErrDeclined) {
			return err
		}
		why = err
	}
	rest := j.x.remainder(run, j.tree)
	if err := rest.visit(j.tree, j.whyNot == nil); err != nil {
		return err
	}
	run.Close() // SQLite has memory of its own
	notePath(ctx, rest.path(why))
	if len(rest.standIns) > 0 {
		// Written out, the rest can pass a limit of SQLite's that the text keeps to. A true error comes again.
		watched := &watchedSink{Sink: j.sink}
		if err := rest.selectInto(watched); watched.began || ctx.Err() != nil {
			return err
		}
	}
	return rest.withIndexes(j.whole)
}

func (j *job) deliver(run *columns.Run, answer *columns.Answer) error {
	notePath(run.Context(), "arrays")
	if j.done != nil {
		j.done(run, answer)
	}
	if err := j.sink.Columns((&rel.Source{Query: j.tree}).ColumnNames()); err != nil {
		return err
	}
	return answer.Each(j.sink.Row)
}

// renaming gives a sink other names for the columns.
type renaming struct {
	table.Sink
	names []string
}

func (r renaming) Columns([]string) error { return r.Sink.Columns(r.names) }

// A watchedSink knows whether a result has begun.
type watchedSink struct {
	table.Sink
	began bool
}

func (w *watchedSink) Columns(names []string) error {
	w.began = true
	return w.Sink.Columns(names)
}
