package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/doubt"
)

// BenchmarkRepeatedNotices times the notices alone, on a million rows with several flaws, for queries that were asked before.
func BenchmarkRepeatedNotices(b *testing.B) {
	r := rand.New(rand.NewPCG(17, 0))
	var sales strings.Builder
	sales.WriteString("id,day,product,currency,amount,discount,status\n")
	for id := range 1_000_000 {
		fmt.Fprintf(&sales, "%d,2026-%02d-%02d,p%d,%s,%.2f,%s,%s\n", id, []int{1, 2, 3, 5, 6, 7}[r.IntN(6)], 1+r.IntN(28), r.IntN(101),
			[]string{"USD", "EUR"}[r.IntN(2)], 1000*r.Float64(), []string{"", "5"}[r.IntN(2)], []string{"", "paid", "void"}[r.IntN(3)])
	}
	products := "product,family\n"
	for id := range 100 {
		products += fmt.Sprintf("p%d,family %d\n", id, id%7)
	}
	data, err := OpenFS(fstest.MapFS{"sales.csv": {Data: []byte(sales.String())}, "products.csv": {Data: []byte(products)}}, Options{Timeout: time.Hour})
	if err != nil {
		b.Fatal(err)
	}
	defer data.Close()
	for name, sql := range map[string]string{
		"no doubt":    "SELECT max(amount) FROM sales WHERE status = 'paid'",
		"five doubts": "SELECT family, sum(amount - discount) FROM sales JOIN products USING (product) WHERE status <> 'void' GROUP BY 1",
	} {
		b.Run(name, func(b *testing.B) {
			err := data.View(b.Context(), func(ctx context.Context, s *Snapshot) error {
				st, err := bind.SQL(sql, guard.SQLite, s.datasets, nil)
				if err != nil {
					return err
				}
				start := time.Now()
				notices := doubt.OnResult(s.advisor.ReviewSQL(ctx, st, s.datasets))
				first := time.Since(start)
				for b.Loop() {
					doubt.OnResult(s.advisor.ReviewSQL(ctx, st, s.datasets))
				}
				b.ReportMetric(float64(len(notices)), "notices")
				b.ReportMetric(float64(first.Milliseconds()), "first-ms")
				return nil
			})
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
