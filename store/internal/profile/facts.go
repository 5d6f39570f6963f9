package profile

import (
	"context"
	"slices"

	"reckon/store/internal/advice"
	"reckon/store/internal/bind"
	"reckon/store/internal/columns"
	"reckon/store/internal/spelling"
	"reckon/store/plan"
	"reckon/store/table"
)

// The methods here implement advice.Facts. They ask only the arrays, so that a notice never costs a slow scan.

// factBytes is about what a kept fact costs.
const factBytes = 80

// Near implements advice.Facts.
func (f Files) Near(ctx context.Context, _ *table.Dataset, c *table.Column, value string) (spelling.Near, bool) {
	v, err := f.vocabulary(ctx, c)
	return v.Near(value), err == nil
}

// Sample implements advice.Facts.
func (f Files) Sample(c *table.Column) []string {
	const size = 100
	return f.Arrays.Sample(c, size)
}

// Unique implements advice.Facts.
func (f Files) Unique(ctx context.Context, d *table.Dataset, keys []*table.Column) (unique, ok bool) {
	unique, err := columns.Keep(ctx, f.Arrays, "unique", keys, func() (bool, int, error) {
		p := plan.Plan{Dataset: d}
		for _, key := range keys {
			p.Where = append(p.Where, plan.IsNull{Of: plan.Field{Column: key}, Not: true})
		}
		unique, err := f.atMostOne(ctx, p, keys, plan.Aggregate{Func: plan.Count})
		return unique, factBytes, err
	})
	return unique, err == nil
}

// Determines implements advice.Facts.
func (f Files) Determines(ctx context.Context, d *table.Dataset, keys []*table.Column, equal map[*table.Column]table.Value, c *table.Column) (determines, ok bool) {
	p := plan.Plan{Dataset: d}
	for key, value := range equal {
		literal, err := plan.Typed(value, key.Type)
		if err != nil {
			return false, false
		}
		p.Where = append(p.Where, plan.In{Of: plan.Field{Column: key}, Values: []plan.Literal{literal}})
	}
	determines, err := f.atMostOne(ctx, p, keys, plan.Aggregate{Func: plan.CountDistinct, Of: plan.Field{Column: c}})
	return determines, err == nil
}

// atMostOne reports whether the count is at most 1 in every group of p's rows.
func (f Files) atMostOne(ctx context.Context, p plan.Plan, keys []*table.Column, count plan.Aggregate) (bool, error) {
	for _, key := range keys {
		p.Keys = append(p.Keys, plan.Output{Expr: plan.Field{Column: key}})
	}
	p.Measures, p.Sort, p.Limit = []plan.Output{{Expr: count}}, []plan.Order{{Output: len(keys), Descending: true}}, 1
	most, err := f.onArrays(ctx, p)
	return err == nil && (len(most.Rows) == 0 || most.Rows[0][len(keys)].Int() <= 1), err
}

func (f Files) onArrays(ctx context.Context, p plan.Plan) (*table.Result, error) {
	return f.Arrays.Run(ctx, bind.Plan(p), false)
}

// Extent implements advice.Facts.
func (f Files) Extent(ctx context.Context, d *table.Dataset, c *table.Column) (advice.Extent, bool) {
	extent, err := columns.Keep(ctx, f.Arrays, "extent", []*table.Column{c}, func() (advice.Extent, int, error) {
		p := plan.Plan{Dataset: d, Limit: 1}
		for _, function := range []plan.Function{plan.Count, plan.Min, plan.Max} {
			if function == plan.Count || c.Type == table.Number {
				p.Measures = append(p.Measures, plan.Output{Expr: plan.Aggregate{Func: function, Of: plan.Field{Column: c}}})
			}
		}
		result, err := f.onArrays(ctx, p)
		if err != nil {
			return advice.Extent{}, 0, err
		}
		row := slices.Concat(result.Rows[0], make([]table.Value, 2)) // NULL for a range that was not asked for
		return advice.Extent{HasNull: row[0].Int() < d.Rows, Min: row[1], Max: row[2]}, factBytes, nil
	})
	return extent, err == nil
}
