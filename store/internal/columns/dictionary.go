package columns

import (
	"context"
	"errors"
	"math"
	"slices"

	"reckon/store/internal/pages"
	"reckon/store/table"
)

// entryBytes is about what a distinct value costs while a dictionary is built, apart from its text.
const entryBytes = 96

// A coder builds the dictionary of one stored column.
type coder struct {
	coded
	column *table.Column
	length int // that texts are cut to
	texts  map[string]uint32
	ints   map[int64]uint32
	reals  map[uint64]uint32
}

func (c *coder) add(v table.Value) uint32 {
	c.values = append(c.values, v)
	return uint32(len(c.values) - 1)
}

func (c *coder) code(cell pages.Cell) (code uint32) {
	switch {
	case cell.IsNull():
	case c.column.Whole:
		n := cell.Int()
		if code = c.ints[n]; code == 0 {
			code = c.add(table.Int(n))
			c.ints[n] = code
		}
	case c.column.Type == table.Number:
		f := cell.Float() + 0 // -0 is 0
		if code = c.reals[math.Float64bits(f)]; code == 0 {
			code = c.add(table.Real(f))
			c.reals[math.Float64bits(f)] = code
		}
	default:
		text := cell.Text()[:min(c.length, len(cell.Text()))]
		if code = c.texts[string(text)]; code == 0 {
			kept := string(text)
			code = c.add(table.Text(kept))
			c.texts[kept], c.text = code, c.text+len(kept)
		}
	}
	return code
}

// readTogether builds the dictionaries of some columns of one dataset in one pass, so many rows at a time.
func (e *Engine) readTogether(ctx context.Context, columns []*table.Column, length, rowsAtOnce int) ([]*coded, error) {
	rows := e.places[columns[0]].Rows()
	if err := e.afford(4 * rows * len(columns)); err != nil {
		return nil, err
	}
	coders := make([]*coder, len(columns))
	for i, column := range columns {
		coders[i] = &coder{
			coded: coded{codes: make([]uint32, rows), values: make([]table.Value, 1)}, column: column, length: length,
			texts: map[string]uint32{}, ints: map[int64]uint32{}, reals: map[uint64]uint32{},
		}
	}
	err := InBlocks(ctx, rows, 1, func(_, first, end int) error {
		for from := first; from < end; from += rowsAtOnce {
			for _, c := range coders {
				at := e.places[c.column]
				for row, cell := range at.Table.Column(at.Index, from, min(from+rowsAtOnce, end)) {
					c.codes[row] = c.code(cell)
				}
			}
		}
		size := 0
		for _, c := range coders {
			size += 4*rows + entryBytes*len(c.values) + c.text
		}
		return e.afford(size)
	})
	built := make([]*coded, len(coders))
	for i, c := range coders {
		built[i] = new(c.coded) // a copy, which lets the maps go
	}
	return built, err
}

// ReadAhead builds the dictionaries of neighbouring columns that will all be needed, if there is room to. Their cells
// lie together in the pages, so in a wide table one pass for all is several times quicker than one for each.
func (e *Engine) ReadAhead(ctx context.Context, columns []*table.Column) error {
	const rowsAtOnce = 32 // which stay in the processor's cache from one column to the next
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *table.Column) bool { return e.has(codedName(field{column: c}, "")) })
	if len(columns) == 0 {
		return nil
	}
	built, err := e.readTogether(ctx, columns, math.MaxInt, rowsAtOnce)
	for i := 0; i < len(columns) && err == nil; i++ {
		_, err = cached(ctx, e, codedName(field{column: columns[i]}, ""), func() (*coded, error) { return built[i], nil })
	}
	if errors.Is(err, ErrDeclined) {
		return nil
	}
	return err
}
