package pages

// A strip is a Table of one column whose cells lie one after another, in no pages. That is far quicker to
// write and to read, but SQLite cannot be given it. Only Column, Rows and Zip work on it.

// stripCells is how many cells a leaf of a strip has at most.
const stripCells = 2048

// loose is the cells in a leaf of a strip.
type loose struct {
	serials, values   []byte
	count             int
	serialAt, valueAt int // of the next cell to read
}

// next takes the first cell off.
func (l *loose) next() Cell {
	serial, at := varint(l.serials, l.serialAt)
	start := l.valueAt
	l.serialAt, l.valueAt = at, start+valueSize(serial)
	return Cell{serial, l.values[start:l.valueAt]}
}

// from returns the cells after the first so many.
func (l loose) from(skipped int) loose {
	for range skipped {
		l.next()
	}
	return l
}

// IsStrip reports whether the table is a strip.
func (t *Table) IsStrip() bool { return len(t.leaves) > 0 && t.leaves[0].page == nil }

// EndCell stores the one value that was added as the next cell of a strip.
// A writer takes either this or EndRow, never both.
func (w *Writer) EndCell() {
	w.next++
	w.pending++
	if w.pending == stripCells || len(w.values) > stripCells*64 {
		w.endLooseLeaf()
	}
}

func (w *Writer) endLooseLeaf() {
	if w.pending == 0 {
		return
	}
	both := append(append(make([]byte, 0, len(w.serials)+len(w.values)), w.serials...), w.values...)
	cells := loose{serials: both[:len(w.serials)], values: both[len(w.serials):], count: w.pending}
	w.leaves = append(w.leaves, leaf{first: w.next - int64(w.pending), loose: &cells})
	w.size += int64(len(both))
	w.serials, w.values, w.pending = w.serials[:0], w.values[:0], 0
}
