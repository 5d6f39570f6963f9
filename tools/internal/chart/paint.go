package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

var (
	ink, faintInk, noteInk = rgb(0x1f2933), rgb(0x5c6773), rgb(0xa8430f)
	gridInk, axisInk       = rgb(0xe6e9ed), rgb(0x8b96a2)

	// Neighbours differ in lightness as well as hue, and the second ten are other shades of the first.
	palette = []color.NRGBA{
		rgb(0x2b6cb0), rgb(0xf0953a), rgb(0x2f9e8f), rgb(0xc8455a), rgb(0x8f78cf),
		rgb(0xd9bc2b), rgb(0x62b8e6), rgb(0x8a5a3c), rgb(0xe88fbf), rgb(0x6b7785),
		rgb(0x14305c), rgb(0xf7c99b), rgb(0x1b5e3a), rgb(0xf2a0a0), rgb(0x522d8c),
		rgb(0x85801a), rgb(0xb3dcf2), rgb(0x8fd17a), rgb(0xb5278f), rgb(0xbcc3cb),
	}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// point returns the place that lies so far along x and so far up y.
func (p *page) point(along, up vg.Length) vg.Point {
	if p.posture == sideways {
		return vg.Point{X: up, Y: along}
	}
	return vg.Point{X: along, Y: up}
}

func (p *page) paint(canvas vg.Canvas) {
	pen := pen{canvas, p.height}
	for _, w := range p.words {
		pen.write(w)
	}
	if p.empty() {
		return
	}
	p.paintY(pen)
	p.paintX(pen)
	for i, s := range p.series {
		switch p.kind {
		case Bar:
			p.paintBars(pen, i)
		case Line:
			p.paintLine(pen, s, palette[i])
		case Scatter:
			p.paintDots(pen, s, palette[i])
		}
	}
	for i, at := range p.swatches {
		pen.box(palette[i], at.Add(vg.Point{Y: -swatch / 2}), at.Add(vg.Point{X: swatch, Y: swatch / 2}))
	}
}

func (p *page) paintY(pen pen) {
	for _, t := range p.up.ticks {
		up, colour := p.up.at(t.at), gridInk
		if t.at == 0 {
			colour = axisInk
		}
		pen.line(colour, 1, p.point(p.along.start, up), p.point(p.along.end, up))
		w := words{text: t.label, style: small, colour: faintInk, align: right, at: p.point(p.along.start-axisGap, up)}
		if p.posture == sideways {
			w.align, w.at = centre, p.point(p.along.end+axisGap+small.size/2, up)
		}
		pen.write(w)
	}
}

func (p *page) paintX(pen pen) {
	for _, t := range p.along.ticks {
		along := p.along.at(t.at)
		w := words{text: t.label, style: small, colour: ink, align: right}
		switch p.posture {
		case level:
			w.align, w.at = centre, p.point(along, p.foot+axisGap+small.height(t.label)/2)
		case slanted:
			w.angle, w.at = math.Pi/4, p.point(along, p.foot+axisGap)
		case sideways:
			w.at = p.point(along, p.foot-axisGap)
		}
		pen.write(w)
		if p.kind == Scatter {
			pen.line(gridInk, 1, p.point(along, p.foot), p.point(along, p.up.end))
		} else if p.kind == Line || p.categories == nil && !p.showValues {
			pen.line(axisInk, 1, p.point(along, p.foot), p.point(along, p.foot+4))
		}
	}
}

func (p *page) paintBars(pen pen, index int) {
	offset := (vg.Length(index%p.lanes) - vg.Length(p.lanes-1)/2) * p.pitch
	half := p.pitch/2 - min(p.pitch/20, 1)
	for _, bar := range p.series[index].points {
		if math.IsNaN(bar.y) {
			continue
		}
		middle, tip := p.along.at(bar.x)+offset, p.up.at(bar.y)
		pen.box(palette[index], p.point(middle-half, p.up.at(0)), p.point(middle+half, tip))
		if !p.showValues {
			continue
		}
		w := words{text: spellValue(bar.y, p.largest), style: tiny, colour: ink, align: centre}
		beyond := -tiny.size * 0.8
		if p.posture == sideways {
			beyond = tiny.width(w.text)/2 + 4
		}
		if bar.y < 0 {
			beyond = -beyond
		}
		w.at = p.point(middle, tip+beyond)
		corner := vg.Point{X: tiny.width(w.text)/2 + 1, Y: tiny.size / 2}
		pen.box(color.White, w.at.Sub(corner), w.at.Add(corner)) // hides the grid
		pen.write(w)
	}
}

func (p *page) paintDots(pen pen, s series, colour color.NRGBA) {
	colour.A = 0xb8 // dots that cover each other show darker
	for _, dot := range s.points {
		if !math.IsNaN(dot.y) {
			pen.dot(colour, 3.6, p.point(p.along.at(dot.x), p.up.at(dot.y)))
		}
	}
}

func (p *page) paintLine(pen pen, s series, colour color.NRGBA) {
	const mostDotted = 40 // points, past which dots would hide the line
	for _, r := range runs(s.points, longestStep(p.places)) {
		var points []vg.Point
		for _, at := range r.points {
			points = append(points, p.point(p.along.at(at.x), p.up.at(at.y)))
		}
		if r.from != nil {
			pen.canvas.SetLineDash([]vg.Length{1, 3}, 0)
			pen.line(colour, 1, p.point(p.along.at(r.from.x), p.up.at(r.from.y)), points[0])
			pen.canvas.SetLineDash(nil, 0)
		}
		for i := range points[1:] {
			pen.line(colour, 2, points[i], points[i+1])
		}
		radius := vg.Length(1) // rounds the joints
		if len(s.points) <= mostDotted {
			radius = 3
		} else if len(points) == 1 {
			radius = 2
		}
		for _, at := range points {
			pen.dot(colour, radius, at)
		}
	}
}
