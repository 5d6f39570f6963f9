package pages

import (
	"reflect"
	"testing"
)

func TestRenumberedRowsEqualThoseWrittenInPlace(t *testing.T) {
	const rows = 1000
	write := func(firstRow int64) *Writer {
		w := NewWriter(firstRow)
		for n := range int64(rows) {
			w.Int(n)
			w.EndRow()
		}
		return w
	}
	// Rowids, which count from 1, take two bytes from 128 to 16,383.
	for firstRow, fits := range map[int64]bool{126: false, 127: true, 5000: true, 16_383 - rows: true, 16_384 - rows: false} {
		got, want := write(3000), write(3000)
		if fits {
			want = write(firstRow)
		}
		if got.Renumber(firstRow) != fits || got.next != want.next || !reflect.DeepEqual(got.leaves, want.leaves) {
			t.Errorf("moving to row %d: want %t, and the pages of a writer that began there", firstRow, fits)
		}
	}
}

func TestMovedRowsEqualThoseWrittenInPlace(t *testing.T) {
	write := func(firstRow int64) *Writer {
		w := NewWriter(firstRow)
		for n := range 300 {
			w.Text(make([]byte, 40*n)) // the later ones overflow their pages
			w.EndRow()
		}
		return w
	}
	for _, firstRow := range []int64{0, 100, 3000, 1 << 30} {
		original, want := write(3000), write(firstRow)
		got := original.Moved(firstRow)
		if got.next != want.next || got.Size() != want.Size() || !reflect.DeepEqual(got.leaves, want.leaves) {
			t.Errorf("moving to row %d: want the pages of a writer that began there", firstRow)
		}
		if !reflect.DeepEqual(original.leaves, write(3000).leaves) {
			t.Errorf("moving to row %d changed the original", firstRow)
		}
	}
}
