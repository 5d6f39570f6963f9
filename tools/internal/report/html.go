package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"strings"

	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
)

var (
	//go:embed page.html
	pageTemplates string
	//go:embed page.css
	pageStyle string
	//go:embed figure.css
	figureStyle string
	//go:embed dark.css
	darkColours string

	functions = template.FuncMap{"text": visible, "meter": meterOf}
	templates = template.Must(template.New("").Funcs(functions).Parse(pageTemplates))
)

// A page cannot lay a chart out again without a script, so it holds one for each width, in pixels.
const narrowChart, wideChart = 360, 800

// fitsBeside reports whether a table is small enough to stand beside its chart.
func fitsBeside(t figure.Table) bool {
	const mostRows, mostCharacters, padding = 15, 72, 2
	characters := 0
	for _, width := range t.Widths() {
		characters += width + padding
	}
	return len(t.Rows) <= mostRows && characters <= mostCharacters
}

type htmlPage struct {
	Report
	Style   template.CSS
	Summary summary
	Parts   []htmlSection
	Files   []source
	Queries []query
}

type htmlSection struct {
	Section
	Prose template.HTML
	Drawn []htmlFigure
}

type htmlFigure struct {
	figure.Figure
	Caption      string
	Narrow, Wide template.HTML // a chart that stands beside its table has no wide form
}

func (w *writer) html() ([]byte, error) {
	style := FigureStyle("@media screen and (prefers-color-scheme: dark)", ":root") + pageStyle
	page := htmlPage{
		Report: w.Report, Style: template.CSS(style),
		Summary: w.summary(), Files: w.sources(), Queries: w.queries(),
	}
	for _, s := range w.Sections {
		prose, err := proseHTML(s.Markdown)
		if err != nil {
			return nil, err
		}
		part := htmlSection{Section: s, Prose: prose}
		for _, f := range s.Figures {
			f.Notes = s.ownNotes(f)
			drawn, err := w.drawInline(f)
			if err != nil {
				return nil, Blame(nameOf(f), err)
			}
			part.Drawn = append(part.Drawn, drawn)
		}
		page.Parts = append(page.Parts, part)
	}
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, "page", page)
	return out.Bytes(), err
}

func (w *writer) drawInline(f figure.Figure) (htmlFigure, error) {
	drawn := htmlFigure{Figure: f, Caption: caption(f)}
	if !f.HasChart() {
		return drawn, nil
	}
	picture, err := f.SVG(narrowChart)
	w.notices = append(w.notices, OnFigure(nameOf(f), picture.Notices)...)
	drawn.Narrow = template.HTML(picture.SVG)
	if err == nil && !fitsBeside(f.Table) {
		picture, err = f.SVG(wideChart)
		drawn.Wide = template.HTML(picture.SVG)
	}
	return drawn, err
}

// FigureStyle returns the CSS for what FigureHTML returns. The colours are dark under the media rule and the selector.
func FigureStyle(darkMedia, darkRoot string) string {
	return figureStyle + darkMedia + " {\n" + strings.Replace(darkColours, ":root", darkRoot, 1) + "}\n"
}

// FigureHTML returns a figure's headline, notes and table for another page, with an SVG chart between them.
func FigureHTML(f figure.Figure, svg string) (string, error) {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, "alone", htmlFigure{Figure: f, Wide: template.HTML(svg)})
	return out.String(), err
}

// A meter has its lengths in percent.
type meter struct{ Filled, Marked float64 }

func meterOf(h chart.Headline) meter {
	filled, marked := h.Meter()
	return meter{100 * filled, 100 * marked}
}
