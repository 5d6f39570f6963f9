package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// markWidth is the thickness of the stroke that marks a target or a total.
const markWidth = 2.5

func (p *page) paintBars(pen pen, index int) {
	s := p.series[index]
	offset := (vg.Length(index%p.lanes) - vg.Length(p.lanes-1)/2) * p.pitch
	half := p.pitch/2 - min(p.pitch/20, 1)
	for i, bar := range s.points {
		middle := p.along.at(bar.x) + offset
		if math.IsNaN(bar.y) {
			p.paintTarget(pen, bar, middle, half)
			continue
		}
		base, tip, colour := p.up.at(bar.base), p.up.at(bar.tip()), p.barColour(index, bar)
		if p.kind == Waterfall && i+1 < len(s.points) {
			pen.line(axisInk, 1, p.point(middle+half, tip), p.point(p.along.at(s.points[i+1].x)-half, tip))
		}
		pen.mark(p.tooltip(s, bar), func() {
			// A total is a stroke if the axis leaves out zero, where a bar would overstate the change.
			if bar.isTotal && (p.up.lo > 0 || p.up.hi < 0) {
				pen.line(colour, 2*markWidth, p.point(middle-half, tip), p.point(middle+half, tip))
			} else {
				pen.box(colour, p.point(middle-half, base), p.point(middle+half, tip))
			}
			if p.kind == Stacked {
				p.labelInside(pen, p.valueLabel(s, bar), colour, p.point(middle-half, base), p.point(middle+half, tip))
			} else if p.showValues {
				p.labelBeyond(pen, p.valueLabel(s, bar), bar, middle)
			}
			p.paintTarget(pen, bar, middle, half)
		})
	}
}

func (p *page) barColour(index int, bar point) colour {
	if p.kind == Waterfall && !bar.isTotal {
		return MoodOf(bar.y, p.series[index].format.Better).colour()
	}
	return palette[index]
}

// paintTarget draws a stroke across a bar, a little wider than it.
func (p *page) paintTarget(pen pen, at point, middle, half vg.Length) {
	if !math.IsNaN(at.target) {
		up, reach := p.up.at(at.target), half+min(half/4, 2)
		pen.line(ink, markWidth, p.point(middle-reach, up), p.point(middle+reach, up))
	}
}

// labelsBelow reports whether a bar's label is on the side of the lower values.
// The label of a waterfall's step never is.
func (p *page) labelsBelow(bar point) bool { return bar.y < 0 && (p.kind != Waterfall || bar.isTotal) }

// labelBeyond writes a value past the end of its bar, and past the target's mark if that is in the way.
func (p *page) labelBeyond(pen pen, label string, bar point, middle vg.Length) {
	end, outward := p.up.at(max(bar.base, bar.tip())), vg.Length(-1)
	length, gap := tiny.size, vg.Length(3)
	if p.labelLayout == sideways {
		outward, length, gap = 1, tiny.width(label), 4
	}
	if p.labelsBelow(bar) {
		end, outward = p.up.at(bar.tip()), -outward
	} else if bar.isTotal {
		end = p.up.at(bar.tip()) + outward*markWidth/2
	}
	if ahead := (p.up.at(bar.target) - end) * outward; ahead > 0 && ahead < length+2*gap {
		end += ahead * outward
	}
	w := words{text: label, style: tiny, colour: ink, align: centre, at: p.point(middle, end+outward*(gap+length/2))}
	corner := vg.Point{X: tiny.width(label)/2 + 1, Y: tiny.size / 2}
	pen.box(paper, w.at.Sub(corner), w.at.Add(corner)) // hides the grid
	pen.write(w)
}

// labelInside writes a value on its bar, if there is room.
func (p *page) labelInside(pen pen, label string, on colour, from, to vg.Point) {
	size := to.Sub(from)
	if tiny.width(label)+4 <= max(size.X, -size.X) && tiny.size+1 <= max(size.Y, -size.Y) {
		middle := from.Add(size.Scale(0.5))
		pen.write(words{text: label, style: tiny, colour: on.textColour(), align: centre, at: middle})
	}
}
