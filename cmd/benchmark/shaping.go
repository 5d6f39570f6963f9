package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Each of these gives the orders three computed columns.
var shapings = []struct{ name, settings string }{
	{"three computed columns add, ms", `
tables:
  orders:
    columns:
      price: {value: "coalesce(revenue, 0) / units"}
      size: {value: "CASE WHEN price > 500 THEN 'large' ELSE 'small' END"}
      region: {value: "replace(region, 'West', 'Western')"}
`},
	// The arrays have no such functions, and nearly every row has other values, so SQLite works out each.
	{"three computed columns add, row by row, ms", `
tables:
  orders:
    columns:
      price: {value: "round(revenue / units, 2)"}
      code: {value: "customer || '-' || order_id"}
      digits: {value: "length(order_id)"}
`},
}

// measureShaping returns by how much each of the shapings delays the first
// answer, which without them takes so many milliseconds.
func measureShaping(ctx context.Context, binary, data string, unshaped float64) ([]figure, error) {
	var figures []figure
	for _, shaping := range shapings {
		settings := filepath.Join(filepath.Dir(data), "shaping.yaml")
		if err := os.WriteFile(settings, []byte(shaping.settings), 0o600); err != nil {
			return nil, err
		}
		s, err := startReckon(ctx, binary, data, "--config", settings)
		if err != nil {
			return nil, err
		}
		// This shows that the settings were read.
		_, err = s.ask(ctx, "run_select", `{"sql": "SELECT price FROM orders LIMIT 1"}`)
		if err := errors.Join(err, s.Close()); err != nil {
			return nil, err
		}
		figures = append(figures, figure{Name: shaping.name, Value: s.first.Value - unshaped})
	}
	return figures, nil
}
