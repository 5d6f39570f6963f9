// Package profile owns what can be found out about the values in files: profiles, the search
// for a value, and the facts that the advice asks for. It puts its questions as plans.
package profile

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/columns"
	"reckon/store/internal/exec"
	"reckon/store/plan"
	"reckon/store/table"
)

// Files looks at the datasets of an executor that has arrays.
type Files struct{ *exec.Executor }

// Commonest asks for a column's most common values, each with its number of rows.
func Commonest(d *table.Dataset, c *table.Column, limit int) plan.Plan {
	field := plan.Field{Column: c}
	return plan.Plan{
		Dataset:  d,
		Where:    plan.All{plan.IsNull{Of: field, Not: true}},
		Keys:     []plan.Output{{Name: "value", Expr: field}},
		Measures: []plan.Output{{Name: "rows", Expr: plan.Aggregate{Func: plan.Count}}},
		Sort:     []plan.Order{{Output: 1, Descending: true}},
		Limit:    limit,
	}
}

const (
	sampleRows = 3
	allValues  = 12 // a column with at most so many values has them all listed
	topValues  = 5  // of any other text column, the most common so many are
)

// Profile sums up the values in some columns of a dataset.
func (f Files) Profile(ctx context.Context, d *table.Dataset, of []*table.Column) (*table.Profile, error) {
	profile := &table.Profile{Rows: d.Rows, Columns: make([]table.ColumnProfile, len(of))}
	first := plan.Plan{Dataset: d, EachRow: true, Limit: sampleRows}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, column := range of {
		field := plan.Field{Column: column}
		first.Keys = append(first.Keys, plan.Output{Name: field.Column.Name, Expr: field})
		group.Go(func() (err error) {
			profile.Columns[i], err = f.profileColumn(groupCtx, d, field)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	sample, err := f.Plan(ctx, first)
	if err != nil {
		return nil, err
	}
	profile.Sample = sample.Rows
	return profile, nil
}

func (f Files) profileColumn(ctx context.Context, d *table.Dataset, field plan.Field) (table.ColumnProfile, error) {
	summary := plan.Plan{Dataset: d, Limit: 1}
	for _, function := range []plan.Function{plan.Count, plan.Min, plan.Max} {
		if a, err := field.Aggregate(function); err == nil {
			summary.Measures = append(summary.Measures, plan.Output{Name: string(function), Expr: a})
		}
	}
	result, err := f.Plan(ctx, summary)
	if err != nil {
		return table.ColumnProfile{}, err
	}
	row := result.Rows[0]
	filled := row[0].Int()
	c := table.ColumnProfile{Nulls: d.Rows - filled}
	if len(row) > 1 {
		c.Min, c.Max = row[1], row[2]
	}
	c.Distinct, err = f.distinct(ctx, d, field)
	if err != nil {
		return c, err
	}

	// The range says enough of numbers and dates, unless they are a few codes.
	listed, text := allValues, field.Column.Type == table.String
	if !text && (c.Distinct > allValues || c.Distinct == filled) {
		return c, nil
	} else if c.Distinct > allValues {
		listed = topValues
	}
	top, err := f.Plan(ctx, Commonest(d, field.Column, listed))
	if err != nil {
		return c, err
	}
	for _, row := range top.Rows {
		c.Top = append(c.Top, table.Count{Value: row[0], Rows: row[1].Int()})
	}
	return c, nil
}

func (f Files) distinct(ctx context.Context, d *table.Dataset, field plan.Field) (int64, error) {
	census, err := f.Arrays.Census(ctx, field.Column)
	if !errors.Is(err, columns.ErrDeclined) {
		return int64(census.Distinct), err
	}
	count := plan.Output{Name: "distinct", Expr: plan.Aggregate{Func: plan.CountDistinct, Of: field}}
	result, err := f.Plan(ctx, plan.Plan{Dataset: d, Limit: 1, Measures: []plan.Output{count}})
	if err != nil {
		return 0, err
	}
	return result.Rows[0][0].Int(), nil
}
