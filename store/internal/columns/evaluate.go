package columns

import (
	"context"
	"slices"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// The arrays have their own arithmetic and comparisons, and nothing more. Any other expression goes to SQLite,
// once for each set of values that its columns hold together. So it is fast, and cannot differ from SQLite.

// That pays only where there are few such sets: at most minSets, or one for every rowsPerSet rows.
const minSets, rowsPerSet = 2048, 16

// evaluated returns the sets of the values that an expression reads, and its value for each.
func (e *Engine) evaluated(ctx context.Context, expr *rel.Expr) (*grouping, []table.Value, error) {
	var refs []rel.Ref
	var keys []*rel.Expr
	var inputs []*coded
	for part := range expr.Parts() {
		if part.Op != rel.Column || slices.Contains(refs, part.Ref) {
			continue
		}
		if len(refs) == maxKeys {
			return nil, nil, ErrDeclined
		}
		input, err := e.fewValues(ctx, part)
		if err != nil {
			return nil, nil, err
		}
		refs, keys, inputs = append(refs, part.Ref), append(keys, part), append(inputs, input)
	}
	if len(refs) == 0 || expr.Has((*rel.Expr).IsAggregate) {
		return nil, nil, ErrDeclined
	}
	sets, err := e.grouping(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	if len(sets.ids) == 0 || len(sets.sample) > mostSets(len(sets.ids)) {
		return nil, nil, ErrDeclined
	}
	rows := make([][]table.Value, len(sets.sample))
	for set, row := range sets.sample {
		for _, input := range inputs {
			rows[set] = append(rows[set], input.values[input.codes[row]])
		}
	}
	values, err := e.evaluate(ctx, expr, refs, rows)
	if err != nil && ctx.Err() == nil { // the value that failed may be one that the query never reaches
		err = ErrDeclined
	}
	return sets, values, err
}

func mostSets(rows int) int { return max(minSets, rows/rowsPerSet) }

// fewValues returns the dictionary of a column, unless that would be too long to be of use.
func (e *Engine) fewValues(ctx context.Context, column *rel.Expr) (*coded, error) {
	stored := column.Ref.Column()
	values, err := e.Distinct(ctx, stored)
	if err != nil {
		return nil, err
	}
	if values > mostSets(e.rowsOf(column.Ref.Source.Owner)) {
		return nil, ErrDeclined
	}
	return e.coded(ctx, column)
}

func (e *Engine) evaluatedFilter(ctx context.Context, condition *rel.Expr) (filter, error) {
	sets, values, err := e.evaluated(ctx, rel.New(rel.Case, condition, rel.NewInt(1), rel.NewInt(0)))
	if err != nil {
		return nil, err
	}
	passes := make([]uint8, len(values))
	for set, v := range values {
		passes[set] = uint8(v.Int())
	}
	return byCode(sets.ids, passes), nil
}

// codedExpression returns the dictionary of an expression whose values are all of one kind.
func (e *Engine) codedExpression(ctx context.Context, expr *rel.Expr) (*coded, error) {
	// A dictionary is kept, so it cannot follow the clock. Nor does it hold a collation, or that a text is JSON.
	if expr.Has(func(part *rel.Expr) bool {
		return part.ReadsClock() || part.Op == rel.Collate || part.Op == "->" || part.Op == rel.Call && strings.HasPrefix(part.Name, "json")
	}) {
		return nil, ErrDeclined
	}
	return cached(ctx, e, nameOf("coded", expr), func() (*coded, error) {
		sets, values, err := e.evaluated(ctx, expr)
		if err != nil {
			return nil, err
		}
		c := &coded{codes: make([]uint32, len(sets.ids)), values: make([]table.Value, 1)}
		codes, recode := map[table.Value]uint32{{}: 0}, make([]uint32, len(values))
		for set, v := range values {
			if _, known := codes[v]; !known {
				if v.Kind() == table.KindBlob || len(c.values) > 1 && v.Kind() != c.values[1].Kind() {
					return nil, ErrDeclined
				}
				codes[v], c.values, c.text = uint32(len(c.values)), append(c.values, v), c.text+len(v.String())
			}
			recode[set] = codes[v]
		}
		for row, set := range sets.ids {
			c.codes[row] = recode[set]
		}
		return c, e.afford(int(c.bytes()))
	})
}
