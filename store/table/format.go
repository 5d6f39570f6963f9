package table

import (
	"math"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// A Format says how people should see the numbers of a column. The values themselves are never rounded.
type Format struct {
	Unit     string `json:"unit,omitempty"`     // such as "€" or "kg"
	Decimals *int   `json:"decimals,omitempty"` // if nil, For chooses them
	Percent  bool   `json:"percent,omitempty"`  // 0.5 is 50%
	Points   bool   `json:"points,omitempty"`   // a difference of two percentages: 0.5 is 50 points
	Better   string `json:"better,omitempty"`   // "lower" where a fall is good news; otherwise "higher" or ""
}

// For returns the format with the decimals that suit these values, unless it has its own:
// none for whole numbers, else two, or more for as long as a value would read as zero.
func (f Format) For(values []Value) Format {
	if f.Decimals != nil {
		return f
	}
	decimals := 2
	if !f.Percent && !f.Points {
		decimals = decimalsFor(values)
	}
	f.Decimals = &decimals
	return f
}

func decimalsFor(values []Value) (decimals int) {
	const noise = 1e-12 // of the largest value: what is left when two equal sums are subtracted
	var largest float64
	for _, v := range values {
		if !math.IsInf(v.Float(), 0) {
			largest = max(largest, math.Abs(v.Float()))
		}
	}
	for _, v := range values {
		switch size := math.Abs(v.Float()); {
		case size == math.Trunc(size):
		case size < 1 && size > largest*noise:
			decimals = max(decimals, min(12, 2-int(math.Floor(math.Log10(size)))))
		default:
			decimals = max(decimals, 2)
		}
	}
	return decimals
}

// Affixes returns what stands before and after a number's digits.
// For Percent and Points, the digits are of the number times 100.
func (f Format) Affixes() (before, after string) {
	switch last, _ := utf8.DecodeLastRuneInString(f.Unit); {
	case f.Points:
		return "", " pt"
	case f.Percent || f.Unit == "%":
		return "", "%"
	case f.Unit == "" || unicode.Is(unicode.Sc, last):
		return f.Unit, ""
	}
	return "", " " + f.Unit
}

// Text returns a number with its thousands separators and its unit: -€1,200, 12.50% or 3 kg.
// Halves round away from zero, as in a spreadsheet. Any other value is left as it is.
func (f Format) Text(v Value) string {
	const mostWrittenOut = 1e21
	if !v.IsNumber() {
		return v.String()
	}
	number, finite := new(big.Rat).SetString(v.String()) // a float64 would change the last digits of a long integer
	if !finite {
		return v.String()
	}
	if f.Percent || f.Points {
		number.Mul(number, big.NewRat(100, 1))
	}
	digits := number.Abs(number).FloatString(*f.For([]Value{v}).Decimals)
	before, after := f.Affixes()
	if v.Float() < 0 && strings.Trim(digits, "0.") != "" {
		before = "-" + before
	}
	if size, _ := number.Float64(); size >= mostWrittenOut && v.Kind() == KindReal {
		return before + Real(size).String() + after
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	n, _ := new(big.Int).SetString(whole, 10)
	return before + strings.TrimSuffix(humanize.BigComma(n)+"."+fraction, ".") + after
}
