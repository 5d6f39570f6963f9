package seed

import (
	"bufio"
	"fmt"
	"io"
	"math"
)

var (
	regions  = []string{"North", "South", "East", "West"}
	products = []struct {
		name  string
		price int
	}{{"Starter", 29}, {"Pro", 79}, {"Enterprise", 299}}
)

// writeOrders writes orders.csv with n orders, a third of them in each month of 2026-Q3.
func writeOrders(w io.Writer, n int) error {
	out := bufio.NewWriterSize(w, 1<<16)
	fmt.Fprintln(out, "order_id,date,region,product,units,revenue")
	random := generator{state: 42}
	for i := range n {
		month := 7 + 3*i/n
		day := 1 + random.choose(28)
		product := products[random.choose(len(products))]
		units := 1 + random.choose(20)
		region := regions[random.choose(len(regions))]
		_, err := fmt.Fprintf(out, "%d,2026-%02d-%02d,%s,%s,%d,%d\n",
			1001+i, month, day, region, product.name, units, units*product.price)
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// A generator is a linear congruential generator. Its arithmetic is in float64,
// rounding included, because that is what defines the demo's values.
type generator struct{ state float64 }

// choose returns a number from 0 to n-1.
func (g *generator) choose(n int) int {
	const modulus = 1 << 31
	// The conversion rounds the product, which stops arm64 from fusing it with the addition.
	next := float64(g.state*1103515245) + 12345
	g.state = next - math.Floor(next/modulus)*modulus // exact, and much quicker than math.Mod
	return int(g.state / modulus * float64(n))
}
