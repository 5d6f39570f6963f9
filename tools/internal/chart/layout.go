package chart

import (
	"cmp"
	"strings"

	"gonum.org/v1/plot/vg"
)

// Sizes are in points, and the page's y runs down from its top.
const (
	maxSide      vg.Length = 6000 // at the lowest resolution this stays under 8,000 pixels, which clients accept
	labelGap     vg.Length = 10   // between neighbouring labels
	axisGap      vg.Length = 8    // between an axis and its labels
	swatch       vg.Length = 10
	maxBar       vg.Length = 72
	slantedPitch vg.Length = 16   // the least distance between slanted labels
	barShare               = 0.76 // of the room at one place that its bars take
)

// A frame is the room that a chart is given.
type frame struct {
	span        vg.Length // the width, unless the names along x need more
	plotHeight  vg.Length
	margin      vg.Length
	maxLabel    vg.Length // the width of a name in the legend or beside a bar
	maxLyingBar vg.Length
	steps       int  // of the axis of values, at most
	inline      bool // in a web page, which has the title and can show any script
}

var pictureFrame = frame{span: 760, plotHeight: 310, margin: 26, maxLabel: 260, maxLyingBar: 26, steps: 7}

func inlineFrame(width int) frame {
	span := vg.Length(min(max(width, 280), 1000))
	return frame{
		span: span, plotHeight: 80 + span/5, margin: 3, maxLabel: span * 0.36, maxLyingBar: 18, steps: 5, inline: true,
	}
}

// A labelLayout is how the labels of x stand.
type labelLayout int

const (
	horizontal labelLayout = iota // under the plot
	slanted                       // under the plot, at 45 degrees
	sideways                      // left of the plot, with x running down and the bars lying
)

// A page is a figure with a place for everything.
type page struct {
	*figure
	frame
	lettering     lettering
	width, height vg.Length

	words       []words // all but the labels of ticks and bars
	boxes       []box   // the legend's swatches, or a headline's meter
	along, up   scale   // of x and of y
	labelLayout labelLayout
	lanes       int       // bars side by side at one place
	pitch       vg.Length // from one lane to the next
	largest     float64   // the size of the value farthest from zero
	showValues  bool
	foot        vg.Length // the plot's edge where the labels of x are
}

type box struct {
	colour   colour
	from, to vg.Point
}

// newPage starts a page with its heading.
func newPage(f *figure, spec Spec, in frame) *page {
	p := &page{figure: f, frame: in, lettering: lettering{anyScript: in.inline}, width: in.span, height: in.margin}
	f.about = cmp.Or(spec.About, f.about)
	title, about := p.lettering.clean(spec.Title), p.lettering.clean(f.about)
	if title == "" && !in.inline || strings.EqualFold(title, about) {
		title, about = cmp.Or(title, about), ""
	}
	if in.inline {
		p.paragraph(small, faintInk, about)
		return p
	}
	p.paragraph(large, ink, title)
	p.paragraph(medium, faintInk, about)
	p.paragraph(medium, faintInk, p.lettering.clean(spec.Scope))
	return p
}

// layOut fills the page from top to bottom.
func layOut(f *figure, spec Spec, in frame) (*page, error) {
	p := newPage(f, spec, in)
	if f.empty() {
		p.height += p.margin
		p.paragraph(medium, faintInk, "No values to draw.")
	} else {
		p.legend()
		p.height += min(22, p.margin+12)
		if err := p.plot(); err != nil {
			return nil, err
		}
	}
	if len(p.footnotes) > 0 {
		p.height += labelGap
	}
	for _, note := range p.footnotes {
		p.paragraph(small, noteInk, p.lettering.clean(note))
	}
	p.height += max(p.margin-axisGap, p.margin/2)
	return p, nil
}

func (p *page) paragraph(s style, c colour, text string) {
	if text == "" {
		return
	}
	lines := int(2 * max(pictureFrame.span/p.span, 1))
	text = p.lettering.fit(s, text, p.span-2*p.margin, lines)
	at := vg.Point{X: p.margin, Y: p.height + s.height(text)/2}
	p.words = append(p.words, words{text: text, style: s, colour: c, at: at})
	p.height += s.height(text) + 2
}

func (p *page) legend() {
	const rowHeight, inset, spacing = 18, swatch + 5, 18
	x := p.span
	add := func(name string, c colour, thickness vg.Length) {
		name = p.lettering.fit(small, p.lettering.clean(name), max(p.maxLabel, p.span/2), 1)
		if x+inset+small.width(name) > p.span-p.margin {
			x = p.margin
			p.height += rowHeight
		}
		y := p.height - 3
		from, to := vg.Point{X: x, Y: y - thickness/2}, vg.Point{X: x + swatch, Y: y + thickness/2}
		p.boxes = append(p.boxes, box{c, from, to})
		p.words = append(p.words, words{text: name, style: small, colour: ink, at: vg.Point{X: x + inset, Y: y}})
		x += inset + small.width(name) + spacing
	}
	if p.series[0].name != "" && p.kind != Heatmap {
		for i, s := range p.series {
			add(s.name, palette[i], swatch)
		}
	}
	if p.hasTargets() {
		add("Target", ink, markWidth)
	}
	if len(p.boxes) > 0 {
		p.height += 4
	}
}
