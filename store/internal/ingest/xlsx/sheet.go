package xlsx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
)

// A sheetReader turns the elements of a worksheet into rows.
type sheetReader struct {
	*workbook
	rows *grid.Memory
	row  grid.Row
	text []byte // backs the row's cells

	hiddenColumns [grid.MaxColumns]bool
	hiddenRow     bool // the one being read
	marked        bool // some cell has marks

	// The cell being read.
	column              int
	reference, kind     string
	style               format
	hasFormula, hasSlot bool

	tableIDs []string
	sums     map[int]int // see grid.Sheet.Sums

	uncalculated, merged grid.Doubt // on the lowest such cell and range
}

func (w *workbook) readSheet(name string) (grid.Sheet, error) {
	r := &sheetReader{workbook: w, rows: grid.NewMemory(w.ctx, w.budget), sums: map[int]int{}}
	r.rows.SkipMargin = true
	err := w.walk(name, r.start, r.end)
	sheet := grid.Sheet{Source: r.rows, Marked: r.marked, Sums: r.sums}
	for line := range r.sums {
		r.sums[line] -= r.rows.Margin()
	}
	for _, d := range []grid.Doubt{r.uncalculated, r.merged} {
		if d.Fact != "" {
			sheet.Doubts = append(sheet.Doubts, d)
		}
	}
	if err == nil {
		sheet.Tables, err = w.readTables(name, r.tableIDs, r.rows.Margin())
	}
	return sheet, err
}

func (r *sheetReader) start(element xml.StartElement) error {
	switch element.Name.Local {
	case "col":
		if isHidden(element, "width") {
			r.hideColumns(element)
		}
	case "row":
		r.hiddenRow = isHidden(element, "ht")
		line, _ := strconv.Atoi(attribute(element, "r")) // optional
		r.row = grid.Row{Cells: r.row.Cells[:0], Kinds: r.row.Kinds[:0], Line: max(line, r.row.Line+1)}
		r.text, r.column = r.text[:0], -1
	case "c":
		r.reference, r.kind, r.style = attribute(element, "r"), attribute(element, "t"), format{}
		r.hasFormula, r.hasSlot = false, false
		column, _ := splitReference(r.reference) // optional
		r.column = cmp.Or(column, r.column+2) - 1
		if style, _ := strconv.Atoi(attribute(element, "s")); style >= 0 && style < len(r.formats) {
			r.style = r.formats[style]
		}
	case "f":
		r.hasFormula = true
	case "v":
		r.hasSlot = true
	case "tablePart":
		if len(r.tableIDs) < maxTables {
			r.tableIDs = append(r.tableIDs, attribute(element, "id"))
		}
	case "mergeCell":
		area := attribute(element, "ref")
		from, to, _ := strings.Cut(area, ":")
		_, top := splitReference(from)
		_, bottom := splitReference(to)
		if bottom > top && top > r.merged.Line {
			r.merged = grid.Doubt{Line: top, Doubt: doubt.Doubt{
				Kind: doubt.Missing,
				Fact: fmt.Sprintf("Cells are merged down several rows, as at %.24s. "+
					"Only the top row of each has the value, and the others are NULL.", area),
				Remedy: "To group by such a column, unmerge its cells and fill them.",
			}}
		}
	}
	return nil
}

// splitReference returns the column and the row of a cell such as B3, from 1.
func splitReference(reference string) (column, line int) {
	for i := 0; i < 3 && reference != "" && reference[0] >= 'A' && reference[0] <= 'Z'; i++ {
		column, reference = column*26+int(reference[0]-'A')+1, reference[1:]
	}
	line, _ = strconv.Atoi(reference)
	return column, line
}

func (r *sheetReader) end(element string, value []byte) error {
	switch {
	case element == "c":
		return r.addCell(value)
	case element == "f":
		r.noteSum(value)
	case element == "row" && len(r.row.Cells) > 0:
		return r.rows.Add(&r.row)
	}
	return nil
}

func (r *sheetReader) addCell(value []byte) error {
	if len(value) == 0 {
		if r.hasFormula && (r.kind != "str" || !r.hasSlot) { // a formula may well give an empty text
			r.uncalculated = grid.Doubt{Line: r.row.Line, Doubt: doubt.Doubt{
				Kind: doubt.Missing,
				Fact: fmt.Sprintf("Formulas were saved without their results, as in cell %.12s, so they are NULL.",
					cmp.Or(r.reference, "?")),
				Remedy: "Open the workbook in a spreadsheet program and save it again.",
			}}
		}
		return nil
	}
	start, kind := len(r.text), grid.Untyped
	switch r.kind {
	case "", "n":
		r.text, kind = r.appendNumber(r.text, value, r.style)
	case "s":
		i, err := strconv.Atoi(string(value))
		if err != nil || i < 0 || i >= len(r.shared) {
			return fmt.Errorf("the text of a cell in row %d is missing", r.row.Line)
		}
		r.text = append(r.text, r.shared[i]...)
	case "b":
		r.text = append(r.text, strings.ToUpper(strconv.FormatBool(value[0] == '1' || value[0] == 't'))...)
	default:
		r.text = append(r.text, value...)
	}
	cell := bytes.Trim(r.text[start:], " \t\x00")
	switch {
	case len(cell) == 0:
		r.text = r.text[:start]
		return nil
	case len(cell) > grid.MaxCell:
		return grid.TooLong(r.row.Line)
	case r.column >= grid.MaxColumns:
		return grid.TooWide(r.row.Line)
	case r.column < len(r.row.Cells):
		return fmt.Errorf("the cells of row %d are out of order", r.row.Line)
	}
	for len(r.row.Cells) < r.column {
		r.row.Cells, r.row.Kinds = append(r.row.Cells, nil), append(r.row.Kinds, grid.Untyped)
	}
	marks := r.marks(kind)
	r.marked = r.marked || marks != 0
	r.row.Cells, r.row.Kinds = append(r.row.Cells, cell), append(r.row.Kinds, kind.With(marks))
	return r.budget.Working.Check(grid.RowCopies * int64(len(r.text))) // every cell may repeat one long shared text
}
