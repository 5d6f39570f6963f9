package columns

import (
	"context"
	"errors"
	"math"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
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

// filter prepares a condition, which may be nil.
func (e *Engine) filter(ctx context.Context, condition *rel.Expr) (filter, error) {
	if condition == nil {
		return func(rows []uint32) []uint32 { return rows }, nil
	}
	f, err := e.nativeFilter(ctx, condition)
	if errors.Is(err, ErrDeclined) {
		return e.evaluatedFilter(ctx, condition)
	}
	return f, err
}

func (e *Engine) nativeFilter(ctx context.Context, c *rel.Expr) (filter, error) {
	switch {
	case c.Op == rel.And:
		parts, err := e.filters(ctx, c.Args)
		return func(rows []uint32) []uint32 {
			for _, part := range parts {
				rows = part(rows)
			}
			return rows
		}, err
	case c.Op == rel.Or:
		parts, err := e.filters(ctx, c.Args)
		return either(parts), err
	case c.Op == rel.Not && rel.Negation(c.Args[0]).Op != rel.Not:
		return e.filter(ctx, rel.Negation(c.Args[0]))
	case c.Op == rel.Between && c.Args[0].Op == rel.Column:
		within := rel.All(rel.New(rel.GreaterOrEqual, c.Args[0], c.Args[1]), rel.New(rel.LessOrEqual, c.Args[0], c.Args[2]))
		if c.Negated {
			within = rel.Negation(within)
		}
		return e.filter(ctx, within)
	case c.Op.IsComparison():
		return e.comparison(ctx, c.Args[0], c.Op, c.Args[1])
	case c.Op == rel.In:
		return e.membership(ctx, c)
	case c.Op == rel.Contains && !isStored(c.Args[0], table.Number): // SQLite has its own way to spell a real
		sought := spelling.Fold(c.Args[1].Value.String())
		return e.lookup(ctx, c.Args[0], func(v table.Value) bool { return !v.IsNull() && strings.Contains(spelling.Fold(v.String()), sought) })
	case c.Op == rel.Is && c.Args[1].IsNull() && isStored(c.Args[0], table.String):
		return e.lookup(ctx, c.Args[0], func(v table.Value) bool { return v.IsNull() != c.Negated })
	case c.Op == rel.Is && c.Args[1].IsNull():
		o, err := e.operand(ctx, c.Args[0])
		return pairwise(o, o, func(x, _ float64) bool { return math.IsNaN(x) != c.Negated }), err
	default:
		return nil, ErrDeclined
	}
}

// membership takes IN over a stored column and constants of its own type, which SQLite compares as they are.
func (e *Engine) membership(ctx context.Context, in *rel.Expr) (filter, error) {
	subject, listed := in.Args[0], map[table.Value]bool{}
	if subject.Op != rel.Column || len(in.Args) == 1 {
		return nil, ErrDeclined
	}
	for _, member := range in.Args[1:] {
		isNumber := member.Op == rel.Literal && member.Value.IsNumber()
		if !isNumber && !member.IsText() || isNumber != isStored(subject, table.Number) {
			return nil, ErrDeclined
		}
		listed[joinKey(member.Value)] = true
	}
	return e.lookup(ctx, subject, func(v table.Value) bool { return !v.IsNull() && listed[joinKey(v)] != in.Negated })
}

func (e *Engine) filters(ctx context.Context, conditions []*rel.Expr) ([]filter, error) {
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
func (e *Engine) lookup(ctx context.Context, of *rel.Expr, test func(table.Value) bool) (filter, error) {
	c, err := e.coded(ctx, of)
	if err != nil {
		return nil, err
	}
	passes := make([]uint8, len(c.values))
	err = InBlocks(ctx, len(passes), Shares(len(passes)), func(_, first, end int) error {
		for code := first; code < end; code++ {
			passes[code] = uint8(one(test(c.values[code])))
		}
		return nil
	})
	return byCode(c.codes, passes), err
}

// byCode keeps the rows whose code has a 1 in passes.
func byCode(codes []uint32, passes []uint8) filter {
	return func(rows []uint32) []uint32 {
		n := 0
		for _, row := range rows {
			rows[n] = row
			n += int(passes[codes[row]])
		}
		return rows[:n]
	}
}

var tests = map[rel.Op]func(x, y float64) bool{
	"=":  func(x, y float64) bool { return x == y },
	"<>": func(x, y float64) bool { return x < y || x > y },
	"<":  func(x, y float64) bool { return x < y },
	"<=": func(x, y float64) bool { return x <= y },
	">":  func(x, y float64) bool { return x > y },
	">=": func(x, y float64) bool { return x >= y },
}

func (e *Engine) comparison(ctx context.Context, a *rel.Expr, op rel.Op, b *rel.Expr) (filter, error) {
	if a.Op == rel.Literal {
		a, op, b = b, op.Mirrored(), a
	}
	test := tests[op]
	if b.IsText() && isStored(a, table.String) {
		return e.lookup(ctx, a, func(v table.Value) bool { return !v.IsNull() && test(float64(v.Compare(b.Value)), 0) })
	}
	left, right, err := e.operands(ctx, a, b)
	switch {
	case err != nil:
		return nil, err
	case left.date != right.date:
		return nil, ErrDeclined
	case b.Op == rel.Literal && left.column != nil && op != rel.NotEqual:
		v, err := constant(b.Value)
		return between(left.column, op, v), err
	default:
		return pairwise(left, right, test), nil
	}
}

// between is the usual filter, a column against a constant, as one loop for every operator.
// In a file that is ordered by date, a period takes or leaves most blocks whole.
func between(column *numbers, op rel.Op, v float64) filter {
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
