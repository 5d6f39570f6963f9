package columns

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// cases takes a CASE or an iif. In a switch, the first test is the value that the others are compared with.
func (f *frame) cases(isSwitch bool, tests, results []*rel.Expr) (*operand, error) {
	if isSwitch {
		subject := tests[0]
		tests = slices.Clone(tests[1:])
		for i, value := range tests {
			tests[i] = rel.New(rel.Equal, subject, value)
		}
		if subject.Has(func(e *rel.Expr) bool { return e.Op == rel.Switch }) { // each level would multiply the work
			return nil, errNotNative
		}
	}
	conditions, err := f.conditions(tests)
	if err != nil {
		return nil, err
	}
	choices, err := f.operands(results)
	if err != nil {
		return nil, err
	}
	if len(choices) == len(conditions) {
		choices = append(choices, null())
	}
	return f.choose(conditions, choices)
}

// choose gives the choice that goes with the first true condition, or else the last.
func (f *frame) choose(conditions, choices []*operand) (*operand, error) {
	choices, d, err := f.inOneDomain(choices)
	if err != nil {
		return nil, err
	}
	return derive(d, func(b *batch) []int64 {
		out := b.buffer()
		used := b.used
		copy(out, choices[len(conditions)].eval(b))
		for n, condition := range slices.Backward(conditions) {
			b.used = used
			truths, words := condition.eval(b)[:len(out)], choices[n].eval(b)[:len(out)]
			for i, word := range out {
				chosen := words[i]
				if truths[i] == 1 {
					word = chosen
				}
				out[i] = word
			}
		}
		b.used = used
		return out
	}, slices.Concat(conditions, choices)...), nil
}

func (f *frame) coalesce(args []*operand) (*operand, error) {
	if at := slices.IndexFunc(args, func(o *operand) bool { return !o.Nullable }); at >= 0 {
		args = args[:at+1]
	}
	var conditions []*operand
	for _, arg := range args[:len(args)-1] {
		isKnown, err := f.is(arg, null(), true)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, isKnown)
	}
	return f.choose(conditions, args)
}

func (f *frame) nullIf(args []*operand) (*operand, error) {
	isEqual, err := f.compare(args[0], rel.Equal, args[1])
	if err != nil {
		return nil, err
	}
	return f.choose([]*operand{isEqual}, []*operand{null(), args[0]})
}

// extreme gives the lesser or the greater of two values, or NULL if either is. Of two equal ones, min gives the second.
func (f *frame) extreme(x, y *operand, isMax bool) (*operand, error) {
	isLess, err := f.compare(x, rel.Less, y)
	if err != nil {
		return nil, err
	}
	if isMax {
		x, y = y, x
	}
	return f.choose([]*operand{isLess, negatedIf(true, isLess)}, []*operand{x, y, null()})
}

// inOneDomain returns operands with the same values as some others, and the domain that they all have.
func (f *frame) inOneDomain(operands []*operand) ([]*operand, vector.Domain, error) {
	var d vector.Domain
	hasInts := false
	for _, o := range operands {
		d.Nullable = d.Nullable || o.Nullable
		if o.Kind == vector.Int || o.Kind == vector.Mixed {
			if !hasInts {
				d.Low, d.High, hasInts = o.Low, o.High, true
			}
			d.Low, d.High = min(d.Low, o.Low), max(d.High, o.High)
		}
		switch {
		case o.Kind == vector.None || o.Kind == d.Kind:
		case d.Kind == vector.None:
			d.Kind = o.Kind
		case o.Kind == vector.Text || d.Kind == vector.Text:
			return nil, d, errMixed
		default:
			d.Kind = vector.Mixed
		}
	}
	switch d.Kind {
	case vector.Text:
		texts, err := f.inOneDictionary(operands)
		if err != nil {
			return nil, d, err
		}
		d.Texts = texts[0].Texts
		return texts, d, nil
	case vector.Mixed:
		if d.Largest() >= vector.MaxBoxed {
			return nil, d, errOverflow
		}
		operands = slices.Clone(operands)
		for i, o := range operands {
			operands[i] = boxed(o)
		}
	}
	return operands, d, nil
}

// A union is a dictionary with the texts of several others. The first of those keeps its codes.
type union struct {
	texts *vector.Dictionary
	codes [][]int64 // for each of the others, the new code for each of its own
}

func (u *union) bytes() int {
	size := u.texts.Bytes()
	for _, codes := range u.codes {
		size += 8 * len(codes)
	}
	return size
}

func (r *Run) union(dictionaries []*vector.Dictionary) (*union, error) {
	if len(dictionaries) == 1 {
		return &union{texts: dictionaries[0]}, nil
	}
	names, size := make([]string, len(dictionaries)), 0
	for i, d := range dictionaries {
		names[i], size = d.Name, size+d.Bytes()
	}
	name := nameFrom("union", names...)
	return cached(r.ctx, r.engine, name, func() (*union, error) {
		if err := r.spend(size); err != nil {
			return nil, err
		}
		u := &union{texts: dictionaries[0].Clone()}
		u.texts.Name = name
		for _, other := range dictionaries[1:] {
			codes, err := u.texts.AddAll(r.ctx, other)
			if err != nil {
				return nil, err
			}
			u.codes = append(u.codes, codes)
		}
		return u, nil
	})
}

// inOneDictionary returns texts with the same values as some others, which may be always NULL.
// The first keeps its codes.
func (f *frame) inOneDictionary(operands []*operand) ([]*operand, error) {
	var dictionaries []*vector.Dictionary
	for _, o := range operands {
		if o.Kind == vector.Text && !slices.Contains(dictionaries, o.Texts) {
			dictionaries = append(dictionaries, o.Texts)
		}
	}
	u, err := f.union(dictionaries)
	if err != nil {
		return nil, err
	}
	recoded := make([]*operand, len(operands))
	for i, o := range operands {
		d := vector.Domain{Kind: vector.Text, Nullable: o.Nullable, Texts: u.texts}
		switch at := slices.Index(dictionaries, o.Texts); {
		case o.Kind == vector.None:
			recoded[i] = constant(d, 0)
		case at == 0:
			recoded[i] = derive(d, o.eval, o)
		default:
			recoded[i] = lookedUp(d, o, u.codes[at-1])
		}
	}
	return recoded, nil
}
