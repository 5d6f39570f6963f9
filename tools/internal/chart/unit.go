package chart

import (
	"math"
	"strings"

	"reckon/store/table"
)

// A unit is what an axis counts in. The zero unit is that of plain numbers.
type unit struct {
	before, after string
	hundredths    bool // 0.5 stands at 50
	stated        bool // the columns came with their formats
}

// unitOf returns the unit that all the columns share, or that of plain numbers.
func unitOf(columns []*column) (shared unit) {
	for i, c := range columns {
		var u unit
		if c.format != nil {
			u.before, u.after = c.format.Affixes()
			u.hundredths, u.stated = c.format.Percent || c.format.Points, true
		}
		if i > 0 && u != shared {
			return unit{}
		}
		shared = u
	}
	return shared
}

// measure returns a value's place on the axis, or NaN if it has none.
func (u unit) measure(v table.Value) float64 {
	switch {
	case !drawable(v):
		return math.NaN()
	case u.hundredths:
		return 100 * v.Float()
	}
	return v.Float()
}

// around puts the unit around a number's digits, and after its sign.
func (u unit) around(number string) string {
	if digits, negative := strings.CutPrefix(number, minus); negative {
		return minus + u.before + digits + u.after
	}
	return u.before + number + u.after
}

const minus = "−"

// fullValue formats a value as a table would. A step between two percentages is in points.
func (p *page) fullValue(s series, at point) string {
	format := s.format
	format.Points = format.Points || format.Percent && p.isBridge() && !at.isTotal
	return format.Text(at.value)
}

// valueLabel returns what is written at a mark. Where it is short enough, it is what a table would show.
func (p *page) valueLabel(s series, at point) string {
	label := p.unit.around(formatValue(at.y, p.largest))
	if p.unit.stated && p.largest < 1e7 {
		label = p.fullValue(s, at)
		if digits, negative := strings.CutPrefix(label, "-"); negative {
			label = minus + digits
		}
	}
	if p.kind == Waterfall && !at.isTotal && at.y > 0 {
		label = "+" + label
	}
	if !p.unit.hundredths && p.kind != Heatmap { // the axis has the word
		label = strings.TrimSuffix(label, p.unit.after)
	}
	return label
}
