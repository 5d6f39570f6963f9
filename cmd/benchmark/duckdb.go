package main

import (
	"database/sql"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"
)

func runDuckDB(data string) (figures []figure, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.Command(self)
	child.Env, child.Stderr = append(os.Environ(), childEnv+"="+data), os.Stderr
	output, err := child.Output()
	if err != nil {
		return nil, err
	}
	return figures, json.Unmarshal(output, &figures)
}

// measureDuckDB leaves out the start of the process, which reckon's figure includes.
func measureDuckDB(data string) ([]figure, error) {
	start := time.Now()
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	for _, name := range []string{"orders", "customers"} {
		load := "CREATE TABLE " + name + " AS SELECT * FROM read_csv(?)"
		if _, err := db.Exec(load, filepath.Join(data, name+".csv")); err != nil {
			return nil, err
		}
	}
	ask := func(text string) (float64, error) { return sumLastColumn(db, text) }
	units, err := ask(firstSQL)
	if err != nil {
		return nil, err
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		return nil, err
	}
	figures := []figure{
		{Name: firstAnswer, Value: since(start), Answer: units},
		{Name: peakMemory, Value: megabytes(&usage)},
	}
	for _, q := range questions {
		f, err := q.measure(q.sql, ask)
		if err != nil {
			return nil, err
		}
		figures = append(figures, f)
	}
	return figures, nil
}

func sumLastColumn(db *sql.DB, text string) (sum float64, err error) {
	rows, err := db.Query(text)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	var last float64
	cells := make([]any, len(names))
	for i := range cells {
		cells[i] = new(any)
	}
	for err == nil && rows.Next() {
		cells[len(cells)-1] = &last
		err = rows.Scan(cells...)
		sum += last
	}
	if err != nil {
		return 0, err
	}
	return sum, rows.Err()
}

func megabytes(usage *syscall.Rusage) float64 {
	if runtime.GOOS == "darwin" { // counts bytes, where Linux counts KiB
		return float64(usage.Maxrss) / 1e6
	}
	return float64(usage.Maxrss) * 1024 / 1e6
}
