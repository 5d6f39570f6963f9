package columns

import (
	"context"
	"slices"
	"sync/atomic"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// A flow takes the rows of one source, a block at a time, through filters and joins. No joined rows pile up on the way.
type flow struct {
	*frame
	driver   int // the slot of that source
	first    []*operand
	steps    []*step
	estimate float64 // of the joined rows, before most filters
	// answered, unless it is nil, marks the rows of the driver for which no more joined rows are wanted.
	answered []bool
	shuffled bool // the driver holds collected rows that were shuffled
}

// A step joins one more source to the rows of a flow.
type step struct {
	member
	slot    int
	keys    []key
	sought  []*operand // for each key, its value in the rows so far
	index   *index
	buckets buckets
	bounds  []bound
	fanOut  float64    // the rows that it gives for each that it takes
	matches []*operand // what else a pair must pass to be a match, in an outer join
	filters []*operand // of the rows that it gives
}

// isLookUp reports whether the step gives at most one row for each that it takes, and in their order.
func (s *step) isLookUp() bool { return s.buckets.ends == nil && !s.keepsOwn }

// explodes reports whether the flow has far more rows than all its sources.
func (f *flow) explodes() bool { return f.estimate > 64*float64(f.mostRows())+1e6 }

// cores returns among how many the flow is worth sharing.
func (f *flow) cores() int {
	rows := f.sources[f.driver].rows
	return min(Shares(int(min(max(float64(rows), f.estimate), maxRows))), max(rows, 1))
}

// A consumer takes the batches of one core. It may free their buffers, but must not change their rows.
type consumer func(share int, b *batch) error

// run passes all rows to consume. Each core takes a stretch of the driver's rows, in order.
func (f *flow) run(cores int, consume consumer) error {
	matched := make([][]atomic.Bool, len(f.steps))
	for i, s := range f.steps {
		if s.keepsOwn {
			matched[i] = make([]atomic.Bool, s.rows+1)
		}
	}
	workers := make([]*worker, cores)
	for share := range workers {
		workers[share] = newWorker(f, matched, func(b *batch) error { return consume(share, b) })
		defer workers[share].release()
	}
	err := InBlocks(f.ctx, f.sources[f.driver].rows, cores, func(share, first, end int) error {
		w := workers[share]
		b := w.stages[0].batch
		b.fill(f.driver, first, end)
		return w.pass(0, b, f.first)
	})
	for i := 0; i < len(f.steps) && err == nil; i++ {
		if matched[i] != nil {
			err = workers[0].unmatched(i)
		}
	}
	return err
}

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
			if w.answered != nil && w.answered[b.rows[w.driver][place]] {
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
		for _, row := range b.rows[s.slot][:b.size] {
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

// rows returns, for each slot that the flow joins, its source's rows in all the joined rows.
func (f *flow) rows() ([][]int32, error) {
	slots := []int{f.driver}
	for _, s := range f.steps {
		slots = append(slots, s.slot)
	}
	cores := f.cores()
	blocks := make([][][]int32, cores) // for each core, a list for each slot in turn
	err := f.run(cores, func(share int, b *batch) error {
		for _, slot := range slots {
			blocks[share] = append(blocks[share], slices.Clone(b.rows[slot][:b.size]))
		}
		return f.spend(8 * len(slots) * b.size)
	})
	if err != nil {
		return nil, err
	}
	rows, all, count := make([][]int32, len(f.sources)), slices.Concat(blocks...), 0
	for i := 0; i < len(all); i += len(slots) {
		count += len(all[i])
	}
	if count >= maxRows {
		return nil, errMemory
	}
	for _, slot := range slots {
		rows[slot] = make([]int32, 0, count)
	}
	for i, block := range all {
		slot := slots[i%len(slots)]
		rows[slot] = append(rows[slot], block...)
	}
	return rows, nil
}

// collect returns all the rows as one source.
func (f *flow) collect() (*source, error) {
	if len(f.steps)+len(f.first) == 0 {
		return f.sources[0], nil
	}
	rows, err := f.rows()
	if err != nil {
		return nil, err
	}
	selections := make([]selection, len(rows))
	for slot, s := range f.sources {
		selections[slot] = selection{s, rows[slot]}
	}
	// Where each of the driver's rows is there once and in order, its kept arrays serve as they are.
	count := len(rows[f.driver])
	if count == f.sources[f.driver].rows && f.keepsOrder() {
		selections[f.driver].rows = nil
	}
	return f.beside(count, selections...), nil
}

// keepsOrder reports whether the rows are some of the driver's, in their order.
func (f *flow) keepsOrder() bool {
	return all(f.steps, func(s *step) bool { return s.isLookUp() && len(s.matches) == 0 })
}

// thenFilter returns the flow of those rows that pass some conditions, each of which is tested on the collected rows before it.
func (f *flow) thenFilter(conditions []*rel.Expr) (*flow, error) {
	for _, e := range conditions {
		next, err := f.flattened()
		if err != nil {
			return nil, err
		}
		next.first, err = next.conditions([]*rel.Expr{e})
		if err != nil {
			return nil, err
		}
		f = next
	}
	return f, nil
}

// flattened returns a flow of the same rows from one source.
func (f *flow) flattened() (*flow, error) {
	s, err := f.collect()
	if err != nil {
		return nil, err
	}
	return &flow{frame: f.frameOf(s), estimate: float64(s.rows), shuffled: f.isShuffled()}, nil
}

// isShuffled reports whether the rows may be in another order than those of the first source, or repeat one.
func (f *flow) isShuffled() bool { return f.shuffled || f.driver != 0 || !f.keepsOrder() }
