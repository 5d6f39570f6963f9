package columns

import (
	"reckon/store/internal/vector"
)

// An index finds the rows of a source by the values of some keys.
type index struct {
	*sets
	all buckets
}

func (x *index) bytes() int { return x.sets.bytes() + 4*(len(x.all.rows)+len(x.all.ends)) }

// buckets hold rows by the numbers of their keys, each in the order of the source.
type buckets struct {
	rows []int32
	// ends says where each number's rows end. If it is nil, no key repeats, and rows has the row of each number, or 0.
	ends []int32
	size int // rows in all
}

// index returns that of some vectors of so many rows, which will be searched about so many times.
func (r *Run) index(keys []*vector.Vector, rows, lookups int) (*index, error) {
	return cached(r.ctx, r.engine, nameFrom("index", namesOf(keys)...), func() (*index, error) {
		s, err := r.numberFor(keys, rows, lookups)
		if err != nil {
			return nil, err
		}
		return &index{s, s.buckets(vector.Sequence(rows))}, r.spend(8 * rows)
	})
}

// buckets sorts some rows by the numbers of their sets.
func (s *sets) buckets(rows []int32) buckets {
	next, repeats := make([]int32, s.Len()+1), false
	for _, row := range rows {
		repeats = repeats || next[s.numbers[row]] != 0
		next[s.numbers[row]] = row
	}
	if !repeats {
		return buckets{rows: next, size: len(rows)}
	}
	clear(next)
	for _, row := range rows {
		next[s.numbers[row]]++
	}
	before := int32(0)
	for number, count := range next {
		next[number], before = before, before+count
	}
	sorted := make([]int32, len(rows))
	for _, row := range rows {
		number := s.numbers[row]
		sorted[next[number]] = row
		next[number]++
	}
	return buckets{rows: sorted, ends: next, size: len(rows)}
}

// of returns the rows whose keys have a number.
func (b *buckets) of(number int32) []int32 {
	switch {
	case number == 0:
		return nil
	case b.ends != nil:
		return b.rows[b.ends[number-1]:b.ends[number]]
	default:
		return b.rows[number:][:vector.One(b.rows[number] != 0)]
	}
}

// alikeKeys returns an operand and a vector with the values of the given ones, whose words are equal just
// where those are.
func (f *frame) alikeKeys(sought *operand, keys *vector.Vector) (*operand, *vector.Vector, error) {
	own := f.frameOf(nil).column(0, keys)
	converted, sought, err := f.alike(own, sought)
	if err != nil || converted.Kind == keys.Kind { // texts keep their codes too
		return sought, keys, err
	}
	keys, err = f.materialize(converted, keys.Rows())
	if err == nil && keys.Kind == vector.Text { // all are NULL
		keys.Texts = sought.Texts
	}
	return sought, keys, err
}
