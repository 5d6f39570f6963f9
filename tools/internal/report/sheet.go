package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/xuri/excelize/v2"

	"reckon/store/table"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
	"reckon/tools/internal/workbook"
)

var (
	titleLook   = workbook.Look{Bold: true, Size: 14}
	headingLook = workbook.Look{Bold: true, Size: 12}
	scopeLook   = workbook.Look{Colour: "5C6773"}
	noteLook    = workbook.Look{Colour: "A8430F"}
	linkLook    = workbook.Look{Colour: "2B6CB0"}
	moodColours = map[chart.Mood]string{chart.Good: "1D7A55", chart.Bad: "C0394B"}
)

// Widths are in characters. The least fits a date, which Excel shows as #### when it does not.
const minColumn, maxColumn = 12, 60

// A sheet is written from top to bottom. It keeps the first error.
type sheet struct {
	*workbook.Styles
	name        string
	column, row int // where the next thing goes, from 1
	err         error
}

// newSheet starts a sheet with no grid lines, which prints at the width of a page.
func newSheet(styles *workbook.Styles, name string) *sheet {
	s := &sheet{Styles: styles, name: name, column: 1, row: 1}
	_, s.err = s.Book.NewSheet(name)
	s.try(s.Book.SetSheetView(name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	s.try(s.Book.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	s.try(s.Book.SetPageLayout(name, &excelize.PageLayoutOptions{
		Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0),
	}))
	return s
}

func (s *sheet) try(err error) { s.err = cmp.Or(s.err, err) }

func (s *sheet) address(column, row int) string {
	name, err := excelize.CoordinatesToCellName(column, row)
	s.try(err)
	return name
}

func (s *sheet) set(column int, c excelize.Cell) {
	at := s.address(column, s.row)
	s.try(s.Book.SetCellValue(s.name, at, c.Value))
	s.try(s.Book.SetCellStyle(s.name, at, at, c.StyleID))
}

func (s *sheet) line(look workbook.Look, text string) {
	if text != "" {
		s.set(s.column, excelize.Cell{Value: visible(text), StyleID: s.ID(look)})
	}
	s.row++
}

// lines breaks a text over several rows. A cell that wraps would stretch its row, and need a wide column.
func (s *sheet) lines(look workbook.Look, text string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		for piece := range strings.SplitSeq(runewidth.Wrap(word, proseWidth), "\n") {
			if line != "" && runewidth.StringWidth(line+" "+piece) > proseWidth {
				s.line(look, line)
				line = ""
			}
			line = strings.TrimPrefix(line+" "+piece, " ")
		}
	}
	if line != "" {
		s.line(look, line)
	}
}

func (s *sheet) notes(notes []string) {
	for _, note := range notes {
		s.lines(noteLook, "Note: "+note)
	}
}

func (s *sheet) link(text, toSheet string) {
	s.try(s.Book.SetCellHyperLink(s.name, s.address(s.column, s.row), "'"+toSheet+"'!A1", "Location"))
	s.line(linkLook, text)
}

// freeze keeps the next row, and those above it, in view.
func (s *sheet) freeze() {
	s.try(s.Book.SetPanes(s.name, &excelize.Panes{
		Freeze: true, YSplit: s.row, TopLeftCell: s.address(1, s.row+1), ActivePane: "bottomLeft",
	}))
}

func (s *sheet) picture(png []byte, description string) {
	const scale = 0.45 // of a picture that has two pixels to a point
	s.try(s.Book.AddPictureFromBytes(s.name, s.address(s.column, s.row+1), &excelize.Picture{
		Extension: ".png", File: png,
		Format: &excelize.GraphicOptions{
			AltText: visible(description), ScaleX: scale, ScaleY: scale, Positioning: "oneCell",
		},
	}))
}

// table writes a table, and fits the columns to it.
func (s *sheet) table(t figure.Table) {
	write := func(row []figure.Cell, look workbook.Look) {
		for i, c := range row {
			if workbook.TooLong(visible(c.Text())) {
				s.try(fmt.Errorf("A value in column %.60q has more than 32,767 characters, "+
					"the limit of an xlsx cell. Choose another format, or shorten it with substr.",
					t.Columns[i].Heading))
			}
			look.Align = "left"
			if t.Columns[i].Numeric {
				look.Align = "right"
			}
			s.set(s.column+i, s.cell(c, look))
		}
		s.row++
	}
	var headings []figure.Cell
	for _, c := range t.Columns {
		headings = append(headings, figure.Cell{Value: table.Text(c.Heading)})
	}
	write(headings, workbook.Look{Bold: true, Fill: "F0F3F6", Rule: "bottom"})
	for _, row := range t.Rows {
		write(row, workbook.Look{})
	}
	if t.Total != nil {
		write(t.Total, workbook.Look{Bold: true, Rule: "top"})
	}
	for i, width := range t.Widths() {
		letter, err := excelize.ColumnNumberToName(s.column + i)
		s.try(err)
		s.try(s.Book.SetColWidth(s.name, letter, letter, float64(min(max(width+3, minColumn), maxColumn))))
	}
}

func (s *sheet) cell(c figure.Cell, look workbook.Look) excelize.Cell {
	switch {
	case !c.Month.IsZero():
		look.NumberFormat = "mmm yyyy"
		return excelize.Cell{Value: c.Month, StyleID: s.ID(look)}
	case c.Value.Kind() == table.KindText:
		c.Value = table.Text(visible(c.Value.String()))
	case c.Signed && c.Value.IsNumber():
		look.Colour = moodColours[c.Mood()]
		if c.Format.Points { // Excel can show hundredths only with a percent sign
			c.Value = table.Real(100 * c.Value.Float())
			c.Format = &table.Format{Unit: "pt", Decimals: c.Format.Decimals}
		}
		look.NumberFormat = fmt.Sprintf("+%s;-%[1]s;%[1]s", workbook.NumberFormat(*c.Format))
	}
	return s.Cell(c.Value, c.Format, look)
}
