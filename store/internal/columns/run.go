package columns

import (
	"context"

	"reckon/store/plan"
	"reckon/store/table"
)

// Run returns the plan's rows, Matched and, where it costs no other scan, Total; or ErrDeclined.
// Each join's key must be unique.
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
	defer g.release()
	var aggregates []plan.Aggregate
	starts := make([]int, len(p.Measures))
	for i, m := range p.Measures {
		starts[i] = len(aggregates)
		plan.Walk(m.Expr, func(e plan.Expr) {
			if a, ok := e.(plan.Aggregate); ok {
				aggregates = append(aggregates, a)
			}
		})
	}
	found, err := e.scan(ctx, p.Where, aggregates, g)
	if err != nil {
		return nil, err
	}

	var outputs []func(group uint32) table.Value
	for _, key := range g.columns {
		outputs = append(outputs, func(group uint32) table.Value { return key.values[key.codes[g.sample[group]]] })
	}
	for i, m := range p.Measures {
		outputs = append(outputs, measure(m.Expr, found.values[starts[i]:]))
	}

	result, best := &table.Result{Columns: p.Names(), Matched: found.matched}, newRanking(p, outputs)
	err = inBlocks(ctx, g.count, 1, func(_, first, end int) error {
		for group := uint32(first); group < uint32(end); group++ {
			if len(p.Keys) == 0 || found.seen[group] {
				best.offer(group)
			}
		}
		return nil
	})
	for _, group := range best.page() {
		result.Rows = append(result.Rows, rowOf(outputs, group))
	}
	if p.WithTotal && found.fold() {
		result.Total = rowOf(outputs[len(p.Keys):], 0)
	}
	return result, err
}

func rowOf(outputs []func(uint32) table.Value, group uint32) []table.Value {
	row := make([]table.Value, len(outputs))
	for i, output := range outputs {
		row[i] = output(group)
	}
	return row
}

// RunWhole returns every group of a plan whose keys, which are columns
// of its own dataset, can form at most that many; or ErrDeclined.
func (e *Engine) RunWhole(ctx context.Context, p plan.Plan, most int) (*table.Result, error) {
	p.Limit = 1
	for _, key := range p.Keys {
		values, err := e.Distinct(ctx, key.Expr.(plan.Field).Column)
		if err != nil {
			return nil, err
		}
		if p.Limit *= values + 1; p.Limit > most { // NULL is one more
			return nil, ErrDeclined
		}
	}
	if err := e.afford(64 * p.Limit * len(p.Outputs())); err != nil {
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
