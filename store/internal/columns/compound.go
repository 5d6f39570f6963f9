package columns

import (
	"slices"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// compound runs a UNION, an EXCEPT or an INTERSECT up to its LIMIT.
func (r *Run) compound(q *rel.Query, isOutermost bool) (*result, error) {
	// To drop repeats, SQLite sorts by all columns. It may spare itself that where it needs only one row.
	dropsRepeats := len(q.Operators) > 0 && !strings.EqualFold(q.Operators[len(q.Operators)-1], "UNION ALL")
	isSorted := dropsRepeats && (len(q.OrderBy) > 0 || isOutermost && q.Limit == nil)
	if isOutermost && !isSorted && len(q.OrderBy) == 0 {
		return nil, errOrder
	}
	outputs := outputsOf(q)
	var rows *source
	for i, arm := range q.Arms {
		found, err := r.nativeResult(arm)
		if err != nil {
			return nil, err
		}
		next := r.derived(outputs[0].Ref.Source, found)
		if i > 0 {
			next, err = r.combine(strings.ToUpper(q.Operators[i-1]), rows, next, outputs)
		}
		if err != nil {
			return nil, err
		}
		rows = next
	}
	order := termsOf(q.OrderBy)
	for i, t := range q.OrderBy {
		at := slices.Index(q.Outputs, t.Expr.Output)
		if at < 0 {
			return nil, errCollation
		}
		order[i].Expr = outputs[at]
	}
	if !isSorted {
		return &result{rows, outputs, ordering{terms: order}}, nil
	}
	return &result{rows, outputs, ordering{ascending(outputs), true}.by(order)}, nil
}

// constants gives the rows of a VALUES that has only literals.
func constants(q *rel.Query) (*result, error) {
	columns := make([]vector.Builder, len(q.Outputs))
	for _, row := range q.Rows {
		for i, e := range row {
			if e.Op != rel.Literal {
				return nil, errNotNative
			}
			columns[i].Add(e.Value)
		}
	}
	return builtResult(q, columns, len(q.Rows)), nil
}

// outputsOf returns the columns of a query, as another would read them.
func outputsOf(q *rel.Query) []*rel.Expr {
	as, outputs := &rel.Source{Query: q}, make([]*rel.Expr, len(q.Outputs))
	for i := range outputs {
		outputs[i] = as.Column(i)
	}
	return outputs
}

// combine applies an operator to two sources that hold the same outputs.
func (r *Run) combine(operator string, left, right *source, outputs []*rel.Expr) (*source, error) {
	both := r.stacked(left, right)
	if both.rows >= maxRows {
		return nil, errMemory
	}
	if operator == "UNION ALL" {
		return both, nil
	}
	s, distinct, err := r.distinctValues(both, outputs)
	if err != nil || operator == "UNION" {
		return distinct, err
	}
	isLeft, isRight := make([]bool, s.Len()+1), make([]bool, s.Len()+1)
	for i, number := range s.numbers[1:] {
		isLeft[number], isRight[number] = isLeft[number] || i < left.rows, i >= left.rows
	}
	wantsRight := operator == "INTERSECT"
	isDropped := func(number int32) bool { return !isLeft[number] || isRight[number] != wantsRight }
	return r.subset(distinct, slices.DeleteFunc(vector.Sequence(s.Len()), isDropped)), nil
}

// stacked returns the source of the rows of one source, and then of another that holds the same.
func (r *Run) stacked(top, bottom *source) *source {
	f := r.frameOf(top)
	whole := func(e *rel.Expr) (*vector.Vector, error) {
		parts := make([]*operand, 2)
		for i, s := range []*source{top, bottom} {
			v, err := s.read(e, nil)
			if err != nil {
				return nil, err
			}
			parts[i] = f.column(0, v)
		}
		parts, d, err := f.inOneDomain(parts)
		if err != nil {
			return nil, err
		}
		if !keepsValues(e.Ref.Source.Query, e.Ref.Index, d.Kind) {
			return nil, errMixed
		}
		if err := r.spend(8 * (top.rows + bottom.rows)); err != nil {
			return nil, err
		}
		words := make([]int64, top.rows+bottom.rows+1)
		err = r.evalInto(words, parts[0], top.rows)
		if err == nil {
			err = r.evalInto(words[top.rows:], parts[1], bottom.rows)
		}
		return vector.New(d.Kind, words, d.Texts), err
	}
	return wholeSource(top.rows+bottom.rows, top.holds, whole)
}

// keepsValues reports whether values of a kind stay as they are in a column of a compound.
// SQLite may convert those of one arm by the affinity of another.
func keepsValues(q *rel.Query, column int, kind vector.Kind) bool {
	fitting := map[vector.Kind]rel.Affinity{
		vector.Int: rel.IntegerAffinity, vector.Real: rel.RealAffinity, vector.Text: rel.TextAffinity,
	}
	return kind == vector.None || all(q.Values(column), func(e *rel.Expr) bool {
		return e.Affinity() == rel.NoAffinity || e.Affinity() == fitting[kind]
	})
}
