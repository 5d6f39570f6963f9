package export

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"reckon/store/table"
	"reckon/tools/internal/newfile"
)

const (
	sheetName    = "Sheet1"
	cellOverhead = 30 // about how many bytes of XML surround a value

	// Widths come from the first rows, and only for the first columns: setting each takes excelize longer than the last.
	rowsMeasured, columnsMeasured = 100, 40
	// Widths are in characters. The least fits a date, which Excel shows as #### when it does not.
	minWidth, timestampWidth, maxWidth = 12, 21, 60
)

// firstExcelDay is the first date that every spreadsheet numbers alike: Excel counts a 29 February 1900.
var firstExcelDay = time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC)

// An xlsxEncoder writes typed cells and no formulas. The sheet collects in a
// temporary file of excelize's, and is compressed into the output at the end.
type xlsxEncoder struct {
	book    *excelize.File
	sheet   *excelize.StreamWriter
	caveats *caveats
	styles  struct{ header, text, long, date, timestamp int }

	rows, bytes int
	// A sheet states its widths before its rows, so the first rows wait here. Then widths is nil.
	waiting [][]any
	widths  []int
}

func newXLSX(out *newfile.Draft, c *caveats) (encoder, error) {
	book := excelize.NewFile(excelize.Options{TmpDir: out.Scratch()})
	e := &xlsxEncoder{book: book, caveats: c, widths: make([]int, len(c.columns))}
	// Left to itself, excelize builds the whole archive in memory.
	e.book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(out) })

	var err error
	style := func(numberFormat string, font *excelize.Font) int {
		id, styleErr := e.book.NewStyle(&excelize.Style{CustomNumFmt: &numberFormat, Font: font})
		err = errors.Join(err, styleErr)
		return id
	}
	e.styles.header = style("@", &excelize.Font{Bold: true, Family: "Calibri", Size: 11})
	e.styles.text = style("@", nil) // stays text when someone edits the cell
	e.styles.long = style("0", nil)
	e.styles.date = style("yyyy-mm-dd", nil)
	e.styles.timestamp = style("yyyy-mm-dd hh:mm:ss", nil)
	if err != nil {
		return e, err
	}
	now := time.Now().UTC().Format(time.RFC3339)
	if err := e.book.SetDocProps(&excelize.DocProperties{Creator: "reckon", Created: now, Modified: now}); err != nil {
		return e, err
	}
	if e.sheet, err = e.book.NewStreamWriter(sheetName); err != nil {
		return e, err
	}
	return e, e.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func (e *xlsxEncoder) row(values []table.Value) error {
	if e.rows++; e.rows > excelize.TotalRows {
		return errors.New("The result has more than 1,048,575 rows, the limit of xlsx, so nothing was saved. Export as csv, or select fewer rows.")
	}
	cells := make([]any, len(values))
	for i, v := range values {
		if v.IsNull() {
			continue
		}
		text := v.String()
		if e.bytes += len(text) + cellOverhead; e.bytes > maxBytes {
			return errTooLarge
		}
		// excelize would cut a longer text and say nothing.
		if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fmt.Errorf("A value in column %.60q has more than 32,767 characters, the limit of an xlsx cell, so nothing was saved. "+
				"Export as csv, or shorten it with substr.", e.caveats.columns[i])
		}
		cells[i] = e.cell(i, v, text)
		if e.widths != nil {
			e.widths[i] = max(e.widths[i], utf8.RuneCountInString(text))
		}
	}
	if e.widths == nil {
		return e.sheet.SetRow("A"+strconv.Itoa(e.rows), cells)
	}
	if e.waiting = append(e.waiting, cells); len(e.waiting) == rowsMeasured {
		return e.writeWaiting()
	}
	return nil
}

func (e *xlsxEncoder) cell(column int, v table.Value, text string) excelize.Cell {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, forbiddenInXML) {
		e.caveats.add(column, characterReplaced) // by excelize
	}
	switch {
	case e.rows == 1:
		return excelize.Cell{Value: text, StyleID: e.styles.header}
	case !v.IsNumber():
		return e.dateOrText(text)
	case !fitsExcel(v):
		e.caveats.add(column, numberAsText)
		return excelize.Cell{Value: text, StyleID: e.styles.text}
	case v.Kind() == table.KindInt && math.Abs(v.Float()) >= 1e11: // Excel would show 1E+11
		return excelize.Cell{Value: v.Int(), StyleID: e.styles.long}
	case v.Kind() == table.KindInt:
		return excelize.Cell{Value: v.Int()}
	}
	shown, err := strconv.ParseFloat(text, 64) // the 15 digits that results show
	if err != nil {
		shown = v.Float() // the largest reals round up to infinity
	}
	return excelize.Cell{Value: shown}
}

func (e *xlsxEncoder) dateOrText(text string) excelize.Cell {
	layout, style := time.DateOnly, e.styles.date
	if len(text) > len(layout) {
		layout, style = time.DateTime, e.styles.timestamp
	}
	if len(text) == len(layout) {
		if t, err := time.Parse(layout, text); err == nil && !t.Before(firstExcelDay) {
			return excelize.Cell{Value: t, StyleID: style}
		}
	}
	return excelize.Cell{Value: text, StyleID: e.styles.text}
}

func forbiddenInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}

// writeWaiting sets the widths and writes the rows that were measured, if any still wait.
func (e *xlsxEncoder) writeWaiting() error {
	// excelize lists each new width first, and Excel wants the list in order.
	if len(e.widths) > columnsMeasured {
		if err := e.sheet.SetColWidth(columnsMeasured+1, len(e.widths), timestampWidth); err != nil {
			return err
		}
	}
	for i, width := range slices.Backward(e.widths[:min(len(e.widths), columnsMeasured)]) {
		if err := e.sheet.SetColWidth(i+1, i+1, float64(min(max(width+2, minWidth), maxWidth))); err != nil {
			return err
		}
	}
	for i, cells := range e.waiting {
		if err := e.sheet.SetRow("A"+strconv.Itoa(i+1), cells); err != nil {
			return err
		}
	}
	e.widths, e.waiting = nil, nil
	return nil
}

func (e *xlsxEncoder) finish() error {
	if err := e.writeWaiting(); err != nil {
		return err
	}
	if err := e.sheet.Flush(); err != nil {
		return err
	}
	return e.book.Write(io.Discard) // the bytes go to the zip writer of newXLSX
}

func (e *xlsxEncoder) close() { e.book.Close() }
