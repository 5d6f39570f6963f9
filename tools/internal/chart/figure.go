package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"reckon/store/table"
)

const maxPoints = 50_000

// A figure is a chart's content, before anything has a size.
type figure struct {
	kind   Kind
	x      *column
	series []series
	about  string // such as "Revenue by month and region"
	unit   unit   // of y

	// If there are categories, a point's x is an index into it.
	// Otherwise x is a number, or a date in Unix seconds.
	categories []string
	places     []float64 // each x once, in order

	notices   []string // for whoever asked for the chart
	footnotes []string // for whoever sees it
}

type series struct {
	name   string
	format table.Format
	points []point // in order of x
}

// A point is one value. Its y and its target are in the figure's unit, and NaN where they are missing.
type point struct {
	x, y, target float64
	base         float64 // where its bar starts
	isTotal      bool    // in a waterfall, it is not a step

	value, targetValue table.Value // as the result has them
}

func (p point) tip() float64 { return p.base + p.y }

// drawable leaves out infinities, and numbers so near them that an axis would overflow.
func drawable(v table.Value) bool { return v.IsNumber() && math.Abs(v.Float()) < 1e300 }

func newFigure(kind Kind, c choice) (*figure, error) {
	f := &figure{kind: kind, x: c.x, about: describe(c), unit: unitOf(c.y), notices: c.notices}
	rows := len(c.x.values)
	if rows*len(c.y) > maxPoints {
		return nil, fmt.Errorf("The result has %d values to draw, and a chart holds %d. "+
			"Group the rows, or add a LIMIT.", rows*len(c.y), maxPoints)
	}
	repeated := kind != Scatter && combinations(append(slices.Clip(c.series), c.x)...) < rows
	if kind == Heatmap {
		return f, f.fillGrid(c, repeated)
	}
	if kind == Waterfall && len(c.y) > 1 {
		return nil, errors.New("A waterfall draws one column of amounts. Name only one as y.")
	}
	if repeated && kind != Stacked && kind != Waterfall {
		f.notices = append(f.notices, fmt.Sprintf("Several rows have the same %s. "+
			"Each is drawn, and none is added to another. "+
			"For totals, use GROUP BY; to tell the rows apart, name a series.", list([]*column{c.x})))
	}
	if repeated && kind == Line { // no one line runs through them
		f.kind = Scatter
		f.warn("The rows are drawn as dots, since a line needs one value at each place.")
	}
	colours := len(c.y)
	if len(c.series) > 0 {
		colours *= combinations(c.series...)
	}
	var xs []float64
	// In these charts, each row is a category of its own.
	if kind == Waterfall || kind == Bar && (repeated || colours > len(palette)) {
		xs = f.placeByName(append([]*column{c.x}, c.series...), strconv.Itoa)
		c.series, colours = nil, len(c.y)
	} else if onScale, ok := f.placeOnScale(colours); ok {
		xs = onScale
	} else {
		xs = f.placeByX()
	}
	if colours > len(palette) {
		return nil, fmt.Errorf("The chart would have %d series, and %d is the most that colours can tell apart. "+
			"Select fewer, or group them.", colours, len(palette))
	}
	f.places = distinct(xs)
	if kind != Bar && (kind != Line || colours > 1) { // a target's mark would not show which value it is for
		c.target = nil
	}
	f.addSeries(c, xs)
	if kind == Stacked {
		f.stack()
	}
	return f, nil
}

func describe(c choice) string {
	about := list(c.y)
	by := where(append([]*column{c.x}, without(c.series, c.x)...), func(d *column) bool { return d.name != "" })
	if len(by) > 0 && len(c.x.values) > 0 {
		about += " by " + list(by)
	}
	return Heading(about)
}

// Heading turns a column's name into words.
func Heading(name string) string {
	words := []rune(strings.ReplaceAll(name, "_", " "))
	first := min(len(words), 1)
	return strings.ToUpper(string(words[:first])) + string(words[first:])
}

func (f *figure) addSeries(c choice, xs []float64) {
	infinite := 0
	for i, y := range c.y {
		format := table.Format{}.For(y.values)
		if y.format != nil {
			format = *y.format
		}
		index := map[string]int{}
		for row, v := range y.values {
			id := identity(row, c.series...)
			if _, ok := index[id]; !ok {
				index[id] = len(f.series)
				f.series = append(f.series, series{name: c.seriesName(row, y), format: format})
			}
			p := point{x: xs[row], value: v}
			if c.target != nil && i == 0 {
				p.targetValue = c.target.values[row]
			}
			p.y, p.target = f.unit.measure(v), f.unit.measure(p.targetValue)
			if !drawable(v) && !v.IsNull() {
				infinite++
			}
			if s := &f.series[index[id]]; !math.IsNaN(p.x) {
				s.points = append(s.points, p)
			}
		}
	}
	for _, s := range f.series {
		slices.SortStableFunc(s.points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	}
	if infinite > 0 {
		f.warn(fmt.Sprintf("Not drawn: %s.", count(infinite, "infinite value")))
	}
	if f.empty() {
		f.notices = append(f.notices, "The result has no values to draw, so the chart is empty.")
	}
}

// seriesName is empty where the title says it all.
func (c *choice) seriesName(row int, y *column) string {
	switch {
	case len(c.y) == 1:
		return caption(row, c.series...)
	case len(c.series) == 0:
		return Heading(y.name)
	}
	return caption(row, c.series...) + " · " + Heading(y.name)
}

// warn says something both in the picture and beside it.
func (f *figure) warn(sentence string) {
	f.notices = append(f.notices, sentence)
	f.footnotes = append(f.footnotes, sentence)
}

// values returns every y that is drawn.
func (f *figure) values() []float64 {
	var ys []float64
	for _, s := range f.series {
		for _, p := range s.points {
			if !math.IsNaN(p.y) {
				ys = append(ys, p.y)
			}
		}
	}
	return ys
}

// extent returns every y that the axis must reach: the tips of the values, and the targets.
func (f *figure) extent() []float64 {
	var ys []float64
	for _, s := range f.series {
		for _, p := range s.points {
			ys = append(ys, p.tip(), p.target)
		}
	}
	return slices.DeleteFunc(ys, math.IsNaN)
}

func (f *figure) hasTargets() bool { return len(f.extent()) > len(f.values()) }

func (f *figure) empty() bool { return len(f.values()) == 0 }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
