package columns

import (
	"context"
	"fmt"
	"math"
	"time"

	"reckon/store/table"
)

// maxExact is the size below which a float64 holds every integer.
const maxExact = 1 << 53

// numbers is a number or date column with a float64 for each row. NULL is NaN,
// which like NULL spreads through arithmetic and fails every comparison.
type numbers struct {
	values []float64
	spans  []span  // of each block
	bound  float64 // no value is larger in size
}

// A span is the least and the greatest value of a block, and whether it has a NULL.
type span struct {
	low, high float64
	hasNull   bool
}

func newNumbers(ctx context.Context, values []float64) (*numbers, error) {
	n := &numbers{values: values, spans: make([]span, blocks(len(values)))}
	err := InBlocks(ctx, len(values), Shares(len(values)), func(_, first, end int) error {
		s := span{low: math.Inf(1), high: math.Inf(-1)}
		for _, v := range values[first:end] {
			if v < s.low {
				s.low = v
			}
			if v > s.high {
				s.high = v
			}
			s.hasNull = s.hasNull || math.IsNaN(v)
		}
		n.spans[first/blockRows] = s
		return nil
	})
	for _, s := range n.spans {
		n.bound = max(n.bound, -s.low, s.high)
	}
	return n, err
}

func (n *numbers) bytes() int64 { return 8 * int64(len(n.values)) }

func (e *Engine) numbers(ctx context.Context, f field) (*numbers, error) {
	return cached(ctx, e, "numbers"+f.name(), func() (*numbers, error) {
		if len(f.via) == 0 {
			return e.readNumbers(ctx, f.column)
		}
		own, err := e.numbers(ctx, field{column: f.column})
		if err != nil {
			return nil, err
		}
		values, err := follow(ctx, e, f.via, own.values, math.NaN())
		if err != nil {
			return nil, err
		}
		return newNumbers(ctx, values)
	})
}

func (e *Engine) readNumbers(ctx context.Context, c *table.Column) (*numbers, error) {
	at := e.places[c]
	if c.Type == table.String || e.afford(8*at.Rows()) != nil {
		return nil, ErrDeclined
	}
	values := make([]float64, at.Rows())
	err := InBlocks(ctx, len(values), Shares(len(values)), func(_, first, end int) error {
		for row, cell := range at.Table.Column(at.Index, first, end) {
			v, ok := math.NaN(), true
			switch {
			case cell.IsNull():
			case c.Type == table.Date:
				v, ok = dateNumber(cell.Text())
			default:
				v = cell.Float()
			}
			if !ok || c.Whole && math.Abs(v) >= maxExact {
				return ErrDeclined
			}
			values[row] = v
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return newNumbers(ctx, values)
}

// dateNumber turns a date into a number that sorts as its text does: its digits,
// with a bare day just before its own midnight.
func dateNumber(text []byte) (float64, bool) {
	digits := 0
	for _, c := range text {
		if c >= '0' && c <= '9' {
			digits = 10*digits + int(c-'0')
		}
	}
	if len(text) == len(time.DateOnly) {
		return float64(digits)*1e6 - 0.5, true
	}
	return float64(digits), len(text) == len(time.DateTime)
}

func dateText(number float64) string {
	d := fmt.Sprintf("%014d", int64(math.Ceil(number)))
	day := d[:4] + "-" + d[4:6] + "-" + d[6:8]
	if number != math.Ceil(number) {
		return day
	}
	return day + " " + d[8:10] + ":" + d[10:12] + ":" + d[12:]
}
