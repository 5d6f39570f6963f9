package columns

import (
	"sync"

	"reckon/store/internal/vector"
)

// A batch is at most a block of joined rows. Each core has its own.
type batch struct {
	size int
	rows [][]int32 // for each slot of the frame, the rows of its source. They are nil until it is joined

	// While the rows of one slot follow each other from first on, consecutive is that slot. Otherwise it is -1.
	// Those rows are listed only once they are asked for.
	consecutive, first int
	isListed           bool

	*scratch
}

// scratch is the working memory of a batch.
type scratch struct {
	buffers []*[blockRows]int64
	used    int // of the buffers. Setting it back frees those that were taken since
	packed  []int64
	places  [blockRows]int32
}

var spareScratch = sync.Pool{New: func() any { return new(scratch) }}

func newBatch(slots int) *batch {
	b := &batch{rows: make([][]int32, slots), consecutive: -1, scratch: spareScratch.Get().(*scratch)}
	b.used = 0
	return b
}

func (b *batch) release() { spareScratch.Put(b.scratch) }

// buffer returns room for a word for each row.
func (b *batch) buffer() []int64 {
	if b.used == len(b.buffers) {
		b.buffers = append(b.buffers, new([blockRows]int64))
	}
	b.used++
	return b.buffers[b.used-1][:b.size]
}

// packing returns the scratch space that a numbering needs.
func (b *batch) packing(n *vector.Numbering) []int64 {
	if len(b.packed) < blockRows*n.Width() {
		b.packed = make([]int64, blockRows*n.Width())
	}
	return b.packed
}

// slot returns the rows of a slot, which from now on is joined.
func (b *batch) slot(slot int) []int32 {
	if b.rows[slot] == nil {
		b.rows[slot] = make([]int32, blockRows)
	}
	return b.rows[slot]
}

// fill makes the batch a block of one source's rows, from first up to end, counting from 0.
func (b *batch) fill(slot, first, end int) {
	b.size, b.used = end-first, 0
	b.consecutive, b.first, b.isListed = slot, first+1, false
}

// rowsOf returns the rows of a slot that is joined.
func (b *batch) rowsOf(slot int) []int32 {
	rows := b.slot(slot)[:b.size]
	if slot == b.consecutive && !b.isListed {
		first := int32(b.first)
		for i := range rows {
			rows[i] = first + int32(i)
		}
		b.isListed = true
	}
	return rows
}

// pick makes the batch the rows that another has in some slots, at some places.
// If that is b itself, the places must ascend.
func (b *batch) pick(from *batch, slots []int, places []int32) {
	for _, slot := range slots {
		source, rows := from.rows[slot], b.slot(slot)[:len(places)]
		if slot == from.consecutive {
			first := int32(from.first)
			for i, place := range places {
				rows[i] = first + place
			}
			continue
		}
		for i, place := range places {
			rows[i] = source[place]
		}
	}
	b.size, b.consecutive = len(places), -1
}

// passing returns the places of the rows for which a condition is true.
func (b *batch) passing(condition *operand) []int32 {
	used, in := b.used, condition.within
	if in == nil {
		in = &interval{condition, 1, 1}
	}
	places := within(in.of.eval(b), in.low, in.high, &b.places)
	b.used = used
	return places
}

// within returns the places of the words from low to high.
// It is a function of its own so that all it needs stays in registers.
//
//go:noinline
func within(words []int64, low, high int64, places *[blockRows]int32) []int32 {
	n, span := uint(0), uint64(high-low)
	for i, word := range words {
		places[n%blockRows] = int32(i)
		n += uint(vector.One(uint64(word-low) <= span))
	}
	return places[:n]
}

// filter keeps the rows that pass all conditions. slots are those that are joined.
func (b *batch) filter(conditions []*operand, slots []int) {
	for i := 0; i < len(conditions) && b.size > 0; i++ {
		if c := conditions[i]; c.isConstant && c.eval(b)[0] == 1 {
			continue
		}
		if places := b.passing(conditions[i]); len(places) < b.size {
			b.pick(b, slots, places)
		}
	}
}

// evalAll puts the words of each operand in columns.
func (b *batch) evalAll(operands []*operand, columns [][]int64) [][]int64 {
	columns = columns[:0]
	for _, o := range operands {
		columns = append(columns, o.eval(b))
	}
	return columns
}
