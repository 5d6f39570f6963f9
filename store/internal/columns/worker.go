package columns

import (
	"context"
	"sync/atomic"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// A worker is one core's state in a flow.
type worker struct {
	*flow
	matched [][]atomic.Bool // for each step that keeps its own rows, which of them have found a match
	slots   []int           // in the order in which they are joined
	stages  []stage         // the first is the driver's, and then each step has one
	consume func(b *batch) error
}

// A stage has room for what a step works on.
type stage struct {
	batch   *batch
	columns [][]int64
	numbers []int32 // of the keys that are sought
	origins []int32 // for each row of the batch, its place in the batch that the step took
	found   []bool  // for each of those places, whether it has a match
}

func newWorker(f *flow, matched [][]atomic.Bool, consume func(*batch) error) *worker {
	w := &worker{flow: f, matched: matched, consume: consume, slots: []int{f.driver}}
	w.stages = []stage{{batch: newBatch(len(f.sources))}}
	for _, s := range f.steps {
		w.slots = append(w.slots, s.slot)
		w.stages = append(w.stages, stage{
			batch: newBatch(len(f.sources)), numbers: make([]int32, blockRows),
			origins: make([]int32, blockRows), found: make([]bool, blockRows),
		})
	}
	return w
}

func (w *worker) release() {
	for _, s := range w.stages {
		s.batch.release()
	}
}

// pass filters rows that have taken so many steps, and takes them through the rest.
func (w *worker) pass(taken int, b *batch, filters []*operand) error {
	b.used = 0
	b.filter(filters, w.slots[:taken+1])
	switch {
	case b.size == 0:
		return nil
	case taken == len(w.steps):
		return w.consume(b)
	}
	s, own := w.steps[taken], &w.stages[taken+1]
	numbers := own.numbers[:b.size]
	own.columns = b.evalAll(s.sought, own.columns)
	s.index.Find(own.columns, numbers, b.packing(s.index.Numbering))
	for i, sought := range s.sought {
		if sought.Nullable && s.keys[i].Op == rel.Equal { // NULL equals nothing
			null := sought.Null()
			for place, word := range own.columns[i] {
				numbers[place] *= int32(vector.One(word != null))
			}
		}
	}
	if s.isLookUp() && len(s.matches) == 0 {
		return w.lookUp(taken, b, numbers)
	}
	return w.expand(taken, b, numbers)
}

// lookUp joins the one match of each row, in place.
func (w *worker) lookUp(taken int, b *batch, numbers []int32) error {
	s := w.steps[taken]
	rows, rowOf, places, found := b.slot(s.slot)[:len(numbers)], s.buckets.rows, &b.places, uint(0)
	for i, number := range numbers {
		row := rowOf[number]
		rows[i], places[found%blockRows] = row, int32(i)
		found += uint(vector.One(row != 0))
	}
	if int(found) < b.size && !s.keepsEarlier {
		b.pick(b, w.slots[:taken+2], places[:found])
	}
	return w.pass(taken+1, b, s.filters)
}

// firstTries is how many pairs are made before it is asked whether one was enough.
const firstTries = 16

// expand pairs each row with all its matches.
func (w *worker) expand(taken int, b *batch, numbers []int32) error {
	s, own := w.steps[taken], &w.stages[taken+1]
	rows, origins, size := own.batch.slot(s.slot), own.origins, 0
	clear(own.found)
	limits := make([][]int64, len(s.bounds))
	for i, bound := range s.bounds {
		limits[i] = bound.sought.eval(b)
	}
	for place, number := range numbers {
		candidates := s.candidates(number, limits, place)
		nextCheck := firstTries
		for tried, row := range candidates {
			rows[size], origins[size] = row, int32(place)
			size++
			if size < blockRows && (w.answered == nil || tried < nextCheck) {
				continue
			}
			if err := w.pairs(taken, b, size); err != nil {
				return err
			}
			size, nextCheck = 0, max(nextCheck, 2*tried)
			if w.answered != nil && w.answered[b.rowsOf(w.driver)[place]] {
				break
			}
		}
	}
	if err := w.pairs(taken, b, size); err != nil || !s.keepsEarlier {
		return err
	}
	size = 0
	for place, found := range own.found[:len(numbers)] {
		rows[size], origins[size] = 0, int32(place)
		size += vector.One(!found)
	}
	own.batch.pick(b, w.slots[:taken+1], origins[:size])
	return w.pass(taken+1, own.batch, s.filters)
}

// pairs passes on those of the pairs in a step's stage that match.
func (w *worker) pairs(taken int, from *batch, size int) error {
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	s, own := w.steps[taken], &w.stages[taken+1]
	b, origins := own.batch, own.origins
	b.pick(from, w.slots[:taken+1], origins[:size])
	for i := 0; i < len(s.matches) && b.size > 0; i++ {
		b.used = 0
		places := b.passing(s.matches[i])
		for n, place := range places {
			origins[n] = origins[place]
		}
		b.pick(b, w.slots[:taken+2], places)
	}
	if s.keepsEarlier {
		for _, place := range origins[:b.size] {
			own.found[place] = true
		}
	}
	if matched := w.matched[taken]; matched != nil {
		for _, row := range b.rowsOf(s.slot) {
			if !matched[row].Load() {
				matched[row].Store(true)
			}
		}
	}
	return w.pass(taken+1, b, s.filters)
}

// unmatched passes on the rows of a step's own source that found no match, with no row of the earlier ones.
func (w *worker) unmatched(taken int) error {
	s, b := w.steps[taken], w.stages[taken+1].batch
	return InBlocks(w.ctx, s.rows, 1, func(_, first, end int) error {
		rows := b.slot(s.slot)
		b.size, b.consecutive = 0, -1
		for row := first + 1; row <= end; row++ {
			rows[b.size] = int32(row)
			b.size += vector.One(!w.matched[taken][row].Load())
		}
		for _, slot := range w.slots[:taken+1] {
			clear(b.slot(slot))
		}
		return w.pass(taken+1, b, s.filters)
	})
}
