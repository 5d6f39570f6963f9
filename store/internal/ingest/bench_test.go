package ingest

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/fstest"
	"time"
)

// BenchmarkRead imports a million orders.
func BenchmarkRead(b *testing.B) { benchmarkFile(b, randomOrders(1_000_000)) }

// BenchmarkReadSmall imports a file that is short enough for every row to be tried as a total.
func BenchmarkReadSmall(b *testing.B) { benchmarkFile(b, randomOrders(1000)) }

func randomOrders(rows int) []byte {
	random := rand.New(rand.NewPCG(1, 1))
	regions := []string{"North", "South", "East", "West"}
	notes := []string{"", "", "gift wrap", `"late, ""urgent"""`, "café order"}
	data := []byte("order_id,date,region,customer,units,revenue,note\n")
	for n := range rows {
		day := time.Date(2024, 1, 1+random.IntN(1096), 0, 0, 0, 0, time.UTC)
		data = fmt.Appendf(data, "%d,%s,%s,C-%05d,%d,%.2f,%s\n", n+1, day.Format(time.DateOnly), regions[random.IntN(4)],
			random.IntN(50_000), 1+random.IntN(50), float64(random.IntN(500_000))/100, notes[random.IntN(5)])
	}
	return data
}

func benchmarkFile(b *testing.B, data []byte) {
	file := File{FS: fstest.MapFS{"orders.csv": {Data: data}}, Name: "orders.csv"}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(b.Context(), file, func(Place) Settings { return Settings{} }, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkReadLedger imports groups of three rows, each with a subtotal that has no label.
func BenchmarkReadLedger(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	data := []byte("account,item,amount\n")
	for group := range 100_000 {
		sum := 0
		for item := range 3 {
			cents := 1 + random.IntN(500_000)
			data, sum = fmt.Appendf(data, "A%d,Item %d,%.2f\n", group, item, float64(cents)/100), sum+cents
		}
		data = fmt.Appendf(data, "A%d,,%.2f\n", group, float64(sum)/100)
	}
	benchmarkFile(b, data)
}
