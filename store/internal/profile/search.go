package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reckon/store/internal/columns"
	"reckon/store/internal/spelling"
	"reckon/store/plan"
	"reckon/store/table"
)

// vocabulary returns the values of a string column, or columns.ErrDeclined.
func (f Files) vocabulary(ctx context.Context, c *table.Column) (spelling.Vocabulary, error) {
	return columns.Keep(ctx, f.Arrays, "vocabulary", []*table.Column{c}, func() (spelling.Vocabulary, int, error) {
		values, rows, err := f.Arrays.Dictionary(ctx, c)
		if err != nil {
			return spelling.Vocabulary{}, 0, err
		}
		v := spelling.Vocabulary{Values: values, Rows: rows, Plain: make([]string, len(values))}
		err = columns.InBlocks(ctx, len(values), columns.Shares(len(values)), func(_, first, end int) error {
			for i := first; i < end; i++ {
				v.Plain[i] = spelling.Plain(values[i].String())
			}
			return nil
		})
		size := 0
		for _, plain := range v.Plain {
			size += 56 + 2*len(plain) // the value, its plain form and its count
		}
		return v, size, err
	})
}

// Find returns the stored values that contain the text or are close to it, best first.
// In a column of numbers or dates, it finds the value that the text can be read as.
func (f Files) Find(
	ctx context.Context, text string, in table.Datasets, limit int,
) (matches []table.Match, notices []string, err error) {
	var hits []spelling.Hit
	for _, d := range in {
		for i := range d.Columns {
			if err := f.readAhead(ctx, d, i, text); err != nil {
				return nil, nil, err
			}
			c, search := &d.Columns[i], f.searchText
			if c.Type != table.String {
				search = f.searchExact
			}
			found, err := search(ctx, d, c, text, limit)
			if errors.Is(err, columns.ErrDeclined) {
				notices = append(notices, fmt.Sprintf(
					"%s.%s has too many different values to search within the memory limit. "+
						"A contains filter on it reads them all.", d.Name, c.Name))
			} else if err != nil {
				return nil, nil, err
			}
			hits = spelling.Best(append(hits, found...), limit)
		}
	}
	return spelling.Matches(hits, limit), notices, nil
}

// readAhead reads the next few columns of a wide dataset together, if they start at this one and could hold the text.
func (f Files) readAhead(ctx context.Context, d *table.Dataset, first int, text string) error {
	const together = 32
	if first%together != 0 || len(d.Columns) <= together {
		return nil
	}
	var next []*table.Column
	for i := first; i < min(first+together, len(d.Columns)); i++ {
		if _, err := plan.Typed(table.Text(text), d.Columns[i].Type); err == nil {
			next = append(next, &d.Columns[i])
		}
	}
	return f.Arrays.ReadAhead(ctx, next)
}

func (f Files) searchText(
	ctx context.Context, d *table.Dataset, c *table.Column, text string, limit int,
) ([]spelling.Hit, error) {
	v, err := f.vocabulary(ctx, c)
	if err != nil {
		return nil, err
	}
	sought, found := spelling.Plain(text), make([][]spelling.Hit, columns.Shares(len(v.Plain)))
	err = columns.InBlocks(ctx, len(v.Plain), len(found), func(share, first, end int) error {
		for i := first; i < end; i++ {
			if rank, ok := spelling.Rank(sought, v.Plain[i]); ok {
				match := table.Match{Dataset: d.Name, Column: c.Name, Value: v.Values[i], Rows: v.Rows[i]}
				found[share] = append(found[share], spelling.Hit{Match: match, Rank: rank})
			}
		}
		found[share] = spelling.Best(found[share], limit)
		return nil
	})
	return slices.Concat(found...), err
}

func (f Files) searchExact(
	ctx context.Context, d *table.Dataset, c *table.Column, text string, _ int,
) ([]spelling.Hit, error) {
	literal, err := plan.Typed(table.Text(text), c.Type)
	if err != nil {
		return nil, nil //nolint:nilerr // the column cannot hold this text
	}
	found, err := f.onArrays(ctx, plan.Plan{
		Dataset:  d,
		Where:    plan.All{plan.In{Of: plan.Field{Column: c}, Values: []plan.Literal{literal}}},
		Measures: []plan.Output{{Expr: plan.Aggregate{Func: plan.Count}}},
		Limit:    1,
	})
	if err != nil || found.Matched == 0 {
		return nil, err
	}
	match := table.Match{Dataset: d.Name, Column: c.Name, Value: literal.Value, Rows: found.Matched}
	return []spelling.Hit{{Match: match}}, nil
}
