package kpi_test

import (
	"context"
	"fmt"
	"log"

	"reckon/kpi"
	"reckon/seed"
	"reckon/store"
)

func ExampleCompute() {
	data, err := store.OpenFS(seed.FS(), store.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer data.Close()

	err = data.View(context.Background(), func(ctx context.Context, s *store.Snapshot) error {
		result, err := kpi.Compute(ctx, s, kpi.Request{Name: "target_attainment", Period: "2026-Q3"})
		if err != nil {
			return err
		}
		fmt.Println(result.Columns)
		fmt.Printf("%v of %v is %.2f%%\n", result.Total[0], result.Total[1], 100*result.Total[2].Float())
		return nil
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// [region revenue target attainment]
	// 160090 of 135000 is 118.59%
}
