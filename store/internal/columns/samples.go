package columns

import (
	"context"

	"reckon/store/internal/vector"
)

// samples give a statistic, such as the median, that needs all the values of a group. They keep them in their order.
type samples struct {
	vector.Domain
	statistic func(values []float64) float64
	values    [][]float64
	count     int
}

func (s *samples) grow(groups int) int {
	s.values = extended(s.values, groups)
	return 24*cap(s.values) + 16*s.count
}

func (s *samples) float(word int64) float64 {
	if s.IsWhole() {
		return float64(word)
	}
	return vector.MixedFloat(word)
}

func (s *samples) add(groups []int32, words []int64) {
	for i, group := range groups {
		if words[i] != vector.Null && group != 0 {
			s.values[group] = append(vector.Grow(s.values[group], 1), s.float(words[i]))
		}
	}
	s.count += len(groups)
}

// addPairs is like add for a statistic of two arguments, the second of which is real.
func (s *samples) addPairs(groups []int32, words, seconds []int64) {
	for i, group := range groups {
		if words[i] != vector.Null && seconds[i] != vector.Null && group != 0 {
			s.values[group] = append(vector.Grow(s.values[group], 2), s.float(words[i]), vector.Float(seconds[i]))
		}
	}
	s.count += 2 * len(groups)
}

func (s *samples) merge(_ *Run, other accumulator, into []int32) error {
	from := other.(*samples)
	for group := 1; group < len(into); group++ {
		s.values[into[group]] = append(s.values[into[group]], from.values[group]...)
	}
	s.count += from.count
	return nil
}

func (s *samples) result(r *Run) (*vector.Vector, error) {
	words, shares := make([]int64, len(s.values)), Shares(s.count)
	err := inParallel(r.ctx, shares, func(ctx context.Context, share int) error {
		for group := 1 + share; group < len(words) && ctx.Err() == nil; group += shares {
			words[group] = vector.Null
			if values := s.values[group]; len(values) > 0 {
				words[group] = vector.Word(s.statistic(values))
			}
		}
		return context.Cause(ctx)
	})
	return vector.New(vector.Real, words, nil), err
}
