package columns

import (
	"context"
	"math"
	"time"

	"reckon/store/plan"
	"reckon/store/table"
)

// entryBytes is about what a distinct value costs while a dictionary is built, apart from its text.
const entryBytes = 96

// coded is a column as a dictionary of values and each row's place in it. Code 0 is NULL.
type coded struct {
	codes  []uint32
	values []table.Value
	text   int // bytes in all the values
}

func (c *coded) bytes() int64 { return int64(4*len(c.codes) + 32*cap(c.values) + c.text) }

// coded returns the dictionary form of a Field or a Bucket.
func (e *Engine) coded(ctx context.Context, expr plan.Expr) (*coded, error) {
	switch expr := expr.(type) {
	case plan.Field:
		return e.codedField(ctx, expr, "")
	case plan.Bucket:
		return e.codedField(ctx, expr.Field, expr.Grain)
	default:
		return nil, ErrDeclined
	}
}

func (e *Engine) codedField(ctx context.Context, f plan.Field, grain plan.Grain) (*coded, error) {
	if grain == plan.Day && !f.Column.Timed {
		grain = ""
	}
	return cached(ctx, e, nameOf("coded "+string(grain), f), func() (*coded, error) {
		switch {
		case len(f.Via) > 0:
			own, err := e.codedField(ctx, plan.Field{Column: f.Column}, grain)
			if err != nil {
				return nil, err
			}
			codes, err := follow(ctx, e, f.Via, own.codes, 0)
			return &coded{codes, own.values, own.text}, err
		case grain == "":
			return e.readCoded(ctx, f.Column, math.MaxInt)
		case grain == plan.Day:
			return e.readCoded(ctx, f.Column, len(time.DateOnly))
		default:
			days, err := e.codedField(ctx, f, plan.Day)
			if err != nil {
				return nil, err
			}
			return days.bucketed(grain), nil
		}
	})
}

// readCoded builds a dictionary from the pages, with texts cut to the given length.
func (e *Engine) readCoded(ctx context.Context, column *table.Column, length int) (*coded, error) {
	at := e.places[column]
	if err := e.afford(4 * at.rows()); err != nil {
		return nil, err
	}
	c := &coded{codes: make([]uint32, at.rows()), values: make([]table.Value, 1)}
	add := func(v table.Value) uint32 {
		c.values = append(c.values, v)
		return uint32(len(c.values) - 1)
	}
	texts, ints, reals := map[string]uint32{}, map[int64]uint32{}, map[uint64]uint32{}
	err := inBlocks(ctx, at.rows(), 1, func(_, first, end int) error {
		for row, cell := range at.table.Column(at.index, first, end) {
			var code uint32
			switch {
			case cell.IsNull():
			case column.Whole:
				n := cell.Int()
				if code = ints[n]; code == 0 {
					code = add(table.Int(n))
					ints[n] = code
				}
			case column.Type == table.Number:
				f := cell.Float() + 0 // -0 is 0
				if code = reals[math.Float64bits(f)]; code == 0 {
					code = add(table.Real(f))
					reals[math.Float64bits(f)] = code
				}
			default:
				text := cell.Text()[:min(length, len(cell.Text()))]
				if code = texts[string(text)]; code == 0 {
					kept := string(text)
					code = add(table.Text(kept))
					texts[kept], c.text = code, c.text+len(kept)
				}
			}
			c.codes[row] = code
		}
		return e.afford(4*len(c.codes) + entryBytes*len(c.values) + c.text)
	})
	return c, err
}

func (days *coded) bucketed(grain plan.Grain) *coded {
	c := &coded{codes: make([]uint32, len(days.codes)), values: make([]table.Value, 1)}
	labels, recode := map[string]uint32{}, make([]uint32, len(days.values))
	for code, v := range days.values {
		day, ok := plan.DayOf(v.String())
		if !ok {
			continue
		}
		label := grain.Label(day)
		if labels[label] == 0 {
			labels[label] = uint32(len(c.values))
			c.values = append(c.values, table.Text(label))
		}
		recode[code] = labels[label]
	}
	for row, code := range days.codes {
		c.codes[row] = recode[code]
	}
	return c
}

// counts returns the number of rows that hold each code.
func (c *coded) counts() []int64 {
	counts := make([]int64, len(c.values))
	for _, code := range c.codes {
		counts[code]++
	}
	return counts
}

// matches holds, for each row of a dataset, the row that a join leads to, or -1.
type matches []int32

func (m matches) bytes() int64 { return 4 * int64(len(m)) }

func (e *Engine) matches(ctx context.Context, hop plan.Hop) (matches, error) {
	return cached(ctx, e, nameOf("matches", plan.Field{Via: plan.Path{hop}}), func() (matches, error) {
		from, err := e.coded(ctx, plan.Field{Column: hop.From})
		if err != nil {
			return nil, err
		}
		keys, err := e.coded(ctx, plan.Field{Column: hop.Key})
		if err != nil {
			return nil, err
		}
		rowOf := make(map[table.Value]int32, len(keys.values))
		for row, code := range keys.codes {
			if code != 0 {
				rowOf[joinKey(keys.values[code])] = int32(row) + 1
			}
		}
		byCode := make([]int32, len(from.values))
		for code, v := range from.values {
			byCode[code] = rowOf[joinKey(v)] - 1
		}
		m := make(matches, len(from.codes))
		for row, code := range from.codes {
			m[row] = byCode[code]
		}
		return m, nil
	})
}

// joinKey makes 5.0 the same key as 5.
func joinKey(v table.Value) table.Value {
	if f := v.Float(); v.Kind() == table.KindReal && f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return table.Int(int64(f))
	}
	return v
}

// follow carries an array of the dataset at the end of the path back to the one at its start.
func follow[T uint32 | float64](ctx context.Context, e *Engine, path plan.Path, values []T, null T) ([]T, error) {
	for i := len(path) - 1; i >= 0; i-- {
		m, err := e.matches(ctx, path[i])
		if err != nil {
			return nil, err
		}
		carried := make([]T, len(m))
		for row, match := range m {
			if carried[row] = null; match >= 0 {
				carried[row] = values[match]
			}
		}
		values = carried
	}
	return values, nil
}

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

func keyName(key plan.Expr) string {
	if b, ok := key.(plan.Bucket); ok {
		return nameOf(string(b.Grain), b.Field)
	}
	f, _ := key.(plan.Field)
	return nameOf("", f)
}

// grouping takes at least one key.
func (e *Engine) grouping(ctx context.Context, keys []plan.Expr) (*grouping, error) {
	name := "grouping"
	for _, key := range keys {
		name += ", " + keyName(key)
	}
	return cached(ctx, e, name, func() (*grouping, error) {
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
		return g, inBlocks(ctx, len(g.ids), 1, func(_, first, end int) error {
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
