package columns

import (
	"slices"

	"reckon/store/internal/rel"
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
