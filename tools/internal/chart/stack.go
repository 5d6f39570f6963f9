package chart

import (
	"fmt"
	"math"
	"slices"

	"reckon/store/table"
)

// stack starts each bar where the one before it at that place ends. Gains go up from zero, and losses down.
func (f *figure) stack() {
	type pile struct {
		x        float64
		negative bool
	}
	heights := map[pile]float64{}
	for _, s := range f.series {
		for i, p := range s.points {
			if at := (pile{p.x, p.y < 0}); !math.IsNaN(p.y) {
				s.points[i].base = heights[at]
				heights[at] += p.y
			}
		}
	}
}

// makeWaterfall makes a waterfall of the one series: each step starts where the last one ended, and a total closes it.
// Where no row is that total, one is added, but only if the result is whole.
func (f *figure) makeWaterfall(rows RowRoles, whole bool) {
	if f.empty() {
		return
	}
	s := &f.series[0]
	var sum, value float64
	for i, p := range s.points {
		if !math.IsNaN(p.y) {
			s.points[i].base = sum
			sum, value = sum+p.y, value+p.value.Float()
		}
	}
	first, last := &s.points[0], &s.points[len(s.points)-1]
	isInfinite := func(p point) bool { return math.IsNaN(p.y) && !p.value.IsNull() }
	lastIsSum := len(s.points) > 2 && last.y != 0 && math.Abs(last.y-last.base) <= 1e-9*math.Abs(last.y)
	switch {
	case rows == Bridge:
		first.isTotal, last.isTotal, last.base = true, true, 0
	case rows == MayEndInTotal && lastIsSum:
		last.isTotal, last.base = true, 0
		name := f.categories[len(s.points)-1]
		f.warn(fmt.Sprintf("%.60q equals the sum of the rows before it, so it is drawn as their total.", name))
	case whole && !slices.ContainsFunc(s.points, isInfinite):
		total := point{
			x: float64(len(f.categories)), y: sum, target: math.NaN(),
			isTotal: true, value: table.Real(value),
		}
		s.points = append(s.points, total)
		f.places = append(f.places, total.x)
		f.categories = append(f.categories, "Total")
	}
}

// isBridge reports whether the figure leads from one total to another, and so need not show zero.
func (f *figure) isBridge() bool { return f.kind == Waterfall && f.series[0].points[0].isTotal }
