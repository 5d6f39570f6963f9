package ingest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// noHeader is the header setting of a table that has none.
const noHeader = "none"

// A SettingError is a setting that does not fit a file. Its text follows the file's name.
type SettingError struct {
	Key     string // in reckon.yaml
	Dataset string // that it was applied to, or "" if it is the whole file's
	Text    string
}

func (e *SettingError) Error() string { return e.Text }

// setHeader applies the header setting to a part that is a whole sheet.
func (p *part) setHeader(s Settings) error {
	if s.Header == "" {
		return nil
	}
	fault := func(format string, args ...any) error {
		where := ""
		if p.Name != "" {
			where = fmt.Sprintf(" in its sheet %q", p.Name)
		}
		text := fmt.Sprintf("cannot be read with header: %.20s%s. ", s.Header, where)
		return &SettingError{Key: "header", Dataset: s.Dataset, Text: text + fmt.Sprintf(format, args...)}
	}
	line, err := strconv.Atoi(s.Header)
	switch {
	case s.Header != noHeader && (err != nil || line < 1):
		return fault("Give the number of the header's line or row, from 1, or none.")
	case p.Columns != nil:
		return fault("This kind of file names its own columns, so remove the setting.")
	}
	view, start := p.view, header.Start{Role: header.IsData}
	if s.Header != noHeader {
		row, err := rowAt(p.Source, line)
		switch {
		case err != nil:
			return err
		case row == nil:
			return fault("It has nothing from line %d on. Give the number of the header's line or row, from 1.", line)
		case row.Line > line:
			return fault("Line %d is empty. The next that is not is line %d.", line, row.Line)
		}
		view = view.Rows(row.Line, grid.Span{From: row.At, To: math.MaxInt64})
		start = header.Start{At: row.At, Role: header.Heads}
	}
	located := p.layout
	if err := p.locateIn(view, start); err != nil {
		return err
	}
	if p.layout == nil {
		return grid.ErrChanged
	}
	if dropsHidden(located, p.layout, s) {
		return fault("Line %d names a hidden column, which could then show. Remove the setting, or give that line.",
			located.Line())
	}
	return nil
}

// rowAt returns the first row that ends at a line or after it, or nil.
func rowAt(source grid.Source, line int) (found *grid.Row, err error) {
	err = grid.Each(source, func(row *grid.Row) bool {
		if row.LastLine >= line {
			found = new(row.Clone())
		}
		return found == nil
	})
	return found, err
}

// headerAt returns the advice to set header to a line of the part's sheet or, if line is 0, to none.
func (p *part) headerAt(line int) string {
	value := noHeader
	if line > 0 {
		value = strconv.Itoa(line)
	}
	return fmt.Sprintf("put this in reckon.yaml: tables: {%s: {header: %s}}", table.YAMLText(p.headerEntry), value)
}

// headerAmong returns the advice that makes the table begin at the first of these rows that has several cells.
func (p *part) headerAmong(rows []grid.Row) string {
	first := rows[max(0, slices.IndexFunc(rows, func(row grid.Row) bool { return row.Filled() > 2 }))]
	if slices.ContainsFunc(first.Cells, infer.IsValue) {
		return p.headerAt(0)
	}
	return p.headerAt(first.Line)
}

// A SheetFilter says which sheets of a workbook to read. The zero value reads all of them.
type SheetFilter struct {
	Limited bool // only the sheets in Names are read
	Names   []string
}

// Narrow returns a filter that reads only those of f's sheets that are among the names.
func (f SheetFilter) Narrow(names []string) SheetFilter {
	if !f.Limited {
		return SheetFilter{Limited: true, Names: slices.Clone(names)}
	}
	isUnnamed := func(sheet string) bool { return !HasSheet(names, sheet) }
	return SheetFilter{Limited: true, Names: slices.DeleteFunc(slices.Clone(f.Names), isUnnamed)}
}

// Equal reports whether the two filters are the same.
func (f SheetFilter) Equal(g SheetFilter) bool {
	return f.Limited == g.Limited && slices.Equal(f.Names, g.Names)
}

// HasSheet reports whether one of the names is that of the sheet, ignoring case.
func HasSheet(names []string, sheet string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return key(name) == key(sheet) })
}

// reads reports whether a sheet is to be read. The one sheet of a file that is no workbook has no name, and always is.
func (f File) reads(sheet string) bool {
	return !f.Sheets.Limited || sheet == "" || HasSheet(f.Sheets.Names, sheet)
}

// checkSheets returns an error if none of a file's sheets is to be read.
func (f File) checkSheets(sheets []string) error {
	if len(sheets) == 0 || slices.ContainsFunc(sheets, f.reads) {
		return nil
	}
	text := "has no sheet that sheets lets it read. Name at least one."
	if len(f.Sheets.Names) > 0 {
		unknown := &table.UnknownError{Kind: "sheet", Name: strings.Join(f.Sheets.Names, ", "), Choices: sheets}
		text = "has none of the sheets to read. " + unknown.Error()
	}
	return &SettingError{Key: "sheets", Text: text}
}
