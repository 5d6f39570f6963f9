// Package chart owns pictures of results. It goes one way: choose the columns
// (choose.go), turn the rows into series (figure.go), find room for every label
// (layout.go, axes.go) and paint, with a pen for PNG or one for SVG.
// Each mark is one cell. Only a waterfall's last bar is a sum.
//
// gonum/plot supplies the canvas and the font metrics. Its axes are not used,
// since they place labels without checking that they fit.
package chart

import (
	"cmp"
	"fmt"
	"slices"

	"reckon/store/table"
)

// Kind is how values are drawn.
type Kind string

// The kinds of chart.
const (
	Bar       Kind = "bar"
	Line      Kind = "line"
	Scatter   Kind = "scatter"
	Stacked   Kind = "stacked"
	Waterfall Kind = "waterfall"
	Heatmap   Kind = "heatmap"
)

var kinds = []string{string(Bar), string(Line), string(Scatter), string(Stacked), string(Waterfall), string(Heatmap)}

func (k Kind) hasBars() bool { return k == Bar || k == Stacked || k == Waterfall }

// A Spec says what to draw. X, Y, Series and Target name columns, ignoring case.
// What is left empty is chosen from the result; the default kind is Bar.
type Spec struct {
	Kind     Kind
	Title, X string
	Y        []string
	Series   string // each of its values gets a colour, or a row of a heatmap

	About  string // a line under the title, in place of the one that names the columns
	Scope  string // a further line, on the days and the filters
	Target string // is drawn as a mark on each value of the first of Y
	// Formats has an entry for each column of amounts. If it is empty, the amounts are guessed from the result.
	Formats map[string]table.Format
	Rows    RowRoles // of a waterfall
	// Headline, unless it is nil, is drawn in place of the rows.
	Headline *Headline
}

// RowRoles says which rows of a waterfall are steps, and which are totals.
type RowRoles int

// The roles that rows can have.
const (
	MayEndInTotal RowRoles = iota // steps, except for a last row that equals the sum of the others
	OnlySteps                     // steps, whatever their values
	Bridge                        // steps that lead from the total in the first row to the one in the last
)

// A Picture is a finished chart.
type Picture struct {
	PNG     []byte
	SVG     string
	Notices []string // on the drawing only: those of the result are not repeated
}

// Draw returns a chart of result as a PNG.
func Draw(result *table.Result, spec Spec) (Picture, error) {
	page, err := compose(result, spec, pictureFrame)
	if err != nil {
		return Picture{}, err
	}
	encoded, err := page.encode(maxBytes)
	if err != nil {
		return Picture{}, fmt.Errorf("The chart could not be encoded: %w.", err)
	}
	return Picture{PNG: encoded, Notices: slices.Concat(page.notices, page.lettering.notices())}, nil
}

// DrawSVG returns the same chart as an element for a web page, laid out for about that many pixels of width.
// It leaves the title and the scope to that page. Its colours are CSS variables, with defaults for a light page.
func DrawSVG(result *table.Result, spec Spec, width int) (Picture, error) {
	page, err := compose(result, spec, inlineFrame(width))
	if err != nil {
		return Picture{}, err
	}
	return Picture{SVG: page.svg(), Notices: page.notices}, nil
}

// compose does all but the painting.
func compose(result *table.Result, spec Spec, in frame) (*page, error) {
	spec.Kind = cmp.Or(spec.Kind, Bar)
	if !slices.Contains(kinds, string(spec.Kind)) {
		return nil, &table.UnknownError{Kind: "kind", Name: string(spec.Kind), Choices: kinds}
	}
	if spec.Headline != nil {
		return layOutHeadline(spec, in), nil
	}
	chosen, err := choose(result, spec)
	if err != nil {
		return nil, err
	}
	f, err := newFigure(spec.Kind, chosen)
	if err != nil {
		return nil, err
	}
	if spec.Kind == Waterfall {
		f.makeWaterfall(spec.Rows, !result.Truncated)
	}
	if result.Truncated {
		cut := fmt.Sprintf("Incomplete: the result was cut after row %d.", len(result.Rows))
		f.footnotes = slices.Insert(f.footnotes, 0, cut)
	}
	return layOut(f, spec, in)
}

// Amounts reports which columns of a result hold amounts, and not text, dates or numbers that name something.
func Amounts(result *table.Result) []bool {
	var amounts []bool
	for _, c := range columnsOf(result, nil) {
		amounts = append(amounts, c.role == measure)
	}
	return amounts
}
