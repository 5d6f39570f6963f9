package columns

import (
	"math"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// maxInteger is the size up to which integers are calculated with. Past 2^63, SQLite would go on with reals.
const maxInteger = 1 << 62

// maxExact is the size below which a real holds every integer.
const maxExact = 1 << 53

func arithmetic(op rel.Op, x, y *operand) (*operand, error) {
	divides := op == rel.Divide || op == rel.Ratio || op == rel.Remainder
	d := vector.Domain{Kind: vector.Real, Nullable: true} // infinities can give NULL
	switch {
	case x.Kind == vector.Text || y.Kind == vector.Text:
		return nil, errMixed
	case x.Kind == vector.None || y.Kind == vector.None:
		return null(), nil
	case op == rel.Remainder && (x.Kind != vector.Int || y.Kind != vector.Int):
		return nil, errNotNative
	case op == rel.Ratio || x.Kind == vector.Real || y.Kind == vector.Real:
		x, y = reals(x), reals(y)
		xs, ys := x.loosely(), y.loosely()
		loose := func(b *batch) []int64 { return calculateReals(op, xs(b), ys(b), b.buffer()) }
		o := derive(d, func(b *batch) []int64 { return tidy(loose(b)) }, x, y)
		if !o.isConstant {
			o.loose = loose
		}
		return o, nil
	}
	d.Kind, d.Nullable = vector.Int, x.Nullable || y.Nullable || divides
	largest := x.Largest() // of a quotient or a remainder
	switch op {
	case rel.Add, rel.Subtract:
		largest += y.Largest()
	case rel.Multiply:
		largest *= y.Largest()
	}
	if max(largest, y.Largest()) >= maxInteger {
		return nil, errOverflow
	}
	d.Low, d.High = rangeOf(op, x.Domain, y.Domain)
	if x.Kind == vector.Int && y.Kind == vector.Int {
		return derive(d, func(b *batch) []int64 {
			return calculateInts(op, x.eval(b), y.eval(b), b.buffer())
		}, x, y), nil
	}
	if max(largest, x.Largest(), y.Largest()) >= vector.MaxBoxed {
		return nil, errOverflow
	}
	d.Kind, d.Nullable = vector.Mixed, true
	x, y = boxed(x), boxed(y)
	return derive(d, func(b *batch) []int64 { return calculateMixed(b, op, x.eval(b), y.eval(b)) }, x, y), nil
}

// rangeOf returns the bounds of an operation on integers that does not overflow.
func rangeOf(op rel.Op, x, y vector.Domain) (low, high int64) {
	switch op {
	case rel.Add:
		return x.Low + y.Low, x.High + y.High
	case rel.Subtract:
		return x.Low - y.High, x.High - y.Low
	case rel.Multiply:
		a, b, c, d := x.Low*y.Low, x.Low*y.High, x.High*y.Low, x.High*y.High
		return min(a, b, c, d), max(a, b, c, d)
	default:
		largest := max(x.High, -x.Low)
		return -largest, largest
	}
}

// loosely returns the quickest way to a real's words.
func (o *operand) loosely() func(b *batch) []int64 {
	if o.loose != nil {
		return o.loose
	}
	return o.eval
}

// tidy gives loose words their one form, in place.
func tidy(words []int64) []int64 {
	for i, word := range words {
		words[i] = vector.Word(vector.Float(word))
	}
	return words
}

func looseWord(f float64) int64 { return int64(math.Float64bits(f)) }

// calculateReals takes and gives loose words.
func calculateReals(op rel.Op, xs, ys, out []int64) []int64 {
	xs, ys = xs[:len(out)], ys[:len(out)]
	switch op {
	case rel.Add:
		for i := range out {
			out[i] = looseWord(vector.Float(xs[i]) + vector.Float(ys[i]))
		}
	case rel.Subtract:
		for i := range out {
			out[i] = looseWord(vector.Float(xs[i]) - vector.Float(ys[i]))
		}
	case rel.Multiply:
		for i := range out {
			out[i] = looseWord(vector.Float(xs[i]) * vector.Float(ys[i]))
		}
	default:
		for i := range out {
			out[i] = vector.Null
			if y := vector.Float(ys[i]); y != 0 {
				out[i] = looseWord(vector.Float(xs[i]) / y)
			}
		}
	}
	return out
}

func calculateInts(op rel.Op, xs, ys, out []int64) []int64 {
	xs, ys = xs[:len(out)], ys[:len(out)]
	adds, subtracts, multiplies, divides := op == rel.Add, op == rel.Subtract, op == rel.Multiply, op == rel.Divide
	for i := range out {
		switch x, y := xs[i], ys[i]; {
		case x == vector.Null || y == vector.Null:
			out[i] = vector.Null
		case adds:
			out[i] = x + y
		case subtracts:
			out[i] = x - y
		case multiplies:
			out[i] = x * y
		case y == 0:
			out[i] = vector.Null
		case divides:
			out[i] = x / y
		default:
			out[i] = x % y
		}
	}
	return out
}

// calculateMixed calculates with integers where both sides have one, and otherwise with reals.
func calculateMixed(b *batch, op rel.Op, xs, ys []int64) []int64 {
	out := tidy(calculateReals(op, unboxAsReals(xs, b.buffer()), unboxAsReals(ys, b.buffer()), b.buffer()))
	ints := calculateInts(op, unboxInts(xs, b.buffer()), unboxInts(ys, b.buffer()), b.buffer())
	for i, n := range ints {
		if n != vector.Null {
			out[i] = vector.Box(n)
		}
	}
	return out
}

// unboxInts gives the integers among Mixed words, and NULL for the reals.
func unboxInts(words, out []int64) []int64 {
	for i, word := range words {
		n, isInt := vector.Unbox(word)
		if !isInt {
			n = vector.Null
		}
		out[i] = n
	}
	return out
}

func unboxAsReals(words, out []int64) []int64 {
	for i, word := range words {
		n, isInt := vector.Unbox(word)
		asReal := looseWord(float64(n))
		if isInt {
			word = asReal
		}
		out[i] = word
	}
	return out
}

// reals returns a number as a real.
func reals(o *operand) *operand {
	d := vector.Domain{Kind: vector.Real, Nullable: o.Nullable}
	switch o.Kind {
	case vector.Real:
		return o
	case vector.Mixed:
		return mapped(d, o, unboxAsReals)
	}
	return mapped(d, o, func(words, out []int64) []int64 {
		out = out[:len(words)]
		for i, word := range words {
			if word != vector.Null {
				word = looseWord(float64(word))
			}
			out[i] = word
		}
		return out
	})
}

// boxed returns a number as Mixed words. Its integers must be small enough.
func boxed(o *operand) *operand {
	if o.Kind != vector.Int {
		return o
	}
	d := o.Domain
	d.Kind = vector.Mixed
	return mapped(d, o, func(words, out []int64) []int64 {
		for i, word := range words {
			if word != vector.Null {
				word = vector.Box(word)
			}
			out[i] = word
		}
		return out
	})
}

func asReal(o *operand) (*operand, error) {
	if o.Kind == vector.Text {
		return nil, errMixed
	}
	return reals(o), nil
}

func negative(o *operand) (*operand, error) { return arithmetic(rel.Subtract, integer(0), o) }

func (f *frame) absolute(args []*operand) (*operand, error) {
	opposite, err := negative(args[0])
	if err != nil {
		return nil, err
	}
	isNegative, err := f.compare(args[0], rel.Less, integer(0))
	if err != nil {
		return nil, err
	}
	return f.choose([]*operand{isNegative}, []*operand{opposite, args[0]})
}
