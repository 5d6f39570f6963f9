package pages

import (
	"math"
	"math/bits"

	"reckon/store/table"
)

// A Writer packs consecutive rows of a table into leaf pages. Several writers,
// each with its own stretch of rows, can work in parallel; Join puts them together.
type Writer struct {
	leaves []leaf
	next   int64 // the number of the row being written, from 0
	size   int64

	// The row being written.
	serials, values []byte
	record          []byte
	pending         int // cells of a strip that are in serials and values

	_ [128]byte // keeps the writers of two cores off one cache line
}

// NewWriter returns a writer whose first row has firstRow rows before it.
func NewWriter(firstRow int64) *Writer { return &Writer{next: firstRow} }

// Size returns the bytes that the rows so far take.
func (w *Writer) Size() int64 { return w.size }

// Null adds NULL to the row.
func (w *Writer) Null() { w.serials = append(w.serials, serialNull) }

// intSerials gives the serial type of an integer by the bytes that it needs.
var intSerials = [...]byte{1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 5, 7: 6, 8: 6}

// Int adds an integer to the row.
func (w *Writer) Int(n int64) {
	if n == 0 || n == 1 {
		w.serials = append(w.serials, serialZero+byte(n))
		return
	}
	serial := intSerials[bits.Len64(uint64(n^n>>63))/8+1]
	width := intWidths[serial]
	w.serials = append(w.serials, serial)
	w.values = bigEndian.AppendUint64(w.values, uint64(n)<<(64-8*width))[:len(w.values)+width]
}

// Real adds a real to the row. As in SQLite, NaN is NULL.
func (w *Writer) Real(f float64) {
	if math.IsNaN(f) {
		w.Null()
		return
	}
	w.serials = append(w.serials, serialReal)
	n := math.Float64bits(f)
	w.values = append(w.values,
		byte(n>>56), byte(n>>48), byte(n>>40), byte(n>>32), byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
}

// Text adds a copy of a UTF-8 text to the row.
func (w *Writer) Text(text []byte) {
	w.addSerial(serialText + 2*len(text))
	w.values = append(w.values, text...)
}

func (w *Writer) addSerial(serial int) {
	if serial < 0x80 { // appended in place, which stores no pointer
		w.serials = append(w.serials, byte(serial))
	} else {
		w.serials = appendVarint(w.serials, serial)
	}
}

// EndRow stores the values added since the last row.
func (w *Writer) EndRow() {
	// The header's size counts the varint that states it.
	header := len(w.serials) + varintSize(len(w.serials)+varintSize(len(w.serials)))
	size := header + len(w.values)
	if size <= maxLocal { // as nearly every row is, so it goes straight into its leaf
		length := varintSize(size) + varintSize(int(w.next+1)) + size
		l, at := w.room(length)
		cell := appendVarint(appendVarint(appendVarint(l.page[at:at], size), int(w.next+1)), header)
		copy(l.page[at+len(cell)+copy(l.page[at+len(cell):], w.serials):], w.values)
		w.serials = w.serials[:0]
		w.values = w.values[:0]
		w.next++
		w.size += int64(length + 2) // with its pointer
		return
	}
	cell := appendVarint(appendVarint(w.record[:0], size), int(w.next+1))
	local := len(cell) + localSize(size)
	cell = append(append(appendVarint(cell, header), w.serials...), w.values...)
	w.serials, w.values, w.record = w.serials[:0], w.values[:0], cell
	w.store(cell, local)
}

// store places the next row's cell, of which so many bytes belong in its leaf.
func (w *Writer) store(cell []byte, local int) {
	if local == len(cell) {
		l, at := w.room(local)
		copy(l.page[at:], cell)
	} else {
		l, at := w.room(local + 4)
		copy(l.page[at:], cell[:local])
		l.spills = append(l.spills, spill{link: at + local, rest: append([]byte(nil), cell[local:]...)})
	}
	w.next++
	w.size += int64(len(cell) + 2) // with its pointer
}

// room finds the place for the next cell, in the last leaf or in a new one.
func (w *Writer) room(size int) (*leaf, int) {
	if n := len(w.leaves); n > 0 {
		if at := addCell(w.leaves[n-1].page, leafHeader, size); at >= 0 {
			return &w.leaves[n-1], at
		}
	}
	w.leaves = append(w.leaves, leaf{page: newTreePage(new(page), leafPage), first: w.next})
	return w.room(size)
}

// Renumber gives the rows written so far firstRow rows before them, so that a
// writer can start from an estimate. It reports false, and changes nothing,
// unless the old and the new numbers all take the same room.
func (w *Writer) Renumber(firstRow int64) bool {
	if len(w.leaves) == 0 {
		w.next = firstRow
		return true
	}
	shift := firstRow - w.leaves[0].first
	if varintSize(int(min(firstRow, w.leaves[0].first)+1)) != varintSize(int(w.next+max(shift, 0))) {
		return shift == 0
	}
	for i := range w.leaves {
		l := &w.leaves[i]
		l.first += shift
		for n := range cellCount(l.page) {
			_, at := varint(l.page[:], int(bigEndian.Uint16(l.page[leafHeader+2*n:])))
			appendVarint(l.page[at:at], int(l.first)+n+1)
		}
	}
	w.next += shift
	return true
}

// Moved returns the rows written so far with firstRow rows before them. It
// leaves w as it is, so that tables may share its pages. Add no row to the result.
func (w *Writer) Moved(firstRow int64) *Writer {
	if len(w.leaves) > 0 && w.leaves[0].first == firstRow {
		return &Writer{leaves: w.leaves, next: w.next, size: w.size}
	}
	moved := NewWriter(firstRow)
	var cell []byte
	for i := range w.leaves {
		for n := range cellCount(w.leaves[i].page) {
			stored := w.leaves[i].record(n)
			record := stored.bytes(0, len(stored.local)+len(stored.rest))
			cell = appendVarint(appendVarint(cell[:0], len(record)), int(moved.next+1))
			local := len(cell) + localSize(len(record))
			cell = append(cell, record...)
			moved.store(cell, local)
		}
	}
	return moved
}

// Value adds a number, a text or NULL to the row.
func (w *Writer) Value(v table.Value) {
	switch v.Kind() {
	case table.KindNull:
		w.Null()
	case table.KindInt:
		w.Int(v.Int())
	case table.KindReal:
		w.Real(v.Float())
	default:
		text := v.String()
		w.addSerial(serialText + 2*len(text))
		w.values = append(w.values, text...)
	}
}

// Row stores a whole row.
func (w *Writer) Row(row []table.Value) {
	for _, v := range row {
		w.Value(v)
	}
	w.EndRow()
}
