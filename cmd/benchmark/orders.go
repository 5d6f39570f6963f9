package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"
)

var header = []string{"order_id", "date", "region", "customer", "units", "revenue", "note"}

// generate writes the same orders each time. Columns past the header's repeat its kinds with other values.
func generate(path string, rows, columns int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	r := rand.New(rand.NewPCG(1, 0))
	regions, notes := []string{"North", "South", "East", "West"}, []string{"", "", "call first", `fragile, "top up"`, "für Büro"}
	kinds := []func() string{
		func() string { return time.Date(2024, 1, 1+r.IntN(1096), 0, 0, 0, 0, time.UTC).Format(time.DateOnly) },
		func() string { return regions[r.IntN(len(regions))] },
		func() string { return fmt.Sprintf("C%05d", r.IntN(50_000)) },
		func() string { return strconv.Itoa(1 + r.IntN(maxUnits)) },
		func() string { return fmt.Sprintf("%d.%02d", r.IntN(5000), r.IntN(100)) },
		func() string { return notes[r.IntN(len(notes))] },
	}
	row := slices.Clone(header)
	for len(row) < columns {
		row = append(row, fmt.Sprint("extra_", len(row)))
	}
	out := csv.NewWriter(file)
	for id := 1; id <= rows+1 && err == nil; id++ {
		err = out.Write(row)
		row[0] = strconv.Itoa(id)
		for i := range row[1:] {
			row[i+1] = kinds[i%len(kinds)]()
		}
	}
	out.Flush()
	return errors.Join(err, out.Error(), file.Close())
}
