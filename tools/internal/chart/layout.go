package chart

import (
	"cmp"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
)

// Sizes are in points, and the page's y runs down from its top.
const (
	pageWidth    vg.Length = 760
	plotHeight   vg.Length = 310
	maxSide      vg.Length = 6000 // at the lowest resolution this stays under 8,000 pixels, which clients accept
	margin       vg.Length = 26
	labelGap     vg.Length = 10 // between neighbouring labels
	axisGap      vg.Length = 8  // between an axis and its labels
	swatch       vg.Length = 10
	maxLabel     vg.Length = 260 // the width of a name in the legend or beside a bar
	maxBar       vg.Length = 72
	slantedPitch vg.Length = 16   // the least distance between slanted labels
	barShare               = 0.76 // of the room at one place that its bars take
)

// A posture is how the labels of x stand.
type posture int

const (
	level    posture = iota // under the plot
	slanted                 // under the plot, at 45 degrees
	sideways                // left of the plot, with x running down and the bars lying
)

// A page is a figure with a place for everything.
type page struct {
	*figure
	lettering     lettering
	width, height vg.Length

	words      []words // all but the labels of ticks and bars
	swatches   []vg.Point
	along, up  scale // of x and of y
	posture    posture
	lanes      int       // bars side by side at one place
	pitch      vg.Length // from one lane to the next
	largest    float64   // the size of the value farthest from zero
	showValues bool
	foot       vg.Length // the plot's edge where the labels of x are
}

// layOut fills the page from top to bottom.
func layOut(f *figure, title string) (*page, error) {
	p := &page{figure: f, width: pageWidth, height: margin}
	title, about := p.lettering.clean(title), p.lettering.clean(f.about)
	if title == "" || strings.EqualFold(title, about) {
		title, about = cmp.Or(title, about), ""
	}
	p.paragraph(large, ink, title)
	p.paragraph(medium, faintInk, about)
	if f.empty() {
		p.height += margin
		p.paragraph(medium, faintInk, "No values to draw.")
	} else {
		p.legend()
		p.height += 22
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
	p.height += margin - axisGap
	return p, nil
}

func (p *page) paragraph(s style, c color.Color, text string) {
	if text == "" {
		return
	}
	text = p.lettering.fit(s, text, pageWidth-2*margin, 2)
	p.words = append(p.words, words{text: text, style: s, colour: c, at: vg.Point{X: margin, Y: p.height + s.height(text)/2}})
	p.height += s.height(text) + 2
}

func (p *page) legend() {
	if p.series[0].name == "" {
		return
	}
	const rowHeight, inset, spacing = 18, swatch + 5, 18
	x := pageWidth
	for _, s := range p.series {
		name := p.lettering.fit(small, p.lettering.clean(s.name), maxLabel, 1)
		if x+inset+small.width(name) > pageWidth-margin {
			x = margin
			p.height += rowHeight
		}
		p.swatches = append(p.swatches, vg.Point{X: x, Y: p.height - 3})
		p.words = append(p.words, words{text: name, style: small, colour: ink, at: vg.Point{X: x + inset, Y: p.height - 3}})
		x += inset + small.width(name) + spacing
	}
	p.height += 4
}
