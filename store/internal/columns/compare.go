package columns

import (
	"math"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// alike returns two operands whose words are equal just where the values of x and y are.
// SQLite might convert a text that it compares with a number, so that is declined.
func (f *frame) alike(x, y *operand) (*operand, *operand, error) {
	switch {
	case x.Kind == vector.None:
		return constant(y.Domain, y.Null()), y, nil
	case y.Kind == vector.None:
		return x, constant(x.Domain, x.Null()), nil
	case x.Kind == vector.Text && y.Kind == vector.Text:
		both, err := f.inOneDictionary([]*operand{x, y})
		if err != nil {
			return nil, nil, err
		}
		return both[0], both[1], nil
	case x.Kind == vector.Text || y.Kind == vector.Text:
		return nil, nil, errMixed
	case x.Kind == vector.Int && y.Kind == vector.Int:
		return x, y, nil
	case max(x.Largest(), y.Largest()) >= maxExact:
		return nil, nil, errOverflow
	default:
		return reals(x), reals(y), nil
	}
}

// comparable returns two operands whose words compare by op as the values of x and y do.
func (f *frame) comparable(x *operand, op rel.Op, y *operand) (*operand, *operand, error) {
	// A constant text is found in the other side's dictionary, which spares making one of both.
	isSought := x.Kind == vector.Text && y.Kind == vector.Text && y.isConstant && !y.Nullable
	if isSought && op.IsEquality() {
		code := x.Texts.Find(y.Texts.Text(y.word()))
		return x, integer(code - int64(vector.One(code == 0))), nil
	}
	if isSought {
		order, err := x.Texts.Order(f.ctx)
		if err != nil {
			return nil, nil, err
		}
		x, err = f.ranked(x)
		return x, integer(order.Rank(y.Texts.Text(y.word()))), err
	}
	x, y, err := f.alike(x, y)
	if err != nil || op.IsEquality() {
		return x, y, err
	}
	x, err = f.ranked(x)
	if err != nil {
		return nil, nil, err
	}
	y, err = f.ranked(y)
	return x, y, err
}

// ranked returns an operand whose words are in the order of the values. Its domain has no bounds.
func (f *frame) ranked(o *operand) (*operand, error) {
	rank, err := o.Ranker(f.ctx)
	if err != nil || o.IsWhole() {
		return o, err
	}
	return mapped(vector.Domain{Kind: vector.Int, Nullable: o.Nullable}, o, rank), nil
}

func (f *frame) compare(x *operand, op rel.Op, y *operand) (*operand, error) {
	if x.isConstant {
		x, op, y = y, op.Mirrored(), x
	}
	hasBounds := x.Kind == vector.Int && y.Kind == vector.Int
	x, y, err := f.comparable(x, op, y)
	if err != nil {
		return nil, err
	}
	var within *interval
	if y.isConstant && !y.Nullable && !x.isConstant {
		within = intervalOf(x, op, y.word())
	}
	if within != nil && hasBounds && !x.Nullable && within.low <= x.Low && x.High <= within.high {
		return integer(1), nil
	}
	if op == rel.Greater || op == rel.LessOrEqual {
		x, op, y = y, op.Mirrored(), x
	}
	isEquality, flip := op.IsEquality(), int64(vector.One(op == rel.NotEqual || op == rel.GreaterOrEqual))
	o := derive(truthDomain(x.Nullable || y.Nullable), func(b *batch) []int64 {
		out := b.buffer()
		xs, ys := x.eval(b)[:len(out)], y.eval(b)[:len(out)]
		if isEquality {
			for i := range out {
				out[i] = int64(vector.One(xs[i] == ys[i])) ^ flip
			}
		} else {
			for i := range out {
				out[i] = int64(vector.One(xs[i] < ys[i])) ^ flip
			}
		}
		x.spreadNulls(xs, out)
		y.spreadNulls(ys, out)
		return out
	}, x, y)
	o.within = within
	return o, nil
}

// An interval is the condition that the words of an operand lie between two others, or are one of those. NULL does not.
type interval struct {
	of        *operand
	low, high int64
}

// intervalOf returns the interval of a comparison with a constant, or nil if it is none.
func intervalOf(x *operand, op rel.Op, word int64) *interval {
	in := &interval{x, math.MinInt64, vector.Null - 1}
	switch {
	case op == rel.NotEqual || word == in.low || word == in.high:
		return nil
	case op == rel.Equal:
		in.low, in.high = word, word
	case op == rel.Less || op == rel.LessOrEqual:
		in.high = word - int64(vector.One(op == rel.Less))
	default:
		in.low = word + int64(vector.One(op == rel.Greater))
	}
	return in
}

// spreadNulls makes out NULL wherever the operand's words are.
func (o *operand) spreadNulls(words, out []int64) {
	if !o.Nullable {
		return
	}
	null := o.Null()
	for i, word := range words[:len(out)] {
		truth := out[i]
		if word == null {
			truth = vector.Null
		}
		out[i] = truth
	}
}

func (f *frame) is(x, y *operand, negated bool) (*operand, error) {
	x, y, err := f.alike(x, y)
	if err != nil {
		return nil, err
	}
	return derive(truthDomain(false), func(b *batch) []int64 {
		out := b.buffer()
		xs, ys := x.eval(b)[:len(out)], y.eval(b)[:len(out)]
		for i := range out {
			out[i] = int64(vector.One((xs[i] == ys[i]) != negated))
		}
		return out
	}, x, y), nil
}

func (f *frame) between(args []*operand, negated bool) (*operand, error) {
	above, err := f.compare(args[0], rel.GreaterOrEqual, args[1])
	if err != nil {
		return nil, err
	}
	below, err := f.compare(args[0], rel.LessOrEqual, args[2])
	if err != nil {
		return nil, err
	}
	return negatedIf(negated, connect(rel.And, above, below)), nil
}

// lookedUp returns the operand that gives a table's entry for each code of a text.
func lookedUp(d vector.Domain, text *operand, table []int64) *operand {
	return mapped(d, text, func(codes, out []int64) []int64 { return vector.LookUp(table, codes, out) })
}
