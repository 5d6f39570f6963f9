package columns

import (
	"slices"

	"reckon/store/internal/vector"
)

// sets number the distinct sets of values that some vectors hold together.
type sets struct {
	*vector.Numbering
	domains []vector.Domain
	numbers []int32 // of each row's set. That of row 0 is 0
}

func (s *sets) bytes() int { return s.Bytes() + 4*len(s.numbers) }

// number finds the sets in some vectors of so many rows.
func (r *Run) number(vectors []*vector.Vector, rows int) (*sets, error) {
	return r.numberFor(vectors, rows, rows)
}

// numberFor is like number, for sets that will be searched so many times.
func (r *Run) numberFor(vectors []*vector.Vector, rows, lookups int) (*sets, error) {
	s := &sets{numbers: make([]int32, rows+1)}
	for _, v := range vectors {
		s.domains = append(s.domains, v.Domain)
	}
	s.Numbering = vector.NewNumbering(s.domains, max(rows, lookups))
	b, columns, meter := newBatch(0), make([][]int64, len(vectors)), meter{run: r}
	defer b.release()
	return s, InBlocks(r.ctx, rows, 1, func(_, first, end int) error {
		b.size, b.used = end-first, 0
		for i, v := range vectors {
			columns[i] = v.Span(first+1, b.buffer())
		}
		s.Add(columns, s.numbers[first+1:end+1], b.packing(s.Numbering))
		return meter.reach(s.bytes())
	})
}

// withNull says of each set whether one of its values is NULL.
func (s *sets) withNull() []bool {
	hasNull := make([]bool, s.Len()+1)
	for i, d := range s.domains {
		if !d.Nullable {
			continue
		}
		for number, word := range s.Words(i) {
			hasNull[number] = hasNull[number] || word == d.Null()
		}
	}
	return hasNull
}

// arguments are the distinct sets of the values that an expression reads from a source. Whatever is costly is worked
// out once for each of them, and then looked up. Set 0 is all NULL, as row 0 is.
type arguments struct {
	name   string // under which what follows from them can be kept, or ""
	count  int
	values func() []*vector.Vector // whose row n+1 has set n
	// lookUp gives each row of a batch the entry that a table has for its set.
	lookUp func(b *batch, table []int64) []int64
}

// arguments finds the sets in some vectors of the source at a slot.
func (f *frame) arguments(slot int, vectors []*vector.Vector) (*arguments, error) {
	if len(vectors) == 1 && vectors[0].Kind == vector.Text { // its codes number them already
		texts, codes := vectors[0].Texts, f.column(slot, vectors[0])
		return &arguments{
			name: texts.Name, count: texts.Len() + 1,
			values: func() []*vector.Vector {
				words := make([]int64, texts.Len()+2)
				for code := range words[1:] {
					words[code+1] = int64(code)
				}
				return []*vector.Vector{vector.New(vector.Text, words, texts)}
			},
			lookUp: func(b *batch, table []int64) []int64 { return vector.LookUp(table, codes.eval(b), b.buffer()) },
		}, nil
	}
	name := nameFrom("sets", namesOf(vectors)...)
	s, err := cached(f.ctx, f.engine, name, func() (*sets, error) { return f.number(vectors, f.sources[slot].rows) })
	if err != nil {
		return nil, err
	}
	return &arguments{
		name: name, count: s.Len() + 1,
		values: func() []*vector.Vector {
			values := make([]*vector.Vector, len(vectors))
			for i, v := range vectors {
				values[i] = vector.New(v.Kind, slices.Insert(s.Words(i), 0, 0), v.Texts)
			}
			return values
		},
		lookUp: func(b *batch, table []int64) []int64 {
			out := b.buffer()
			for i, row := range b.rowsOf(slot) {
				out[i] = table[s.numbers[row]]
			}
			return out
		},
	}, nil
}
