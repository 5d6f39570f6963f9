package ingest

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/fstest"
	"time"
)

// BenchmarkRead imports a million orders.
func BenchmarkRead(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	regions := []string{"North", "South", "East", "West"}
	notes := []string{"", "", "gift wrap", `"late, ""urgent"""`, "café order"}
	data := []byte("order_id,date,region,customer,units,revenue,note\n")
	for n := range 1_000_000 {
		day := time.Date(2024, 1, 1+random.IntN(1096), 0, 0, 0, 0, time.UTC)
		data = fmt.Appendf(data, "%d,%s,%s,C-%05d,%d,%.2f,%s\n", n+1, day.Format(time.DateOnly), regions[random.IntN(4)],
			random.IntN(50_000), 1+random.IntN(50), float64(random.IntN(500_000))/100, notes[random.IntN(5)])
	}
	file := File{FS: fstest.MapFS{"orders.csv": {Data: data}}, Name: "orders.csv"}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(b.Context(), file, func(Place) Settings { return Settings{} }, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
