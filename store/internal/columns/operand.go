package columns

import (
	"context"
	"errors"
	"math"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// An operand is a number or date expression, ready to be computed for blocks of rows.
type operand struct {
	whole, date bool
	bound       float64
	// at returns the value for each of rows. The result must not be changed, and holds until the next call.
	at func(rows []uint32) []float64
	// column is set where the operand is just a column.
	column *numbers
	// texts is set where the operand gives each text's place in this sorted list.
	texts []table.Value
}

func (o *operand) value(v float64) table.Value {
	switch {
	case math.IsNaN(v):
		return table.Value{}
	case o.texts != nil:
		return o.texts[int(v)]
	case o.date:
		return table.Text(dateText(v))
	case o.whole:
		return table.Int(int64(v))
	default:
		return table.Real(v)
	}
}

// operand prepares an expression. The result keeps scratch space, so each core needs its own.
func (e *Engine) operand(ctx context.Context, expr *rel.Expr) (*operand, error) {
	o, err := e.nativeOperand(ctx, expr)
	if errors.Is(err, ErrDeclined) && expr.Op != rel.Column {
		return e.codedOperand(ctx, expr)
	}
	return o, err
}

func (e *Engine) nativeOperand(ctx context.Context, expr *rel.Expr) (*operand, error) {
	switch expr.Op {
	case rel.Column:
		f := fieldOf(expr.Ref)
		n, err := e.numbers(ctx, f)
		if err != nil {
			return nil, err
		}
		scratch := make([]float64, blockRows)
		at := func(rows []uint32) []float64 { return gather(n.values, rows, scratch) }
		return &operand{whole: f.column.Whole, date: f.column.Type == table.Date, bound: n.bound, at: at, column: n}, nil
	case rel.Literal:
		v, err := constant(expr.Value)
		repeated := slices.Repeat([]float64{v}, blockRows)
		at := func(rows []uint32) []float64 { return repeated[:len(rows)] }
		return &operand{whole: expr.Value.Kind() == table.KindInt, date: expr.IsText(), bound: math.Abs(v), at: at}, err
	case rel.Prefix:
		switch expr.Name {
		case "-":
			return e.nativeOperand(ctx, rel.New(rel.Subtract, rel.NewInt(0), expr.Args[0]))
		case "+":
			return e.nativeOperand(ctx, expr.Args[0])
		}
	case rel.Add, rel.Subtract, rel.Multiply, rel.Divide, rel.Ratio:
		left, right, err := e.operands(ctx, expr.Args[0], expr.Args[1])
		if err != nil {
			return nil, err
		}
		return arithmetic(expr.Op, left, right)
	}
	return nil, ErrDeclined
}

func (e *Engine) operands(ctx context.Context, a, b *rel.Expr) (left, right *operand, err error) {
	if left, err = e.operand(ctx, a); err == nil {
		right, err = e.operand(ctx, b)
	}
	return left, right, err
}

// constant returns a number, or a text in the form of a stored date, as an operand holds it.
func constant(v table.Value) (float64, error) {
	switch shape := rel.ShapeOf(v.String()); {
	case v.Kind() == table.KindText && (shape == rel.DayShape || shape == rel.TimestampShape):
		date, _ := dateNumber([]byte(v.String()))
		return date, nil
	case v.Kind() == table.KindReal, v.Kind() == table.KindInt && math.Abs(v.Float()) < maxExact:
		return v.Float(), nil
	default:
		return 0, ErrDeclined
	}
}

// codedOperand gives the numbers in the dictionary of an expression.
func (e *Engine) codedOperand(ctx context.Context, expr *rel.Expr) (*operand, error) {
	c, err := e.coded(ctx, expr)
	if err != nil {
		return nil, err
	}
	o, values := &operand{whole: true}, []float64{math.NaN()}
	for _, v := range c.values[1:] {
		number, err := constant(v)
		if err != nil || !v.IsNumber() {
			return nil, ErrDeclined
		}
		o.whole, o.bound, values = v.Kind() == table.KindInt, max(o.bound, math.Abs(number)), append(values, number)
	}
	o.at = lookUpNumbers(c, values)
	return o, nil
}

// ordered prepares an expression of any type for min and max, which need only the order of its values.
func (e *Engine) ordered(ctx context.Context, expr *rel.Expr) (*operand, error) {
	if o, err := e.operand(ctx, expr); !errors.Is(err, ErrDeclined) {
		return o, err
	}
	c, err := e.coded(ctx, expr)
	if err != nil {
		return nil, err
	} else if len(c.values) > maxRanked {
		return nil, ErrDeclined
	}
	sorted, values := slices.SortedFunc(slices.Values(c.values), table.Value.Compare), []float64{math.NaN()}
	for _, v := range c.values[1:] {
		place, _ := slices.BinarySearchFunc(sorted, v, table.Value.Compare)
		values = append(values, float64(place))
	}
	return &operand{at: lookUpNumbers(c, values), texts: sorted}, nil
}

func lookUpNumbers(c *coded, values []float64) func(rows []uint32) []float64 {
	scratch := make([]float64, blockRows)
	return func(rows []uint32) []float64 {
		for i, row := range rows {
			scratch[i] = values[c.codes[row]]
		}
		return scratch[:len(rows)]
	}
}

func arithmetic(op rel.Op, left, right *operand) (*operand, error) {
	o := &operand{whole: left.whole && right.whole && op != rel.Ratio, bound: left.bound + right.bound}
	if op == rel.Multiply {
		o.bound = left.bound * right.bound
	}
	if left.date || right.date || o.whole && (op == rel.Divide || o.bound >= maxExact) {
		return nil, ErrDeclined
	}
	scratch := make([]float64, blockRows)
	adds, subtracts, multiplies := op == rel.Add, op == rel.Subtract, op == rel.Multiply
	o.at = func(rows []uint32) []float64 {
		out := scratch[:copy(scratch, left.at(rows))]
		for i, y := range right.at(rows) {
			switch {
			case adds:
				out[i] += y
			case subtracts:
				out[i] -= y
			case multiplies:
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
