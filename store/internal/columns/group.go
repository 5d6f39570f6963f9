package columns

import (
	"errors"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// groups are the result of grouping a flow. Their source holds the keys, and then the measures.
type groups struct {
	*source
	*grouping
	matched      int64 // rows in all of them
	accumulators []accumulator
}

// A grouping is the keys and the measures of a GROUP BY, prepared for a flow.
type grouping struct {
	flow     *flow
	keyExprs []*rel.Expr
	keys     []*operand
	measures []*measure
}

// group folds the rows of a flow. A measure is an aggregate, or else a column that each group has only one value of.
func (r *Run) group(f *flow, keys, measures []*rel.Expr) (*groups, error) {
	g, err := newGrouping(f, keys, measures)
	if errors.Is(err, errSeveralSources) {
		f, err = f.flattened()
		if err == nil {
			g, err = newGrouping(f, keys, measures)
		}
	}
	if err != nil {
		return nil, err
	}
	found, err := g.run(f.cores())
	// Where the order of its terms shows in a sum, they are added again on one core, as SQLite adds them.
	if err == nil && f.cores() > 1 && slices.ContainsFunc(found.accumulators, dependsOnOrder) {
		return g.run(1)
	}
	return found, err
}

func newGrouping(f *flow, keys, measures []*rel.Expr) (*grouping, error) {
	if slices.ContainsFunc(slices.Concat(keys, measures), carriesMore) {
		return nil, errCollation
	}
	operands, err := f.operands(keys)
	if err != nil {
		return nil, err
	}
	g := &grouping{flow: f, keyExprs: keys, keys: operands}
	for _, e := range measures {
		m, err := f.measure(e)
		if err != nil {
			return nil, err
		}
		g.measures = append(g.measures, m)
	}
	return g, nil
}

// A tally is the groups in one core's share of the rows.
type tally struct {
	*vector.Numbering
	accumulators []accumulator
	matched      int64

	meter         meter
	columns       [][]int64
	numbers, some [blockRows]int32
}

func (g *grouping) newTally(rows int) *tally {
	var domains []vector.Domain
	for _, key := range g.keys {
		domains = append(domains, key.Domain)
	}
	t := &tally{Numbering: vector.NewNumbering(domains, rows), meter: meter{run: g.flow.Run}}
	for _, m := range g.measures {
		a := m.newAccumulator(t.Most(), rows)
		if t.Most() <= rows/4 { // most keys are likely to occur, so room for all spares copying
			a.grow(t.Most())
		}
		t.accumulators = append(t.accumulators, a)
	}
	if len(g.keys) == 0 { // there is one group, even of no rows
		t.Add(nil, t.numbers[:], make([]int64, blockRows))
	}
	return t
}

// grow makes room for the groups that there are now.
func (t *tally) grow() error {
	bytes := t.Bytes()
	for _, a := range t.accumulators {
		bytes += a.grow(t.Len())
	}
	return t.meter.reach(bytes)
}

func (t *tally) add(g *grouping, b *batch) error {
	t.matched += int64(b.size)
	numbers := t.numbers[:b.size]
	if len(g.keys) > 0 {
		t.columns = b.evalAll(g.keys, t.columns)
		t.Add(t.columns, numbers, b.packing(t.Numbering))
	}
	if err := t.grow(); err != nil {
		return err
	}
	for i, m := range g.measures {
		m.add(t.accumulators[i], b, numbers, t.some[:])
	}
	return nil
}

// merge takes in the groups of another tally.
func (t *tally) merge(r *Run, other *tally) error {
	into := make([]int32, other.Len()+1)
	err := InBlocks(r.ctx, other.Len(), 1, func(_, first, end int) error {
		t.AddFrom(other.Numbering, first+1, into[first+1:end+1])
		return nil
	})
	if err == nil {
		err = t.grow()
	}
	for i := 0; i < len(t.accumulators) && err == nil; i++ {
		err = t.accumulators[i].merge(r, other.accumulators[i], into)
	}
	t.matched += other.matched
	return err
}

func (g *grouping) run(cores int) (*groups, error) {
	f := g.flow
	tallies := make([]*tally, cores)
	for share := range tallies {
		tallies[share] = g.newTally(int(min(f.estimate, float64(f.mostRows()))) / cores)
		if err := tallies[share].grow(); err != nil {
			return nil, err
		}
	}
	err := f.run(cores, func(share int, b *batch) error { return tallies[share].add(g, b) })
	whole := tallies[0]
	for i := 1; i < cores && err == nil; i++ {
		err = whole.merge(f.Run, tallies[i])
	}
	if err != nil {
		return nil, err
	}
	var held values
	for i, key := range g.keyExprs {
		v := whole.Vector(i)
		if v.HasTwins() {
			return nil, errTwins
		}
		held.add(key, v)
	}
	s, err := g.sourceOf(held, whole.accumulators, whole.Len())
	return &groups{s, g, whole.matched, whole.accumulators}, err
}

// sourceOf returns the source of so many groups, with the measures added to what it holds.
func (g *grouping) sourceOf(held values, accumulators []accumulator, count int) (*source, error) {
	for i, a := range accumulators {
		v, err := a.result(g.flow.Run)
		if err != nil {
			return nil, err
		}
		held.add(g.measures[i].expr, v)
	}
	return held.source(count), g.flow.spend(8 * count * len(held.exprs))
}

// total returns the source of one group that has the rows of all.
func (g *groups) total() (*source, error) {
	into := slices.Repeat([]int32{1}, g.rows+1)
	totals := make([]accumulator, len(g.measures))
	for i, m := range g.measures {
		totals[i] = m.newAccumulator(1, int(g.matched))
		totals[i].grow(1)
		if err := totals[i].merge(g.flow.Run, g.accumulators[i], into); err != nil {
			return nil, err
		}
		if dependsOnOrder(totals[i]) {
			return nil, errOrder
		}
	}
	return g.sourceOf(values{}, totals, 1)
}
