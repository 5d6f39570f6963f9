// Package gridtest turns text into rows and back, for the tests of the importer's packages.
// In that text, each line is a row and a bar stands between two cells.
package gridtest

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"reckon/store/internal/ingest/grid"
)

// Row returns the row that one line of text stands for.
func Row(line string) *grid.Row { return &grid.Row{Cells: bytes.Split([]byte(line), []byte("|"))} }

// Source returns the rows of a text. An empty line counts as a line, but is no row.
// The position of a row is its index, from 0.
func Source(t testing.TB, text string) *grid.Memory {
	t.Helper()
	rows := grid.NewMemory(t.Context(), grid.NewBudget(0))
	for i, line := range strings.Split(text, "\n") {
		if line == "" {
			continue
		}
		row := Row(line)
		row.Line = i + 1
		if err := rows.Add(row); err != nil {
			t.Fatal(err)
		}
	}
	return rows
}

// Text returns the rows of a source as text, without the empty cells at the end of each.
func Text(t testing.TB, source grid.Source) string {
	t.Helper()
	var lines []string
	err := grid.Each(source, func(row *grid.Row) bool {
		lines = append(lines, string(bytes.Join(row.Cells[:row.Extent()], []byte("|"))))
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "\n")
}

// File returns a reader of the bytes, as the reader of a format takes it.
func File(data string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))
}
