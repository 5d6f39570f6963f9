package columns

import (
	"context"
	"math"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/stats"
	"reckon/store/table"
)

// An accumulator computes one aggregate for every group, over one core's share of the rows.
type accumulator interface {
	// add takes a block of rows and the group of each.
	add(rows, groups []uint32)
	// finish takes in the other cores' accumulators, and returns how to get a group's value.
	finish(others []accumulator) func(group uint32) table.Value
}

// A totaler is an accumulator whose groups hold all that is needed for the value over all rows.
type totaler interface {
	// fold, called after finish, merges all groups into the first.
	fold()
}

// accumulator prepares an aggregate, leaving its filter to the caller. A count must have no argument, unless it is distinct.
func (e *Engine) accumulator(ctx context.Context, a *rel.Expr, g *groups) (accumulator, error) {
	switch {
	case a.Name == "count" && len(a.Args) == 0:
		return make(counter, g.count), nil
	case len(a.Args) != 1 || len(a.OrderBy) > 0:
		return nil, ErrDeclined
	case a.Name == "count":
		return e.distincts(ctx, a.Args[0], g)
	case a.IsCall("min", "max"):
		o, err := e.ordered(ctx, a.Args[0])
		x := &extremes{o, 1, slices.Repeat([]float64{math.NaN()}, g.count)}
		if a.Name == "max" {
			x.sign = -1
		}
		return x, err
	case a.Distinct || !a.IsCall("sum", "avg", "median"):
		return nil, ErrDeclined
	}
	o, err := e.operand(ctx, a.Args[0])
	switch {
	case err != nil:
		return nil, err
	case o.date:
		return nil, ErrDeclined
	case a.Name == "median":
		return &medians{o, make([][]float64, g.count)}, e.afford(16 * g.rows)
	case o.whole && o.bound*float64(g.rows) >= 1<<62: // it may overflow, which SQLite reports
		return nil, ErrDeclined
	default:
		return &sums{o, a.Name == "avg", g.totals()}, nil
	}
}

type counter []int64

func (c counter) add(_, groups []uint32) {
	if len(c) == 1 {
		c[0] += int64(len(groups))
		return
	}
	for _, group := range groups {
		c[group]++
	}
}

func (c counter) finish(others []accumulator) func(uint32) table.Value {
	for _, other := range others {
		for group, n := range other.(counter) {
			c[group] += n
		}
	}
	return func(group uint32) table.Value { return table.Int(c[group]) }
}

func (c counter) fold() {
	for _, n := range c[1:] {
		c[0] += n
	}
}

type total struct {
	sum   stats.Sum
	count int64
}

func (t total) plus(v float64) total {
	if math.IsNaN(v) {
		return t
	}
	return total{t.sum.Plus(v), t.count + 1}
}

func (t total) merged(other total) total {
	return total{t.sum.Merged(other.sum), t.count + other.count}
}

type sums struct {
	*operand
	average bool
	totals  []total
}

func (s *sums) add(rows, groups []uint32) {
	if len(s.totals) == 1 { // a lone total can stay in the processor's registers
		t := s.totals[0]
		for _, v := range s.at(rows) {
			t = t.plus(v)
		}
		s.totals[0] = t
		return
	}
	totals := s.totals
	for i, v := range s.at(rows) {
		totals[groups[i]] = totals[groups[i]].plus(v)
	}
}

func (s *sums) finish(others []accumulator) func(uint32) table.Value {
	for _, other := range others {
		for group, t := range other.(*sums).totals {
			s.totals[group] = s.totals[group].merged(t)
		}
	}
	return func(group uint32) table.Value {
		switch t := s.totals[group]; {
		case t.count == 0:
			return table.Value{}
		case s.average:
			return table.Real(t.sum.Value() / float64(t.count))
		case s.whole:
			return table.Int(t.sum.Int())
		default:
			return table.Real(t.sum.Value())
		}
	}
}

// cancelled reports whether the value of one of the first groups depends on the order in which its terms were added.
func (s *sums) cancelled(groups int) bool {
	return !s.whole && slices.ContainsFunc(s.totals[:groups], func(t total) bool { return t.sum.Cancelled() })
}

func (s *sums) fold() {
	for _, t := range s.totals[1:] {
		s.totals[0] = s.totals[0].merged(t)
	}
}

type extremes struct {
	*operand
	sign float64 // 1 finds the least, -1 the greatest
	best []float64
}

func (x *extremes) offer(group int, v float64) {
	if best := x.best[group]; x.sign*v < x.sign*best || math.IsNaN(best) {
		x.best[group] = v
	}
}

func (x *extremes) add(rows, groups []uint32) {
	for i, v := range x.at(rows) {
		x.offer(int(groups[i]), v)
	}
}

func (x *extremes) finish(others []accumulator) func(uint32) table.Value {
	for _, other := range others {
		for group, v := range other.(*extremes).best {
			x.offer(group, v)
		}
	}
	return func(group uint32) table.Value { return x.value(x.best[group]) }
}

func (x *extremes) fold() {
	for _, v := range x.best[1:] {
		x.offer(0, v)
	}
}

type medians struct {
	*operand
	values [][]float64
}

func (m *medians) add(rows, groups []uint32) {
	for i, v := range m.at(rows) {
		if !math.IsNaN(v) {
			m.values[groups[i]] = append(m.values[groups[i]], v)
		}
	}
}

func (m *medians) finish(others []accumulator) func(uint32) table.Value {
	middles := make([]float64, len(m.values))
	for group, values := range m.values {
		for _, other := range others {
			values = append(values, other.(*medians).values[group]...)
		}
		middles[group] = math.NaN()
		if len(values) > 0 {
			middles[group] = stats.Quantile(values, 0.5)
		}
	}
	return func(group uint32) table.Value { return table.Real(middles[group]) }
}

// distincts marks which pairs of a group and a value occur.
type distincts struct {
	groups *groups
	of     *coded
	pairs  *grouping
	seen   []bool
}

func (e *Engine) distincts(ctx context.Context, of *rel.Expr, g *groups) (accumulator, error) {
	c, err := e.coded(ctx, of)
	if err != nil {
		return nil, err
	}
	pairs, err := e.grouping(ctx, append(slices.Clip(g.keys), of))
	if err != nil {
		return nil, err
	}
	return &distincts{g, c, pairs, make([]bool, len(pairs.sample))}, nil
}

func (d *distincts) add(rows, _ []uint32) {
	for _, row := range rows {
		d.seen[d.pairs.ids[row]] = true
	}
}

func (d *distincts) finish(others []accumulator) func(uint32) table.Value {
	counts := make(counter, d.groups.count)
	for pair, row := range d.pairs.sample {
		seen := d.seen[pair]
		for _, other := range others {
			seen = seen || other.(*distincts).seen[pair]
		}
		if seen && d.of.codes[row] != 0 {
			counts[d.groups.of(row)]++
		}
	}
	return counts.finish(nil)
}
