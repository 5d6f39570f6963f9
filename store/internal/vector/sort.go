package vector

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// Sequence returns the numbers from 1 to count.
func Sequence(count int) []int32 {
	numbers := make([]int32, count)
	for i := range numbers {
		numbers[i] = int32(i + 1)
	}
	return numbers
}

// A Direction says how a vector is sorted.
type Direction struct{ Descending, NullsLast bool }

// Ranker returns a function that turns words into integers which are in the order of their values, in out.
// NULL gives Null.
func (d Domain) Ranker(ctx context.Context) (func(words, out []int64) []int64, error) {
	switch d.Kind {
	case Text:
		order, err := d.Texts.Order(ctx)
		return func(words, out []int64) []int64 { return LookUp(order.Ranks, words, out) }, err
	case Real, Mixed:
		return func(words, out []int64) []int64 {
			out = out[:len(words)]
			for i, word := range words {
				if n, isInt := Unbox(word); isInt {
					word = Word(float64(n))
				}
				out[i] = Ascending(word)
			}
			return out
		}, nil
	default:
		return func(words, _ []int64) []int64 { return words }, nil
	}
}

// LookUp returns the entry of a table for each code, in out.
func LookUp(table, codes, out []int64) []int64 {
	out = out[:len(codes)]
	for i, code := range codes {
		out[i] = table[code]
	}
	return out
}

// SortKeys returns a number for each row, after a 0 for row 0, that grows in the direction.
// Equal values get equal numbers.
func (v *Vector) SortKeys(ctx context.Context, d Direction) ([]uint64, error) {
	rank, err := v.Ranker(ctx)
	if err != nil {
		return nil, err
	}
	ranks := rank(v.Words(), make([]int64, v.rows+1))
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, r := range ranks {
		if r != Null {
			low, high = min(low, r), max(high, r)
		}
	}
	first, null := uint64(1), uint64(0)
	if d.NullsLast {
		first, null = 0, uint64(high-low)+1
	}
	keys := make([]uint64, len(ranks))
	for row, r := range ranks {
		switch {
		case row == 0:
		case r == Null:
			keys[row] = null
		case d.Descending:
			keys[row] = first + uint64(high-r)
		default:
			keys[row] = first + uint64(r-low)
		}
	}
	return keys, nil
}

// Sort returns so many rows in the order of their keys, of which the first counts most. Ties keep their order.
// It is a radix sort, so it takes time in proportion to the rows.
func Sort(ctx context.Context, count int, keys [][]uint64) ([]int32, error) {
	// An entry has some bits of the keys above its row, so that a pass reads nothing but the entries.
	rowBits := bits.Len(uint(count))
	rowMask := uint64(1)<<rowBits - 1
	entries, spare := make([]uint64, count), make([]uint64, count)
	for i := range entries {
		entries[i] = uint64(i + 1)
	}
	used, isMoved := rowBits, false
	flush := func() error {
		var err error
		entries, spare, err = sortByBits(ctx, entries, spare, rowBits, used)
		for i := range entries {
			entries[i] &= rowMask
		}
		used, isMoved = rowBits, true
		return err
	}
	for _, key := range slices.Backward(keys) {
		if used == rowBits && !isMoved && slices.IsSorted(key[1:]) {
			continue
		}
		for taken, width := 0, bits.Len64(slices.Max(key)); taken < width; {
			for i, entry := range entries {
				entries[i] |= key[entry&rowMask] >> taken << used
			}
			fitting := min(width-taken, 64-used)
			taken, used = taken+fitting, used+fitting
			if used < 64 {
				continue
			}
			if err := flush(); err != nil {
				return nil, err
			}
		}
	}
	err := flush()
	rows := make([]int32, count)
	for i, row := range entries {
		rows[i] = int32(row)
	}
	return rows, err
}

// sortByBits sorts entries by their bits from first up to end, and keeps the order of ties.
// It returns them, and the other slice.
func sortByBits(ctx context.Context, entries, spare []uint64, first, end int) (sorted, other []uint64, err error) {
	const digitBits = 11
	const digitMask = 1<<digitBits - 1
	for shift := first; shift < end && ctx.Err() == nil; shift += digitBits {
		var next [digitMask + 1]int32
		for _, entry := range entries {
			next[entry>>shift&digitMask]++
		}
		before := int32(0)
		for digit, n := range next {
			next[digit], before = before, before+n
		}
		for _, entry := range entries {
			digit := entry >> shift & digitMask
			spare[next[digit]] = entry
			next[digit]++
		}
		entries, spare = spare, entries
	}
	return entries, spare, context.Cause(ctx)
}

// One turns a test into a count without a branch, which the processor could not predict.
func One(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Leading finds the value that is at a place, from 1, once the vector is sorted. It returns the rows that come
// before that value, and those that have it. It is for places near the start, and does not sort the vector.
func (v *Vector) Leading(ctx context.Context, place int, d Direction) (before, level []int32, err error) {
	byValue, null := v.Comparer(), v.Null()
	compare := func(a, b int64) int {
		switch {
		case a == b:
			return 0
		case a == null || b == null:
			return 2*One((a == null) == d.NullsLast) - 1
		case d.Descending:
			return byValue(b, a)
		default:
			return byValue(a, b)
		}
	}
	isNumber, isReal, flip := v.Kind == Int || v.Kind == Real, v.Kind == Real, -int64(One(d.Descending))
	order := func(word int64) int64 {
		if isReal {
			word = Ascending(word)
		}
		return word ^ flip
	}
	// The candidates are the rows that were not behind the limit when they were met. It only moves forward.
	words := v.Words()
	best := slices.Clone(words[1 : place+1])
	limit, candidates := slices.MaxFunc(best, compare), Sequence(place)
	for row := place + 1; row < len(words); row++ {
		if row%checkEvery == 0 && ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		if isNumber && words[row] != Null && limit != Null && order(words[row]) > order(limit) { // as most are
			continue
		}
		side := compare(words[row], limit)
		if side > 0 {
			continue
		}
		candidates = append(Grow(candidates, 1), int32(row))
		if side < 0 {
			best = append(best, words[row])
		}
		if len(best) >= 2*place {
			slices.SortFunc(best, compare)
			best, limit = best[:place], best[place-1]
		}
	}
	slices.SortFunc(best, compare)
	level = candidates[:0]
	for _, row := range candidates {
		if side := compare(words[row], best[place-1]); side < 0 {
			before = append(before, row)
		} else if side == 0 {
			level = append(level, row)
		}
	}
	return before, level, nil
}
