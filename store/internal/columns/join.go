package columns

import (
	"context"
	"fmt"
	"math"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A field is a column of the query's first dataset, or of one that some joins lead to from there.
type field struct {
	via    []hop
	column *table.Column
}

// A hop is one many-to-one join. A row with no match gets NULLs.
type hop struct{ from, key *table.Column }

func (f field) name() string {
	name := fmt.Appendf(nil, " %p", f.column)
	for _, h := range f.via {
		name = fmt.Appendf(name, " %p=%p", h.from, h.key)
	}
	return string(name)
}

// lookupOf returns the two sides of the join that brings a source in. It reports false unless that is
// a LEFT JOIN of a dataset on one column, which equals a column of the same type in an earlier source.
func lookupOf(s *rel.Source) (from, key rel.Ref, ok bool) {
	if s.Dataset == nil || s.Join != rel.LeftJoin || s.On == nil || s.On.Op != rel.Equal {
		return from, key, false
	}
	from, key = s.On.Args[0].Ref, s.On.Args[1].Ref
	if from.Source == s {
		from, key = key, from
	}
	earlier := s.Owner.From[:slices.Index(s.Owner.From, s)]
	return from, key, key.Source == s && slices.Contains(earlier, from.Source) &&
		from.Column() != nil && key.Column() != nil && from.Column().Type == key.Column().Type
}

// fieldOf takes a stored column of a query whose joins are all lookups.
func fieldOf(r rel.Ref) field {
	f := field{column: r.Column()}
	for from, key, ok := lookupOf(r.Source); ok; from, key, ok = lookupOf(from.Source) {
		f.via = slices.Insert(f.via, 0, hop{from.Column(), key.Column()})
	}
	return f
}

// matches holds, for each row of a dataset, the row that a join leads to, or -1.
type matches []int32

func (m matches) bytes() int64 { return 4 * int64(len(m)) }

// matches declines a key that is not unique.
func (e *Engine) matches(ctx context.Context, h hop) (matches, error) {
	return cached(ctx, e, "matches"+field{via: []hop{h}}.name(), func() (matches, error) {
		from, err := e.codedField(ctx, field{column: h.from}, "")
		if err != nil {
			return nil, err
		}
		keys, err := e.codedField(ctx, field{column: h.key}, "")
		if err != nil {
			return nil, err
		}
		rowOf := make(map[table.Value]int32, len(keys.values))
		for row, code := range keys.codes {
			key := joinKey(keys.values[code])
			if rowOf[key] != 0 {
				return nil, ErrDeclined
			} else if code != 0 {
				rowOf[key] = int32(row) + 1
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
func follow[T uint32 | float64](ctx context.Context, e *Engine, path []hop, values []T, null T) ([]T, error) {
	for _, h := range slices.Backward(path) {
		m, err := e.matches(ctx, h)
		if err != nil {
			return nil, err
		}
		carried := make([]T, len(m))
		for row, match := range m {
			carried[row] = null
			if match >= 0 {
				carried[row] = values[match]
			}
		}
		values = carried
	}
	return values, nil
}
