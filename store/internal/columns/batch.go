package columns

import (
	"sync"

	"reckon/store/internal/vector"
)

// A batch is at most a block of joined rows. Each core has its own.
type batch struct {
	size int
	rows [][]int32 // for each slot of the frame, the rows of its source. They are nil until it is joined

	// While the rows of one slot follow each other, consecutive is that slot. Otherwise it is -1.
	consecutive int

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
	b.size, b.used, b.consecutive = end-first, 0, slot
	rows := b.slot(slot)[:b.size]
	for i := range rows {
		rows[i] = int32(first + i + 1)
	}
}

// pick makes the batch the rows that another has in some slots, at some places.
// If that is b itself, the places must ascend.
func (b *batch) pick(from *batch, slots []int, places []int32) {
	for _, slot := range slots {
		source, rows := from.rows[slot], b.slot(slot)[:len(places)]
		for i, place := range places {
			rows[i] = source[place]
		}
	}
	b.size, b.consecutive = len(places), -1
}

// passing returns the places of the rows for which a condition is true.
func (b *batch) passing(condition *operand) []int32 {
	used, places, n := b.used, &b.places, uint(0)
	in := condition.within
	if in == nil {
		in = &interval{condition, 1, 1}
	}
	low, span := in.low, uint64(in.high-in.low)
	for i, word := range in.of.eval(b) {
		places[n%blockRows] = int32(i)
		n += uint(vector.One(uint64(word-low) <= span))
	}
	b.used = used
	return places[:n]
}

// filter keeps the rows that pass all conditions. slots are those that are joined.
func (b *batch) filter(conditions []*operand, slots []int) {
	for i := 0; i < len(conditions) && b.size > 0; i++ {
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
