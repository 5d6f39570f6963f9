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
		view, start = view.Rows(row.Line, grid.Span{From: row.At, To: math.MaxInt64}), header.Start{At: row.At, Role: header.Heads}
	}
	located := p.layout
	if err := p.locateIn(view, start); err != nil {
		return err
	}
	if p.layout == nil {
		return grid.ErrChanged
	}
	if dropsHidden(located, p.layout, s) {
		return fault("Line %d names a hidden column, which could then show. Remove the setting, or give that line.", located.Line())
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

// headerAt spells the setting that makes a line the header of the part's sheet. With 0 it has none.
func (p *part) headerAt(line int) string {
	value := noHeader
	if line > 0 {
		value = strconv.Itoa(line)
	}
	return fmt.Sprintf("put this in reckon.yaml: tables: {%s: {header: %s}}", infer.Key(p.headerEntry), value)
}

// headerAmong spells the setting that makes the part begin with the first of these rows that has several cells.
func (p *part) headerAmong(rows []grid.Row) string {
	first := rows[max(0, slices.IndexFunc(rows, func(row grid.Row) bool { return row.Filled() > 2 }))]
	if slices.ContainsFunc(first.Cells, infer.IsValue) {
		return p.headerAt(0)
	}
	return p.headerAt(first.Line)
}

// SameSheet reports whether two names are of one sheet.
func SameSheet(a, b string) bool { return key(a) == key(b) }

// reads reports whether a sheet is among those to read.
func (f File) reads(sheet string) bool {
	isSheet := func(name string) bool { return SameSheet(name, sheet) }
	return f.Sheets == nil || sheet == "" || slices.ContainsFunc(f.Sheets, isSheet)
}

// checkSheets returns an error if none of a file's sheets is to be read.
func (f File) checkSheets(sheets []string) error {
	if len(sheets) == 0 || slices.ContainsFunc(sheets, f.reads) {
		return nil
	}
	text := "has no sheet that sheets lets it read. Name at least one."
	if len(f.Sheets) > 0 {
		unknown := &table.UnknownError{Kind: "sheet", Name: strings.Join(f.Sheets, ", "), Choices: sheets}
		text = "has none of the sheets to read. " + unknown.Error()
	}
	return &SettingError{Key: "sheets", Text: text}
}
