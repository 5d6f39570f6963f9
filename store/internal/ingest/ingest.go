// Package ingest turns the bytes of a file into typed tables, and says what it did to them.
//
// An import takes these steps:
//
//  1. Each format is reduced to a grid.Source (open.go).
//  2. The header is found among its first rows, and any notes among its last. A sheet that turns out to hold
//     several tables is read again, as a view of each (divide.go).
//  3. A survey tallies every cell, in chunks and in parallel (survey.go).
//  4. A review finds the rows that are not data, and has their chunks surveyed again (review.go).
//  5. From the tallies, each column gets its type (assemble.go).
//  6. A last parallel pass writes the rows as pages (write.go), except where the survey's draft of a chunk turns
//     out to be right (draft.go).
//
// The result never depends on where the chunks were cut.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"reckon/store/internal/calendar"
	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/text"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// A File is a file to import. Opening it must give an io.ReaderAt.
type File struct {
	FS   fs.FS
	Name string // its path from the data folder

	Sheets SheetFilter

	// Survey, if not nil, spares Stack from reading the file. It must come from
	// a Stack with the same settings and encoding, and the file must not have changed since.
	Survey *Survey
}

// ColumnSettings are what reckon.yaml says of one column.
type ColumnSettings struct {
	Name    string // as reckon.yaml writes it, for a column with From
	Hide    bool
	From    []string // the headers that the column goes by, besides its name
	Type    table.Type
	Dates   string // "day-first" or "month-first"
	Decimal string // "," or "."

	Calendar calendar.Calendar // by which a date such as FY2026 is read
}

// Settings are what reckon.yaml says of one dataset.
type Settings struct {
	Dataset string                    // its name, for the reckon.yaml lines in notices
	Unit    string                    // the name of its file or stack there, which all the sheets of a workbook share
	Columns map[string]ColumnSettings // keys match column names ignoring case

	FileColumn string   // the name of an added column that holds each row's File.Name, or ""
	Header     string   // the line or row of the header, from 1; "none"; or "" to look for it
	Missing    []string // texts that mean an empty cell
	Wide       *Wide    // nil unless some columns are to become rows

	inStack bool
}

// Options say how the bytes of a file are read.
type Options struct {
	Encoding string // "" is UTF-8, or UTF-16 with a BOM
	MaxBytes int64  // of one dataset, both unpacked and as a table; 0 sets no limit

	// Progress, if not nil, is told of the bytes of the file that were newly
	// dealt with. Any goroutine may call it. The calls sum to about the file's size.
	Progress func(bytes int64)

	chunkSize int64 // for tests; 0 is the default
}

// A Table is an imported dataset.
type Table struct {
	Name    string         // Settings.Dataset
	Columns []table.Column // filterWithout the hidden ones
	Hidden  []string       // the names of the columns that Hide dropped
	Notices []string       // what the import did, such as leaving out a total row
	Doubts  []doubt.Doubt  // about the table, and then about each of its columns
	Joins   []table.Join   // that its file declares
	Pages   *pages.Table
	Surveys []*Survey        // from Stack: of each file, or nil where it could not be read
	Files   []table.FileRows // from Stack: of each file that is in the table

	Sheets []string // all that its workbooks have, whether or not they were read

	// BesideHidden says that the table was split from a sheet with a hidden column,
	// and shows only cells that the sheet would show as one table.
	BesideHidden bool

	// Listed are the notices for the list of datasets, which a model reads before it describes any.
	// Those that come from a sheet begin with the names of the dataset and the file.
	Listed []table.Notice
}

// CheckEncoding returns an error unless Options.Encoding may be name.
func CheckEncoding(name string) error {
	_, err := text.Decoder(name)
	return err
}

// A Place says which of a file's tables is meant.
type Place struct {
	Sheet string // "" unless the file is a workbook with several sheets that hold data, or a database

	// For the further tables of a sheet:
	First string // the dataset of its first table
	Other string // the name that the workbook gives this one, or else its number, from 2
}

// Read imports one file. It calls settings once for each table, in order:
// first for the first table of each sheet, and then for the others.
func Read(ctx context.Context, f File, settings func(Place) Settings, o Options) ([]Table, error) {
	file, err := open(f, o)
	if err != nil {
		return nil, named(ctx, f, err)
	}
	defer file.Close()
	sheets, err := file.parts(ctx, f, o)
	if err != nil {
		return nil, named(ctx, f, err)
	}
	tables, err := readSheets(ctx, sheets, settings)
	if err != nil {
		return nil, named(ctx, f, err)
	}
	addJoins(tables, sheets)
	return tables, nil
}

func readSheets(ctx context.Context, sheets []*part, settings func(Place) Settings) ([]Table, error) {
	tables, divided := make([]Table, len(sheets)), make([][]*part, len(sheets))
	for i, sheet := range sheets {
		s := settings(Place{Sheet: sheet.Name})
		var err error
		divided[i], err = sheet.divide(ctx, s)
		if err == nil {
			tables[i], err = divided[i][0].finish(ctx, s)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, parts := range divided {
		if len(parts) == 1 {
			continue
		}
		others, lines := make([]Table, len(parts)-1), []int{parts[0].line()}
		all := []*Table{&tables[i]}
		for n, p := range parts[1:] {
			place := Place{Sheet: p.Name, First: tables[i].Name, Other: cmp.Or(p.tableName, strconv.Itoa(n+2))}
			var err error
			others[n], err = p.finish(ctx, settings(place))
			if err != nil {
				return nil, err
			}
			all = append(all, &others[n])
			lines = append(lines, p.line())
		}
		mentionOthers(all, parts[0].label()+" holds", lines)
		tables = append(tables, others...)
	}
	return tables, nil
}

// finish makes a table of the part alone. It surveys the part unless that has been done.
func (p *part) finish(ctx context.Context, s Settings) (Table, error) {
	if p.chunks == nil {
		if err := p.survey(ctx, s); err != nil {
			return Table{}, err
		}
	}
	t, columns, err := assemble([]*part{p}, s)
	if err == nil {
		err = p.write(ctx, p.slotsIn(columns), 0)
	}
	if err != nil {
		return Table{}, err
	}
	t.Pages, t.Sheets, t.BesideHidden = join([]*part{p}), p.sheetNames, p.besideHidden
	return t, nil
}

// named puts the file's name in front of an error. The importer's errors are worded to follow it, as "is empty." is.
func named(ctx context.Context, f File, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s cannot be read: %w.", f.Name, system.Err)
	}
	return fmt.Errorf("%s %w", f.Name, err)
}

// shift corrects the line of an error from a chunk, by adding the number of lines before that chunk.
func shift(err error, lines int) error {
	if at, ok := errors.AsType[*grid.LineError](err); ok {
		at.Line += lines
	}
	return err
}
