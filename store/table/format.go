package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// A Format says how people should see the numbers of a column. The values themselves are never rounded.
type Format struct {
	Unit     string `json:"unit,omitempty"`     // such as "€" or "kg"
	Decimals *int   `json:"decimals,omitempty"` // nil leaves them to For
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
	switch {
	case f.Percent || f.Points:
	case !slices.ContainsFunc(values, func(v Value) bool { return v.Float() != math.Trunc(v.Float()) }):
		decimals = 0
	default:
		for _, v := range values {
			if size := math.Abs(v.Float()); size > 0 && size < 1 {
				decimals = max(decimals, min(12, 2-int(math.Floor(math.Log10(size)))))
			}
		}
	}
	f.Decimals = &decimals
	return f
}

// Text returns a number with its thousands separators and its unit: -€1,200, 12.50% or 3 kg. Any other value is left as it is.
func (f Format) Text(v Value) string {
	if !v.IsNumber() {
		return v.String()
	}
	number, before, after := v.Float(), "", ""
	switch last, _ := utf8.DecodeLastRuneInString(f.Unit); {
	case f.Points:
		number, after = 100*number, " pt"
	case f.Percent:
		number, after = 100*number, "%"
	case unicode.Is(unicode.Sc, last):
		before = f.Unit
	case f.Unit == "%":
		after = f.Unit
	case f.Unit != "":
		after = " " + f.Unit
	}
	digits := strconv.FormatFloat(math.Abs(number), 'f', *f.For([]Value{v}).Decimals, 64)
	if number < 0 && strings.Trim(digits, "0.") != "" {
		before = "-" + before
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil { // too large to write out
		return before + Real(math.Abs(number)).String() + after
	}
	return before + strings.TrimSuffix(humanize.Comma(n)+"."+fraction, ".") + after
}
