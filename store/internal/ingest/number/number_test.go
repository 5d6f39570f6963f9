package number

import (
	"math"
	"strconv"
	"testing"
)

// FuzzParse checks that the quick and the full reader agree, and that both agree with strconv.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0", "-12.50", "1e-05", "9007199254740993", "0.1234567890123456789", "($1,234.5)", "1 234,5 €", "12,34,567", "1e999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if n, ok := Parse([]byte(cell), Comma); ok && (math.IsInf(n.Real, 0) || n.Whole && float64(n.Int) != n.Real) {
			t.Fatalf("%q with a decimal comma gave %+v", cell, n)
		}
		n, ok := Parse([]byte(cell), Point)
		if digits, decimals, plain := Plain([]byte(cell)); plain && (!ok || n.Code || n.Real != Scale(digits, decimals)) {
			t.Fatalf("%q: Plain gave %d and %d, Parse %+v", cell, digits, decimals, n)
		}
		if want, err := strconv.ParseFloat(cell, 64); err == nil && ok && n.Real != want {
			t.Fatalf("%q gave %v", cell, n.Real)
		}
		if want, err := strconv.ParseInt(cell, 10, 64); err == nil && len(cell) <= maxLength && (!n.Whole || n.Int != want) {
			t.Fatalf("%q gave %+v", cell, n)
		}
	})
}
