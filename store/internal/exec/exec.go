// Package exec owns the way from a bound tree to its rows. On files, the arrays do all of a query
// or what they can of it, and SQLite does the rest. On a cluster, all of it runs there.
// Whatever is printed from a tree passes the guard, as any other SQL does.
package exec

import (
	"context"
	"errors"
	"math"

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

// MaxPrinted bounds the SQL of a tree, in bytes.
// It is longer than a user's may be, since it repeats filters and lists periods.
const MaxPrinted = 1_000_000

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
	// ArraysFrom is from how many rows in a dataset the arrays take a user's SQL. Below it, SQLite is as quick.
	ArraysFrom int64
	files      func() (*sqlite.Database, error)
	calendar   calendar.Calendar
	datasets   table.Datasets
	tables     func() ([]*pages.Table, error) // of the datasets
}

// Tree returns the first rows of a tree that was not written as SQL.
func (x *Executor) Tree(ctx context.Context, tree *rel.Query, limit int) (*table.Result, error) {
	result, _, err := x.tree(ctx, tree, limit, false)
	return result, err
}

// tree is like Tree, and reports whether the arrays did it all.
// Only then has the result its Matched, and perhaps its Total.
func (x *Executor) tree(ctx context.Context, tree *rel.Query, limit int, withTotal bool) (*table.Result, bool, error) {
	rows, onArrays := &Collector{Limit: limit}, false
	var err error
	if x.Arrays == nil {
		err = x.asSQL(ctx, tree, rows)
	} else {
		j := &job{
			x: x, tree: tree, sink: rows, most: min(limit, math.MaxInt-1) + 1, whyNot: columns.Takes(tree),
			whole: func(db Database) error { return x.printedOn(ctx, db, tree, rows) },
			done: func(run *columns.Run, answer *columns.Answer) {
				rows.Result.Matched, onArrays = answer.Matched, true
				if withTotal {
					rows.Result.Total = run.Total(tree)
				}
			},
		}
		err = j.run(ctx)
	}
	if err != nil && !errors.Is(err, ErrEnough) {
		return nil, false, err
	}
	return &rows.Result, onArrays, nil
}

func (x *Executor) asSQL(ctx context.Context, tree *rel.Query, sink table.Sink) error {
	return x.printedOn(ctx, x.Database, tree, sink)
}

func (x *Executor) printedOn(ctx context.Context, db Database, tree *rel.Query, sink table.Sink) error {
	checked, err := guarded(x.Dialect, x.Rules, tree, nil)
	if err != nil {
		return err
	}
	return db.Select(ctx, checked, nil, sink)
}

// Check reports what is wrong with a tree, as far as can be told without running it or asking a cluster.
func (x *Executor) Check(ctx context.Context, tree *rel.Query) error {
	rules := x.Rules
	rules.Tables = tree.Lineage().Datasets.Names() // far fewer than all, and quicker to look through
	checked, err := guarded(x.Dialect, rules, tree, nil)
	if err != nil || x.files == nil {
		return err
	}
	return x.Database.Prepare(ctx, checked)
}

// guarded prints a tree, and passes its SQL through the guard.
func guarded(
	d compile.Dialect, rules guard.Rules, tree *rel.Query, standIns map[*rel.Query]*rel.Query,
) (guard.Select, error) {
	sql, err := compile.QueryWith(d, tree, standIns)
	if err != nil {
		return guard.Select{}, err
	}
	rules.MaxBytes = MaxPrinted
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
	result, onArrays, err := x.tree(ctx, &longer, p.Limit+1, p.WithTotal && !p.EachRow)
	if err == nil && !onArrays && p.CountMatched {
		result.Matched, err = x.matched(ctx, p)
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

func (x *Executor) matched(ctx context.Context, p plan.Plan) (int64, error) {
	count := plan.Output{Name: "matched", Expr: plan.Aggregate{Func: plan.Count}}
	found, err := x.Plan(ctx, plan.Plan{Dataset: p.Dataset, Where: p.Where, Measures: []plan.Output{count}, Limit: 1})
	if err != nil {
		return 0, err
	}
	return found.Rows[0][0].Int(), nil
}
