package report

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"reckon/tools/internal/figure"
	"reckon/tools/internal/workbook"
)

const (
	firstSheet, lastSheet = "Report", "Sources"
	proseWidth            = 100 // in characters
)

// xlsx returns a sheet with the text, a sheet for each figure, and one with the sources.
// It states no time, so that the same report gives the same bytes.
func (w *writer) xlsx() ([]byte, error) {
	book := excelize.NewFile()
	defer book.Close()
	styles := &workbook.Styles{Book: book}
	err := errors.Join(
		book.SetSheetName("Sheet1", firstSheet),
		book.SetDocProps(&excelize.DocProperties{Creator: "reckon", Title: visible(w.Title)}),
		w.writeText(newSheet(styles, firstSheet)),
	)
	if err != nil {
		return nil, err
	}
	for _, s := range w.Sections {
		for _, f := range s.Figures {
			if err := w.writeFigure(newSheet(styles, sheetName(f)), f); err != nil {
				return nil, err
			}
		}
	}
	if err := errors.Join(w.writeSources(newSheet(styles, lastSheet)), styles.Err); err != nil {
		return nil, err
	}
	// Once a book has a picture, excelize lists the image types in random order, which would change the bytes.
	kinds := book.ContentTypes.Defaults
	sort.Slice(kinds, func(a, b int) bool { return kinds[a].Extension < kinds[b].Extension })
	out, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (w *writer) writeText(s *sheet) error {
	s.lines(titleLook, w.Title)
	s.lines(scopeLook, w.Subtitle)
	if all := w.summary(); len(all.Entries) > 0 {
		s.row++
		s.table(all.table())
		s.row++
		for i, note := range all.Notes {
			s.lines(noteLook, fmt.Sprintf("Note %d: %s", i+1, note))
		}
	}
	s.notes(w.Notes)
	for _, section := range w.Sections {
		s.row++
		s.lines(headingLook, section.Title)
		s.lines(scopeLook, section.About)
		s.lines(workbook.Look{}, section.Finding)
		if section.Summary != nil {
			s.notes(section.Summary.Notes)
		}
		for _, line := range proseLines(section.Markdown) {
			s.lines(workbook.Look{Bold: line.heading}, line.text)
		}
		for _, f := range section.Figures {
			s.link(caption(f), sheetName(f))
		}
	}
	return s.err
}

// writeFigure puts the notes and the chart to the right of the table, where a long one does not hide them.
func (w *writer) writeFigure(s *sheet, f figure.Figure) error {
	s.line(titleLook, caption(f))
	s.line(scopeLook, f.Scope)
	s.row++
	s.freeze()
	header := s.row
	s.table(f.Table)
	s.column, s.row = len(f.Table.Columns)+2, header+1
	s.notes(f.Notes)
	if s.err != nil {
		return Blame(nameOf(f), s.err)
	}
	if f.HasChart() {
		png, err := w.png(f)
		if err != nil {
			return err
		}
		s.picture(png, caption(f))
	}
	return s.err
}

func (w *writer) writeSources(s *sheet) error {
	s.try(s.Book.SetColWidth(s.name, "A", "A", 1.4*proseWidth))
	s.line(titleLook, "Sources")
	for _, source := range w.sources() {
		s.lines(workbook.Look{}, strings.TrimSuffix(source.File+", modified "+source.Modified, ", modified "))
	}
	for _, q := range w.queries() {
		s.row++
		s.lines(headingLook, q.Title)
		// A query stays in one cell, to be copied, unless it is too long for that.
		for part := range slices.Chunk([]rune(visible(q.SQL)), excelize.TotalCellChars/2) {
			s.line(workbook.Look{Wrap: true}, string(part))
		}
	}
	return s.err
}

// sheetName starts with the figure's number, which no other has, and keeps to what Excel allows.
func sheetName(f figure.Figure) string {
	name := []rune(oneLine(f.Number + " " + strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:\/?*[]'`, r) {
			return ' '
		}
		return r
	}, visible(f.Title))))
	name = name[:min(len(name), excelize.MaxSheetNameLength)]
	for len(utf16.Encode(name)) > excelize.MaxSheetNameLength {
		name = name[:len(name)-1]
	}
	return strings.TrimSpace(string(name))
}
