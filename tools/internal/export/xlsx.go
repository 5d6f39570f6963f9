package export

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"reckon/store/table"
	"reckon/tools/internal/newfile"
	"reckon/tools/internal/workbook"
)

const (
	sheetName    = "Sheet1"
	cellOverhead = 30 // about how many bytes of XML surround a value

	// Widths come from the first rows, and only for the first columns:
	// setting each takes excelize longer than the last.
	rowsMeasured, columnsMeasured = 100, 40
	// Widths are in characters. The least fits a date, which Excel shows as #### when it does not.
	minWidth, timestampWidth, maxWidth = 12, 21, 60
)

// An xlsxEncoder writes typed cells and no formulas. The sheet collects in a
// temporary file of excelize's, and is compressed into the output at the end.
type xlsxEncoder struct {
	book    *excelize.File
	sheet   *excelize.StreamWriter
	caveats *caveats
	styles  workbook.Styles
	formats []*table.Format // by column

	rows, bytes int
	// A sheet states its widths before its rows, so the first rows wait here while they are measured.
	waiting       [][]any
	widths        []int
	widthsWritten bool
}

func newXLSX(out *newfile.Draft, c *caveats, formats map[string]table.Format) (encoder, error) {
	book := excelize.NewFile(excelize.Options{TmpDir: out.Scratch()})
	e := &xlsxEncoder{
		book: book, caveats: c, styles: workbook.Styles{Book: book},
		widths: make([]int, len(c.columns)), formats: make([]*table.Format, len(c.columns)),
	}
	for i, name := range c.columns {
		if format, stated := formats[name]; stated {
			e.formats[i] = &format
		}
	}
	// Left to itself, excelize builds the whole archive in memory.
	e.book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(out) })

	now := time.Now().UTC().Format(time.RFC3339)
	if err := e.book.SetDocProps(&excelize.DocProperties{Creator: "reckon", Created: now, Modified: now}); err != nil {
		return e, err
	}
	sheet, err := e.book.NewStreamWriter(sheetName)
	if err != nil {
		return e, err
	}
	e.sheet = sheet
	return e, e.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func (e *xlsxEncoder) row(values []table.Value) error {
	e.rows++
	if e.rows > excelize.TotalRows {
		return errors.New("The result has more than 1,048,575 rows, the limit of xlsx, so nothing was saved. " +
			"Export as csv, or select fewer rows.")
	}
	cells := make([]any, len(values))
	for i, v := range values {
		if v.IsNull() {
			continue
		}
		text := v.String()
		e.bytes += len(text) + cellOverhead
		if e.bytes > maxBytes {
			return errTooLarge
		}
		if workbook.TooLong(text) {
			return fmt.Errorf("A value in column %.60q has more than 32,767 characters, "+
				"the limit of an xlsx cell, so nothing was saved. "+
				"Export as csv, or shorten it with substr.", e.caveats.columns[i])
		}
		cells[i] = e.cell(i, v, text)
		if !e.widthsWritten {
			if e.formats[i] != nil {
				text = e.formats[i].Text(v)
			}
			e.widths[i] = max(e.widths[i], utf8.RuneCountInString(text))
		}
	}
	if e.widthsWritten {
		return e.sheet.SetRow("A"+strconv.Itoa(e.rows), cells)
	}
	e.waiting = append(e.waiting, cells)
	if len(e.waiting) == rowsMeasured {
		return e.writeWaiting()
	}
	return nil
}

func (e *xlsxEncoder) cell(column int, v table.Value, text string) excelize.Cell {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, forbiddenInXML) {
		e.caveats.add(column, characterReplaced) // by excelize
	}
	if e.rows == 1 {
		heading := workbook.Look{NumberFormat: workbook.AsText, Bold: true}
		return excelize.Cell{Value: text, StyleID: e.styles.ID(heading)}
	}
	if v.IsNumber() && !workbook.Holds(v) {
		e.caveats.add(column, numberAsText)
	}
	return e.styles.Cell(v, e.formats[column], workbook.Look{})
}

func forbiddenInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}

// writeWaiting sets the widths and writes the rows that were measured, if any still wait.
func (e *xlsxEncoder) writeWaiting() error {
	if e.widthsWritten {
		return nil
	}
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
	e.widthsWritten, e.waiting = true, nil
	return nil
}

func (e *xlsxEncoder) finish() error {
	if err := e.writeWaiting(); err != nil {
		return err
	}
	if err := errors.Join(e.styles.Err, e.sheet.Flush()); err != nil {
		return err
	}
	return e.book.Write(io.Discard) // the bytes go to the zip writer of newXLSX
}

func (e *xlsxEncoder) close() { e.book.Close() }
