package pages

import (
	"iter"
	"math"
	"sort"

	"reckon/store/table"
)

// A Table is the rows of one table, in leaf pages that hold no page numbers.
// It never changes, so any number of images can share it.
type Table struct {
	leaves []leaf
	rows   int64
}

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
	record := l.record(int(n - l.first))
	header, at := varint(record, 0)
	var row []table.Value
	for offset := header; at < header; {
		var serial int
		serial, at = varint(record, at)
		end := offset + valueSize(serial)
		row = append(row, Cell{serial, record[offset:end]}.Value())
		offset = end
	}
	return row
}

// Column yields one column's cells, with their row numbers, for the rows from first up to end.
func (t *Table) Column(column, first, end int) iter.Seq2[int, Cell] {
	return func(yield func(int, Cell) bool) {
		for n, i := first, t.leafOf(int64(first)); n < end; i++ {
			l := &t.leaves[i]
			for stop := min(end, int(l.first)+cellCount(l.page)); n < stop; n++ {
				if !yield(n, cellOf(l.record(n-int(l.first)), column)) {
					return
				}
			}
		}
	}
}

func (t *Table) leafOf(row int64) int {
	return sort.Search(len(t.leaves), func(i int) bool { return t.leaves[i].first > row }) - 1
}

// record returns the record of the leaf's i-th row.
func (l *leaf) record(i int) []byte {
	p := l.page[:]
	size, at := varint(p, int(bigEndian.Uint16(p[leafHeader+2*i:])))
	_, at = varint(p, at)
	end := at + localSize(size)
	if size > maxLocal {
		for _, s := range l.spills {
			if s.link == end {
				return append(p[at:end:end], s.rest...)
			}
		}
	}
	return p[at:end]
}

func cellOf(record []byte, column int) Cell {
	offset, at := varint(record, 0)
	serial, at := varint(record, at)
	for range column {
		offset += valueSize(serial)
		serial, at = varint(record, at)
	}
	return Cell{serial, record[offset : offset+valueSize(serial)]}
}

// A Cell is a stored value, read without copying it.
type Cell struct {
	serial int
	data   []byte
}

// IsNull reports whether the cell is NULL.
func (c Cell) IsNull() bool { return c.serial == serialNull }

// Text returns the bytes of a text cell, which must not be changed.
func (c Cell) Text() []byte { return c.data }

// Int returns the value of an integer cell.
func (c Cell) Int() int64 {
	if c.serial >= serialZero {
		return int64(c.serial - serialZero)
	}
	n := int64(int8(c.data[0]))
	for _, b := range c.data[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

// Float returns the value of a real or integer cell.
func (c Cell) Float() float64 {
	if c.serial == serialReal {
		return math.Float64frombits(bigEndian.Uint64(c.data))
	}
	return float64(c.Int())
}

// Value returns a copy of the cell.
func (c Cell) Value() table.Value {
	switch {
	case c.serial == serialNull:
		return table.Value{}
	case c.serial == serialReal:
		return table.Real(c.Float())
	case c.serial >= serialText:
		return table.Text(string(c.data))
	default:
		return table.Int(c.Int())
	}
}
