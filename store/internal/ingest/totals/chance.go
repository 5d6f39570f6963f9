package totals

import "math"

// maxWeighed is the most entries of a block whose numbers are weighed one by one.
const maxWeighed = 40

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// termsIn returns how many rows of a block have a number in a measure, and what these are all multiples of.
// If there is no telling, the grain is 0.
func (b *block) termsIn(measure int) (terms int, grain float64) {
	if b.of == nil || len(b.of) > maxWeighed {
		return b.rows, 0
	}
	var divisor int64
	for _, e := range b.of {
		if value, _ := e.value(measure); value != 0 && (b.isResult || e.isData()) {
			terms, divisor = terms+e.count, gcd(divisor, inUnits(value))
			if e.isRun {
				divisor = 1
			}
		}
	}
	if terms < 2 {
		return terms, 0
	}
	return terms, float64(divisor) * finest
}

// rarity returns the most bits that a matching figure can give.
// The more ordinary rows have the same figure, the less a match proves. If none has, there is no bound.
func (o *outline) rarity(e *entry, f figure) float64 {
	m := &o.measures[f.measure]
	if m.uses == nil {
		m.uses = map[int64]int{}
		for _, other := range o.rows {
			if value, ok := other.value(f.measure); ok && other.isOrdinary() {
				m.uses[inUnits(value)]++
			}
		}
	}
	others := m.uses[inUnits(f.value)]
	if e.isOrdinary() {
		others--
	}
	if others <= 0 {
		return math.Inf(1)
	}
	return 2 + math.Log2(float64(len(o.rows))/float64(others))
}

// isOrdinary reports whether an entry is one row, with no label and the names that most rows have.
func (e *entry) isOrdinary() bool { return !e.isRun && e.label == None && !e.unnamed }

// stepBits returns the bits of an amount that leads from one balance to another. Small or round balances give few.
func stepBits(from, to float64) float64 {
	a, b := inUnits(from), inUnits(to)
	if a == 0 || b == 0 {
		return 0
	}
	return math.Log2(float64(max(a, b) / gcd(a, b)))
}

// logChoices returns the bits that it takes to choose k things of n.
func logChoices(n, k int) (bits float64) {
	for i := range k {
		bits += math.Log2(float64(n-i) / float64(i+1))
	}
	return bits
}
