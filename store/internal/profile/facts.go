package profile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"reckon/store/internal/advice"
	"reckon/store/internal/bind"
	"reckon/store/internal/columns"
	"reckon/store/internal/compile"
	"reckon/store/internal/exec"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/plan"
	"reckon/store/table"
)

// The methods here implement advice.Facts. All but Ask use only the arrays.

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
	if len(keys) == 0 {
		return d.Rows <= 1, true
	}
	unique, err := f.Arrays.Unique(ctx, keys...)
	return unique, err == nil
}

// maxAsk is how long one probe may take.
const maxAsk = 5 * time.Second

// An answer is the rows of a probe, or why there are none.
type answer struct {
	rows [][]table.Value
	err  error
}

// Ask implements advice.Facts. It keeps a failure too, so that a slow probe holds up only one call.
func (f Files) Ask(ctx context.Context, probe *rel.Query, limit int) ([][]table.Value, error) {
	sql, err := compile.Query(f.Dialect, probe)
	if err != nil {
		return nil, err
	}
	if probe.ReadsClock() {
		sql += time.Now().UTC().Format(time.DateOnly)
	}
	found, err := columns.Keep(ctx, f.Arrays, "probe "+sql, nil, func() (answer, int, error) {
		own, stop := context.WithTimeout(ctx, maxAsk)
		defer stop()
		result, err := f.Tree(exec.WithPaths(own, nil), probe, limit)
		switch {
		case err == nil:
			return answer{rows: result.Rows}, sizeOf(result.Rows), nil
		case ctx.Err() != nil: // the next call may have more time
			return answer{}, 0, advice.ErrSlow
		case own.Err() != nil || errors.Is(err, table.ErrMemoryLimit):
			return answer{err: advice.ErrSlow}, 0, nil
		default:
			return answer{err: err}, 0, nil
		}
	})
	return found.rows, cmp.Or(err, found.err)
}

func sizeOf(rows [][]table.Value) (bytes int) {
	for _, row := range rows {
		for _, v := range row {
			bytes += factBytes
			if !v.IsNumber() {
				bytes += len(v.String())
			}
		}
	}
	return bytes
}

// Variants implements advice.Facts.
func (f Files) Variants(ctx context.Context, c *table.Column) [][]string {
	if census, err := f.Arrays.Census(ctx, c); err != nil || census.Distinct > spelling.MaxGuessed {
		return nil
	}
	v, _ := f.vocabulary(ctx, c) // it is empty if it cannot be had
	return v.Variants()
}

func (f Files) onArrays(ctx context.Context, p plan.Plan) (*table.Result, error) {
	return f.Arrays.Query(ctx, bind.Plan(p))
}

// Extent implements advice.Facts.
func (f Files) Extent(ctx context.Context, d *table.Dataset, c *table.Column) (advice.Extent, bool) {
	extent, err := columns.Keep(ctx, f.Arrays, "extent", []*table.Column{c}, func() (advice.Extent, int, error) {
		p := plan.Plan{Dataset: d, Limit: 1}
		for _, function := range []plan.Function{plan.Count, plan.Min, plan.Max} {
			if function == plan.Count || c.Type == table.Number {
				aggregate := plan.Aggregate{Func: function, Of: plan.Field{Column: c}}
				p.Measures = append(p.Measures, plan.Output{Expr: aggregate})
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
