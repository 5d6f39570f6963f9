// Package xlsx reads the sheets of an Excel workbook, with their raw values.
//
// It reads the XML itself because only a cell's style tells a date from a
// number, and excelize gives styles only for a sheet that is wholly in memory,
// at many times the size of its data.
package xlsx

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strings"

	"reckon/store/internal/ingest/grid"
)

// A workbook is what its sheets have in common.
type workbook struct {
	ctx      context.Context
	budget   *grid.Budget
	parts    map[string]*zip.File // by lower-case path
	shared   []string
	formats  []format // by style
	from1904 bool

	calculated bool // the results of its formulas can be trusted
}

// Read returns the worksheets of a workbook, in order.
func Read(ctx context.Context, file *io.SectionReader, budget *grid.Budget) ([]grid.Sheet, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errors.New("is not a whole .xlsx workbook: " +
			"it is cut short, has a password or is in another format. " +
			`Open it and save it as "Excel Workbook", without a password.`)
	}
	w := &workbook{ctx: ctx, budget: budget, parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		// The zip reader fails on a part that is larger than it claims.
		if err := budget.Unpacked.Spend(int64(min(part.UncompressedSize64, math.MaxInt64))); err != nil {
			return nil, err
		}
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	budget.Reading.Expect(budget.Unpacked.Spent())
	sheets, err := w.read()
	_, atLine := errors.AsType[*grid.LineError](err)
	_, tooLarge := errors.AsType[grid.SizeError](err)
	if err != nil && !atLine && !tooLarge {
		return nil, fmt.Errorf("is a damaged workbook (%w). Open it and save it again.", err)
	}
	return sheets, err
}

func (w *workbook) read() ([]grid.Sheet, error) {
	top, err := w.links("")
	if err != nil {
		return nil, err
	}
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation *struct {
			OnLoad string `xml:"fullCalcOnLoad,attr"`
			OnSave string `xml:"calcOnSave,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			ID    string `xml:"id,attr"`
			State string `xml:"state,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decode(top["officeDocument"], &book); err != nil {
		return nil, err
	}
	w.from1904 = book.Properties.Date1904
	// A program that writes formulas and cannot calculate them leaves that to whichever opens the file.
	if c := book.Calculation; c != nil {
		w.calculated = !isTrue(c.OnLoad) && (c.OnSave == "" || isTrue(c.OnSave))
	}
	links, err := w.links(top["officeDocument"])
	if err != nil {
		return nil, err
	}
	if err := w.readStyles(links["styles"]); err != nil {
		return nil, err
	}
	if err := w.readShared(links["sharedStrings"]); err != nil {
		return nil, err
	}
	var sheets []grid.Sheet
	for _, s := range book.Sheets {
		sheet, err := w.readSheet(links[s.ID])
		if err != nil {
			return nil, err
		}
		delete(w.parts, strings.ToLower(links[s.ID])) // no part is unpacked twice
		sheet.Name = s.Name
		if s.State == "hidden" || s.State == "veryHidden" {
			sheet.Hidden = &grid.HiddenSheet{Name: s.Name}
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

// links returns the paths that a part refers to, both by their id and by their kind.
func (w *workbook) links(part string) (map[string]string, error) {
	folder, name := path.Split(part)
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := w.decode(folder+"_rels/"+name+".rels", &list)
	links := map[string]string{}
	for _, l := range list.Links {
		target, absolute := strings.CutPrefix(l.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		links[l.ID], links[path.Base(l.Type)] = target, target
	}
	return links, err
}

func (w *workbook) open(name string) (io.ReadCloser, error) {
	part := w.parts[strings.ToLower(name)]
	if part == nil {
		return nil, fmt.Errorf("its part %q is missing", name)
	}
	return part.Open()
}

// decode reads a whole part that describes the workbook.
func (w *workbook) decode(name string, into any) error {
	part, err := w.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	tokens := w.tokens(part)
	tokens.kept = true
	return xml.NewTokenDecoder(tokens).Decode(into)
}

func (w *workbook) readShared(name string) error {
	if w.parts[strings.ToLower(name)] == nil {
		return nil // a cell that needs one will fail
	}
	return w.walk(name, func(xml.StartElement) error { return nil }, func(element string, text []byte) error {
		if element != "si" {
			return nil
		}
		w.shared = append(w.shared, string(text))
		return w.budget.Working.Spend(int64(len(text)) + perEntry)
	})
}
