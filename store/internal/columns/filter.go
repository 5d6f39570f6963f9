package columns

import (
	"context"
	"math"
	"strings"

	"reckon/store/internal/spelling"
	"reckon/store/plan"
	"reckon/store/table"
)

// A filter keeps, in place and in order, the rows of a block that pass a condition.
// It may keep scratch space, so each core needs its own.
type filter func(rows []uint32) []uint32

// one turns a test into a count without a branch, which the processor could not predict.
func one(passed bool) int {
	if passed {
		return 1
	}
	return 0
}

func (e *Engine) filter(ctx context.Context, condition plan.Expr) (filter, error) {
	switch c := condition.(type) {
	case plan.All:
		parts, err := e.filters(ctx, c)
		return func(rows []uint32) []uint32 {
			for _, part := range parts {
				rows = part(rows)
			}
			return rows
		}, err
	case plan.Any:
		parts, err := e.filters(ctx, c)
		return either(parts), err
	case plan.Comparison:
		return e.comparison(ctx, c)
	case plan.In:
		listed := map[table.Value]bool{}
		for _, l := range c.Values {
			listed[joinKey(l.Value)] = true
		}
		return e.lookup(ctx, c.Of, func(v table.Value) bool { return !v.IsNull() && listed[joinKey(v)] != c.Not })
	case plan.Contains:
		if c.Field.Column.Type == table.Number { // SQLite has its own way to spell a real
			return nil, ErrDeclined
		}
		sought := spelling.Fold(c.Text)
		return e.lookup(ctx, c.Field, func(v table.Value) bool { return !v.IsNull() && strings.Contains(spelling.Fold(v.String()), sought) })
	case plan.IsNull:
		if isText(c.Of) {
			return e.lookup(ctx, c.Of, func(v table.Value) bool { return v.IsNull() != c.Not })
		}
		o, err := e.operand(ctx, c.Of)
		return pairwise(o, o, func(x, _ float64) bool { return math.IsNaN(x) != c.Not }), err
	default:
		return nil, ErrDeclined
	}
}

func isText(e plan.Expr) bool {
	f, ok := e.(plan.Field)
	return ok && f.Column.Type == table.String
}

func (e *Engine) filters(ctx context.Context, conditions []plan.Expr) ([]filter, error) {
	parts := make([]filter, len(conditions))
	for i, c := range conditions {
		var err error
		if parts[i], err = e.filter(ctx, c); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func either(parts []filter) filter {
	scratch := make([]uint32, blockRows)
	return func(rows []uint32) []uint32 {
		var passed [blockRows]bool // a block's rows are consecutive, so their remainders differ
		for _, part := range parts {
			for _, row := range part(scratch[:copy(scratch, rows)]) {
				passed[row%blockRows] = true
			}
		}
		n := 0
		for _, row := range rows {
			rows[n] = row
			n += one(passed[row%blockRows])
		}
		return rows[:n]
	}
}

// lookup tests each distinct value once, and then each row by its code.
func (e *Engine) lookup(ctx context.Context, of plan.Expr, test func(table.Value) bool) (filter, error) {
	c, err := e.coded(ctx, of)
	if err != nil {
		return nil, err
	}
	passes := make([]uint8, len(c.values))
	err = inBlocks(ctx, len(passes), shares(len(passes)), func(_, first, end int) error {
		for code := first; code < end; code++ {
			passes[code] = uint8(one(test(c.values[code])))
		}
		return nil
	})
	return func(rows []uint32) []uint32 {
		n, codes := 0, c.codes
		for _, row := range rows {
			rows[n] = row
			n += int(passes[codes[row]])
		}
		return rows[:n]
	}, err
}

var tests = map[string]func(x, y float64) bool{
	"=":  func(x, y float64) bool { return x == y },
	"<>": func(x, y float64) bool { return x < y || x > y },
	"<":  func(x, y float64) bool { return x < y },
	"<=": func(x, y float64) bool { return x <= y },
	">":  func(x, y float64) bool { return x > y },
	">=": func(x, y float64) bool { return x >= y },
}

func (e *Engine) comparison(ctx context.Context, c plan.Comparison) (filter, error) {
	test := tests[c.Op]
	literal, isLiteral := c.Right.(plan.Literal)
	if isLiteral && isText(c.Left) {
		return e.lookup(ctx, c.Left, func(v table.Value) bool { return !v.IsNull() && test(float64(v.Compare(literal.Value)), 0) })
	}
	left, right, err := e.operands(ctx, c.Left, c.Right)
	switch {
	case err != nil:
		return nil, err
	case left.date != right.date:
		return nil, ErrDeclined
	case isLiteral && left.column != nil && c.Op != "<>":
		v, err := constant(literal)
		return between(left.column, c.Op, v), err
	default:
		return pairwise(left, right, test), nil
	}
}

// between is the usual filter, a column against a constant, as one loop for every operator.
// In a file that is ordered by date, a period takes or leaves most blocks whole.
func between(column *numbers, op string, v float64) filter {
	low, high := math.Inf(-1), math.Inf(1)
	switch op {
	case "=":
		low, high = v, v
	case "<":
		high = math.Nextafter(v, low)
	case "<=":
		high = v
	case ">":
		low = math.Nextafter(v, high)
	default:
		low = v
	}
	return func(rows []uint32) []uint32 {
		if len(rows) == 0 {
			return rows
		}
		switch s := column.spans[rows[0]/blockRows]; {
		case s.high < low || s.low > high:
			return rows[:0]
		case s.low >= low && s.high <= high && !s.hasNull:
			return rows
		}
		n, values := 0, column.values
		for _, row := range rows {
			x := values[row]
			rows[n] = row
			n += one(x >= low) & one(x <= high)
		}
		return rows[:n]
	}
}

func pairwise(left, right *operand, test func(x, y float64) bool) filter {
	return func(rows []uint32) []uint32 {
		n, xs, ys := 0, left.at(rows), right.at(rows)
		for i, row := range rows {
			rows[n] = row
			n += one(test(xs[i], ys[i]))
		}
		return rows[:n]
	}
}
