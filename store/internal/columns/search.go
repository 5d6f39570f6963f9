package columns

import (
	"cmp"
	"context"
	"slices"

	"reckon/store/internal/spelling"
	"reckon/store/plan"
	"reckon/store/table"
)

// maxGuessed is the most distinct values among which a query's notices look for a misspelling.
const maxGuessed = 200_000

// spellings are a string column's distinct values in their plain form, by code.
type spellings struct {
	values []table.Value
	plain  []string
	rows   []int64
	text   int
}

func (s *spellings) bytes() int64 { return int64(56*len(s.plain) + 2*s.text) }

func (e *Engine) spellings(ctx context.Context, column *table.Column) (*spellings, error) {
	f := plan.Field{Column: column}
	return cached(ctx, e, nameOf("spellings", f), func() (*spellings, error) {
		c, err := e.coded(ctx, f)
		if err != nil {
			return nil, err
		}
		s := &spellings{c.values[1:], make([]string, len(c.values)-1), c.counts()[1:], c.text}
		return s, inBlocks(ctx, len(s.plain), shares(len(s.plain)), func(_, first, end int) error {
			for i := first; i < end; i++ {
				s.plain[i] = spelling.Plain(s.values[i].String())
			}
			return nil
		})
	})
}

// A Hit is a stored value that a search found. A lower Rank is a better one.
type Hit struct {
	table.Match
	Rank int
}

// Best returns the best few hits: by rank, then the most common, then the shortest.
func Best(hits []Hit, limit int) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(b.Rows, a.Rows), cmp.Compare(len(a.Value.String()), len(b.Value.String())))
	})
	return hits[:min(limit, len(hits))]
}

// Search returns the values of a string column that hold the text or are close to it.
// Of any other column, it returns the value that the text spells, if that is stored.
func (e *Engine) Search(ctx context.Context, d *table.Dataset, column *table.Column, text string, limit int) ([]Hit, error) {
	if column.Type != table.String {
		return e.searchExact(ctx, d, column, text)
	}
	s, err := e.spellings(ctx, column)
	if err != nil {
		return nil, err
	}
	sought, found := spelling.Plain(text), make([][]Hit, shares(len(s.plain)))
	err = inBlocks(ctx, len(s.plain), len(found), func(share, first, end int) error {
		for i := first; i < end; i++ {
			if rank, ok := spelling.Rank(sought, s.plain[i]); ok {
				match := table.Match{Dataset: d.Name, Column: column.Name, Value: s.values[i], Rows: s.rows[i]}
				found[share] = append(found[share], Hit{match, rank})
			}
		}
		found[share] = Best(found[share], limit)
		return nil
	})
	return Best(slices.Concat(found...), limit), err
}

func (e *Engine) searchExact(ctx context.Context, d *table.Dataset, column *table.Column, text string) ([]Hit, error) {
	literal, err := plan.Typed(table.Text(text), column.Type)
	if err != nil {
		return nil, nil //nolint:nilerr // the column cannot hold this text
	}
	where := plan.All{plan.In{Of: plan.Field{Column: column}, Values: []plan.Literal{literal}}}
	found, err := e.Run(ctx, plan.Plan{Dataset: d, Where: where, Limit: 1})
	if err != nil || found.Matched == 0 {
		return nil, err
	}
	return []Hit{{Match: table.Match{Dataset: d.Name, Column: column.Name, Value: literal.Value, Rows: found.Matched}}}, nil
}

// Variants returns the sets of a string column's values that differ only in case, accents or spaces.
func (e *Engine) Variants(ctx context.Context, column *table.Column) ([][]string, error) {
	s, err := e.spellings(ctx, column)
	if err != nil {
		return nil, err
	}
	if len(s.plain) > maxGuessed {
		return nil, ErrDeclined
	}
	alike := make(map[string][]string, len(s.plain))
	for i, plain := range s.plain {
		alike[plain] = append(alike[plain], s.values[i].String())
	}
	var sets [][]string
	for _, plain := range s.plain {
		if len(alike[plain]) > 1 {
			sets = append(sets, alike[plain])
			delete(alike, plain)
		}
	}
	return sets, nil
}
