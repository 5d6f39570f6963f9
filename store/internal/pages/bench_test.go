package pages

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkCells reads one column of a table that is too large for the processor's cache.
func BenchmarkCells(b *testing.B) {
	const count = 1 << 20
	some, w := randomRows(rand.New(rand.NewPCG(1, 1)), 1000, 16, 30), NewWriter(0)
	for n := range count {
		w.Row(some[n%len(some)])
	}
	written, cells := Join(w), make([]Cell, 256)
	for b.Loop() {
		for first := 0; first < count; first += len(cells) {
			written.Cells(8, first, cells)
		}
	}
}
