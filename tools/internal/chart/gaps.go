package chart

import (
	"math"
	"slices"
)

// A run is a stretch of a line with nothing missing.
type run struct {
	points []point
	from   *point // the point before it, if only absent rows lie between; nil after a NULL
}

// runs splits a line at each NULL, and at each step longer than longest.
func runs(points []point, longest float64) []run {
	var all []run
	for i, p := range points {
		switch {
		case math.IsNaN(p.y):
		case i == 0 || math.IsNaN(points[i-1].y):
			all = append(all, run{points: []point{p}})
		case p.x-points[i-1].x > longest:
			all = append(all, run{points: []point{p}, from: &points[i-1]})
		default:
			last := &all[len(all)-1]
			last.points = append(last.points, p)
		}
	}
	return all
}

// longestStep returns how far apart two points can be with no place missing
// between them. Only places that mostly come at one interval can have one missing.
func longestStep(places []float64) float64 {
	longest := leastStep(places) * 1.5 // months differ in length
	usual := 0
	for i := range places[1:] {
		if places[i+1]-places[i] <= longest {
			usual++
		}
	}
	if 2*usual < len(places)-1 {
		return math.Inf(1)
	}
	return longest
}

// noteGaps explains the dotted lines, if there are any.
func (p *page) noteGaps() {
	longest := longestStep(p.places)
	for _, s := range p.series {
		if p.kind == Line && slices.ContainsFunc(runs(s.points, longest), func(r run) bool { return r.from != nil }) {
			p.footnotes = append(p.footnotes, "Dotted lines cross gaps in the data.")
			return
		}
	}
}
