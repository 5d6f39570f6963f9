package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A tick is a labelled place on a scale.
type tick struct {
	at    float64
	label string
}

// A scale maps the values from lo to hi onto the page, from start to end.
type scale struct {
	lo, hi     float64
	start, end vg.Length
	ticks      []tick
	unit       unit
}

func (s *scale) at(v float64) vg.Length {
	return s.start + (s.end-s.start)*vg.Length((v-s.lo)/(s.hi-s.lo))
}

// fits reports whether the ticks' labels can stand side by side.
func (s *scale) fits(ticks []tick) bool {
	for i := 1; i < len(ticks); i++ {
		a, b := ticks[i-1], ticks[i]
		if s.at(b.at)-s.at(a.at) < (small.width(a.label)+small.width(b.label))/2+labelGap {
			return false
		}
	}
	return true
}

// coverToFit is like cover, but takes fewer steps until the labels fit side by side.
// It calls place to set the scale's ends, which depend on those labels.
func (s *scale) coverToFit(values []float64, steps int, place func()) {
	for ; steps > 0; steps-- {
		s.cover(values, steps)
		place()
		if s.fits(s.ticks) {
			return
		}
	}
}

// cover widens the scale to round numbers around values, and gives it at most about that many steps.
func (s *scale) cover(values []float64, steps int) {
	lo, hi := slices.Min(values), slices.Max(values)
	if size := max(math.Abs(lo), math.Abs(hi)); size < 1e-290 {
		lo, hi = 0, 1
	} else if hi-lo < size*1e-13 { // one value, as far as a label could tell
		lo, hi = lo-size/10, hi+size/10
	}
	power := math.Pow(10, math.Floor(math.Log10((hi-lo)/float64(steps))))
	step := 10 * power
	for _, n := range []float64{5, 2, 1} {
		if (hi-lo)/(n*power) <= float64(steps) {
			step = n * power
		}
	}
	if !slices.ContainsFunc(values, hasFraction) {
		step = max(step, 1)
	}
	first, last := math.Floor(lo/step), math.Ceil(hi/step)
	s.lo, s.hi, s.ticks = first*step, last*step, nil
	for i := range int(last-first) + 1 {
		at := (first + float64(i)) * step
		s.ticks = append(s.ticks, tick{at, s.unit.around(formatTick(at, max(-s.lo, s.hi), step))})
	}
}

func hasFraction(v float64) bool { return v != math.Trunc(v) }

var multiples = []struct {
	size   float64
	suffix string
}{{1e12, "T"}, {1e9, "B"}, {1e6, "M"}}

// formatTick writes v for a reader, exact to the step, in a unit that suits numbers up to size.
func formatTick(v, size, step float64) string {
	decimals := func(unit float64) int { return max(0, int(math.Ceil(-math.Log10(step/unit)-1e-9))) }
	switch {
	case v == 0:
		return "0"
	case size >= 1e15 || size < 1e-5:
		return strconv.FormatFloat(v, 'g', decimals(size)+1, 64)
	}
	for _, u := range multiples {
		if size >= u.size && decimals(u.size) <= 2 {
			return grouped(v/u.size, decimals(u.size)) + u.suffix
		}
	}
	return grouped(v, decimals(1))
}

// formatValue writes one bar's value with at least four digits. Millions get
// a unit when the largest value in the chart has more than seven digits.
func formatValue(v, largest float64) string {
	const digits = 4
	size, suffix := math.Abs(v), ""
	if size >= 1e15 || size < 1e-5 {
		return strconv.FormatFloat(v, 'g', digits, 64)
	}
	for _, u := range multiples {
		if largest >= 1e7 && size >= u.size {
			v, suffix = v/u.size, u.suffix
			break
		}
	}
	text := grouped(v, max(0, digits-1-int(math.Floor(math.Log10(math.Abs(v))))))
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text + suffix
}

// grouped writes v with commas between its thousands.
func grouped(v float64, decimals int) string {
	text := strconv.FormatFloat(math.Abs(v), 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if v < 0 {
		return "−" + text
	}
	return text
}
