package columns

import (
	"context"
	"errors"
	"math"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A Sink takes the values of some rows, in order. It must not keep the slice.
type Sink func(values []table.Value) error

// Compute gives the one value that a SELECT has for each row of its first source, or ErrDeclined. The rows are
// shared among the cores. sinkFrom is called in order for each share, with the number of its first row.
//
// It is for values that are stored as a column of one type. So where SQLite would give
// integers in some rows and reals in others, it may give reals in all.
func (e *Engine) Compute(ctx context.Context, q *rel.Query, sinkFrom func(first int) Sink) error {
	if !e.takes(q) {
		return ErrDeclined
	}
	rows := e.rowsOf(q)
	fillers := make([]filler, Shares(rows))
	for share := range fillers {
		var err error
		fillers[share], err = e.filler(ctx, q.Outputs[0].Expr)
		if err != nil {
			return err
		}
	}
	type worker struct {
		sink   Sink
		rows   [blockRows]uint32
		values [blockRows]table.Value
	}
	workers := make([]worker, len(fillers))
	for share := range workers {
		workers[share].sink = sinkFrom(ShareStart(rows, share, len(workers)))
	}
	return InBlocks(ctx, rows, len(workers), func(share, first, end int) error {
		w := &workers[share]
		fillers[share](block(w.rows[:], first, end), &w.values)
		return w.sink(w.values[:end-first])
	})
}

// A filler works out an expression for some rows of a block, and puts each value at its row's place in the block.
type filler func(rows []uint32, into *[blockRows]table.Value)

func (e *Engine) filler(ctx context.Context, expr *rel.Expr) (filler, error) {
	if expr.Op == rel.Literal {
		return fillWith(func(uint32) table.Value { return expr.Value }), nil
	}
	if expr.Op == rel.Case {
		if f, err := e.caseFiller(ctx, expr); !errors.Is(err, ErrDeclined) {
			return f, err
		}
	}
	o, err := e.number(ctx, expr)
	if errors.Is(err, ErrDeclined) {
		c, err := e.coded(ctx, expr)
		return fillWith(func(row uint32) table.Value { return c.values[c.codes[row]] }), err
	}
	return func(rows []uint32, into *[blockRows]table.Value) {
		for i, v := range o.at(rows) {
			into[rows[i]%blockRows] = o.value(v)
		}
	}, err
}

func fillWith(value getter) filler {
	return func(rows []uint32, into *[blockRows]table.Value) {
		for _, row := range rows {
			into[row%blockRows] = value(row)
		}
	}
}

// caseFiller fills in the ELSE, and then each WHEN from the last to the first, so that the first that holds remains.
func (e *Engine) caseFiller(ctx context.Context, expr *rel.Expr) (filler, error) {
	tests, results := expr.Branches()
	if len(results) == len(tests) {
		results = append(results, rel.NewLiteral(table.Value{}))
	}
	filters, err := e.filters(ctx, append(tests, nil)) // every row passes the ELSE
	if err != nil {
		return nil, err
	}
	fillers := make([]filler, len(results))
	for i, result := range results {
		fillers[i], err = e.filler(ctx, result)
		if err != nil {
			return nil, err
		}
	}
	scratch := make([]uint32, blockRows)
	return func(rows []uint32, into *[blockRows]table.Value) {
		for i, fill := range slices.Backward(fillers) {
			if passed := filters[i](scratch[:copy(scratch, rows)]); len(passed) > 0 {
				fill(passed, into)
			}
		}
	}, nil
}

// number is like operand, but also has its own coalesce and CASE, in which integers and reals may be mixed.
func (e *Engine) number(ctx context.Context, expr *rel.Expr) (*operand, error) {
	o, err := e.nativeNumber(ctx, expr)
	if errors.Is(err, ErrDeclined) && expr.Op != rel.Column {
		return e.codedOperand(ctx, expr)
	}
	return o, err
}

func (e *Engine) nativeNumber(ctx context.Context, expr *rel.Expr) (*operand, error) {
	var args []*operand
	switch {
	case expr.Op == rel.Case && expr.Type.Kind == rel.Number:
		fill, err := e.caseFiller(ctx, expr)
		return realsOf(fill), err
	case expr.Op == rel.Add || expr.Op == rel.Subtract || expr.Op == rel.Multiply || expr.Op == rel.Ratio,
		expr.IsCall("coalesce", "ifnull") && len(expr.Args) == 2:
		for _, arg := range expr.Args {
			o, err := e.number(ctx, arg)
			if err != nil {
				return nil, err
			}
			args = append(args, o)
		}
	default:
		return e.nativeOperand(ctx, expr)
	}
	if expr.Op == rel.Call {
		return firstKnown(args[0], args[1])
	}
	return arithmetic(expr.Op, args[0], args[1])
}

// realsOf returns the numbers that a filler gives, as reals.
func realsOf(fill filler) *operand {
	values, scratch := new([blockRows]table.Value), make([]float64, blockRows)
	return &operand{at: func(rows []uint32) []float64 {
		fill(rows, values)
		for i, row := range rows {
			scratch[i] = math.NaN()
			if v := values[row%blockRows]; !v.IsNull() {
				scratch[i] = v.Float()
			}
		}
		return scratch[:len(rows)]
	}}
}

func firstKnown(first, second *operand) (*operand, error) {
	if first.date != second.date {
		return nil, ErrDeclined
	}
	scratch := make([]float64, blockRows)
	return &operand{
		whole: first.whole && second.whole, date: first.date, bound: max(first.bound, second.bound),
		at: func(rows []uint32) []float64 {
			out := scratch[:copy(scratch, first.at(rows))]
			for i, v := range second.at(rows) {
				if math.IsNaN(out[i]) {
					out[i] = v
				}
			}
			return out
		},
	}, nil
}
