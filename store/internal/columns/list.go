package columns

import (
	"cmp"
	"context"
	"slices"

	"reckon/store/plan"
	"reckon/store/table"
)

// maxRanked bounds a plan's offset plus limit, so that no sort outlasts a cancellation for long.
const maxRanked = 1 << 18

// A ranking keeps the first rows or groups in a plan's order, without sorting them all.
type ranking struct {
	order         []plan.Order
	outputs       []func(uint32) table.Value // at least those that order names
	offset, count int

	kept  []uint32
	worst uint32 // once kept was cut, what ranks after this is of no use
	cut   bool
}

func newRanking(p plan.Plan, outputs []func(uint32) table.Value) *ranking {
	return &ranking{order: p.Order(), outputs: outputs, offset: p.Offset, count: p.Offset + p.Limit}
}

func (r *ranking) compare(a, b uint32) int {
	for _, o := range r.order {
		x, y := r.outputs[o.Output](a), r.outputs[o.Output](b)
		c := x.Compare(y)
		if o.Descending || x.IsNull() || y.IsNull() {
			c = -c
		}
		if c != 0 {
			return c
		}
	}
	return cmp.Compare(a, b)
}

func (r *ranking) offer(item uint32) {
	if r.cut && r.compare(item, r.worst) > 0 {
		return
	}
	if r.kept = append(r.kept, item); len(r.kept) >= 2*r.count {
		slices.SortFunc(r.kept, r.compare)
		r.kept, r.worst, r.cut = r.kept[:r.count], r.kept[r.count-1], true
	}
}

func (r *ranking) page() []uint32 {
	slices.SortFunc(r.kept, r.compare)
	return r.kept[min(r.offset, len(r.kept)):min(r.count, len(r.kept))]
}

// list answers a plan for single rows. Only its filters and its order need arrays.
func (e *Engine) list(ctx context.Context, p plan.Plan) (*table.Result, error) {
	where, err := e.filter(ctx, p.Where)
	if err != nil {
		return nil, err
	}
	outputs := make([]func(uint32) table.Value, len(p.Keys))
	for _, o := range p.Sort {
		if outputs[o.Output], err = e.sortKey(ctx, p.Keys[o.Output].Expr); err != nil {
			return nil, err
		}
	}
	result, best, scratch := &table.Result{Columns: p.Names()}, newRanking(p, outputs), make([]uint32, blockRows)
	err = inBlocks(ctx, int(e.tables[p.Dataset].Rows()), 1, func(_, first, end int) error {
		rows := where(block(scratch, first, end))
		if result.Matched += int64(len(rows)); len(p.Sort) > 0 || !best.cut {
			for _, row := range rows {
				best.offer(row)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, n := range best.page() {
		stored, row := e.tables[p.Dataset].Row(int64(n)), make([]table.Value, len(p.Keys))
		for i, key := range p.Keys {
			if f, ok := key.Expr.(plan.Field); ok && len(f.Via) == 0 {
				row[i] = stored[e.places[f.Column].index]
			} else if c, err := e.coded(ctx, key.Expr); err == nil {
				row[i] = c.values[c.codes[n]]
			} else {
				return nil, err
			}
		}
		result.Rows = append(result.Rows, row)
	}
	return result, nil
}

// sortKey returns values that sort as the key's do.
func (e *Engine) sortKey(ctx context.Context, key plan.Expr) (func(row uint32) table.Value, error) {
	if f, ok := key.(plan.Field); ok && !isText(f) {
		n, err := e.numbers(ctx, f)
		return func(row uint32) table.Value { return table.Real(n.values[row]) }, err
	}
	c, err := e.coded(ctx, key)
	return func(row uint32) table.Value { return c.values[c.codes[row]] }, err
}
