// Package grid owns what every file format is reduced to before it has a
// header or types: rows of cells, and the limits on them.
package grid

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// The limits on a file.
const (
	MaxColumns = 2000
	MaxCell    = 1 << 20 // bytes
	MaxHeader  = 1 << 20 // bytes in all names, which every connection to SQLite keeps in its working memory
)

// Kind is what a format itself says of a cell.
type Kind uint8

// The kinds of cell.
const (
	Untyped Kind = iota // as a person wrote it
	Number              // written as JSON writes numbers, whatever the file's locale; a currency may follow
	Text                // never a number
)

// A Flaw is something wrong with the quotes of a row.
type Flaw uint8

// The flaws.
const (
	Sound     Flaw = iota
	OpenQuote      // a quote that opens a cell was read as a plain character
	MaySpan        // a quoted cell holds lines that would also pass as rows
)

// A Row is one record of a file.
type Row struct {
	Cells          [][]byte
	Kinds          []Kind // with their Marks; nil when every cell is Untyped
	At             int64  // its position in the Source
	Line, LastLine int
	Flaw           Flaw
	Spaced         bool // a space follows one of its separators
}

// Cell returns cell i, which is empty past the row's end.
func (r *Row) Cell(i int) []byte {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return nil
}

// Kind returns the kind of cell i.
func (r *Row) Kind(i int) Kind {
	if i < len(r.Kinds) {
		return r.Kinds[i] & (1<<kindBits - 1)
	}
	return Untyped
}

// Extent returns the number of cells up to the last that is not empty.
func (r *Row) Extent() int {
	n := len(r.Cells)
	for n > 0 && len(r.Cells[n-1]) == 0 {
		n--
	}
	return n
}

// Filled returns the number of cells that are not empty.
func (r *Row) Filled() int {
	n := 0
	for _, cell := range r.Cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}

// First returns the index of the first cell that is not empty, or 0.
func (r *Row) First() int {
	return max(0, slices.IndexFunc(r.Cells, func(cell []byte) bool { return len(cell) > 0 }))
}

// Clone returns a copy that outlives the scan which gave r.
func (r *Row) Clone() Row {
	c := *r
	c.Kinds, c.Cells = slices.Clone(r.Kinds), make([][]byte, len(r.Cells))
	text := bytes.Join(r.Cells, nil)
	for i, cell := range r.Cells {
		c.Cells[i], text = text[:len(cell)], text[len(cell):]
	}
	return c
}

// Size returns about how many bytes a clone of the row takes in a growing list.
func (r *Row) Size() int64 {
	const perRow, perCell = 256, 25
	size := perRow + perCell*len(r.Cells)
	for _, cell := range r.Cells {
		size += len(cell)
	}
	return int64(size)
}

// A Source gives its rows in chunks, as often as asked and to several goroutines at once.
type Source interface {
	// Cuts returns rising positions about size bytes apart. The first is the
	// start and the last the end. The others are only likely to begin a row:
	// a cut is proved by the Scan of the chunk before it ending there.
	Cuts(size int64) ([]int64, error)

	// Tail returns a position some dozens of rows before the end. Like a cut, it is only likely to begin a row.
	Tail() (int64, error)

	// Scan calls visit, until it returns false, with each row that begins at
	// from or later and before to. The row is valid during the call only.
	// Its line numbers, like that of a LineError, count from the start of the chunk: add the Lines of all earlier ones.
	Scan(from, to int64, visit func(*Row) bool) (Scanned, error)
}

// Scanned describes a chunk that was read.
type Scanned struct {
	End   int64 // where the next row begins
	Lines int
	Hash  uint64 // of its bytes, where these can change between scans
}

// A Sheet is a Source with what its format knows about it.
type Sheet struct {
	Source
	Name      string   // in a workbook
	Columns   []string // nil where the header is among the rows
	Separator byte     // of delimited text, whose cells can slip into the wrong column; else 0
	Marked    bool     // some of its cells have Marks
	Tables    []Table  // that it declares
	Notices   []string // on what its reader did
	Doubts    []Doubt  // on what its reader could not do

	Hidden *HiddenSheet // nil unless its workbook hides it
	Paging Paging

	Sums map[int]int // from a line to a place there whose formula sums other rows of its column

	Listed []table.Notice // for the list of datasets; see ingest.Table

	References []Reference // its foreign keys, in a database
}

// A Reference leads from a place in the rows of one sheet to a place in those of a sheet of the same file.
type Reference struct {
	Place    int
	Sheet    string
	KeyPlace int
}

// A Table is a range of cells that a workbook declares to be one.
type Table struct {
	Name        string
	Top, Bottom int // its first line and its last
	Left, Right int // its first column, and the one after its last
	HasHeader   bool
	Totals      int // how many of its last lines hold totals
}

// Overlaps reports whether two tables share a cell.
func (t Table) Overlaps(other Table) bool {
	return t.Top <= other.Bottom && other.Top <= t.Bottom && t.Left < other.Right && other.Left < t.Right
}

// A Doubt is about a line of a sheet. It is raised only if that line is under the header.
type Doubt struct {
	doubt.Doubt
	Line int
}

// ErrChanged reports a file that was written to during its import. Its text follows the file's name.
var ErrChanged = errors.New("changed while it was being read. Try again when it has been saved.")

// A LineError is a fault at a line of a file. Its text follows the file's name.
type LineError struct {
	Fault  string
	Line   int
	Remedy string
	Cause  error // for errors.Is; may be nil
}

func (e *LineError) Error() string { return fmt.Sprintf("%s (line %d). %s", e.Fault, e.Line, e.Remedy) }
func (e *LineError) Unwrap() error { return e.Cause }

// TooWide returns the error for a row past MaxColumns.
func TooWide(line int) error {
	return &LineError{
		Fault: "has more columns than the limit of 2,000", Line: line,
		Remedy: "Remove the columns that you do not need, or split the file.",
	}
}

// TooLong returns the error for a cell past MaxCell.
func TooLong(line int) error {
	return &LineError{
		Fault: "has a value larger than the limit of 1 MiB", Line: line,
		Remedy: "Shorten the value or remove its column.",
	}
}
