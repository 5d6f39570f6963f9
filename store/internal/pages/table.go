package pages

import (
	"hash/maphash"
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
	loose  *loose  // in a strip, in place of the page
}

func (l *leaf) rows() int {
	if l.loose != nil {
		return l.loose.count
	}
	return cellCount(l.page)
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
		w.endLooseLeaf()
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
		c := cursor{table: t, marks: t.marksBefore(column), steps: column % markEvery}
		for n := first; n < end; n++ {
			if !yield(n, c.cell(n)) {
				return
			}
		}
	}
}

// Cells is like Column, but quicker. It fills cells with those of the rows from first on.
func (t *Table) Cells(column, first int, cells []Cell) {
	c := cursor{table: t, marks: t.marksBefore(column), steps: column % markEvery}
	for i := 0; i < len(cells); i++ {
		cells[i] = c.cell(first + i)
		if c.marks == nil && c.leaf.loose == nil {
			next := first + i + 1
			i += c.leaf.plainCells(next-int(c.leaf.first), column, cells[i+1:min(len(cells), c.end-first)])
		}
	}
}

// Hashes yields a hash of each row's first columns, with its number, for the rows from first up to end.
func (t *Table) Hashes(seed maphash.Seed, columns, first, end int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		c := cursor{table: t}
		for n := first; n < end; n++ {
			if n >= c.end {
				c.moveTo(n)
			}
			r := c.leaf.record(n - int(c.leaf.first))
			from := r.start()
			to := r.skip(from, columns)
			serials := r.bytes(int(from.serial), int(to.serial-from.serial))
			values := r.bytes(int(from.value), int(to.value-from.value))
			if !yield(n, 31*maphash.Bytes(seed, serials)+maphash.Bytes(seed, values)) {
				return
			}
		}
	}
}

// A cursor reads the cells of one column, row after row.
type cursor struct {
	table *Table
	marks []place
	steps int // from a row's mark, or its start, to the cell

	leaf *leaf // that holds the present row
	end  int   // the first row after that leaf
	rest loose // of that leaf's cells, in a strip
}

// moveTo finds the leaf of a row.
func (c *cursor) moveTo(row int) {
	c.leaf = &c.table.leaves[c.table.leafOf(int64(row))]
	c.end = int(c.leaf.first) + c.leaf.rows()
	if c.leaf.loose != nil {
		c.rest = c.leaf.loose.from(row - int(c.leaf.first))
	}
}

// cell must be called for one row after another.
func (c *cursor) cell(row int) Cell {
	if row >= c.end {
		c.moveTo(row)
	}
	if c.leaf.loose != nil {
		return c.rest.next()
	}
	if c.marks == nil {
		if short := c.leaf.shortRecord(row - int(c.leaf.first)); short != nil {
			return cellOf(short, c.steps)
		}
	}
	switch r := c.leaf.record(row - int(c.leaf.first)); {
	case c.marks != nil:
		return r.cell(r.skip(c.marks[row], c.steps))
	case r.rest != nil:
		return r.cell(r.skip(r.start(), c.steps))
	default:
		return cellOf(r.local, c.steps)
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
