package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

var header = []string{"order_id", "date", "region", "customer", "units", "revenue", "note"}

const customers = 50_000

// generate writes the same orders and customers each time, into a new folder.
func generate(dir string, rows, columns int) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	text := []byte("customer,segment,rebate\n")
	for id := range customers {
		text = fmt.Appendf(text, "C%05d,%s,0.0%d\n", id, []string{"retail", "trade", "public"}[id%3], id%7)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "customers.csv"), text, 0o600),
		writeOrders(filepath.Join(dir, "orders.csv"), rows, columns))
}

// writeOrders fills columns past the header's with other values of its kinds.
func writeOrders(path string, rows, columns int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	r := rand.New(rand.NewPCG(1, 0))
	regions := []string{"North", "South", "East", "West"}
	notes := []string{"", "", "call first", `fragile, "top up"`, "für Büro"}
	kinds := []func() string{
		func() string { return time.Date(2024, 1, 1+r.IntN(1096), 0, 0, 0, 0, time.UTC).Format(time.DateOnly) },
		func() string { return regions[r.IntN(len(regions))] },
		func() string { return fmt.Sprintf("C%05d", r.IntN(customers)) },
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
