// Benchmark times a built reckon, through MCP, beside DuckDB, in process, on one
// generated file. It is a module of its own because DuckDB needs cgo.
//
//	go run . [-rows N] [-columns N] [-runs N] BINARY
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

// A figure is one measurement. For a question, Answer is the sum of the result's last column.
type figure struct {
	Name          string
	Value, Answer float64
}

const (
	firstAnswer = "start to first answer, ms"
	peakMemory  = "peak memory at import, MB"
)

// childEnv names a file. With it set, this program measures DuckDB on that file,
// so that each run has a fresh process and its own peak memory.
const childEnv = "RECKON_BENCHMARK_DUCKDB"

func main() {
	log.SetFlags(0)
	runIfChild()
	rows, columns := flag.Int("rows", 1_000_000, "rows in the file"), flag.Int("columns", len(header), "columns in the file")
	runs := flag.Int("runs", 5, "runs of each side, in turn")
	if flag.Parse(); flag.NArg() != 1 || *rows < 1 || *runs < 1 {
		log.Fatal("usage: benchmark [-rows N] [-columns N] [-runs N] BINARY")
	}
	if err := compare(os.Stdout, flag.Arg(0), *rows, *columns, *runs); err != nil {
		log.Fatal(err)
	}
}

func runIfChild() {
	if file := os.Getenv(childEnv); file != "" {
		figures, err := measureDuckDB(file)
		if err == nil {
			err = json.NewEncoder(os.Stdout).Encode(figures)
		}
		if err != nil {
			log.Fatal(err)
		}
		os.Exit(0)
	}
}

// compare prints the median of each figure. It fails if the two sides give different answers.
func compare(out io.Writer, binary string, rows, columns, runs int) error {
	dir, err := os.MkdirTemp("", "reckon-benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "orders.csv")
	if err := generate(file, rows, columns); err != nil {
		return err
	}

	var ours, theirs []figure
	ourValues, theirValues := map[string][]float64{}, map[string][]float64{}
	for range runs {
		if ours, err = measureReckon(context.Background(), binary, file); err != nil {
			return fmt.Errorf("reckon: %w", err)
		}
		if theirs, err = runDuckDB(file); err != nil {
			return fmt.Errorf("DuckDB: %w", err)
		}
		for i, f := range theirs { // ours has the same figures first, and then its own
			if math.Abs(f.Answer-ours[i].Answer) > 1e-9*math.Abs(f.Answer) {
				return fmt.Errorf("%s: reckon answers %v, and DuckDB %v", f.Name, ours[i].Answer, f.Answer)
			}
			theirValues[f.Name] = append(theirValues[f.Name], f.Value)
		}
		for _, f := range ours {
			ourValues[f.Name] = append(ourValues[f.Name], f.Value)
		}
	}

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\treckon\tDuckDB\tratio")
	for _, f := range ours {
		if a, b := median(ourValues[f.Name]), theirValues[f.Name]; b != nil {
			fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.2f\n", f.Name, a, median(b), a/median(b))
		} else {
			fmt.Fprintf(table, "%s\t%.2f\t\t\n", f.Name, a)
		}
	}
	if err := compareMonthEnd(context.Background(), table, binary, rows, runs); err != nil {
		return err
	}
	return table.Flush()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
