package columns

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"reckon/store/plan"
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
	err := inBlocks(ctx, len(values), shares(len(values)), func(_, first, end int) error {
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

func (e *Engine) numbers(ctx context.Context, f plan.Field) (*numbers, error) {
	return cached(ctx, e, nameOf("numbers", f), func() (*numbers, error) {
		if len(f.Via) == 0 {
			return e.readNumbers(ctx, f.Column)
		}
		own, err := e.numbers(ctx, plan.Field{Column: f.Column})
		if err != nil {
			return nil, err
		}
		values, err := follow(ctx, e, f.Via, own.values, math.NaN())
		if err != nil {
			return nil, err
		}
		return newNumbers(ctx, values)
	})
}

func (e *Engine) readNumbers(ctx context.Context, c *table.Column) (*numbers, error) {
	at := e.places[c]
	if c.Type == table.String || e.afford(8*at.rows()) != nil {
		return nil, ErrDeclined
	}
	values := make([]float64, at.rows())
	err := inBlocks(ctx, len(values), shares(len(values)), func(_, first, end int) error {
		for row, cell := range at.table.Column(at.index, first, end) {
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

// An operand is a number or date expression, ready to be computed for blocks of rows.
type operand struct {
	whole, date bool
	bound       float64
	// at returns the value for each of rows. The result must not be changed, and holds until the next call.
	at func(rows []uint32) []float64
	// column is set where the operand is just a column.
	column *numbers
}

func (o *operand) value(v float64) table.Value {
	switch {
	case math.IsNaN(v):
		return table.Value{}
	case o.date:
		return table.Text(dateText(v))
	case o.whole:
		return table.Int(int64(v))
	default:
		return table.Real(v)
	}
}

// operand prepares an expression. The result keeps scratch space, so each core needs its own.
func (e *Engine) operand(ctx context.Context, expr plan.Expr) (*operand, error) {
	switch expr := expr.(type) {
	case plan.Field:
		n, err := e.numbers(ctx, expr)
		if err != nil {
			return nil, err
		}
		scratch := make([]float64, blockRows)
		at := func(rows []uint32) []float64 { return gather(n.values, rows, scratch) }
		return &operand{expr.Column.Whole, expr.Column.Type == table.Date, n.bound, at, n}, nil
	case plan.Literal:
		v, err := constant(expr)
		repeated := slices.Repeat([]float64{v}, blockRows)
		at := func(rows []uint32) []float64 { return repeated[:len(rows)] }
		return &operand{expr.Value.Kind() == table.KindInt, expr.Date, math.Abs(v), at, nil}, err
	case plan.Arithmetic:
		left, right, err := e.operands(ctx, expr.Left, expr.Right)
		if err != nil {
			return nil, err
		}
		return arithmetic(expr.Op, left, right)
	default:
		return nil, ErrDeclined
	}
}

func (e *Engine) operands(ctx context.Context, a, b plan.Expr) (left, right *operand, err error) {
	if left, err = e.operand(ctx, a); err == nil {
		right, err = e.operand(ctx, b)
	}
	return left, right, err
}

func constant(l plan.Literal) (float64, error) {
	v, ok := l.Value.Float(), l.Value.Kind() == table.KindReal
	if l.Date {
		v, ok = dateNumber([]byte(l.Value.String()))
	} else if l.Value.Kind() == table.KindInt {
		ok = math.Abs(v) < maxExact
	}
	if !ok {
		return 0, ErrDeclined
	}
	return v, nil
}

func arithmetic(op byte, left, right *operand) (*operand, error) {
	o := &operand{whole: left.whole && right.whole && op != '/', bound: left.bound + right.bound}
	if op == '*' {
		o.bound = left.bound * right.bound
	}
	if left.date || right.date || o.whole && o.bound >= maxExact {
		return nil, ErrDeclined
	}
	scratch := make([]float64, blockRows)
	o.at = func(rows []uint32) []float64 {
		out := scratch[:copy(scratch, left.at(rows))]
		for i, y := range right.at(rows) {
			switch {
			case op == '+':
				out[i] += y
			case op == '-':
				out[i] -= y
			case op == '*':
				out[i] *= y
			case y == 0:
				out[i] = math.NaN()
			default:
				out[i] /= y
			}
		}
		return out
	}
	return o, nil
}
