package columns

import (
	"context"
	"math"
	"slices"

	"reckon/store/plan"
	"reckon/store/table"
)

// matches holds, for each row of a dataset, the row that a join leads to, or -1.
type matches []int32

func (m matches) bytes() int64 { return 4 * int64(len(m)) }

func (e *Engine) matches(ctx context.Context, hop plan.Hop) (matches, error) {
	return cached(ctx, e, nameOf("matches", plan.Field{Via: plan.Path{hop}}), func() (matches, error) {
		from, err := e.coded(ctx, plan.Field{Column: hop.From})
		if err != nil {
			return nil, err
		}
		keys, err := e.coded(ctx, plan.Field{Column: hop.Key})
		if err != nil {
			return nil, err
		}
		rowOf := make(map[table.Value]int32, len(keys.values))
		for row, code := range keys.codes {
			if code != 0 {
				rowOf[joinKey(keys.values[code])] = int32(row) + 1
			}
		}
		byCode := make([]int32, len(from.values))
		for code, v := range from.values {
			byCode[code] = rowOf[joinKey(v)] - 1
		}
		m := make(matches, len(from.codes))
		for row, code := range from.codes {
			m[row] = byCode[code]
		}
		return m, nil
	})
}

// joinKey makes 5.0 the same key as 5.
func joinKey(v table.Value) table.Value {
	if f := v.Float(); v.Kind() == table.KindReal && f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return table.Int(int64(f))
	}
	return v
}

// follow carries an array of the dataset at the end of the path back to the one at its start.
func follow[T uint32 | float64](ctx context.Context, e *Engine, path plan.Path, values []T, null T) ([]T, error) {
	for _, hop := range slices.Backward(path) {
		m, err := e.matches(ctx, hop)
		if err != nil {
			return nil, err
		}
		carried := make([]T, len(m))
		for row, match := range m {
			if carried[row] = null; match >= 0 {
				carried[row] = values[match]
			}
		}
		values = carried
	}
	return values, nil
}
