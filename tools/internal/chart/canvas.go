package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// A canvasPen draws on a canvas, whose y runs up.
type canvasPen struct {
	canvas vg.Canvas
	height vg.Length
}

func (p canvasPen) flip(at vg.Point) vg.Point { return vg.Point{X: at.X, Y: p.height - at.Y} }

func (p canvasPen) line(c colour, width vg.Length, from, to vg.Point) {
	var path vg.Path
	path.Move(p.flip(from))
	path.Line(p.flip(to))
	p.canvas.SetColor(c.NRGBA)
	p.canvas.SetLineWidth(width)
	p.canvas.Stroke(path)
}

func (p canvasPen) dottedLine(c colour, from, to vg.Point) {
	p.canvas.SetLineDash([]vg.Length{1, 3}, 0)
	p.line(c, 1, from, to)
	p.canvas.SetLineDash(nil, 0)
}

func (p canvasPen) box(c colour, from, to vg.Point) {
	p.canvas.SetColor(c.NRGBA)
	p.canvas.Fill(vg.Rectangle{Min: p.flip(from), Max: p.flip(to)}.Path())
}

func (p canvasPen) dot(c colour, radius vg.Length, at vg.Point) {
	var path vg.Path
	path.Move(p.flip(at.Add(vg.Point{X: radius})))
	path.Arc(p.flip(at), radius, 0, 2*math.Pi)
	p.canvas.SetColor(c.NRGBA)
	p.canvas.Fill(path)
}

func (p canvasPen) write(w words) {
	p.canvas.Push()
	defer p.canvas.Pop()
	p.canvas.SetColor(w.colour.NRGBA)
	p.canvas.Translate(p.flip(w.at))
	p.canvas.Rotate(w.angle)
	for line, baseline := range w.lines() {
		p.canvas.FillString(*w.style.face(), vg.Point{X: -w.style.width(line) * vg.Length(w.align), Y: -baseline}, line)
	}
}

func (canvasPen) mark(_ tooltip, draw func()) { draw() }
