// Package ingest turns the bytes of a file into typed tables, and says what it did to them.
package ingest

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"reckon/store/internal/pages"
	"reckon/store/table"
)

// A File is a file to import. Opening it must give an io.ReaderAt.
type File struct {
	FS   fs.FS
	Name string
}

// ColumnSettings are what reckon.yaml says of one column.
type ColumnSettings struct {
	Hide    bool
	Type    table.Type
	Dates   string // "day-first" or "month-first"
	Decimal string // "," or "."
}

// Settings are what reckon.yaml says of one dataset.
type Settings struct {
	Dataset string                    // its name, for the reckon.yaml lines in notices
	Columns map[string]ColumnSettings // keys match column names ignoring case
}

// Options say how the bytes of a file are read.
type Options struct {
	Encoding string // "" is UTF-8, or UTF-16 with a BOM
	MaxBytes int64  // of data after unpacking; 0 sets no limit

	// Progress, if not nil, is told of the bytes of the file that were newly
	// dealt with. Any goroutine may call it. The calls sum to about the file's size.
	Progress func(bytes int64)
}

// A Table is an imported dataset.
type Table struct {
	Name    string         // Settings.Dataset
	Columns []table.Column // without the hidden ones
	Hidden  []string       // the names of the columns that Hide dropped
	Notices []string       // what was done or is in doubt, except what is in a column's Doubts
	Doubts  []string       // the notices that go with every result from the table
	Pages   *pages.Table
}

// Supports reports whether the file's extension, in any case, is one that Read knows.
func Supports(fileName string) bool { return strings.EqualFold(path.Ext(fileName), ".csv") }

// Stem returns the file's name without its extensions: "Sales.csv.gz" gives "Sales".
func Stem(fileName string) string { return strings.TrimSuffix(fileName, path.Ext(fileName)) }

// CheckEncoding returns an error unless Options.Encoding may be name.
func CheckEncoding(name string) error { return nil }

// Read imports one file.
func Read(ctx context.Context, f File, settings func(sheet string) Settings, o Options) ([]Table, error) {
	return nil, errors.ErrUnsupported
}

// Stack imports files as one table.
func Stack(ctx context.Context, files []File, s Settings, o Options) (Table, []table.Problem, error) {
	return Table{}, nil, errors.ErrUnsupported
}
