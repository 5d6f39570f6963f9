// Package chart owns pictures of results. It goes one way: choose the columns
// (choose.go), turn the rows into series (figure.go), find room for every label
// (layout.go, axes.go) and paint. It adds nothing up: each mark is one cell.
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
	Bar     Kind = "bar"
	Line    Kind = "line"
	Scatter Kind = "scatter"
)

// A Spec says what to draw. X, Y and Series name columns, ignoring case.
// What is left empty is chosen from the result; the default kind is Bar.
type Spec struct {
	Kind     Kind
	Title, X string
	Y        []string
	Series   string // each of its values gets a colour
}

// A Picture is a finished chart.
type Picture struct {
	PNG     []byte
	Notices []string // on the drawing only: those of the result are not repeated
}

// Draw returns a chart of result.
func Draw(result *table.Result, spec Spec) (Picture, error) {
	page, err := compose(result, spec)
	if err != nil {
		return Picture{}, err
	}
	encoded, err := page.encode(maxBytes)
	if err != nil {
		return Picture{}, fmt.Errorf("The chart could not be encoded: %w.", err)
	}
	return Picture{PNG: encoded, Notices: slices.Concat(page.notices, page.lettering.notices())}, nil
}

// compose does all of Draw but the painting.
func compose(result *table.Result, spec Spec) (*page, error) {
	spec.Kind = cmp.Or(spec.Kind, Bar)
	if kinds := []string{string(Bar), string(Line), string(Scatter)}; !slices.Contains(kinds, string(spec.Kind)) {
		return nil, &table.UnknownError{Kind: "kind", Name: string(spec.Kind), Choices: kinds}
	}
	chosen, err := choose(result, spec)
	if err != nil {
		return nil, err
	}
	f, err := newFigure(spec.Kind, chosen)
	if err != nil {
		return nil, err
	}
	if result.Truncated {
		f.footnotes = slices.Insert(f.footnotes, 0, fmt.Sprintf("Incomplete: the result was cut after row %d.", len(result.Rows)))
	}
	return layOut(f, spec.Title)
}
