package columns

import (
	"context"

	"reckon/store/internal/vector"
	"reckon/store/table"
)

// Dictionary returns a text column's distinct values other than NULL, and how many rows hold each; or ErrDeclined.
func (e *Engine) Dictionary(ctx context.Context, c *table.Column) (values []table.Value, rows []int64, err error) {
	v, err := e.stored(ctx, field{Column: c})
	if err != nil {
		return nil, nil, err
	}
	values, rows = make([]table.Value, v.Texts.Len()), make([]int64, v.Texts.Len()+1)
	for i := range values {
		values[i] = v.Value(int64(i + 1))
	}
	var scratch [blockRows]int64
	err = InBlocks(ctx, v.Rows(), 1, func(_, first, end int) error {
		for _, code := range v.Span(first+1, scratch[:end-first]) {
			rows[code]++
		}
		return nil
	})
	return values, rows[1:], err
}

// A Census counts the rows in which none of some columns is NULL, and the different sets of values in those.
type Census struct{ Filled, Distinct int }

// Census counts the values of some columns of one dataset, or returns ErrDeclined.
func (e *Engine) Census(ctx context.Context, columns ...*table.Column) (Census, error) {
	return Keep(ctx, e, "census", columns, func() (Census, int, error) {
		census, err := e.census(ctx, columns, func(c field) (*vector.Vector, error) { return e.stored(ctx, c) })
		return census, 0, err
	})
}

// Unique reports whether no two rows of a dataset have the same values in some columns, apart from rows
// with a NULL there.
func (e *Engine) Unique(ctx context.Context, columns ...*table.Column) (bool, error) {
	return Keep(ctx, e, "unique", columns, func() (bool, int, error) {
		// Most columns that repeat a value do so soon.
		first := vector.Sequence(min(e.places[columns[0]].Rows()/rowsPerSeek, 4*blockRows))
		census, err := e.census(ctx, columns, func(c field) (*vector.Vector, error) {
			return e.storedAt(ctx, c, first)
		})
		if err == nil && census.Distinct == census.Filled {
			census, err = e.Census(ctx, columns...)
		}
		return census.Distinct == census.Filled, 0, err
	})
}

func (e *Engine) census(
	ctx context.Context, columns []*table.Column, read func(field) (*vector.Vector, error),
) (Census, error) {
	var census Census
	vectors := make([]*vector.Vector, len(columns))
	for i, c := range columns {
		var err error
		vectors[i], err = read(field{Column: c})
		if err != nil {
			return census, err
		}
	}
	r := e.Start(ctx)
	defer r.Close()
	s, err := r.number(vectors, vectors[0].Rows())
	if err != nil {
		return census, err
	}
	hasNull := s.withNull()
	for _, number := range s.numbers[1:] {
		census.Filled += vector.One(!hasNull[number])
	}
	for _, isNull := range hasNull[1:] {
		census.Distinct += vector.One(!isNull)
	}
	return census, nil
}

// Sample returns up to so many values of a text column that are not NULL, from all over it. It builds no array.
func (e *Engine) Sample(c *table.Column, size int) []string {
	const patience = 64 // rows in which to find each value
	p, known := e.places[c]
	if !known {
		return nil
	}
	var values []string
	size = min(size, p.Rows())
	for i := range size {
		first, end := p.Rows()*i/size, p.Rows()*(i+1)/size
		for _, cell := range p.Table.Column(p.Index, first, min(end, first+patience)) {
			if !cell.IsNull() {
				values = append(values, cell.Value().String())
				break
			}
		}
	}
	return values
}
