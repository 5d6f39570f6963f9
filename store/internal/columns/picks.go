package columns

import (
	"slices"

	"reckon/store/internal/vector"
)

// The accumulators here pick among a group's values.

// extremes give the min or the max.
type extremes struct {
	vector.Domain
	ranks    []int64 // of a text's codes, or nil
	compare  func(a, b int64) int
	sign     int // of the comparison of a better value with the best so far
	best     []int64
	hasTwins bool // an integer and a real tied, of which SQLite gives the one that it met first
}

// ranksIfFew returns the rank of each code of a text whose values repeat so
// often that it pays to sort them, or else nil.
func (f *frame) ranksIfFew(d vector.Domain) ([]int64, error) {
	if d.Kind != vector.Text || 16*d.Texts.Len() > f.mostRows() {
		return nil, nil
	}
	order, err := d.Texts.Order(f.ctx)
	if err != nil {
		return nil, err
	}
	return order.Ranks, nil
}

func newExtremes(d vector.Domain, ranks []int64, isMax bool) *extremes {
	return &extremes{Domain: d, ranks: ranks, compare: d.Comparer(), sign: 2*vector.One(isMax) - 1}
}

func (x *extremes) grow(groups int) int {
	known := len(x.best)
	x.best = extended(x.best, groups)
	for group := known; group <= groups; group++ {
		x.best[group] = x.Null()
	}
	return 8 * cap(x.best)
}

func (x *extremes) add(groups []int32, words []int64) {
	best, null, kind, isMax := x.best, x.Null(), x.Kind, x.sign > 0
	for i, group := range groups {
		switch word, old := words[i], best[group]; {
		case word == null || word == old:
		case old == null:
			best[group] = word
		case kind == vector.Int:
			if word > old == isMax {
				best[group] = word
			}
		case x.ranks != nil:
			if x.ranks[word] > x.ranks[old] == isMax {
				best[group] = word
			}
		case kind == vector.Real:
			if vector.Float(word) > vector.Float(old) == isMax {
				best[group] = word
			}
		default:
			side := x.compare(word, old)
			x.hasTwins = x.hasTwins || side == 0
			if side == x.sign {
				best[group] = word
			}
		}
	}
}

func (x *extremes) merge(_ *Run, other accumulator, into []int32) error {
	from := other.(*extremes)
	x.add(into[1:], from.best[1:])
	x.hasTwins = x.hasTwins || from.hasTwins
	return nil
}

func (x *extremes) result(*Run) (*vector.Vector, error) {
	if x.hasTwins {
		return nil, errTwins
	}
	return vector.Compact(x.Kind, slices.Clone(x.best), x.Texts), nil
}

// determined gives the value of a column that is no key.
// SQLite reads that from any one row of the group, so all must agree.
type determined struct {
	vector.Domain
	words   []int64
	seen    []bool
	differs bool
}

func (d *determined) grow(groups int) int {
	d.words, d.seen = extended(d.words, groups), extended(d.seen, groups)
	return 9 * cap(d.words)
}

func (d *determined) add(groups []int32, words []int64) {
	for i, group := range groups {
		d.differs = d.differs || d.seen[group] && d.words[group] != words[i]
		d.words[group], d.seen[group] = words[i], true
	}
}

func (d *determined) merge(_ *Run, other accumulator, into []int32) error {
	from := other.(*determined)
	d.differs = d.differs || from.differs
	for group := 1; group < len(into); group++ {
		if from.seen[group] {
			d.add(into[group:group+1], from.words[group:])
		}
	}
	return nil
}

func (d *determined) result(*Run) (*vector.Vector, error) {
	if d.differs || slices.Contains(d.seen[1:], false) { // with no row, it may be NULL or a subquery's constant
		return nil, errBareColumn
	}
	return vector.Compact(d.Kind, slices.Clone(d.words), d.Texts), nil
}
