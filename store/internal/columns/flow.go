package columns

import (
	"slices"
	"sync/atomic"

	"reckon/store/internal/rel"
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

// triesAllPairs reports whether the flow pairs so many rows, with nothing to search by, that it would take seconds.
func (f *flow) triesAllPairs() bool {
	const manyPairs = 1e9
	return f.estimate > manyPairs && slices.ContainsFunc(f.steps, func(s *step) bool {
		return len(s.keys)+len(s.bounds) == 0
	})
}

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
			blocks[share] = append(blocks[share], slices.Clone(b.rowsOf(slot)))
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

// thenFilter returns the flow of those rows that pass some conditions, each of which is tested on the
// collected rows before it.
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
