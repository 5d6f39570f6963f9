package columns

import (
	"context"
	"slices"
	"sync"

	"reckon/store/internal/rel"
)

// A grouping numbers the distinct sets of values that some coded columns take together.
type grouping struct {
	ids    []uint32 // for each row
	sample []uint32 // for each group, one of its rows
	owned  bool     // ids are not those of a coded column
}

func (g *grouping) bytes() int64 {
	if g.owned {
		return 4 * int64(len(g.ids)+len(g.sample))
	}
	return 4 * int64(len(g.sample))
}

// maxKeys bounds the keys of a grouping, each of which costs an array.
const maxKeys = 32

// grouping takes at least one key.
func (e *Engine) grouping(ctx context.Context, keys []*rel.Expr) (*grouping, error) {
	return cached(ctx, e, nameOf("grouping", keys...), func() (*grouping, error) {
		last, err := e.coded(ctx, keys[len(keys)-1])
		if err != nil {
			return nil, err
		}
		if len(keys) == 1 {
			g := &grouping{ids: last.codes, sample: make([]uint32, len(last.values))}
			for row, code := range last.codes {
				g.sample[code] = uint32(row)
			}
			return g, nil
		}
		rest, err := e.grouping(ctx, keys[:len(keys)-1])
		if err != nil {
			return nil, err
		}
		g, ids := &grouping{ids: make([]uint32, len(last.codes)), owned: true}, map[uint64]uint32{}
		return g, InBlocks(ctx, len(g.ids), 1, func(_, first, end int) error {
			for row := first; row < end; row++ {
				pair := uint64(rest.ids[row])<<32 | uint64(last.codes[row])
				id, known := ids[pair]
				if !known {
					id = uint32(len(g.sample))
					ids[pair], g.sample = id, append(g.sample, uint32(row))
				}
				g.ids[row] = id
			}
			return e.afford(4*len(g.ids) + 40*len(g.sample))
		})
	})
}

// groups are the groups of one query. Without keys there is one, and no grouping.
type groups struct {
	grouping
	keys        []*rel.Expr
	columns     []*coded
	count, rows int
	borrowed    []*[]total // from spareTotals
}

// spareTotals saves a query with many groups from faulting in megabytes of new memory.
var spareTotals = sync.Pool{New: func() any { return new([]total) }}

// totals returns a zero for each group. They hold until release.
func (g *groups) totals() []total {
	spare := spareTotals.Get().(*[]total)
	*spare = slices.Grow((*spare)[:0], g.count)[:g.count]
	clear(*spare)
	g.borrowed = append(g.borrowed, spare)
	return *spare
}

func (g *groups) release() {
	for _, spare := range g.borrowed {
		spareTotals.Put(spare)
	}
}

func (e *Engine) groups(ctx context.Context, q *rel.Query) (*groups, error) {
	g := &groups{count: 1, rows: e.rowsOf(q)}
	for _, key := range q.GroupBy {
		c, err := e.coded(ctx, key.Resolved())
		if err != nil {
			return nil, err
		}
		g.keys, g.columns = append(g.keys, key.Resolved()), append(g.columns, c)
	}
	if len(g.keys) > 0 {
		found, err := e.grouping(ctx, g.keys)
		if err != nil {
			return nil, err
		}
		g.grouping, g.count = *found, len(found.sample)
	}
	return g, nil
}

func (g *groups) of(row uint32) uint32 {
	if g.ids == nil {
		return 0
	}
	return g.ids[row]
}

// lookUp returns the group of each row. scratch starts as zeros.
func (g *groups) lookUp(rows, scratch []uint32) []uint32 {
	if g.ids == nil {
		return scratch[:len(rows)]
	}
	return gather(g.ids, rows, scratch)
}
