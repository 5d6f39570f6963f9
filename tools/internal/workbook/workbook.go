// Package workbook owns how a value becomes an xlsx cell: typed, with a number format, and never a formula.
package workbook

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"reckon/store/table"
)

// excelDigits is how many significant digits Excel keeps of a number.
const excelDigits = 15

// firstExcelDay is the first date that every spreadsheet numbers alike: Excel counts a 29 February 1900.
var firstExcelDay = time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC)

// AsText is the number format of a cell that stays text when someone edits it.
const AsText = "@"

// A Look is a cell's style.
type Look struct {
	NumberFormat string // "" is the general one
	Bold, Wrap   bool
	Size         float64 // 0 is the usual one
	Colour, Fill string  // as RRGGBB
	Align        string  // left or right
	Rule         string  // the edge that has a line: top or bottom
}

// Styles makes each style of a book once.
type Styles struct {
	Book *excelize.File
	Err  error // of all the styles that could not be made

	ids map[Look]int
}

// ID returns the number of the style.
func (s *Styles) ID(l Look) int {
	if id, made := s.ids[l]; made || l == (Look{}) {
		return id
	}
	style := &excelize.Style{Font: &excelize.Font{Family: "Calibri", Size: 11, Bold: l.Bold, Color: l.Colour}}
	if l.Size > 0 {
		style.Font.Size = l.Size
	}
	if l.NumberFormat != "" {
		style.CustomNumFmt = new(l.NumberFormat)
	}
	if l.Wrap || l.Align != "" {
		style.Alignment = &excelize.Alignment{Horizontal: l.Align, Vertical: "top", WrapText: l.Wrap}
	}
	if l.Fill != "" {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{l.Fill}}
	}
	if l.Rule != "" {
		style.Border = []excelize.Border{{Type: l.Rule, Style: 1, Color: "8B96A2"}}
	}
	id, err := s.Book.NewStyle(style)
	if s.ids == nil {
		s.ids = map[Look]int{}
	}
	s.ids[l], s.Err = id, errors.Join(s.Err, err)
	return id
}

// Cell returns a value as a number, a date or a text, in the look. amount is nil unless the value is an amount.
// A number that Excel cannot hold becomes a text.
func (s *Styles) Cell(v table.Value, amount *table.Format, l Look) excelize.Cell {
	text := v.String()
	switch {
	case v.IsNull():
		return excelize.Cell{StyleID: s.ID(l)}
	case !v.IsNumber() || !Holds(v):
		return s.dateOrText(text, l)
	case l.NumberFormat != "":
	case amount != nil:
		l.NumberFormat = NumberFormat(*amount)
	case v.Kind() == table.KindInt && math.Abs(v.Float()) >= 1e11: // Excel would show 1E+11
		l.NumberFormat = "0"
	}
	if v.Kind() == table.KindInt {
		return excelize.Cell{Value: v.Int(), StyleID: s.ID(l)}
	}
	shown, err := strconv.ParseFloat(text, 64) // the 15 digits that results show
	if err != nil {
		shown = v.Float() // the largest reals round up to infinity
	}
	return excelize.Cell{Value: shown, StyleID: s.ID(l)}
}

func (s *Styles) dateOrText(text string, l Look) excelize.Cell {
	layout, format := time.DateOnly, "yyyy-mm-dd"
	if len(text) > len(layout) {
		layout, format = time.DateTime, "yyyy-mm-dd hh:mm:ss"
	}
	if len(text) == len(layout) {
		if t, err := time.Parse(layout, text); err == nil && !t.Before(firstExcelDay) {
			l.NumberFormat = format
			return excelize.Cell{Value: t, StyleID: s.ID(l)}
		}
	}
	l.NumberFormat = AsText
	return excelize.Cell{Value: text, StyleID: s.ID(l)}
}

// NumberFormat returns Excel's code for a format, whose Decimals must be set.
// Excel has no code for points, so they are shown as a percentage.
func NumberFormat(f table.Format) string {
	digits := strings.TrimSuffix("#,##0."+strings.Repeat("0", *f.Decimals), ".")
	if f.Percent || f.Points {
		return digits + "%"
	}
	before, after := f.Affixes()
	return literal(before) + digits + literal(after)
}

func literal(text string) string {
	if text == "" {
		return ""
	}
	return `"` + strings.ReplaceAll(text, `"`, `"\""`) + `"`
}

// Holds reports whether Excel can hold a number with all the digits that a result shows.
func Holds(number table.Value) bool {
	switch number.Kind() {
	case table.KindInt:
		return math.Abs(number.Float()) < 1e15
	case table.KindDecimal:
		whole, fraction, _ := strings.Cut(number.String(), ".")
		return len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "-0")) <= excelDigits
	default:
		return !math.IsInf(number.Float(), 0)
	}
}

// TooLong reports whether a text is more than a cell holds. excelize would cut it and say nothing.
func TooLong(text string) bool {
	return len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars
}
