package chart

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

const (
	maxHeatRows             = 200
	heatRowHeight vg.Length = 24
)

// pickGrid chooses a heatmap's rows and columns among the leading columns, and returns those that are left.
// The first names the rows, as a cohort does, unless it is a date beside a label. Where the first alone
// tells the rows apart, each amount after it is a column of the grid.
func (c *choice) pickGrid(free []*column) []*column {
	spare := len(free)
	if c.y == nil {
		spare--
	}
	switch {
	case c.x != nil && c.series == nil && spare > 0 && (c.x.distinct < len(c.x.values) || free[0].role != measure):
		c.series = free[:1]
	case c.x == nil && c.series != nil && spare > 0:
		c.x = free[0]
	case c.x == nil && c.series == nil && spare > 1 &&
		(free[0].distinct < len(free[0].values) || free[1].role != measure):
		c.series, c.x = free[:1], free[1]
		if free[0].role == date && free[1].role == label {
			c.series, c.x = free[1:2], free[0]
		}
	}
	return without(free, append(slices.Clip(c.series), c.x)...)
}

// fillGrid makes a series of each row of the grid.
func (f *figure) fillGrid(c choice, repeated bool) error {
	if repeated {
		return errors.New("A heatmap needs one row for each cell, and several rows fall in the same one. " +
			"Use GROUP BY, or name the columns for x and series.")
	}
	c.target = nil
	f.addSeries(c, f.placeByX())
	switch {
	case len(c.series) == 0:
		f.transpose(c)
	case c.series[0].role == date:
		slices.SortStableFunc(f.series, func(a, b series) int { return strings.Compare(a.name, b.name) })
	}
	for i := range f.categories {
		f.places = append(f.places, float64(i))
	}
	if len(f.series) > maxHeatRows {
		return fmt.Errorf("The heatmap would have %d rows, and holds %d. Select fewer, or group them.",
			len(f.series), maxHeatRows)
	}
	return nil
}

// transpose lays the grid out as the result is: a row for each of its rows, and a column for each amount.
func (f *figure) transpose(c choice) {
	rows := make([]series, len(f.categories))
	f.x = &column{role: label}
	for i, s := range f.series {
		for _, p := range s.points {
			row := &rows[int(p.x)]
			row.name, p.x = f.categories[int(p.x)], float64(i)
			if i == 0 || *s.format.Decimals > *row.format.Decimals {
				row.format = s.format
			}
			row.points = append(row.points, p)
		}
	}
	f.series, f.categories = rows, nil
	for _, y := range c.y {
		f.categories = append(f.categories, Heading(y.name))
	}
}

// nameRows puts the rows' names where other charts have their axis of values.
func (p *page) nameRows() {
	rows := len(p.series)
	p.plotHeight = vg.Length(rows) * heatRowHeight
	p.up = scale{lo: float64(rows) - 0.5, hi: -0.5}
	for i, s := range p.series {
		name := p.lettering.fit(small, p.lettering.clean(s.name), p.maxLabel, 1)
		p.up.ticks = append(p.up.ticks, tick{float64(i), name})
	}
	var least, most point
	least.y, most.y = math.Inf(1), math.Inf(-1)
	for _, s := range p.series {
		for _, cell := range s.points {
			if cell.y < least.y {
				least = cell
			}
			if cell.y > most.y {
				most = cell
			}
		}
	}
	key := fmt.Sprintf("The stronger the colour, the farther from zero. Values run from %s to %s.",
		p.valueLabel(p.series[0], least), p.valueLabel(p.series[0], most))
	if least.y < 0 {
		key += " Red is below zero."
	}
	p.paragraph(small, faintInk, p.lettering.clean(key))
	p.height += axisGap
}

func (p *page) paintCells(pen pen, row int) {
	s := p.series[row]
	half := vg.Point{X: (p.along.at(1)-p.along.at(0))/2 - 0.5, Y: heatRowHeight/2 - 0.5}
	for _, cell := range s.points {
		if math.IsNaN(cell.y) {
			continue
		}
		shade := palette[0]
		if cell.y < 0 {
			shade = palette[3]
		}
		shade = shade.faded(0.08 + 0.92*math.Abs(cell.y)/max(p.largest, math.SmallestNonzeroFloat64))
		middle := vg.Point{X: p.along.at(cell.x), Y: p.up.at(float64(row))}
		pen.mark(p.tooltip(s, cell), func() {
			pen.box(shade, middle.Sub(half), middle.Add(half))
			if label := p.valueLabel(s, cell); tiny.width(label)+2 <= 2*half.X {
				pen.write(words{text: label, style: tiny, colour: shade.textColour(), align: centre, at: middle})
			}
		})
	}
}
