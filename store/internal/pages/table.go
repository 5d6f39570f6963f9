package pages

import (
	"iter"
	"sort"
	"sync"

	"reckon/store/table"
)

// A Table is the rows of one table, in leaf pages that hold no page numbers.
// It never changes, so any number of images can share it.
type Table struct {
	leaves []leaf
	rows   int64

	// A cell is found by stepping over those before it. So that reading every column of a wide table is not
	// quadratic, marks[n] has each row's place after (n+1) × markEvery cells. They are made at the first need.
	marksMu sync.Mutex
	marks   [][]place
}

const markEvery = 32

type leaf struct {
	page   *page
	first  int64   // the number of its first row, from 0
	spills []spill // in the order of their rows
}

// A spill is the part of a record that did not fit its leaf.
type spill struct {
	link int // where in the leaf the number of its first overflow page belongs
	rest []byte
}

// Join returns the table made of the writers' rows. Each writer must start
// where the one before it ended.
func Join(writers ...*Writer) *Table {
	t := &Table{}
	for _, w := range writers {
		if len(w.leaves) == 0 {
			continue
		}
		if w.leaves[0].first != t.rows {
			panic("pages: a writer does not start where the last one ended")
		}
		t.leaves, t.rows = append(t.leaves, w.leaves...), w.next
	}
	return t
}

// Of returns a table of numbers, texts and NULLs.
func Of(rows [][]table.Value) *Table {
	w := NewWriter(0)
	for _, row := range rows {
		w.Row(row)
	}
	return Join(w)
}

// Rows returns the number of rows.
func (t *Table) Rows() int64 { return t.rows }

// Row returns the values of row n, counting from 0.
func (t *Table) Row(n int64) []table.Value {
	l := &t.leaves[t.leafOf(n)]
	r := l.record(int(n - l.first))
	at := r.start()
	var row []table.Value
	for header := at.value; at.serial < header; at = r.skip(at, 1) {
		row = append(row, r.cell(at).Value())
	}
	return row
}

// Column yields one column's cells, with their row numbers, for the rows from first up to end.
func (t *Table) Column(column, first, end int) iter.Seq2[int, Cell] {
	return func(yield func(int, Cell) bool) {
		marks, steps := t.marksBefore(column), column%markEvery
		for n, i := first, t.leafOf(int64(first)); n < end; i++ {
			l := &t.leaves[i]
			for stop := min(end, int(l.first)+cellCount(l.page)); n < stop; n++ {
				var cell Cell
				if r := l.record(n - int(l.first)); marks != nil {
					cell = r.cell(r.skip(marks[n], steps))
				} else if r.rest != nil {
					cell = r.cell(r.skip(r.start(), steps))
				} else {
					cell = cellOf(r.local, steps)
				}
				if !yield(n, cell) {
					return
				}
			}
		}
	}
}

// marksBefore returns the last marks that are not past the column, or nil for the first columns.
func (t *Table) marksBefore(column int) []place {
	if column < markEvery {
		return nil
	}
	t.marksMu.Lock()
	defer t.marksMu.Unlock()
	for len(t.marks) < column/markEvery {
		next := make([]place, 0, t.rows)
		for i := range t.leaves {
			for n := range cellCount(t.leaves[i].page) {
				r := t.leaves[i].record(n)
				from := r.start()
				if len(t.marks) > 0 {
					from = t.marks[len(t.marks)-1][len(next)]
				}
				next = append(next, r.skip(from, markEvery))
			}
		}
		t.marks = append(t.marks, next)
	}
	return t.marks[column/markEvery-1]
}

func (t *Table) leafOf(row int64) int {
	return sort.Search(len(t.leaves), func(i int) bool { return t.leaves[i].first > row }) - 1
}
