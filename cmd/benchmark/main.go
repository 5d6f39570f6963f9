// Benchmark times a built reckon, through MCP, beside DuckDB, in process, on
// generated files. It is a module of its own because DuckDB needs cgo.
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
	"os"
	"path/filepath"
)

// A figure is one measurement. For a question, Value is the time of a repeat, First is that
// of its first asking, and Answer is the sum of the result's last column.
type figure struct {
	Name                 string
	Value, First, Answer float64
}

const (
	firstAnswer = "start to first answer, ms"
	peakMemory  = "peak memory at import, MB"
)

// childEnv names a folder. With it set, this program measures DuckDB on its files,
// so that each run has a fresh process and its own peak memory.
const childEnv = "RECKON_BENCHMARK_DUCKDB"

func main() {
	log.SetFlags(0)
	runIfChild()
	rows := flag.Int("rows", 1_000_000, "rows in the file")
	columns := flag.Int("columns", len(header), "columns in the file")
	runs := flag.Int("runs", 5, "runs of each side, in turn")
	if flag.Parse(); flag.NArg() != 1 || *rows < 1 || *runs < 1 {
		log.Fatal("usage: benchmark [-rows N] [-columns N] [-runs N] BINARY")
	}
	if err := compare(os.Stdout, flag.Arg(0), *rows, *columns, *runs); err != nil {
		log.Fatal(err)
	}
}

func runIfChild() {
	if data := os.Getenv(childEnv); data != "" {
		figures, err := measureDuckDB(data)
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
	data := filepath.Join(dir, "data")
	if err := generate(data, rows, columns); err != nil {
		return err
	}

	var results report
	for range runs {
		ours, err := measureReckon(context.Background(), binary, data)
		if err != nil {
			return fmt.Errorf("reckon: %w", err)
		}
		theirs, err := runDuckDB(data)
		if err != nil {
			return fmt.Errorf("DuckDB: %w", err)
		}
		if err := results.add(ours, theirs); err != nil {
			return err
		}
	}
	if err := compareMonthEnd(context.Background(), &results, binary, rows, runs); err != nil {
		return err
	}
	return results.print(out)
}
