package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// plot adds the two axes to the page, with room for all their labels.
func (p *page) plot() error {
	ys := p.extent()
	// Bars start at zero. So does a single value, and anything that comes fairly near zero.
	lo, hi := slices.Min(ys), slices.Max(ys)
	if p.kind.hasBars() && !p.isBridge() || lo == hi || lo >= 0 && lo < hi/3 || hi <= 0 && hi > lo/3 {
		ys = append(ys, 0)
	}
	p.largest = max(-lo, hi)
	p.up.unit = p.unit
	p.up.cover(ys, p.steps)
	if p.kind == Heatmap {
		p.nameRows()
	}
	p.up.start, p.up.end = p.height+p.plotHeight, p.height
	p.along.start, p.along.end = p.margin+widest(p.up.ticks)+axisGap, p.span-p.margin
	p.countLanes()
	switch {
	case vg.Length(len(p.categories))*small.size > maxSide: // too many to fit, so there is no need to measure them
		return p.tooManyNames()
	case len(p.categories) > 0:
		p.nameX()
	case p.x.role == date || p.kind.hasBars():
		p.spacePlaces()
	default:
		p.spaceNumbers()
	}
	if p.labelLayout == sideways {
		p.finishSideways(ys)
	} else {
		p.finishUpright()
	}
	if max(p.width, p.height) > maxSide {
		return p.tooManyNames()
	}
	p.noteGaps()
	return nil
}

func (p *page) tooManyNames() error {
	return fmt.Errorf("The chart has no room to name %d values of %s. "+
		"Group the rows, or keep the largest with ORDER BY and LIMIT.",
		len(p.categories), list([]*column{p.x}))
}

// countLanes sets how many bars stand side by side: one for each series, unless no two series share a place.
func (p *page) countLanes() {
	points := 0
	for _, s := range p.series {
		points += len(s.points)
	}
	p.lanes = 1
	if points > len(p.places) && p.kind == Bar {
		p.lanes = len(p.series)
	}
}

// spaceNumbers gives a line or scatter chart a round scale of x.
func (p *page) spaceNumbers() {
	x, edge := &p.along, p.along.start
	x.coverToFit(p.places, 10, func() {
		p.labelKeys()
		x.start, x.end = max(edge, p.margin+widest(x.ticks)/2), p.span-p.margin-widest(x.ticks)/2
	})
}

// spacePlaces spaces dates, or the bars of a histogram, and labels each one where there is room.
func (p *page) spacePlaces() {
	x := &p.along
	first, last := p.places[0], p.places[len(p.places)-1]
	room := max((last-first)/25, 0.5)
	if p.kind.hasBars() {
		room = leastStep(p.places) * 0.6
	}
	x.lo, x.hi = first-room, last+room
	for _, at := range p.places {
		x.ticks = append(x.ticks, tick{at, p.x.label(at)})
	}
	const monthPitch = 22 // leaves a gap between the widest names
	width := func(step float64) vg.Length { return x.at(first+step) - x.at(first) }
	byName := p.inline && p.x.role == date && p.x.grain == month && width(secondsInMonth) >= monthPitch
	if byName {
		x.ticks = monthNames(p.places)
	}
	half := widest(x.ticks) / 2
	x.start += max(0, p.margin+half-x.at(first))
	x.end -= max(0, x.at(last)+half-(p.span-p.margin))
	switch {
	case byName || x.fits(x.ticks):
	case p.x.role == date && p.x.grain >= day && !p.inline && width(leastStep(p.places)) >= slantedPitch:
		p.labelLayout = slanted
	case p.x.role == date:
		x.ticks = p.x.roundDates(first, last, x.fits)
	default:
		round := *x
		round.coverToFit(p.places, 12, func() {})
		x.ticks = slices.DeleteFunc(round.ticks, func(t tick) bool { return t.at < first || t.at > last })
		p.labelKeys()
	}
}

// labelKeys writes ids without separators or units.
func (p *page) labelKeys() {
	for i, t := range p.along.ticks {
		if p.x.role == key {
			p.along.ticks[i].label = p.x.label(t.at)
		}
	}
}

