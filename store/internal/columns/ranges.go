package columns

import (
	"errors"
	"math"
	"sort"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// A join on <, >= or BETWEEN would pair each row with all those that have its keys. Bounds cut them down to a stretch
// that holds all the matches. The conditions are still tested on each pair, so a stretch may be too long,
// but never too short.

// leastBounded is from how many rows for each key a search is quicker than trying them all.
const leastBounded = 8

// A bound is a comparison between something of a step's own source and something of the rows so far.
type bound struct {
	sought  *operand
	isLower bool  // the own value must be at least the sought one, and not at most
	strict  int64 // is 1 if it must not be equal
	// envelope has, for each place in the buckets, the greatest own value up to there, or else the least from there on.
	// So it ascends within each bucket, whatever the rows are sorted by.
	envelope []int64
}

// bound sorts a step's buckets by the first of its comparisons, and gives it a bound for each.
func (p *planner) bound(s *step) error {
	if s.buckets.ends == nil || s.fanOut < leastBounded {
		return nil
	}
	isRange := func(e *rel.Expr) bool { return e.Op.IsComparison() && !e.Op.IsEquality() }
	for _, k := range p.keysOf(s.slot, isRange) {
		own, sought, err := p.ranks(s, k)
		if isDeclined(err) && !errors.Is(err, errMemory) {
			continue
		} else if err != nil {
			return err
		}
		if len(s.bounds) == 0 {
			if err := p.sortBuckets(s, own); err != nil {
				return err
			}
		}
		op := k.Op
		if k.own != k.Args[0] {
			op = op.Mirrored()
		}
		b := bound{
			sought: sought, isLower: op == rel.Greater || op == rel.GreaterOrEqual,
			strict: int64(vector.One(op == rel.Less || op == rel.Greater)),
		}
		b.wrap(&s.buckets, own.Words())
		s.bounds = append(s.bounds, b)
	}
	return p.spend(8 * s.buckets.size * len(s.bounds))
}

// ranks returns the two sides of a comparison as words that are in the order of their values.
func (p *planner) ranks(s *step, k key) (*vector.Vector, *operand, error) {
	sought, err := p.operand(k.sought)
	if err != nil {
		return nil, nil, err
	}
	values, err := p.vectorOf(s.source, k.own)
	if err != nil {
		return nil, nil, err
	}
	own, sought, err := p.comparable(p.frameOf(s.source).column(0, values), rel.Less, sought)
	if err != nil {
		return nil, nil, err
	}
	values, err = p.materialize(own, s.rows)
	return values, sought, err
}

func (p *planner) sortBuckets(s *step, by *vector.Vector) error {
	key, err := by.Take(s.buckets.rows).SortKeys(p.ctx, vector.Direction{})
	if err != nil {
		return err
	}
	places, err := vector.Sort(p.ctx, s.buckets.size, [][]uint64{key})
	if err == nil {
		s.buckets = s.index.buckets(compose(s.buckets.rows, places))
	}
	return err
}

// wrap makes the envelope of the own values, which are given by row. A NULL matches nothing.
func (b *bound) wrap(in *buckets, own []int64) {
	b.envelope = make([]int64, in.size)
	for number := 1; number < len(in.ends); number++ {
		first, end := int(in.ends[number-1]), int(in.ends[number])
		greatest, least := int64(math.MinInt64), int64(vector.Null)
		for place := first; place < end && b.isLower; place++ {
			if word := own[in.rows[place]]; word != vector.Null {
				greatest = max(greatest, word)
			}
			b.envelope[place] = greatest
		}
		for place := end - 1; place >= first && !b.isLower; place-- {
			least = min(least, own[in.rows[place]])
			b.envelope[place] = least
		}
	}
}

// candidates returns the rows that may match the one at a place in a batch. limits has the sought words of each bound.
func (s *step) candidates(number int32, limits [][]int64, place int) []int32 {
	if len(s.bounds) == 0 || number == 0 {
		return s.buckets.of(number)
	}
	first, end := int(s.buckets.ends[number-1]), int(s.buckets.ends[number])
	for i := range s.bounds {
		b, limit := &s.bounds[i], limits[i][place]
		if limit == vector.Null {
			return nil
		}
		envelope := b.envelope[first:end]
		if b.isLower {
			first += sort.Search(len(envelope), func(n int) bool { return envelope[n] >= limit+b.strict })
		} else {
			end = first + sort.Search(len(envelope), func(n int) bool { return envelope[n] >= limit+1-b.strict })
		}
	}
	return s.buckets.rows[first:end]
}
