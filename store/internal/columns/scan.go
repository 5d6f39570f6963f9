package columns

import (
	"context"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// gather returns the values at rows, which ascend. It copies them to scratch only if rows has gaps.
func gather[T uint32 | float64](values []T, rows []uint32, scratch []T) []T {
	if n := len(rows); n > 0 && int(rows[n-1]-rows[0]) == n-1 {
		return values[rows[0]:][:n]
	}
	scratch = scratch[:len(rows)]
	for i, row := range rows {
		scratch[i] = values[row]
	}
	return scratch
}

// block fills rows with the numbers from first up to end.
func block(rows []uint32, first, end int) []uint32 {
	rows = rows[:end-first]
	for i := range rows {
		rows[i] = uint32(first + i)
	}
	return rows
}

// findings are what a scan gives.
type findings struct {
	matched int64                            // rows
	seen    []bool                           // for each group, whether any of them is in it
	values  []func(group uint32) table.Value // of each aggregate

	accumulators []accumulator
}

// fold merges all groups into the first, and reports whether every aggregate could.
func (f *findings) fold() bool {
	for _, a := range f.accumulators {
		t, ok := a.(totaler)
		if !ok || len(f.seen) == 0 {
			return false
		}
		t.fold()
	}
	return !f.cancelled(1)
}

// cancelled reports whether a sum in one of the first groups depends on the order of its terms, as that of a balanced ledger does.
func (f *findings) cancelled(groups int) bool {
	return slices.ContainsFunc(f.accumulators, func(a accumulator) bool {
		s, isSum := a.(*sums)
		return isSum && s.cancelled(groups)
	})
}

// A worker aggregates one core's share of the rows.
type worker struct {
	findings
	where   filter
	filters []filter // of each aggregate, or nil

	rows, groups, ownRows, ownGroups [blockRows]uint32
}

func (e *Engine) worker(ctx context.Context, where *rel.Expr, aggregates []*rel.Expr, g *groups) (w *worker, err error) {
	w = &worker{filters: make([]filter, len(aggregates))}
	w.seen, w.accumulators = make([]bool, g.count), make([]accumulator, len(aggregates))
	if w.where, err = e.filter(ctx, where); err != nil {
		return nil, err
	}
	for i, a := range aggregates {
		own := a.Filter
		if a.Name == "count" && len(a.Args) == 1 && !a.Distinct {
			if counted := a.Args[0]; counted.Op != rel.Literal || counted.IsNull() {
				own = rel.All(own, rel.Negation(rel.NewIsNull(counted)))
			}
			a = rel.NewCall("count")
		}
		if own != nil {
			if w.filters[i], err = e.filter(ctx, own); err != nil {
				return nil, err
			}
		}
		if w.accumulators[i], err = e.accumulator(ctx, a, g); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *worker) add(first, end int, g *groups) {
	rows := w.where(block(w.rows[:], first, end))
	groups := g.lookUp(rows, w.groups[:])
	w.matched += int64(len(rows))
	if seen := w.seen; len(g.keys) > 0 {
		for _, group := range groups {
			seen[group] = true
		}
	}
	for i, a := range w.accumulators {
		if w.filters[i] == nil {
			a.add(rows, groups)
		} else {
			own := w.filters[i](w.ownRows[:copy(w.ownRows[:], rows)])
			a.add(own, g.lookUp(own, w.ownGroups[:]))
		}
	}
}

// scan aggregates the rows, shared among the cores. Where the order of the terms shows in
// a sum, it reads them again on one core, in the order in which SQLite adds them.
func (e *Engine) scan(ctx context.Context, where *rel.Expr, aggregates []*rel.Expr, g *groups) (*findings, error) {
	cores := Shares(g.rows)
	found, err := e.scanOn(ctx, cores, where, aggregates, g)
	if err == nil && cores > 1 && found.cancelled(g.count) {
		return e.scanOn(ctx, 1, where, aggregates, g)
	}
	return found, err
}

func (e *Engine) scanOn(ctx context.Context, cores int, where *rel.Expr, aggregates []*rel.Expr, g *groups) (*findings, error) {
	workers := make([]*worker, cores)
	err := e.afford(g.count * (1 + 24*len(aggregates)) * len(workers))
	for i := 0; i < len(workers) && err == nil; i++ {
		workers[i], err = e.worker(ctx, where, aggregates, g)
	}
	if err == nil {
		err = InBlocks(ctx, g.rows, len(workers), func(share, first, end int) error {
			workers[share].add(first, end, g)
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	all := &workers[0].findings
	for _, w := range workers[1:] {
		all.matched += w.matched
		for group, seen := range w.seen {
			all.seen[group] = all.seen[group] || seen
		}
	}
	for i := range aggregates {
		var others []accumulator
		for _, w := range workers[1:] {
			others = append(others, w.accumulators[i])
		}
		all.values = append(all.values, workers[0].accumulators[i].finish(others))
	}
	return all, nil
}
