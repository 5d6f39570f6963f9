// Package exec owns the way from a bound tree to its rows. On files, the arrays do the scanning and
// grouping that they can, and SQLite does the rest. On a cluster, all of it runs there.
// Whatever is printed from a tree passes the guard, as any other SQL does.
package exec

import (
	"context"
	"errors"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/calendar"
	"reckon/store/internal/columns"
	"reckon/store/internal/compile"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
	"reckon/store/plan"
	"reckon/store/table"
)

// maxPrinted bounds the SQL of a tree, in bytes. It is longer than a user's may be, since it repeats filters and lists periods.
const maxPrinted = 1_000_000

// A Database runs SQL. It takes it only as a guard.Select, so that no caller can forget the guard.
type Database interface {
	// Prepare reports what is wrong with a statement, as far as can be told without running it.
	Prepare(ctx context.Context, s guard.Select) error
	Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error
	Close()
}

// An Executor answers queries on the datasets of one snapshot. It is safe for concurrent use.
type Executor struct {
	Database Database
	Dialect  compile.Dialect
	Rules    guard.Rules

	// The fields below are set only on files.
	Arrays *columns.Engine
	// SplitFrom is from how many rows on the arrays take over a part of a user's SQL. Below it, SQLite is as quick.
	SplitFrom int64
	engine    engine
	files     *sqlite.Database
	datasets  table.Datasets
	tables    []*pages.Table
}

// OnFiles returns an executor over the tables, which hold the rows of the datasets. Its arrays take at most budget bytes.
func OnFiles(datasets table.Datasets, tables []*pages.Table, cal calendar.Calendar, budget int64) (*Executor, error) {
	db, err := sqlite.Open(datasets, tables, cal)
	if err != nil {
		return nil, err
	}
	return &Executor{
		Database: db, Dialect: sqlite.Dialect{}, Rules: FileRules(datasets.Names()),
		Arrays: columns.New(datasets, tables, budget, engine{cal}.evaluate), SplitFrom: 100_000,
		engine: engine{cal}, files: db, datasets: datasets, tables: tables,
	}, nil
}

// FileRules returns what SQL over these tables of files may use.
func FileRules(tables []string) guard.Rules {
	return guard.Rules{Dialect: guard.SQLite, Tables: tables, Schema: []string{"main"}}
}

// Select runs a user's SQL into the sink. tree is its exact meaning, or nil if that is not known.
func (x *Executor) Select(ctx context.Context, s guard.Select, tree *rel.Query, params map[string]plan.Literal, sink table.Sink) error {
	if x.Arrays != nil && tree != nil && isSmall(tree) && keepsOrderWhenSplit(tree) {
		if done, err := x.selectInParts(ctx, s, tree, sink); done {
			return err
		}
	}
	return x.Database.Select(ctx, s, params, sink)
}

// selectInParts reports false for any hindrance. The statement then runs as it is, and meets any real error there.
func (x *Executor) selectInParts(ctx context.Context, s guard.Select, tree *rel.Query, sink table.Sink) (done bool, err error) {
	blocks := findBlocks(tree, x.SplitFrom)
	if len(blocks) == 0 {
		return false, nil
	}
	names, err := x.files.ColumnNames(ctx, s) // which also shows that SQLite takes the text
	if err != nil {
		return true, err
	}
	return x.runInParts(ctx, tree, blocks, renaming{sink, names})
}

// renaming gives a sink other names for the columns.
type renaming struct {
	table.Sink
	names []string
}

func (r renaming) Columns([]string) error { return r.Sink.Columns(r.names) }

// Tree returns the first rows of a tree that was not written as SQL.
func (x *Executor) Tree(ctx context.Context, tree *rel.Query, limit int) (*table.Result, error) {
	rows := &Collector{Limit: limit}
	var done bool
	var err error
	if x.Arrays != nil {
		done, err = x.runInParts(ctx, tree, findBlocks(tree, 0), rows)
	}
	if !done {
		err = x.asSQL(ctx, tree, rows)
	}
	if err != nil && !errors.Is(err, ErrEnough) {
		return nil, err
	}
	return &rows.Result, nil
}

func (x *Executor) asSQL(ctx context.Context, tree *rel.Query, sink table.Sink) error {
	checked, err := guarded(x.Dialect, x.Rules, tree, nil)
	if err != nil {
		return err
	}
	return x.Database.Select(ctx, checked, nil, sink)
}

// Check reports what is wrong with a tree, as far as can be told without running it or asking a cluster.
func (x *Executor) Check(ctx context.Context, tree *rel.Query) error {
	rules := x.Rules
	rules.Tables = tree.Lineage().Datasets.Names() // far fewer than all, and quicker to look through
	checked, err := guarded(x.Dialect, rules, tree, nil)
	if err != nil || x.files == nil {
		return err
	}
	return x.files.Prepare(ctx, checked)
}

// guarded prints a tree, and passes its SQL through the guard.
func guarded(d compile.Dialect, rules guard.Rules, tree *rel.Query, standIns map[*rel.Query]*rel.Query) (guard.Select, error) {
	sql, err := compile.QueryWith(d, tree, standIns)
	if err != nil {
		return guard.Select{}, err
	}
	rules.MaxBytes = maxPrinted
	return guard.Check(sql, rules)
}

// Plan gives a plan's rows, Truncated, Matched and Total.
func (x *Executor) Plan(ctx context.Context, p plan.Plan) (*table.Result, error) {
	return x.Bound(ctx, p, bind.Plan(p))
}

// Bound is like Plan for a plan whose tree the caller has.
func (x *Executor) Bound(ctx context.Context, p plan.Plan, tree *rel.Query) (*table.Result, error) {
	longer := *tree
	longer.Limit = rel.NewInt(p.Limit + 1) // the row past the limit tells that there are more
	result, err := x.onArrays(ctx, &longer, p.WithTotal)
	if errors.Is(err, columns.ErrDeclined) {
		if result, err = x.Tree(ctx, &longer, p.Limit+1); err == nil && p.CountMatched {
			result.Matched, err = x.matched(ctx, p)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(result.Rows) > p.Limit {
		result.Rows, result.Truncated = result.Rows[:p.Limit], true
	}
	if p.WithTotal && result.Total == nil {
		whole, err := x.Plan(ctx, plan.Plan{Dataset: p.Dataset, Where: p.Where, Measures: p.Measures, Limit: 1})
		if err != nil {
			return nil, err
		}
		result.Total = whole.Rows[0]
	}
	return result, nil
}

func (x *Executor) onArrays(ctx context.Context, tree *rel.Query, withTotal bool) (*table.Result, error) {
	if x.Arrays == nil {
		return nil, columns.ErrDeclined
	}
	return x.Arrays.Run(ctx, tree, withTotal)
}

func (x *Executor) matched(ctx context.Context, p plan.Plan) (int64, error) {
	count := plan.Output{Name: "matched", Expr: plan.Aggregate{Func: plan.Count}}
	found, err := x.Plan(ctx, plan.Plan{Dataset: p.Dataset, Where: p.Where, Measures: []plan.Output{count}, Limit: 1})
	if err != nil {
		return 0, err
	}
	return found.Rows[0][0].Int(), nil
}
