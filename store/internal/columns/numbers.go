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
	bound  float64 // no value is larger in size
}

func (n *numbers) bytes() int64 { return 8 * int64(len(n.values)) }

// nameOf names the array of the given kind for a field.
func nameOf(kind string, f plan.Field) string {
	name := fmt.Sprintf("%s %p", kind, f.Column)
	for _, hop := range f.Via {
		name += fmt.Sprintf(" %p=%p", hop.From, hop.Key)
	}
	return name
}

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
		return &numbers{values, own.bound}, err
	})
}

func (e *Engine) readNumbers(ctx context.Context, c *table.Column) (*numbers, error) {
	at := e.places[c]
	if c.Type == table.String || e.afford(8*at.rows()) != nil {
		return nil, ErrDeclined
	}
	values, bounds := make([]float64, at.rows()), make([]float64, shares(at.rows()))
	err := inBlocks(ctx, len(values), len(bounds), func(share, first, end int) error {
		bound := bounds[share]
		for row, cell := range at.table.Column(at.index, first, end) {
			v, ok := 0.0, true
			switch {
			case cell.IsNull():
				values[row] = math.NaN()
				continue
			case c.Type == table.Date:
				v, ok = dateNumber(cell.Text())
			default:
				v = cell.Float()
			}
			if !ok || c.Whole && math.Abs(v) >= maxExact {
				return ErrDeclined
			}
			if values[row] = v; math.Abs(v) > bound {
				bound = math.Abs(v)
			}
		}
		bounds[share] = bound
		return nil
	})
	return &numbers{values, slices.Max(bounds)}, err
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
	// fill puts the value for each of rows into out.
	fill func(rows []uint32, out []float64)
	// column holds the value for every row, where the operand is just a column.
	column []float64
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
		return &operand{expr.Column.Whole, expr.Column.Type == table.Date, n.bound, func(rows []uint32, out []float64) {
			for i, row := range rows {
				out[i] = n.values[row]
			}
		}, n.values}, nil
	case plan.Literal:
		v, err := constant(expr)
		return &operand{expr.Value.Kind() == table.KindInt, expr.Date, math.Abs(v), func(rows []uint32, out []float64) {
			for i := range rows {
				out[i] = v
			}
		}, nil}, err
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
	other := make([]float64, blockRows)
	o.fill = func(rows []uint32, out []float64) {
		left.fill(rows, out)
		right.fill(rows, other)
		for i, y := range other[:len(rows)] {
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
	}
	return o, nil
}
