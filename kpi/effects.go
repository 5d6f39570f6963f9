package kpi

import (
	"cmp"
	"math"
	"slices"

	"reckon/store/table"
)

// figures are those of one member, or of the whole, in one period. Only a ratio has the last two.
type figures struct {
	value                  table.Value
	numerator, denominator float64
}

func (f figures) ratio() float64 { return divide(f.numerator, f.denominator) }

// A change is the figures of one member, or of the whole, in both periods.
type change struct {
	member      table.Value
	now, before figures
}

// shareOut returns each member's effect on the whole change, the largest first, and how well the members explain it.
func shareOut(whole change, members []change, addsUp bool) (effects []Effect, score float64) {
	var sizes []float64
	for _, m := range members {
		e := Effect{Member: m.member, Value: m.now.value, Previous: m.before.value}
		if addsUp {
			e.Effect = m.now.value.Float() - m.before.value.Float()
			sizes = append(sizes, math.Abs(m.before.value.Float()))
		} else {
			sizes = append(sizes, math.Abs(e.splitRatio(whole, m)))
		}
		effects = append(effects, e)
	}
	score = surprise(effects, sizes, whole.now.value.Float()-whole.before.value.Float())
	slices.SortStableFunc(effects, func(a, b Effect) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)), a.Member.Compare(b.Member))
	})
	return effects, score
}

// splitRatio sets a member's effect on a ratio: rate, from the change in its
// own ratio, and mix, from that in its weight.
// Each is taken at the mean of the two periods, so that the effects add up with nothing left over.
// It returns the mean weight.
func (e *Effect) splitRatio(whole, m change) (weight float64) {
	now := divide(m.now.denominator, whole.now.denominator)
	before := divide(m.before.denominator, whole.before.denominator)
	wholeRatio := (whole.now.ratio() + whole.before.ratio()) / 2
	weight = (now + before) / 2

	hasNoRatio := func(f figures) bool { return f.denominator == 0 && f.numerator != 0 }
	if hasNoRatio(m.now) || hasNoRatio(m.before) {
		contribution := divide(m.now.numerator, whole.now.denominator) -
			divide(m.before.numerator, whole.before.denominator)
		e.Effect = contribution - wholeRatio*(now-before)
		return weight
	}
	ratioNow, ratioBefore := m.now.ratio(), m.before.ratio()
	if m.now.denominator == 0 {
		ratioNow = ratioBefore
	} else if m.before.denominator == 0 {
		ratioBefore = ratioNow
	}
	rate, mix := weight*(ratioNow-ratioBefore), (now-before)*((ratioNow+ratioBefore)/2-wholeRatio)
	e.Effect, e.Rate, e.Mix = rate+mix, new(rate+0), new(mix+0) // adding 0 turns -0 into 0
	return weight
}

func divide(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// surprise measures by how much a few members account for more of the difference than their sizes predict.
// The second and third count for less, so a column that names the cause beats one that splits it up.
func surprise(effects []Effect, sizes []float64, difference float64) (score float64) {
	const few = 3
	var total float64
	for _, size := range sizes {
		total += size
	}
	var excess []float64
	for i, e := range effects {
		excess = append(excess, math.Copysign(1, difference)*(e.Effect-difference*divide(sizes[i], total)))
	}
	slices.SortFunc(excess, func(a, b float64) int { return cmp.Compare(b, a) })
	for i, more := range excess[:min(len(excess), few)] {
		score += max(more, 0) / float64(i+1)
	}
	return score
}
