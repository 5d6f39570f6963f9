package columns

import (
	"cmp"
	"context"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// maxRanked bounds the rows that are sorted, so that no sort outlasts a cancellation for long.
const maxRanked = 1 << 18

// A getter gives the value of an expression for a row, or for a group.
type getter func(item uint32) table.Value

// A ranking keeps the first rows or groups in a query's order, without sorting them all. Ties keep the order of the items.
type ranking struct {
	order         []sortKey
	offset, count int

	kept  []uint32
	worst uint32 // once kept was cut, what ranks after this is of no use
	cut   bool
}

type sortKey struct {
	value                 getter
	descending, nullsLast bool
}

// newRanking takes a query with a constant LIMIT and OFFSET, or with none. valueOf prepares a term of its ORDER BY.
func newRanking(q *rel.Query, items int, valueOf func(*rel.Expr) (getter, error)) (*ranking, error) {
	r := &ranking{count: items}
	if q.Offset != nil {
		r.offset = int(min(q.Offset.Value.Int(), int64(items)))
	}
	if q.Limit != nil {
		r.count = r.offset + int(min(q.Limit.Value.Int(), int64(items)))
	}
	if r.count > maxRanked {
		return nil, ErrDeclined
	}
	for _, term := range q.OrderBy {
		if term.Expr.Op == rel.Column && term.Expr.Ref.Index == rel.RowID {
			break
		}
		value, err := valueOf(term.Expr.Resolved())
		if err != nil {
			return nil, err
		}
		r.order = append(r.order, sortKey{value, term.Descending, term.Nulls == "LAST" || term.Nulls == "" && term.Descending})
	}
	return r, nil
}

func (r *ranking) compare(a, b uint32) int {
	for _, key := range r.order {
		x, y := key.value(a), key.value(b)
		c, reversed := x.Compare(y), key.descending
		if x.IsNull() || y.IsNull() {
			reversed = key.nullsLast
		}
		if reversed {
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
	r.kept = append(r.kept, item)
	if len(r.kept) >= 2*r.count && r.count > 0 {
		slices.SortFunc(r.kept, r.compare)
		r.kept, r.worst, r.cut = r.kept[:r.count], r.kept[r.count-1], true
	}
}

func (r *ranking) page() []uint32 {
	slices.SortFunc(r.kept, r.compare)
	return r.kept[min(r.offset, len(r.kept)):min(r.count, len(r.kept))]
}

// list answers a query for single rows. Only its filters and its order need arrays.
func (e *Engine) list(ctx context.Context, q *rel.Query) (*table.Result, error) {
	where, err := e.filter(ctx, q.Where)
	if err != nil {
		return nil, err
	}
	best, err := newRanking(q, e.rowsOf(q), func(key *rel.Expr) (getter, error) { return e.sortValue(ctx, key) })
	if err != nil {
		return nil, err
	}
	result, scratch := &table.Result{}, make([]uint32, blockRows)
	err = InBlocks(ctx, e.rowsOf(q), 1, func(_, first, end int) error {
		rows := where(block(scratch, first, end))
		result.Matched += int64(len(rows))
		if len(best.order) > 0 || !best.cut {
			for _, row := range rows {
				best.offer(row)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	first := q.From[0]
	for _, n := range best.page() {
		stored, row := e.tables[first.Dataset].Row(int64(n)), make([]table.Value, len(q.Outputs))
		for i, o := range q.Outputs {
			if o.Expr.Op == rel.Column && o.Expr.Ref.Source == first {
				row[i] = stored[o.Expr.Ref.Index]
			} else if c, err := e.coded(ctx, o.Expr); err == nil {
				row[i] = c.values[c.codes[n]]
			} else {
				return nil, err
			}
		}
		result.Rows = append(result.Rows, row)
	}
	return result, nil
}

// sortValue returns values that sort as the key's do.
func (e *Engine) sortValue(ctx context.Context, key *rel.Expr) (getter, error) {
	if key.Op == rel.Column && !isStored(key, table.String) {
		n, err := e.numbers(ctx, fieldOf(key.Ref))
		return func(row uint32) table.Value { return table.Real(n.values[row]) }, err
	}
	c, err := e.coded(ctx, key)
	return func(row uint32) table.Value { return c.values[c.codes[row]] }, err
}
