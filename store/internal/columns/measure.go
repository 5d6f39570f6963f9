package columns

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/stats"
	"reckon/store/internal/vector"
)

// A measure is an aggregate that is ready to be worked out.
type measure struct {
	expr   *rel.Expr
	of     *operand
	second *operand // the other argument of a statistic such as corr, or nil
	filter *operand // or nil
	plain  func() accumulator
}

// An accumulator works out one aggregate for each group. Group 0 takes the rows that belong in none.
type accumulator interface {
	// grow sets the number of the last group, which no row may have passed. It returns the bytes that are taken by now.
	grow(groups int) int
	// add takes the words of some rows, and the group of each.
	add(groups []int32, words []int64)
	// merge adds each group of another accumulator of the same kind to the one
	// that into has for it, in ascending order.
	merge(r *Run, other accumulator, into []int32) error
	result(r *Run) (*vector.Vector, error)
}

// measure prepares a call of an aggregate, or a column that stands beside one.
func (f *frame) measure(e *rel.Expr) (m *measure, err error) {
	m = &measure{expr: e, of: integer(1)}
	switch {
	case e.Op == rel.Column:
		m.of, err = f.operand(e)
		m.plain = func() accumulator { return &determined{Domain: m.of.Domain} }
		return m, err
	case len(e.OrderBy) > 0 || !e.IsCall("count", "sum", "total", "avg", "min", "max") && f.statistic(e) == nil:
		return nil, refusal("the arrays lack the aggregate " + e.Name)
	case len(e.Args) > 0:
		m.of, err = f.operand(e.Args[0])
	}
	if err == nil && len(e.Args) == 2 && e.Name != "percentile_cont" {
		m.second, err = f.operand(e.Args[1])
		if err == nil {
			m.second, err = asReal(m.second)
		}
	}
	if err == nil && e.Filter != nil {
		m.filter, err = f.condition(e.Filter)
	}
	if err != nil {
		return nil, err
	}
	m.plain, err = f.accumulatorOf(e, m.of.Domain)
	return m, err
}

func (f *frame) accumulatorOf(e *rel.Expr, d vector.Domain) (func() accumulator, error) {
	switch {
	case e.Name == "count":
		return func() accumulator { return &counts{Domain: d} }, nil
	case e.IsCall("min", "max"):
		ranks, err := f.ranksIfFew(d)
		return func() accumulator { return newExtremes(d, ranks, e.Name == "max") }, err
	case d.Kind == vector.Text:
		return nil, errMixed
	case e.IsCall("sum", "total", "avg") && d.IsWhole():
		return func() accumulator { return &wholeSums{name: e.Name, largest: d.Largest()} }, nil
	case e.IsCall("sum", "total", "avg"):
		return func() accumulator { return &realSums{name: e.Name, Domain: d} }, nil
	}
	return func() accumulator { return &samples{Domain: d, statistic: f.statistic(e)} }, nil
}

// statistic returns the function behind an aggregate that needs all the values of its group, or nil.
func (f *frame) statistic(e *rel.Expr) func(values []float64) float64 {
	fraction := 0.5
	switch {
	case e.Name == "percentile_cont" && len(e.Args) == 2 && e.Args[1].Op == rel.Literal && e.Args[1].Value.IsNumber():
		fraction = e.Args[1].Value.Float()
	case e.Name != "median":
		return f.engine.sqlite.Statistic(e.Name, len(e.Args))
	}
	if fraction < 0 || fraction > 1 {
		return nil
	}
	return func(values []float64) float64 { return stats.Quantile(values, fraction) }
}

// newAccumulator returns one for at most so many groups, which is likely to get so many rows.
func (m *measure) newAccumulator(mostGroups, rows int) accumulator {
	if !m.expr.Distinct {
		return m.plain()
	}
	domains := []vector.Domain{m.of.Domain, {Kind: vector.Int, Low: 1, High: int64(mostGroups)}}
	if mostGroups == 1 {
		domains = domains[:1]
	}
	return &distincts{pairs: vector.NewNumbering(domains, rows), plain: m.plain, isSplit: mostGroups > 1}
}

// add gives an accumulator the rows of a batch, which are in these groups.
func (m *measure) add(a accumulator, b *batch, groups, scratch []int32) {
	b.used = 0
	if m.filter != nil {
		for i, truth := range m.filter.eval(b) {
			scratch[i] = groups[i] * int32(vector.One(truth == 1))
		}
		groups = scratch[:len(groups)]
	}
	switch _, isSum := a.(*realSums); {
	case isSum:
		a.add(groups, m.of.loosely()(b))
	case m.second != nil:
		a.(*samples).addPairs(groups, m.of.eval(b), m.second.eval(b))
	default:
		a.add(groups, m.of.eval(b))
	}
}

// extended returns a list with an element for each group, from 0 on. The new ones are zero.
func extended[T any](list []T, groups int) []T {
	return vector.Grow(list, groups+1-len(list))[:groups+1]
}

// distincts pass each value of a group to another accumulator only once.
type distincts struct {
	pairs   *vector.Numbering // of a value and, if they are split into several, its group
	isSplit bool
	plain   func() accumulator
	groups  int
	numbers [blockRows]int32
	words   [4 * blockRows]int64
}

func (d *distincts) grow(groups int) int {
	d.groups = groups
	return d.pairs.Bytes()
}

func (d *distincts) add(groups []int32, words []int64) {
	if !d.isSplit && !slices.Contains(groups, 0) {
		d.pairs.Add([][]int64{words}, d.numbers[:len(groups)], d.words[:])
		return
	}
	inGroups, values, count := d.words[:blockRows], d.words[blockRows:2*blockRows], 0
	for i, group := range groups {
		inGroups[count], values[count] = int64(group), words[i]
		count += vector.One(group != 0)
	}
	d.pairs.Add([][]int64{values, inGroups}, d.numbers[:count], d.words[2*blockRows:])
}

// each passes the pairs to add in blocks, with each group changed as into says, unless that is nil.
func (d *distincts) each(r *Run, into []int32, add func(groups []int32, words []int64)) error {
	words, scratch := d.pairs.Words(0)[1:], make([]int32, blockRows)
	var groups []int64
	if d.isSplit {
		groups = d.pairs.Words(1)[1:]
	} else {
		groups = slices.Repeat([]int64{1}, len(words))
	}
	return InBlocks(r.ctx, len(groups), 1, func(_, first, end int) error {
		for i, group := range groups[first:end] {
			scratch[i] = int32(group)
			if into != nil {
				scratch[i] = into[group]
			}
		}
		add(scratch[:end-first], words[first:end])
		return nil
	})
}

func (d *distincts) merge(r *Run, other accumulator, into []int32) error {
	return other.(*distincts).each(r, into, d.add)
}

func (d *distincts) result(r *Run) (*vector.Vector, error) {
	if d.pairs.Domain(0).Kind == vector.Mixed && d.pairs.Vector(0).HasTwins() {
		return nil, errTwins
	}
	a := d.plain()
	a.grow(d.groups)
	if err := d.each(r, nil, a.add); err != nil {
		return nil, err
	}
	if dependsOnOrder(a) {
		return nil, errOrder
	}
	return a.result(r)
}
