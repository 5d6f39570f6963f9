package store

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/columns"
	"reckon/store/plan"
	"reckon/store/table"
)

const (
	sampleRows = 3
	allValues  = 12 // a column with at most so many values has them all listed
	topValues  = 5  // of any other text column, the most common so many are
)

// Profile sums up the values in some columns of a dataset, with all that is known to be in doubt about it.
func (s *Snapshot) Profile(ctx context.Context, d *table.Dataset, columns []*table.Column) (*table.Profile, error) {
	profile, err := s.engine.Profile(ctx, d, columns)
	if err != nil {
		return nil, err
	}
	notices := slices.Concat(d.Doubts, d.Notices)
	for _, c := range columns {
		notices = append(notices, c.Doubts...)
	}
	profile.Notices = append(notices, profile.Notices...)
	profile.Joins, err = s.likelyJoins(ctx, d, columns)
	return profile, err
}

// Profile asks its questions as plans, so that it shares their columns and their fallback.
func (e *fileEngine) Profile(ctx context.Context, d *table.Dataset, of []*table.Column) (*table.Profile, error) {
	profile := &table.Profile{Rows: d.Rows, Columns: make([]table.ColumnProfile, len(of))}
	first, notices := plan.Plan{Dataset: d, EachRow: true, Limit: sampleRows}, make([][]string, len(of))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, column := range of {
		f := plan.Field{Column: column}
		first.Keys = append(first.Keys, plan.Output{Name: f.Column.Name, Expr: f})
		group.Go(func() (err error) {
			if profile.Columns[i], err = e.profileColumn(groupCtx, d, f); err == nil && f.Column.Type == table.String {
				notices[i], err = e.variantNotices(groupCtx, f.Column)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	sample, err := e.snapshot.answer(ctx, first)
	if err != nil {
		return nil, err
	}
	profile.Sample, profile.Notices = sample.Rows, slices.Concat(notices...)
	return profile, nil
}

func (e *fileEngine) profileColumn(ctx context.Context, d *table.Dataset, f plan.Field) (table.ColumnProfile, error) {
	summary := plan.Plan{Dataset: d, Limit: 1}
	for _, function := range []plan.Function{plan.Count, plan.Min, plan.Max} {
		if a, err := f.Aggregate(function); err == nil {
			summary.Measures = append(summary.Measures, plan.Output{Name: string(function), Expr: a})
		}
	}
	result, err := e.snapshot.answer(ctx, summary)
	if err != nil {
		return table.ColumnProfile{}, err
	}
	row := result.Rows[0]
	filled := row[0].Int()
	c := table.ColumnProfile{Nulls: d.Rows - filled}
	if len(row) > 1 {
		c.Min, c.Max = row[1], row[2]
	}
	if c.Distinct, err = e.distinct(ctx, d, f); err != nil {
		return c, err
	}

	// The range says enough of numbers and dates, unless they are a few codes.
	listed, text := allValues, f.Column.Type == table.String
	if !text && (c.Distinct > allValues || c.Distinct == filled) {
		return c, nil
	} else if c.Distinct > allValues {
		listed = topValues
	}
	top, err := e.snapshot.answer(ctx, commonest(d, f, listed))
	if err != nil {
		return c, err
	}
	for _, row := range top.Rows {
		c.Top = append(c.Top, table.Count{Value: row[0], Rows: row[1].Int()})
	}
	return c, nil
}

func (e *fileEngine) distinct(ctx context.Context, d *table.Dataset, f plan.Field) (int64, error) {
	n, err := e.Distinct(ctx, f.Column)
	if !errors.Is(err, columns.ErrDeclined) {
		return int64(n), err
	}
	count := plan.Output{Name: "distinct", Expr: plan.Aggregate{Func: plan.CountDistinct, Of: f}}
	result, err := e.snapshot.answer(ctx, plan.Plan{Dataset: d, Limit: 1, Measures: []plan.Output{count}})
	if err != nil {
		return 0, err
	}
	return result.Rows[0][0].Int(), nil
}

func (e *fileEngine) variantNotices(ctx context.Context, c *table.Column) ([]string, error) {
	sets, err := e.Variants(ctx, c)
	if errors.Is(err, columns.ErrDeclined) {
		return nil, nil
	}
	const shown = 60 // characters of a value; longer ones are prose, which nobody groups by
	if sets = slices.DeleteFunc(sets, func(set []string) bool { return utf8.RuneCountInString(set[0]) > shown }); len(sets) == 0 {
		return nil, err
	}
	others := ""
	if len(sets) > 1 {
		others = fmt.Sprintf(", and %d more such sets", len(sets)-1)
	}
	return []string{fmt.Sprintf("%q has values that differ only in case, accents or spaces: %.100q%s. They are grouped and matched apart. If they are one thing, filter with all spellings or use lower(trim(...)).",
		c.Name, sets[0][:min(len(sets[0]), 4)], others)}, nil
}