// nameX gives every category a label. If they do not all fit side by side, bars turn sideways and other
// kinds slant the labels.
func (p *page) nameX() {
	x, n := &p.along, vg.Length(len(p.categories))
	x.lo, x.hi = -0.5, float64(n)-0.5
	room := (x.end-x.start)/n - labelGap
	for i, name := range p.categories {
		name = small.wrap(p.lettering.clean(name), room)
		x.ticks = append(x.ticks, tick{float64(i), name})
		barsTooThin := p.kind.hasBars() && room < 4*vg.Length(p.lanes)
		if small.width(name) > room || strings.Count(name, "\n") > 1 || barsTooThin {
			p.labelLayout = slanted
		}
	}
	// On a web page, named bars lie in line with the rows of their table.
	if p.labelLayout == horizontal && (!p.inline || !p.kind.hasBars() || p.x.role == date) {
		return
	}
	lines := 1
	if p.kind.hasBars() {
		p.labelLayout = sideways
		if n <= 20 || n <= 200 && !p.inline { // one long name makes every row taller
			lines = 2
		}
	}
	for i, name := range p.categories {
		x.ticks[i].label = p.lettering.fit(small, p.lettering.clean(name), p.maxLabel, lines)
	}
	if p.labelLayout == slanted {
		x.start = max(x.start, p.margin+widest(x.ticks)/math.Sqrt2)
		x.end = max(x.end, x.start+n*slantedPitch)
		p.width = x.end + p.margin
	}
}

// finishUpright finishes a plot whose x runs along the bottom.
func (p *page) finishUpright() {
	x := &p.along
	p.pitch = min((x.at(x.lo+leastStep(p.places))-x.start)*barShare/vg.Length(p.lanes), maxBar)
	if p.kind == Bar || p.kind == Waterfall {
		above, below := p.valueWidths()
		// Neighbours in one lane are a whole place apart.
		p.showValues = max(above, below)+2 <= p.pitch || p.lanes == 1 && max(above, below)+4 <= p.pitch/barShare
		if p.showValues && below > 0 {
			p.up.start -= tiny.lineHeight()
		}
	}
	p.foot = p.height + p.plotHeight
	p.height = p.foot + axisGap
	if p.labelLayout == slanted {
		p.height += widest(x.ticks)/math.Sqrt2 + small.size
	} else {
		p.height += tallest(x.ticks)
	}
	if p.x.role == key || p.x.role == measure { // numbers do not say what they are
		name := p.lettering.fit(small, p.lettering.clean(Heading(p.x.name)), x.end-x.start, 1)
		p.words = append(p.words, words{
			text: name, style: small, colour: faintInk, align: centre,
			at: vg.Point{X: (x.start + x.end) / 2, Y: p.height + 12},
		})
		p.height += 20
	}
}

// finishSideways finishes a plot whose x runs down the left side. It grows with the number of bars.
func (p *page) finishSideways(ys []float64) {
	n, lanes := vg.Length(len(p.categories)), vg.Length(p.lanes)
	// A few bars share the usual height. More get the thickness that a label needs, and very many the least that shows.
	p.pitch = min(max(p.plotHeight/n*barShare/lanes, tiny.size+1), p.maxLyingBar)
	if n*lanes > 250 {
		p.pitch = 4
	}
	row := max(p.pitch*lanes/barShare, tallest(p.along.ticks)+1)
	if p.inline { // a web page has no limit to its length
		row = max(row, tallest(p.along.ticks)+5)
	}
	p.along.start, p.along.end = p.height, p.height+n*row
	p.showValues = p.pitch > tiny.size && p.kind != Stacked

	p.foot = p.margin + widest(p.along.ticks) + axisGap
	above, below := p.valueWidths()
	y := &p.up
	y.coverToFit(ys, p.steps, func() {
		half := widest(y.ticks) / 2
		y.start, y.end = max(p.foot+below, p.margin+half), p.span-p.margin-max(above+axisGap, half)
	})
	p.height = p.along.end + axisGap + small.lineHeight()
}

// valueWidths returns the widest label among those above their bars and among those below.
func (p *page) valueWidths() (above, below vg.Length) {
	for _, s := range p.series {
		for _, bar := range s.points {
			switch {
			case math.IsNaN(bar.y) || p.kind == Stacked:
			case p.labelsBelow(bar):
				below = max(below, tiny.width(p.valueLabel(s, bar)))
			default:
				above = max(above, tiny.width(p.valueLabel(s, bar)))
			}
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
