package chart

import "gonum.org/v1/plot/vg"

// A Mood says whether a change is good news.
type Mood string

// The moods. The zero Mood is neither.
const (
	Good Mood = "good"
	Bad  Mood = "bad"
)

// MoodOf returns the mood of a change in a measure for which higher, or else lower, is better.
func MoodOf(change float64, better string) Mood {
	switch {
	case change == 0:
		return ""
	case change > 0 == (better != "lower"):
		return Good
	}
	return Bad
}

func (m Mood) colour() colour {
	switch m {
	case Good:
		return goodInk
	case Bad:
		return badInk
	}
	return faintInk
}

// A Headline is a single number, in words. All but Value may be empty.
type Headline struct {
	Value  string // $48,869
	Change string // ▼ 5.28% from $51,591
	Mood   Mood   // of the change
	Target string // 108.60% of the target of $45,000
	// Reached is the value as a share of the target, or 0 if a meter cannot show that.
	Reached float64
}

// Meter returns how much of a meter's length the value fills, and where on it the target is marked.
func (h Headline) Meter() (filled, marked float64) {
	return min(h.Reached, 1), min(1/h.Reached, 1)
}

func layOutHeadline(spec Spec, in frame) *page {
	const meterHeight = 10
	in.span = min(in.span, 480)
	h, p := spec.Headline, newPage(&figure{}, spec, in)
	p.height += labelGap
	p.paragraph(huge, ink, p.lettering.clean(h.Value))
	p.paragraph(medium, h.Mood.colour(), p.lettering.clean(h.Change))
	if h.Reached > 0 {
		p.height += labelGap
		filled, marked := h.Meter()
		at := func(share float64, down vg.Length) vg.Point {
			return vg.Point{X: p.margin + vg.Length(share)*(p.span-2*p.margin), Y: p.height + down}
		}
		mark := vg.Point{X: markWidth / 2, Y: 3}
		p.boxes = []box{
			{gridInk, at(0, 0), at(1, meterHeight)},
			{palette[0], at(0, 0), at(filled, meterHeight)},
			{ink, at(marked, 0).Sub(mark), at(marked, meterHeight).Add(mark)},
		}
		p.height += meterHeight + axisGap
	}
	p.paragraph(medium, faintInk, p.lettering.clean(h.Target))
	p.height += p.margin
	return p
}
