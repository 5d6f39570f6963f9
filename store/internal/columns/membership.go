package columns

import (
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/internal/vector"
)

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
