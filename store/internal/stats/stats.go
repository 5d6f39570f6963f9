// Package stats owns the arithmetic that the column engine and the SQL functions
// share, so that both give the same number.
package stats

import (
	"math"
	"math/rand/v2"

	"reckon/store/table"
)

// A Sum adds floats and keeps what each addition rounds away, as SQLite's sum does.
type Sum struct{ sum, lost float64 }

// Plus returns the sum with x added.
func (s Sum) Plus(x float64) Sum {
	next := s.sum + x
	kept := next - s.sum
	return Sum{next, s.lost + ((s.sum - (next - kept)) + (x - kept))}
}

// Merged returns the sum with another added.
func (s Sum) Merged(other Sum) Sum {
	s = s.Plus(other.sum)
	return Sum{s.sum, s.lost + other.lost}
}

// Value returns the sum.
func (s Sum) Value() float64 {
	if math.IsNaN(s.lost) { // an infinity was added or reached
		return s.sum
	}
	return s.sum + s.lost
}

// Cancelled reports whether the terms so nearly cancel out that the digits which are shown depend on their order.
func (s Sum) Cancelled() bool { return math.Abs(s.lost) > 0x1p-30*math.Abs(s.Value()) }

// Int returns a sum of integers exactly, also past 2^53.
func (s Sum) Int() int64 { return int64(s.sum) + int64(s.lost) }

// Quantile returns the value at that fraction of the way through the sorted
// values, between two of them if need be. It reorders values, of which there
// must be at least one, and takes time in proportion to their number.
func Quantile(values []float64, fraction float64) float64 {
	position := fraction * float64(len(values)-1)
	at := int(position)
	selectNth(values, at)
	low := values[at]
	if float64(at) == position {
		return low
	}
	high := values[at+1]
	for _, v := range values[at+2:] {
		high = min(high, v)
	}
	if low == high {
		return low
	}
	weight := position - float64(at)
	return float64(low*(1-weight)) + float64(high*weight)
}

// selectNth moves the k-th smallest value to index k, with no greater one before it
// and no smaller one after it.
func selectNth(values []float64, k int) {
	for low, high := 0, len(values)-1; low < high; {
		pivot := values[low+rand.IntN(high-low+1)]
		i, j := low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			high = j
		case k >= i:
			low = i
		default:
			return
		}
	}
}

// Calculate applies +, -, * or /. As in SQLite, integers stay integers until they overflow.
// Division keeps its fraction, and is NULL by zero.
func Calculate(op byte, a, b table.Value) table.Value {
	if !a.IsNumber() || !b.IsNumber() || op == '/' && b.Float() == 0 {
		return table.Value{}
	}
	x, y := a.Float(), b.Float()
	var rough float64
	var exact int64
	switch op {
	case '+':
		rough, exact = x+y, a.Int()+b.Int()
	case '-':
		rough, exact = x-y, a.Int()-b.Int()
	case '*':
		rough, exact = x*y, a.Int()*b.Int()
	default:
		return table.Real(x / y)
	}
	// An integer that wrapped around is at least 2^63 away from the true result.
	if a.Kind() == table.KindInt && b.Kind() == table.KindInt && math.Abs(rough-float64(exact)) < 1<<62 {
		return table.Int(exact)
	}
	return table.Real(rough)
}
