package stats

import (
	"math"
	"slices"
	"testing"

	"reckon/store/table"
)

func sumOf(terms ...float64) Sum {
	var s Sum
	for _, x := range terms {
		s = s.Plus(x)
	}
	return s
}

func TestSumKeepsWhatRoundingWouldLose(t *testing.T) {
	for _, c := range []struct {
		name      string
		sum       Sum
		want      float64
		cancelled bool
	}{
		{"no terms", Sum{}, 0, false},
		{"ten tenths", sumOf(slices.Repeat([]float64{0.1}, 10)...), 1, false},
		{"a small term between large ones", sumOf(1e20, 1, -1e20), 1, true},
		{"the same in two halves", sumOf(1e20, 1).Merged(sumOf(2, -1e20)), 3, true},
		{"an overflow", sumOf(1e308, 1e308), math.Inf(1), false},
	} {
		if c.sum.Value() != c.want || c.sum.Cancelled() != c.cancelled {
			t.Errorf("%s: got %v, cancelled %v; want %v, %v", c.name, c.sum.Value(), c.sum.Cancelled(), c.want, c.cancelled)
		}
	}
	if got := sumOf(1<<53, 1, 1, 1).Int(); got != 1<<53+3 {
		t.Errorf("2^53 + 3 is %d", got)
	}
}

func TestQuantile(t *testing.T) {
	for _, c := range []struct {
		values         []float64
		fraction, want float64
	}{
		{[]float64{7}, 0.5, 7},
		{[]float64{9, 1, 5}, 0.5, 5},
		{[]float64{40, 10, 30, 20}, 0.5, 25},
		{[]float64{40, 10, 30, 20}, 0.25, 17.5}, // three quarters of the way from 10 to 20
		{[]float64{40, 10, 30, 20}, 0, 10},
		{[]float64{40, 10, 30, 20}, 1, 40},
		{[]float64{2, 8, 2, 2, 8, 2}, 0.5, 2},
		{[]float64{math.Inf(1), 1, math.Inf(1), math.Inf(1)}, 0.5, math.Inf(1)},
	} {
		if got := Quantile(slices.Clone(c.values), c.fraction); got != c.want {
			t.Errorf("Quantile(%v, %v) = %v, want %v", c.values, c.fraction, got, c.want)
		}
	}
}

func TestCalculate(t *testing.T) {
	for _, c := range []struct {
		a       table.Value
		op      byte
		b, want table.Value
	}{
		{table.Int(1 << 53), '+', table.Int(1), table.Int(1<<53 + 1)},
		{table.Int(2), '-', table.Real(0.5), table.Real(1.5)},
		{table.Int(1 << 62), '*', table.Int(4), table.Real(1 << 64)},
		{table.Int(7), '/', table.Int(2), table.Real(3.5)},
		{table.Int(7), '/', table.Int(0), table.Value{}},
		{table.Value{}, '+', table.Int(1), table.Value{}},
	} {
		if got := Calculate(c.op, c.a, c.b); got != c.want {
			t.Errorf("%v %c %v = %v, want %v", c.a, c.op, c.b, got, c.want)
		}
	}
}
