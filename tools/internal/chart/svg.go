package chart

import (
	"fmt"
	"html"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
)

// svg returns the page as an element that fills the width it is given. One that has outgrown its frame keeps its size.
func (p *page) svg() string {
	pen := &svgPen{}
	least := ""
	if p.width > p.span {
		least = fmt.Sprintf(` style="min-width:%.0fpx"`, p.width)
	}
	// These fonts have the widths of the one that the layout measured.
	pen.printf(`<svg viewBox="0 0 %.0f %.0f" role="img" aria-label="%s" `+
		`font-family="Liberation Sans,Arial,Helvetica,sans-serif"%s>`,
		p.width, math.Ceil(float64(p.height)), html.EscapeString(p.lettering.clean(p.about)), least)
	p.paint(pen)
	return pen.out.String() + "</svg>"
}

type svgPen struct{ out strings.Builder }

func (p *svgPen) printf(format string, args ...any) { fmt.Fprintf(&p.out, format, args...) }

// css returns the declarations that give a shape's fill or stroke the colour.
func (c colour) css(property string) string {
	css := fmt.Sprintf("%s:var(--%s,#%02x%02x%02x)", property, c.name, c.R, c.G, c.B)
	if c.A < 0xff {
		css += fmt.Sprintf(";%s-opacity:%.2f", property, float64(c.A)/0xff)
	}
	return css
}

func (p *svgPen) line(c colour, width vg.Length, from, to vg.Point) {
	p.printf(`<path d="M%.1f %.1fL%.1f %.1f" stroke-width="%g" style="%s"/>`,
		from.X, from.Y, to.X, to.Y, width, c.css("stroke"))
}

func (p *svgPen) dottedLine(c colour, from, to vg.Point) {
	p.printf(`<g stroke-dasharray="1 3">`)
	p.line(c, 1, from, to)
	p.printf(`</g>`)
}

func (p *svgPen) box(c colour, from, to vg.Point) {
	p.printf(`<path d="M%.1f %.1fH%.1fV%.1fH%.1fZ" style="%s"/>`, from.X, from.Y, to.X, to.Y, from.X, c.css("fill"))
}

func (p *svgPen) dot(c colour, radius vg.Length, at vg.Point) {
	p.printf(`<circle cx="%.1f" cy="%.1f" r="%g" style="%s"/>`, at.X, at.Y, radius, c.css("fill"))
}

var anchors = map[alignment]string{centre: ` text-anchor="middle"`, right: ` text-anchor="end"`}

func (p *svgPen) write(w words) {
	attributes := anchors[w.align]
	if w.style.bold {
		attributes += ` font-weight="bold"`
	}
	if w.angle != 0 {
		attributes += fmt.Sprintf(` transform="rotate(%.0f %.1f %.1f)"`, -w.angle*180/math.Pi, w.at.X, w.at.Y)
	}
	for line, baseline := range w.lines() {
		p.printf(`<text x="%.1f" y="%.1f" font-size="%g"%s style="%s">%s</text>`,
			w.at.X, w.at.Y+baseline, w.style.size, attributes, w.colour.css("fill"), html.EscapeString(line))
	}
}

func (p *svgPen) mark(h tooltip, draw func()) {
	p.printf(`<g class="mark" data-member="%s"><title>%s</title>`,
		html.EscapeString(h.member), html.EscapeString(h.text))
	draw()
	p.printf(`</g>`)
}
