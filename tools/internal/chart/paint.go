package chart

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// point returns the place that lies so far along x and so far up y.
func (p *page) point(along, up vg.Length) vg.Point {
	if p.labelLayout == sideways {
		return vg.Point{X: up, Y: along}
	}
	return vg.Point{X: along, Y: up}
}

func (p *page) paint(pen pen) {
	for _, w := range p.words {
		pen.write(w)
	}
	for _, b := range p.boxes {
		pen.box(b.colour, b.from, b.to)
	}
	if p.empty() {
		return
	}
	p.paintY(pen)
	p.paintX(pen)
	for i, s := range p.series {
		switch p.kind {
		case Bar, Stacked, Waterfall:
			p.paintBars(pen, i)
		case Line:
			p.paintLine(pen, s, palette[i])
		case Scatter:
			p.paintDots(pen, s, palette[i])
		case Heatmap:
			p.paintCells(pen, i)
		}
	}
}

// tooltip names a mark and gives its value in full.
func (p *page) tooltip(s series, at point) tooltip {
	if !p.inline { // nobody can point at it
		return tooltip{}
	}
	place, member := p.x.label(at.x), s.name
	if len(p.categories) > 0 {
		place = p.categories[int(at.x)]
	}
	if member == "" {
		member = place
	}
	names := slices.DeleteFunc([]string{place, s.name}, func(name string) bool { return name == "" })
	text := p.lettering.clean(strings.Join(names, " · ")) + ": " + p.fullValue(s, at)
	if !math.IsNaN(at.target) {
		text += ", target " + s.format.Text(at.targetValue)
	}
	return tooltip{text: p.lettering.clean(strings.TrimPrefix(text, ": ")), member: p.lettering.clean(member)}
}

func (p *page) paintY(pen pen) {
	for _, t := range p.up.ticks {
		up, colour := p.up.at(t.at), gridInk
		if t.at == 0 {
			colour = axisInk
		}
		w := words{text: t.label, style: small, colour: faintInk, align: right, at: p.point(p.along.start-axisGap, up)}
		if p.labelLayout == sideways {
			w.align, w.at = centre, p.point(p.along.end+axisGap+small.size/2, up)
		}
		if p.kind == Heatmap {
			w.colour = ink
		} else {
			pen.line(colour, 1, p.point(p.along.start, up), p.point(p.along.end, up))
		}
		pen.write(w)
	}
}

func (p *page) paintX(pen pen) {
	for _, t := range p.along.ticks {
		along := p.along.at(t.at)
		w := words{text: t.label, style: small, colour: ink, align: right}
		switch p.labelLayout {
		case horizontal:
			w.align, w.at = centre, p.point(along, p.foot+axisGap+small.height(t.label)/2)
		case slanted:
			w.angle, w.at = math.Pi/4, p.point(along, p.foot+axisGap)
		case sideways:
			w.at = p.point(along, p.foot-axisGap)
		}
		pen.write(w)
		if p.kind == Scatter {
			pen.line(gridInk, 1, p.point(along, p.foot), p.point(along, p.up.end))
		} else if p.kind == Line || len(p.categories) == 0 && !p.showValues {
			pen.line(axisInk, 1, p.point(along, p.foot), p.point(along, p.foot+4))
		}
	}
}

func (p *page) paintDots(pen pen, s series, colour colour) {
	colour = colour.faded(0.72) // dots that cover each other show darker
	for _, dot := range s.points {
		if !math.IsNaN(dot.y) {
			pen.mark(p.tooltip(s, dot), func() { pen.dot(colour, 3.6, p.place(dot)) })
		}
	}
}

func (p *page) place(at point) vg.Point { return p.point(p.along.at(at.x), p.up.at(at.y)) }

func (p *page) paintLine(pen pen, s series, colour colour) {
	const mostDotted = 40 // points, past which dots would hide the line
	for _, at := range s.points {
		p.paintTarget(pen, at, p.along.at(at.x), min(p.pitch/2, swatch))
	}
	for _, r := range runs(s.points, longestStep(p.places)) {
		if r.from != nil {
			pen.dottedLine(colour, p.place(*r.from), p.place(r.points[0]))
		}
		for i := range r.points[1:] {
			pen.line(colour, 2, p.place(r.points[i]), p.place(r.points[i+1]))
		}
		radius := vg.Length(1) // rounds the joints
		if len(s.points) <= mostDotted {
			radius = 3
		} else if len(r.points) == 1 {
			radius = 2
		}
		for _, at := range r.points {
			pen.mark(p.tooltip(s, at), func() { pen.dot(colour, radius, p.place(at)) })
		}
	}
}
