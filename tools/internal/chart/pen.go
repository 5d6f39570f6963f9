package chart

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
)

// An alignment is the share of a line's width that lies left of its place.
type alignment vg.Length

const left, centre, right alignment = 0, 0.5, 1

// words are a text at a place, which is at half its height.
type words struct {
	text   string
	style  style
	colour color.Color
	at     vg.Point
	align  alignment
	angle  float64
}

// A pen draws on a canvas in the page's coordinates.
type pen struct {
	canvas vg.Canvas
	height vg.Length
}

func (p pen) flip(at vg.Point) vg.Point { return vg.Point{X: at.X, Y: p.height - at.Y} }

func (p pen) path(points ...vg.Point) (path vg.Path) {
	path.Move(p.flip(points[0]))
	for _, at := range points[1:] {
		path.Line(p.flip(at))
	}
	return path
}

func (p pen) line(c color.Color, width vg.Length, points ...vg.Point) {
	p.canvas.SetColor(c)
	p.canvas.SetLineWidth(width)
	p.canvas.Stroke(p.path(points...))
}

func (p pen) box(c color.Color, a, b vg.Point) {
	p.canvas.SetColor(c)
	p.canvas.Fill(vg.Rectangle{Min: p.flip(a), Max: p.flip(b)}.Path())
}

func (p pen) dot(c color.Color, radius vg.Length, at vg.Point) {
	path := p.path(at.Add(vg.Point{X: radius}))
	path.Arc(p.flip(at), radius, 0, 2*math.Pi)
	p.canvas.SetColor(c)
	p.canvas.Fill(path)
}

func (p pen) write(w words) {
	p.canvas.Push()
	defer p.canvas.Pop()
	p.canvas.SetColor(w.colour)
	p.canvas.Translate(p.flip(w.at))
	p.canvas.Rotate(w.angle)
	const halfCapital = 0.35 // of the font's size
	baseline := (w.style.height(w.text)-w.style.lineHeight())/2 - w.style.size*halfCapital
	for line := range strings.SplitSeq(w.text, "\n") {
		p.canvas.FillString(*w.style.face(), vg.Point{X: -w.style.width(line) * vg.Length(w.align), Y: baseline}, line)
		baseline -= w.style.lineHeight()
	}
}
