// Package report owns saved reports: one model of text, figures and sources,
// and a file each for writing it as Markdown, HTML and xlsx.
package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reckon/store/table"
	"reckon/tools/internal/figure"
	"reckon/tools/internal/newfile"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	Markdown Format = "md"
	HTML     Format = "html"
	XLSX     Format = "xlsx"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if f != Markdown && f != HTML && f != XLSX {
		return "", fmt.Errorf("The name %q does not say which format to write. End it in .html, .xlsx or .md.", path)
	}
	return f, nil
}

// A Report is what Save writes. Apart from the Markdown of its sections, all of it is plain text.
type Report struct {
	Title, Subtitle string
	Sections        []Section
	Notes           []string // on the report as a whole
	Sources         []table.Source
}

// A Section is some text and the figures that follow it. Any part may be missing.
type Section struct {
	Title, About string
	// Summary is a KPI's single number. Those of all sections open the report.
	Summary  *figure.Figure
	Finding  string
	Markdown string
	Figures  []figure.Figure
}

// A Saved is a report that was written.
type Saved struct {
	Path    string
	Notices []string // on the drawing of its charts
}

// Save writes r into dir, which it creates, under a name made from the title. It replaces
// no file: saving the same report again gives the same path, and any other gets a new name.
func Save(dir string, r Report, f Format) (Saved, error) {
	w := &writer{Report: r, dir: dir, stem: newfile.Stem(r.Title, "report")}
	content, err := w.render(f)
	if err != nil {
		return Saved{}, err
	}
	path, err := newfile.Save(dir, w.stem, string(f), content)
	return Saved{path, w.notices}, err
}

// SaveAs writes r as a new file, in the format that the path's extension names.
func SaveAs(path string, r Report) (Saved, error) {
	f, err := FormatOf(path)
	if err != nil {
		return Saved{}, err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	w := &writer{Report: r, dir: filepath.Dir(path), stem: newfile.Stem(name, "report")}
	content, err := w.render(f)
	if err != nil {
		return Saved{}, err
	}
	return Saved{path, w.notices}, newfile.SaveAs(path, content)
}

// A writer turns a report into the content of a file.
type writer struct {
	Report
	dir, stem string // of the pictures that lie beside it
	notices   []string
}

func (w *writer) render(f Format) ([]byte, error) {
	w.Report = w.withSavedAsSource()
	switch f {
	case HTML:
		return w.html()
	case XLSX:
		return w.xlsx()
	}
	return w.markdown()
}

// Blame returns an error that names the figure which is its cause.
func Blame(title string, cause error) error {
	return fmt.Errorf("Nothing was saved, because of the figure %.80q: %w", title, cause)
}

// OnFigure returns the notices, each after the title of its figure.
func OnFigure(title string, notices []string) []string {
	var named []string
	for _, notice := range notices {
		named = append(named, fmt.Sprintf("%.80q: %s", title, notice))
	}
	return named
}

func (w *writer) png(f figure.Figure) ([]byte, error) {
	picture, err := f.PNG()
	if err != nil {
		return nil, Blame(nameOf(f), err)
	}
	w.notices = append(w.notices, OnFigure(nameOf(f), picture.Notices)...)
	return picture.PNG, nil
}

// nameOf returns what errors and notices call a figure.
func nameOf(f figure.Figure) string { return cmp.Or(f.Title, "figure "+f.Number) }

func caption(f figure.Figure) string {
	return strings.TrimSuffix("Figure "+f.Number+". "+oneLine(f.Title), ". ")
}

// ownNotes returns the notes of a figure that do not already stand at the top of its section.
func (s Section) ownNotes(f figure.Figure) []string {
	if s.Summary == nil {
		return f.Notes
	}
	return slices.DeleteFunc(slices.Clone(f.Notes), func(note string) bool {
		return slices.ContainsFunc(s.Summary.Notes, func(above string) bool { return strings.HasPrefix(above, note) })
	})
}

// A query is the SQL behind one part of a report.
type query struct{ Title, SQL string }

func (r Report) queries() []query {
	var all []query
	for _, s := range r.Sections {
		if s.Summary != nil {
			all = append(all, query{s.Title, s.Summary.SQL})
		}
		for _, f := range s.Figures {
			all = append(all, query{caption(f), f.SQL})
		}
	}
	return all
}

// Statements returns the SQL behind the report's numbers.
func (r Report) Statements() (statements []string) {
	for _, q := range r.queries() {
		statements = append(statements, q.SQL)
	}
	return statements
}

type source struct{ File, Modified string }

// sources gives times in UTC, so that a report reads the same wherever it is saved.
func (r Report) sources() []source {
	var all []source
	for _, s := range r.Sources {
		all = append(all, source{File: s.File})
		if !s.Modified.IsZero() {
			all[len(all)-1].Modified = s.Modified.UTC().Format(time.DateTime) + " UTC"
		}
	}
	slices.SortFunc(all, func(a, b source) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Modified, b.Modified))
	})
	return slices.Compact(all)
}
