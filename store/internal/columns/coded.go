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
			return bucketed(days, grain), nil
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

func bucketed(days *coded, grain plan.Grain) *coded {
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
