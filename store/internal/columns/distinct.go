package columns

import (
	"context"
	"hash/maphash"
	"math"
	"math/bits"

	"reckon/store/table"
)

type count int

func (count) bytes() int64 { return 8 }

// Distinct returns how many different values a column has, or ErrDeclined. Numbers
// and dates often differ in every row, so they are counted without building a dictionary.
func (e *Engine) Distinct(ctx context.Context, column *table.Column) (int, error) {
	f := field{column: column}
	n, err := cached(ctx, e, "distinct"+f.name(), func() (count, error) {
		if column.Type == table.String {
			c, err := e.codedField(ctx, f, "")
			if err != nil {
				return 0, err
			}
			return count(len(c.values) - 1), nil
		}
		n, err := e.numbers(ctx, f)
		if err != nil {
			return 0, err
		}
		return e.countDistinct(ctx, n.values)
	})
	return int(n), err
}

// countDistinct uses a hash table that never grows, and so takes half the time of a map.
func (e *Engine) countDistinct(ctx context.Context, values []float64) (n count, err error) {
	size := uint64(len(values) + len(values)/2 + 1)
	if err := e.afford(8 * int(size)); err != nil {
		return 0, err
	}
	slots, seed := make([]uint64, size), maphash.MakeSeed()
	err = InBlocks(ctx, len(values), 1, func(_, first, end int) error {
		for _, v := range values[first:end] {
			if math.IsNaN(v) {
				continue
			}
			key := ^math.Float64bits(v + 0) // only a NaN would give 0, which marks a free slot
			at, _ := bits.Mul64(maphash.Comparable(seed, key), size)
			for slots[at] != 0 && slots[at] != key {
				if at++; at == size {
					at = 0
				}
			}
			if slots[at] == 0 {
				slots[at] = key
				n++
			}
		}
		return nil
	})
	return n, err
}
