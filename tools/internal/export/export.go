// Package export owns whole results saved as CSV or xlsx files that are safe
// to open in a spreadsheet. A file appears complete or not at all, and never
// in place of another.
package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"reckon/store/table"
	"reckon/tools/internal/newfile"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// A Query runs a SELECT into the sink.
type Query func(sink table.Sink) error

// A File is a finished export.
type File struct {
	Path    string
	Rows    int64    // not counting the header
	Notices []string // on values that were changed, or that a spreadsheet will change
}

// ToFolder saves the result of q in dir, which it creates, under a name made
// from the title. A name that is taken gets a number. In xlsx, the columns
// that amounts names get those formats, which must have their decimals.
func ToFolder(dir, title string, f Format, q Query, amounts map[string]table.Format) (File, error) {
	if f != CSV && f != XLSX {
		choices := []string{string(CSV), string(XLSX)}
		return File{}, &table.UnknownError{Kind: "format", Name: string(f), Choices: choices}
	}
	return save(&sink{dir: dir, format: f, amounts: amounts}, q, func(draft *newfile.Draft) (string, error) {
		return draft.PublishNumbered(newfile.Stem(title, "export"), string(f))
	})
}

// ToFile saves the result of q at path, in the format that its extension names.
// A path that is taken is an error.
func ToFile(path string, q Query) (File, error) {
	f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if f != CSV && f != XLSX {
		return File{}, fmt.Errorf("The name %q does not say which format to write. End it in .csv or .xlsx.", path)
	}
	if err := newfile.CheckFree(path); err != nil {
		return File{}, err
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	return save(&sink{dir: dir, format: f}, q, func(draft *newfile.Draft) (string, error) {
		return path, draft.PublishExactly(name)
	})
}

func save(s *sink, q Query, publish func(*newfile.Draft) (path string, err error)) (File, error) {
	defer s.discard()
	if err := q(s); err != nil {
		return File{}, err
	}
	if err := s.encoder.finish(); err != nil {
		return File{}, err
	}
	path, err := publish(s.draft)
	if err != nil {
		return File{}, err
	}
	return File{Path: path, Rows: s.rows, Notices: s.caveats.notices()}, nil
}

// An encoder writes rows in one format. The first row is the header.
type encoder interface {
	row(values []table.Value) error
	finish() error // writes what is left
	close()        // frees what the encoder holds, finished or not
}

// A sink touches the disk only once the query runs, so that a refused one leaves no folder behind.
type sink struct {
	dir     string
	format  Format
	amounts map[string]table.Format
	draft   *newfile.Draft
	encoder encoder
	caveats *caveats
	rows    int64
}

func (s *sink) Columns(names []string) (err error) {
	s.draft, err = newfile.Begin(s.dir)
	if err != nil {
		return err
	}
	s.caveats = newCaveats(names)
	if s.format == XLSX {
		s.encoder, err = newXLSX(s.draft, s.caveats, s.amounts)
	} else {
		s.encoder, err = newCSV(s.draft, s.caveats)
	}
	if err != nil {
		return err
	}
	return s.encoder.row(header(names))
}

func header(names []string) []table.Value {
	row := make([]table.Value, len(names))
	for i, name := range names {
		row[i] = table.Text(name)
	}
	return row
}

func (s *sink) Row(row []table.Value) error {
	s.rows++
	return s.encoder.row(row)
}

func (s *sink) discard() {
	if s.encoder != nil {
		s.encoder.close()
	}
	if s.draft != nil {
		s.draft.Discard()
	}
}

// maxBytes is the most that an export holds before compression. Tests lower it.
var maxBytes = 1 << 30

var errTooLarge = errors.New("The export is larger than 1 GiB, the limit, so nothing was saved. " +
	"Select fewer rows or columns, or export it in parts.")
