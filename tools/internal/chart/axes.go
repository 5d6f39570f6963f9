package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot/vg"

	"reckon/store/table"
)

// plot adds the two axes to the page, with room for all their labels.
func (p *page) plot() error {
	ys := p.values()
	// Bars start at zero. So does anything else that comes fairly near it.
	if lo, hi := slices.Min(ys), slices.Max(ys); p.kind == Bar || lo >= 0 && lo < hi/3 || hi <= 0 && hi > lo/3 {
		ys = append(ys, 0)
	}
	p.up.cover(ys, 7)
	p.up.start, p.up.end = p.height+plotHeight, p.height
	p.along.start, p.along.end = margin+widest(p.up.ticks)+axisGap, pageWidth-margin
	p.countLanes()
	if p.categories == nil {
		p.scaleX()
	} else if err := p.nameX(); err != nil {
		return err
	}
	if p.posture == sideways {
		p.layBarsDown(ys)
	} else {
		p.standUp()
	}
	if max(p.width, p.height) > maxSide {
		return p.tooManyNames()
	}
	p.noteBridges()
	return nil
}

func (p *page) tooManyNames() error {
	return fmt.Errorf("The chart has no room to name %d values of %s. Group the rows, or keep the largest with ORDER BY and LIMIT.",
		len(p.categories), list([]*column{p.x}))
}

// countLanes gives each series a lane, unless no two series ever meet.
func (p *page) countLanes() {
	points := 0
	for _, s := range p.series {
		points += len(s.points)
	}
	if p.lanes = 1; points > len(p.places) {
		p.lanes = len(p.series)
	}
}

// scaleX spaces x by its values.
func (p *page) scaleX() {
	x := &p.along
	first, last := p.places[0], p.places[len(p.places)-1]
	if p.x.role != date && p.kind != Bar {
		for steps := 10; steps == 10 || steps > 0 && !x.fits(x.ticks); steps-- {
			x.cover(p.places, steps)
			p.spellKeys()
			x.end = pageWidth - margin - widest(x.ticks)/2
			x.start = max(x.start, margin/2+widest(x.ticks)/2)
		}
		return
	}
	room := max((last-first)/25, 0.5)
	if p.kind == Bar {
		room = leastStep(p.places) * 0.6
	}
	x.lo, x.hi = first-room, last+room
	if p.x.role == date {
		// Leave room for half a label at either end.
		half := small.width(p.x.grain.spell(time.Time{})) / 2
		x.end -= max(0, x.at(last)+half-(pageWidth-margin/2))
		x.ticks = dateTicks(p.places, p.x.grain, x.fits)
		return
	}
	x.ticks = nil
	for row, v := range p.x.values {
		if row == 0 || v != p.x.values[row-1] {
			x.ticks = append(x.ticks, tick{v.Float(), v.String()})
		}
	}
	for steps := 12; steps > 0 && !x.fits(x.ticks); steps-- {
		var round scale
		round.cover(p.places, steps)
		x.ticks = slices.DeleteFunc(round.ticks, func(t tick) bool { return t.at < x.lo || t.at > x.hi })
		p.spellKeys()
	}
	x.end -= max(0, x.at(last)+widest(x.ticks)/2-(pageWidth-margin/2))
}

// spellKeys writes ids without separators or units.
func (p *page) spellKeys() {
	for i, t := range p.along.ticks {
		if p.x.role == key {
			p.along.ticks[i].label = table.Real(t.at).String()
		}
	}
}

// nameX gives every category a label: level if all fit, and otherwise beside lying bars or slanted.
func (p *page) nameX() error {
	x, n := &p.along, vg.Length(len(p.categories))
	if n*small.size > maxSide {
		return p.tooManyNames()
	}
	x.lo, x.hi = -0.5, float64(n)-0.5
	room := (x.end-x.start)/n - labelGap
	for i, name := range p.categories {
		name = small.wrap(p.lettering.clean(name), room)
		x.ticks = append(x.ticks, tick{float64(i), name})
		if small.width(name) > room || strings.Count(name, "\n") > 1 || p.kind == Bar && room < 4*vg.Length(p.lanes) {
			p.posture = slanted
		}
	}
	if p.posture == level {
		return nil
	}
	lines := 1
	if p.kind == Bar {
		p.posture = sideways
		if n <= 200 {
			lines = 2
		}
	}
	for i, t := range x.ticks {
		x.ticks[i].label = p.lettering.fit(small, t.label, maxLabel, lines)
	}
	if p.posture == slanted {
		x.start = max(x.start, margin+widest(x.ticks)/math.Sqrt2)
		x.end = max(x.end, x.start+n*small.size*1.1*math.Sqrt2)
		p.width = x.end + margin
	}
	return nil
}

// standUp finishes a plot whose x runs along the bottom.
func (p *page) standUp() {
	x := &p.along
	p.pitch = min((x.at(x.lo+leastStep(p.places))-x.start)*barShare/vg.Length(p.lanes), maxBar)
	if p.kind == Bar {
		above, below := p.valueWidths()
		// Neighbours in one lane are a whole place apart.
		p.showValues = max(above, below)+2 <= p.pitch || p.lanes == 1 && max(above, below)+4 <= p.pitch/barShare
		if p.showValues && below > 0 {
			p.up.start -= tiny.lineHeight()
		}
	}
	p.foot = p.height + plotHeight
	p.height = p.foot + axisGap
	if p.posture == slanted {
		p.height += widest(x.ticks)/math.Sqrt2 + small.size
	} else {
		p.height += tallest(x.ticks)
	}
	if p.x.role == key || p.x.role == measure {
		name := p.lettering.fit(small, p.lettering.clean(heading(p.x.name)), x.end-x.start, 1)
		p.words = append(p.words, words{text: name, style: small, colour: faintInk, align: centre, at: vg.Point{X: (x.start + x.end) / 2, Y: p.height + 12}})
		p.height += 20
	}
}

// layBarsDown finishes a plot whose x runs down the left side. It grows with the number of bars.
func (p *page) layBarsDown(ys []float64) {
	n, lanes := vg.Length(len(p.categories)), vg.Length(p.lanes)
	// Bars are as thick as suits a short list, then as a value's label needs, then as thin as can be seen.
	p.pitch = min(max(plotHeight/n*barShare/lanes, tiny.size+1), 26)
	if n*lanes > 250 {
		p.pitch = 4
	}
	row := max(p.pitch*lanes/barShare, tallest(p.along.ticks)+1)
	p.along.start, p.along.end = p.height, p.height+n*row
	p.showValues = p.pitch > tiny.size

	p.foot = margin + widest(p.along.ticks) + axisGap
	above, below := p.valueWidths()
	y := &p.up
	for steps := 7; steps == 7 || steps > 0 && !y.fits(y.ticks); steps-- {
		y.cover(ys, steps)
		y.start = p.foot + below
		y.end = pageWidth - margin - max(above, widest(y.ticks)/2)
	}
	p.height = p.along.end + axisGap + small.lineHeight()
}

// valueWidths returns the widest label among the bars above zero and among those below.
func (p *page) valueWidths() (above, below vg.Length) {
	for _, v := range p.values() {
		if width := tiny.width(spellValue(v)); v < 0 {
			below = max(below, width)
		} else {
			above = max(above, width)
		}
	}
	return above, below
}

func widest(ticks []tick) (width vg.Length) {
	for _, t := range ticks {
		width = max(width, small.width(t.label))
	}
	return width
}

func tallest(ticks []tick) (height vg.Length) {
	for _, t := range ticks {
		height = max(height, small.height(t.label))
	}
	return height
}
