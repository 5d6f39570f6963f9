package columns

import (
	"context"
	"math"
	"time"

	"reckon/store/internal/calendar"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// coded is a column as a dictionary of values and each row's place in it. Code 0 is NULL.
type coded struct {
	codes  []uint32
	values []table.Value
	text   int // bytes in all the values
}

func (c *coded) bytes() int64 { return int64(4*len(c.codes) + 32*cap(c.values) + c.text) }

// coded returns the dictionary form of an expression.
func (e *Engine) coded(ctx context.Context, expr *rel.Expr) (*coded, error) {
	switch {
	case expr.Op == rel.Column:
		return e.codedField(ctx, fieldOf(expr.Ref), "")
	case expr.Op == rel.Period && isStored(expr.Args[0], table.Date):
		return e.codedField(ctx, fieldOf(expr.Args[0].Ref), calendar.Grain(expr.Name))
	default:
		return e.codedExpression(ctx, expr)
	}
}

// isStored reports whether e is a stored column of that type.
func isStored(e *rel.Expr, t table.Type) bool { return e.Op == rel.Column && e.Ref.Column().Type == t }

// Dictionary returns a column's distinct values other than NULL, and how many rows hold each; or ErrDeclined.
// The values must not be changed.
func (e *Engine) Dictionary(ctx context.Context, column *table.Column) (values []table.Value, rows []int64, err error) {
	c, err := e.codedField(ctx, field{column: column}, "")
	if err != nil {
		return nil, nil, err
	}
	return c.values[1:], c.counts()[1:], nil
}

func codedName(f field, grain calendar.Grain) string { return "coded " + string(grain) + f.name() }

func (e *Engine) codedField(ctx context.Context, f field, grain calendar.Grain) (*coded, error) {
	if grain == calendar.Day && !f.column.Timed {
		grain = ""
	}
	return cached(ctx, e, codedName(f, grain), func() (*coded, error) {
		switch {
		case len(f.via) > 0:
			own, err := e.codedField(ctx, field{column: f.column}, grain)
			if err != nil {
				return nil, err
			}
			codes, err := follow(ctx, e, f.via, own.codes, 0)
			return &coded{codes, own.values, own.text}, err
		case grain == "":
			return e.readCoded(ctx, f.column, math.MaxInt)
		case grain == calendar.Day:
			return e.readCoded(ctx, f.column, len(time.DateOnly))
		default:
			days, err := e.codedField(ctx, f, calendar.Day)
			if err != nil {
				return nil, err
			}
			return bucketed(days, grain), nil
		}
	})
}

// readCoded builds a dictionary from the pages, with texts cut to the given length.
func (e *Engine) readCoded(ctx context.Context, column *table.Column, length int) (*coded, error) {
	built, err := e.readTogether(ctx, []*table.Column{column}, length, blockRows)
	if err != nil {
		return nil, err
	}
	return built[0], nil
}

func bucketed(days *coded, grain calendar.Grain) *coded {
	c := &coded{codes: make([]uint32, len(days.codes)), values: make([]table.Value, 1)}
	labels, recode := map[string]uint32{}, make([]uint32, len(days.values))
	for code, v := range days.values {
		day, ok := calendar.DayOf(v.String())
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
