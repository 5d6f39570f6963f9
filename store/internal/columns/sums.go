package columns

import (
	"math"
	"slices"

	"reckon/store/internal/stats"
	"reckon/store/internal/vector"
)

type counts struct {
	vector.Domain
	counts []int64
}

func (c *counts) grow(groups int) int {
	c.counts = extended(c.counts, groups)
	return 8 * cap(c.counts)
}

func (c *counts) add(groups []int32, words []int64) {
	counts, null := c.counts, c.Null()
	for i, word := range words[:len(groups)] {
		counts[groups[i]] += int64(vector.One(word != null))
	}
}

func (c *counts) merge(_ *Run, other accumulator, into []int32) error {
	for group := 1; group < len(into); group++ {
		c.counts[into[group]] += other.(*counts).counts[group]
	}
	return nil
}

func (c *counts) result(*Run) (*vector.Vector, error) {
	return vector.New(vector.Int, c.counts, nil), nil
}

// wholeSums give the sum, total or avg of integers.
type wholeSums struct {
	name    string
	largest float64 // of the terms, in size
	sums    []wholeSum
}

type wholeSum struct{ sum, count int64 }

func (s *wholeSums) grow(groups int) int {
	s.sums = extended(s.sums, groups)
	return 16 * cap(s.sums)
}

func (s *wholeSums) add(groups []int32, words []int64) {
	sums := s.sums
	for i, word := range words[:len(groups)] {
		if word != vector.Null {
			sum := &sums[groups[i]]
			sum.sum += word
			sum.count++
		}
	}
}

func (s *wholeSums) merge(_ *Run, other accumulator, into []int32) error {
	from := other.(*wholeSums).sums
	for group := 1; group < len(into); group++ {
		sum := &s.sums[into[group]]
		sum.sum += from[group].sum
		sum.count += from[group].count
	}
	return nil
}

func (s *wholeSums) result(*Run) (*vector.Vector, error) {
	words, isSum := make([]int64, len(s.sums)), s.name == "sum"
	for group, sum := range s.sums {
		switch {
		case group > 0 && float64(sum.count)*s.largest >= maxInteger: // SQLite reports an overflow on the way
			return nil, errOverflow
		case isSum && sum.count > 0:
			words[group] = sum.sum
		default:
			words[group] = realResult(s.name, float64(sum.sum), sum.count)
		}
	}
	if isSum {
		return vector.New(vector.Int, words, nil), nil
	}
	return vector.New(vector.Real, words, nil), nil
}

// realResult returns the sum, total or avg of so many terms.
func realResult(name string, sum float64, count int64) int64 {
	switch {
	case count == 0 && name != "total":
		return vector.Null
	case name == "avg":
		return vector.Word(sum / float64(count))
	default:
		return vector.Word(sum)
	}
}

// realSums give the sum, total or avg of reals, among which there may be integers.
type realSums struct {
	vector.Domain
	name string
	sums []realSum
	ints []int64 // how many of each group's terms are integers, in a Mixed domain
}

type realSum struct {
	stats.Sum
	count int64
}

func (s *realSums) grow(groups int) int {
	s.sums = extended(s.sums, groups)
	if s.Kind == vector.Mixed {
		s.ints = extended(s.ints, groups)
	}
	return 24*cap(s.sums) + 8*cap(s.ints)
}

// add takes loose words too.
func (s *realSums) add(groups []int32, words []int64) {
	if s.Kind == vector.Mixed {
		var asReals [blockRows]int64
		for i, word := range words {
			_, isInt := vector.Unbox(word)
			s.ints[groups[i]] += int64(vector.One(isInt))
		}
		words = unboxAsReals(words, asReals[:len(words)])
	}
	sums := s.sums
	if len(sums) == 2 && !slices.Contains(groups, 0) { // a lone sum can stay in the processor's registers
		sum, count := sums[1].Sum, sums[1].count
		for _, word := range words[:len(groups)] {
			if term := vector.Float(word); !math.IsNaN(term) {
				sum, count = sum.Plus(term), count+1
			}
		}
		sums[1] = realSum{sum, count}
		return
	}
	for i, word := range words[:len(groups)] {
		if term := vector.Float(word); !math.IsNaN(term) {
			sum := &sums[groups[i]]
			sum.Sum = sum.Plus(term)
			sum.count++
		}
	}
}

func (s *realSums) merge(_ *Run, other accumulator, into []int32) error {
	from := other.(*realSums)
	for group := 1; group < len(into); group++ {
		sum := &s.sums[into[group]]
		*sum = realSum{sum.Merged(from.sums[group].Sum), sum.count + from.sums[group].count}
		if s.ints != nil {
			s.ints[into[group]] += from.ints[group]
		}
	}
	return nil
}

func (s *realSums) result(*Run) (*vector.Vector, error) {
	kind, words := vector.Real, make([]int64, len(s.sums))
	for group := 1; group < len(words); group++ {
		sum := s.sums[group]
		words[group] = realResult(s.name, sum.Value(), sum.count)
		if s.ints == nil {
			continue
		}
		if float64(s.ints[group])*s.Largest() >= vector.MaxBoxed {
			return nil, errOverflow
		}
		if s.name == "sum" && sum.count > 0 && s.ints[group] == sum.count {
			kind, words[group] = vector.Mixed, vector.Box(sum.Int())
		}
	}
	return vector.New(kind, words, nil), nil
}

// dependsOnOrder reports whether the terms of a sum so nearly cancel out that its digits depend on their order.
func dependsOnOrder(a accumulator) bool {
	s, isSum := a.(*realSums)
	return isSum && slices.ContainsFunc(s.sums[1:], func(sum realSum) bool { return sum.Cancelled() })
}
