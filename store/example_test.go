package store_test

import (
	"context"
	"fmt"
	"log"

	"reckon/seed"
	"reckon/store"
)

func Example() {
	data, err := store.OpenFS(seed.FS(), store.Options{}) // or store.Open([]string{"./data"}, ...)
	if err != nil {
		log.Fatal(err)
	}
	defer data.Close()

	err = data.View(context.Background(), func(ctx context.Context, s *store.Snapshot) error {
		result, err := s.Select(ctx, store.Statement{SQL: `
			SELECT region, sum(revenue) FROM orders WHERE date >= '2026-09-01' GROUP BY 1 ORDER BY 2 DESC`})
		if err == nil {
			fmt.Println(result.Rows)
		}
		return err
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: [[North 14575] [South 13709] [West 10901] [East 9684]]
}
