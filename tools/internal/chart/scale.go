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
		s.ticks = append(s.ticks, tick{at, spell(at, max(-s.lo, s.hi), step)})
	}
}

func hasFraction(v float64) bool { return v != math.Trunc(v) }

// spell writes v for a reader, exact to the step, in a unit that suits numbers up to size.
func spell(v, size, step float64) string {
	decimals := func(unit float64) int { return max(0, int(math.Ceil(-math.Log10(step/unit)-1e-9))) }
	switch {
	case v == 0:
		return "0"
	case size >= 1e15 || size < 1e-5:
		return strconv.FormatFloat(v, 'g', decimals(size)+1, 64)
	}
	for i, unit := range []float64{1e12, 1e9, 1e6} {
		if size >= unit && decimals(unit) <= 2 {
			return grouped(v/unit, decimals(unit)) + "TBM"[i:i+1]
		}
	}
	return grouped(v, decimals(1))
}

// spellValue writes one bar's value: whole below ten million, and with at least three digits.
func spellValue(v float64) string {
	size := math.Abs(v)
	step := math.Pow(10, math.Floor(math.Log10(size))-2)
	if size < 1e7 && (step > 1 || !hasFraction(v)) {
		step = 1
	}
	text := spell(v, size, step)
	if size < 1e3 && size >= 1e-5 && strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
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
