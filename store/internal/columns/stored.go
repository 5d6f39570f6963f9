package columns

import (
	"context"
	"math"
	"slices"
	"sync"

	"reckon/store/internal/pages"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

// A keptVector is a vector that owns its dictionary.
type keptVector struct{ *vector.Vector }

func (v keptVector) bytes() int {
	if v.Texts == nil {
		return v.Bytes()
	}
	return v.Bytes() + v.Texts.Bytes()
}

// A field is a stored column, or only the day of a timestamp.
type field struct {
	*table.Column
	onlyDay bool
}

func (s field) name() string {
	if s.onlyDay {
		return "days of " + columnName(s.Column)
	}
	return columnName(s.Column)
}

// stored returns the vector of a whole column.
func (e *Engine) stored(ctx context.Context, c field) (*vector.Vector, error) {
	kept, err := cached(ctx, e, c.name(), func() (keptVector, error) {
		read, err := e.read(ctx, []field{c})
		if err != nil {
			return keptVector{}, err
		}
		return read[0], nil
	})
	return kept.Vector, err
}

// rowsPerSeek can be read one after another in the time that it takes to find one.
const rowsPerSeek = 64

// storedAt returns the vector of some rows of a column.
// A few rows are read from the pages, which spares building an array.
func (e *Engine) storedAt(ctx context.Context, c field, rows []int32) (*vector.Vector, error) {
	part := e.places[c.Column]
	if e.has(c.name()) || len(rows) > max(part.Rows()/rowsPerSeek, 1) {
		whole, err := e.stored(ctx, c)
		if err != nil {
			return nil, err
		}
		return whole.Take(rows), nil
	}
	reader := newReader(c, part, make([]int64, len(rows)+1))
	err := InBlocks(ctx, len(rows), 1, func(_, first, end int) error {
		for i := first; i < end; i++ {
			reader.words[i+1] = reader.null
			if rows[i] == 0 {
				continue
			}
			if err := reader.read(int(rows[i])-1, i+1, 1); err != nil {
				return err
			}
		}
		return nil
	})
	return vector.New(kindOf(c), reader.words, reader.texts), err
}

func kindOf(c field) vector.Kind {
	switch {
	case c.Whole:
		return vector.Int
	case c.Type == table.Number:
		return vector.Real
	default:
		return vector.Text
	}
}

// rowsAtOnce are read together. Their pages stay in the processor's cache from one column to the next.
const rowsAtOnce = 256

// A reader turns one core's share of a column's cells into words.
type reader struct {
	kind   vector.Kind
	part   pages.Part
	words  []int64
	texts  *vector.Dictionary
	null   int64
	cells  [rowsAtOnce]pages.Cell
	length int // that texts are cut to
}

func newReader(c field, part pages.Part, words []int64) *reader {
	r := &reader{kind: kindOf(c), part: part, words: words, length: math.MaxInt}
	r.null = vector.Domain{Kind: r.kind}.Null()
	if c.onlyDay {
		r.length = dayLength
	}
	if r.kind == vector.Text {
		r.texts = vector.NewDictionary()
	}
	return r
}

// read takes count cells from the row first on, counting from 0, and puts their words at a place.
func (r *reader) read(first, at, count int) error {
	words, cells := r.words[at:][:count], r.cells[:count]
	r.part.Table.Cells(r.part.Index, first, cells)
	for i := range cells {
		cell, word := &cells[i], r.null
		switch {
		case cell.IsNull():
		case r.kind == vector.Text:
			word = r.texts.Add(cell.Text()[:min(len(cell.Text()), r.length)])
		case r.kind == vector.Real:
			word = vector.Word(cell.Float())
		default:
			word = cell.Int()
			if word == vector.Null {
				return errOverflow
			}
		}
		words[i] = word
	}
	return nil
}

// spareWords are those of columns that were narrowed afterwards. New memory takes longer to fault in than to fill.
var spareWords sync.Pool

func wordsFor(kind vector.Kind, rows int) []int64 {
	if kind != vector.Real {
		if spare, _ := spareWords.Get().(*[]int64); spare != nil && cap(*spare) == rows+1 {
			return *spare
		}
	}
	return make([]int64, rows+1)
}

// read builds the vectors of some columns of one dataset in one pass.
func (e *Engine) read(ctx context.Context, columns []field) ([]keptVector, error) {
	rows := e.places[columns[0].Column].Rows()
	wordBytes := 8 * rows * len(columns)
	if err := e.afford(wordBytes); err != nil {
		return nil, err
	}
	shares := Shares(rows)
	readers := make([][]*reader, len(columns))
	for i, c := range columns {
		words := wordsFor(kindOf(c), rows)
		for range shares {
			readers[i] = append(readers[i], newReader(c, e.places[c.Column], words))
		}
	}
	err := InBlocks(ctx, rows, shares, func(share, first, end int) error {
		for from := first; from < end; from += rowsAtOnce {
			for _, ofColumn := range readers {
				if err := ofColumn[share].read(from, from+1, min(rowsAtOnce, end-from)); err != nil {
					return err
				}
			}
		}
		textBytes := 0
		for _, ofColumn := range readers {
			if texts := ofColumn[share].texts; texts != nil {
				textBytes += texts.Bytes()
			}
		}
		return e.afford(wordBytes + shares*textBytes)
	})
	if err != nil {
		return nil, err
	}
	vectors, cores := make([]keptVector, len(columns)), min(shares, len(columns))
	return vectors, inParallel(ctx, cores, func(ctx context.Context, share int) (err error) {
		for i := share; i < len(columns) && err == nil; i += cores {
			vectors[i], err = together(ctx, readers[i], columns[i].name())
		}
		return err
	})
}

// together makes one vector of all the shares of a column, with one dictionary.
func together(ctx context.Context, readers []*reader, name string) (keptVector, error) {
	first := readers[0]
	for share := 1; share < len(readers) && first.texts != nil; share++ {
		codes, err := first.texts.AddAll(ctx, readers[share].texts)
		if err != nil {
			return keptVector{}, err
		}
		rows := len(first.words) - 1
		own := first.words[1:][ShareStart(rows, share, len(readers)):ShareStart(rows, share+1, len(readers))]
		vector.LookUp(codes, own, own)
	}
	v := vector.New(first.kind, first.words, first.texts).Narrowed()
	if v.Bytes() < 8*v.Rows() {
		spareWords.Put(new(first.words))
	}
	v.Name = name
	if v.Texts != nil {
		v.Texts.Name = name
	}
	return keptVector{v}, nil
}

// ReadAhead builds the arrays of some columns of one dataset that will all be needed, if there is room to.
// Their cells lie together in the pages, so one pass for all is quicker than one for each.
func (e *Engine) ReadAhead(ctx context.Context, needed []*table.Column) error {
	var columns []field
	for _, c := range needed {
		if !e.has(columnName(c)) && e.places[c].Table != nil {
			columns = append(columns, field{Column: c})
		}
	}
	if len(columns) < 2 {
		return nil
	}
	const atOnce = 32 << 20 // bytes of words, which are held until they are narrowed
	var err error
	for some := range slices.Chunk(columns, max(2, atOnce/(8*e.places[columns[0].Column].Rows()+1))) {
		var built []keptVector
		if err == nil {
			built, err = e.read(ctx, some)
		}
		for i := 0; i < len(some) && err == nil; i++ {
			_, err = cached(ctx, e, some[i].name(), func() (keptVector, error) { return built[i], nil })
		}
	}
	if isDeclined(err) {
		return nil
	}
	return err
}
