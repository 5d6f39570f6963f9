package columns

import (
	"context"
	"slices"

	"reckon/store/plan"
	"reckon/store/table"
)

// Run returns the plan's rows and Matched, or ErrDeclined. Each join's key must be unique.
func (e *Engine) Run(ctx context.Context, p plan.Plan) (*table.Result, error) {
	if p.Offset > maxRanked-p.Limit {
		return nil, ErrDeclined
	}
	if p.EachRow {
		return e.list(ctx, p)
	}
	g, err := e.groups(ctx, p)
	if err != nil {
		return nil, err
	}
	aggregates := []plan.Aggregate{{Func: plan.Count}} // tells which groups have rows
	starts := make([]int, len(p.Measures))
	for i, m := range p.Measures {
		starts[i] = len(aggregates)
		plan.Walk(m.Expr, func(e plan.Expr) {
			if a, ok := e.(plan.Aggregate); ok {
				aggregates = append(aggregates, a)
			}
		})
	}
	values, err := e.aggregate(ctx, p.Where, aggregates, g)
	if err != nil {
		return nil, err
	}

	var outputs []func(group uint32) table.Value
	for _, key := range g.columns {
		outputs = append(outputs, func(group uint32) table.Value { return key.values[key.codes[g.sample[group]]] })
	}
	for i, m := range p.Measures {
		outputs = append(outputs, measure(m.Expr, values[starts[i]:]))
	}

	result, best := &table.Result{Columns: p.Names()}, newRanking(p, outputs)
	err = inBlocks(ctx, g.count, 1, func(_, first, end int) error {
		for group := uint32(first); group < uint32(end); group++ {
			if rows := values[0](group).Int(); rows > 0 || len(p.Keys) == 0 {
				result.Matched += rows
				best.offer(group)
			}
		}
		return nil
	})
	for _, group := range best.page() {
		row := make([]table.Value, len(outputs))
		for i, output := range outputs {
			row[i] = output(group)
		}
		result.Rows = append(result.Rows, row)
	}
	return result, err
}

// RunWhole returns every group of a plan whose keys can form at most that many, or ErrDeclined.
func (e *Engine) RunWhole(ctx context.Context, p plan.Plan, most int) (*table.Result, error) {
	p.Limit = 1
	rowBytes := 64 * len(p.Outputs())
	for _, key := range p.Keys {
		c, err := e.coded(ctx, key.Expr)
		if err != nil {
			return nil, err
		}
		if p.Limit *= len(c.values); p.Limit > most {
			return nil, ErrDeclined
		}
		rowBytes += c.text / len(c.values)
	}
	if err := e.afford(p.Limit * rowBytes); err != nil {
		return nil, err
	}
	return e.Run(ctx, p)
}

// measure returns how to compute arithmetic over aggregates, given those from its first on.
func measure(expr plan.Expr, aggregates []func(uint32) table.Value) func(uint32) table.Value {
	if _, plain := expr.(plan.Aggregate); plain {
		return aggregates[0]
	}
	return func(group uint32) table.Value {
		next := -1
		return plan.Evaluate(expr, func(plan.Expr) table.Value {
			next++
			return aggregates[next](group)
		})
	}
}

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

// A worker aggregates one core's share of the rows.
type worker struct {
	where        filter
	filters      []filter // of each aggregate, or nil
	accumulators []accumulator

	rows, groups, ownRows, ownGroups [blockRows]uint32
}

func (e *Engine) worker(ctx context.Context, where plan.All, aggregates []plan.Aggregate, g *groups) (w *worker, err error) {
	w = &worker{filters: make([]filter, len(aggregates)), accumulators: make([]accumulator, len(aggregates))}
	if w.where, err = e.filter(ctx, where); err != nil {
		return nil, err
	}
	for i, a := range aggregates {
		if a.Func == plan.Count && a.Of != nil {
			a.Of, a.Where = nil, append(slices.Clip(a.Where), plan.IsNull{Of: a.Of, Not: true})
		}
		if len(a.Where) > 0 {
			if w.filters[i], err = e.filter(ctx, a.Where); err != nil {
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
	for i, a := range w.accumulators {
		if w.filters[i] == nil {
			a.add(rows, groups)
		} else {
			own := w.filters[i](w.ownRows[:copy(w.ownRows[:], rows)])
			a.add(own, g.lookUp(own, w.ownGroups[:]))
		}
	}
}

// aggregate scans the rows once, and returns how to get each aggregate's value for a group.
func (e *Engine) aggregate(ctx context.Context, where plan.All, aggregates []plan.Aggregate, g *groups) ([]func(uint32) table.Value, error) {
	workers := make([]*worker, shares(g.rows))
	err := e.afford(24 * g.count * len(aggregates) * len(workers))
	for i := 0; i < len(workers) && err == nil; i++ {
		workers[i], err = e.worker(ctx, where, aggregates, g)
	}
	if err == nil {
		err = inBlocks(ctx, g.rows, len(workers), func(share, first, end int) error {
			workers[share].add(first, end, g)
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	values := make([]func(uint32) table.Value, len(aggregates))
	for i, a := range aggregates {
		var others []accumulator
		for _, w := range workers[1:] {
			others = append(others, w.accumulators[i])
		}
		if values[i] = workers[0].accumulators[i].finish(others); a.OrZero {
			values[i] = orZero(values[i])
		}
	}
	return values, nil
}

func orZero(value func(uint32) table.Value) func(uint32) table.Value {
	return func(group uint32) table.Value {
		if v := value(group); !v.IsNull() {
			return v
		}
		return table.Int(0)
	}
}
