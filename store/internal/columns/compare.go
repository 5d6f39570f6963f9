package columns

import (
	"math"
	"slices"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/internal/vector"
)

// A condition is an operand whose words are 1, 0 or NULL.

func truthDomain(nullable bool) vector.Domain {
	return vector.Domain{Kind: vector.Int, High: 1, Nullable: nullable}
}

// condition prepares an expression that is tested, as that of WHERE is.
func (f *frame) condition(e *rel.Expr) (*operand, error) {
	o, err := f.operand(e)
	switch {
	case err != nil:
		return nil, err
	case o.IsWhole() && o.Low >= 0 && o.High <= 1:
		return o, nil
	case o.Kind == vector.Text:
		return f.evaluated(rel.New(rel.Not, rel.New(rel.Not, e)))
	default:
		return f.compare(o, rel.NotEqual, integer(0))
	}
}

func (f *frame) conditions(list []*rel.Expr) ([]*operand, error) {
	conditions := make([]*operand, len(list))
	for i, e := range list {
		var err error
		conditions[i], err = f.condition(e)
		if err != nil {
			return nil, err
		}
	}
	return conditions, nil
}

func (f *frame) logic(e *rel.Expr) (*operand, error) {
	args, err := f.conditions(e.Args)
	switch {
	case err != nil:
		return nil, err
	case e.Op == rel.Not:
		return negatedIf(true, args[0]), nil
	default:
		return connect(e.Op, args...), nil
	}
}

// connect joins conditions by AND or by OR.
func connect(op rel.Op, conditions ...*operand) *operand {
	decisive := int64(vector.One(op == rel.Or))
	nullable := slices.ContainsFunc(conditions, func(o *operand) bool { return o.Nullable })
	return derive(truthDomain(nullable), func(b *batch) []int64 {
		out := b.buffer()
		used := b.used
		copy(out, conditions[0].eval(b))
		for _, condition := range conditions[1:] {
			b.used = used
			for i, truth := range condition.eval(b)[:len(out)] {
				both := max(out[i], truth) // NULL is the greatest word
				if vector.One(out[i] == decisive)|vector.One(truth == decisive) != 0 {
					both = decisive
				}
				out[i] = both
			}
		}
		b.used = used
		return out
	}, conditions...)
}

func negatedIf(negated bool, condition *operand) *operand {
	if !negated {
		return condition
	}
	return mapped(truthDomain(condition.Nullable), condition, func(words, out []int64) []int64 {
		for i, truth := range words {
			out[i] = truth ^ int64(vector.One(truth != vector.Null))
		}
		return out
	})
}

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
	x, y, err := f.comparable(x, op, y)
	if err != nil {
		return nil, err
	}
	var within *interval
	if y.isConstant && !y.Nullable && !x.isConstant {
		within = intervalOf(x, op, y.word())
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

// inList takes IN over a list of literals.
func (f *frame) inList(e *rel.Expr) (*operand, error) {
	var list vector.Builder
	for _, member := range e.Args[1:] {
		if member.Op != rel.Literal {
			return nil, errNotNative
		}
		list.Add(member.Value)
	}
	members, ok := list.Vector()
	if !ok {
		return nil, errMixed
	}
	return f.in(e, members)
}

// in tests whether the first argument of e is among the members.
func (f *frame) in(e *rel.Expr, members *vector.Vector) (*operand, error) {
	subject, err := f.operand(e.Args[0])
	if err != nil {
		return nil, err
	}
	if members.Rows() == 0 {
		return negatedIf(e.Negated, integer(0)), nil
	}
	subject, members, err = f.alikeKeys(subject, members)
	if err != nil {
		return nil, err
	}
	found, err := f.index([]*vector.Vector{members}, members.Rows(), f.mostRows())
	if err != nil {
		return nil, err
	}
	outcomes := [2]int64{0, 1}
	if members.Nullable {
		outcomes[0] = vector.Null
	}
	return negatedIf(e.Negated, derive(truthDomain(subject.Nullable || members.Nullable), func(b *batch) []int64 {
		var numbers [blockRows]int32
		words, out := subject.eval(b), b.buffer()
		found.Find([][]int64{words}, numbers[:len(out)], b.packing(found.Numbering))
		for i := range out {
			out[i] = outcomes[vector.One(numbers[i] != 0)]
		}
		subject.spreadNulls(words, out)
		return out
	}, subject)), nil
}

func (f *frame) mostRows() (rows int) {
	for _, s := range f.sources {
		rows = max(rows, s.rows)
	}
	return rows
}

// contains looks for a text in each distinct value once.
func (f *frame) contains(e *rel.Expr) (*operand, error) {
	o, err := f.operand(e.Args[0])
	if err != nil {
		return nil, err
	}
	if o.Kind != vector.Text || !e.Args[1].IsText() { // SQLite has its own way to spell a real
		return nil, errNotNative
	}
	sought, found := spelling.Fold(e.Args[1].Value.String()), make([]int64, o.Texts.Len()+1)
	found[0] = vector.Null
	err = InBlocks(f.ctx, o.Texts.Len(), Shares(o.Texts.Len()), func(_, first, end int) error {
		for code := int64(first + 1); code <= int64(end); code++ {
			found[code] = int64(vector.One(strings.Contains(spelling.Fold(string(o.Texts.Text(code))), sought)))
		}
		return nil
	})
	return lookedUp(truthDomain(o.Nullable), o, found), err
}

// lookedUp returns the operand that gives a table's entry for each code of a text.
func lookedUp(d vector.Domain, text *operand, table []int64) *operand {
	return mapped(d, text, func(codes, out []int64) []int64 { return vector.LookUp(table, codes, out) })
}
