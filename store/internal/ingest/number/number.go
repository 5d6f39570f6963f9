// Package number reads numbers as people write them: with thousands marks,
// decimal commas, currencies, percent signs and accountants' negatives.
package number

import (
	"bytes"
	"math"
	"strconv"
)

// Style is the mark that sets off decimals.
type Style uint8

// The styles.
const (
	Point Style = iota // 1,234.5
	Comma              // 1.234,5
)

// MaxExact is the size up to which a float64 holds every integer.
const MaxExact = 1 << 53

// A Number is the value of a cell.
type Number struct {
	Real     float64
	Int      int64 // if Whole
	Decimals int   // the place of the last digit written: 2 for 1.50, 3 for 1.5%
	Whole    bool
	Code     bool // more likely a name than an amount: 007, 12E3, +4930123456 or Huge
	Huge     bool // an integer past int64, which Real only comes near

	Scientific bool // written with an exponent
}

var powers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Plain reads the common case quickly: up to 15 digits with no leading zero,
// perhaps with a minus and a point. The value is Scale(digits, decimals).
func Plain(cell []byte) (digits int64, decimals int, ok bool) {
	negative := len(cell) > 0 && cell[0] == '-'
	if negative {
		cell = cell[1:]
	}
	if len(cell) == 0 || len(cell) >= len(powers) || cell[0] == '0' && len(cell) > 1 && cell[1] != '.' {
		return 0, 0, false
	}
	for i, b := range cell {
		switch {
		case isDigit(b):
			digits = digits*10 + int64(b-'0')
		case b == '.' && decimals == 0 && i > 0 && i < len(cell)-1:
			decimals = len(cell) - 1 - i
		default:
			return 0, 0, false
		}
	}
	if negative {
		digits = -digits
	}
	return digits, decimals, true
}

// Scale returns the float64 nearest to what Plain read. Both operands are exact, so it rounds once.
func Scale(digits int64, decimals int) float64 { return float64(digits) / powers[decimals] }

// Parse reads a cell in one style.
func Parse(cell []byte, style Style) (Number, bool) {
	s, ok := Split(cell)
	if !ok {
		return Number{}, false
	}
	return s.Read(style)
}

// Is reports whether a cell is a number in either style.
func Is(cell []byte) bool {
	_, point := Parse(cell, Point)
	_, comma := Parse(cell, Comma)
	return point || comma
}

// Read returns the value of a spelling, if it fits the style.
func (s Spelling) Read(style Style) (Number, bool) {
	var buffer [maxLength + 8]byte
	digits, rest, ok := wholePart(append(buffer[:0], '+'), s.figure, style)
	if !ok {
		return Number{}, false
	}
	var n Number
	whole := len(digits) - 1
	isZeroPadded := whole > 1 && digits[1] == '0' && !s.isPaddedAmount(whole, rest)
	isPhoneNumber := s.plus && s.Unit == "" && whole >= 8 && len(rest) == 0
	n.Code = isZeroPadded || isPhoneNumber
	if len(rest) > 0 && rest[0] == ".,"[style] {
		n.Decimals = countDigits(rest[1:])
		if n.Decimals == 0 && whole == 0 {
			return Number{}, false
		}
		digits, rest = append(digits, rest[1:1+n.Decimals]...), rest[1+n.Decimals:]
	}
	n.Scientific = len(rest) > 0
	if n.Scientific {
		if rest[0]|0x20 != 'e' || len(rest) > len("e+308") || len(digits) == 1 {
			return Number{}, false
		}
		exponent, err := strconv.Atoi(string(rest[1:]))
		if err != nil {
			return Number{}, false
		}
		n.Code = n.Code || n.Decimals == 0 && isDigit(rest[1])
		n.Decimals -= exponent
	}
	if s.Unit == Percent {
		n.Decimals += 2
	}
	if s.negative {
		digits[0] = '-'
	}
	return n.withValue(digits)
}

// isPaddedAmount reports whether zeros before so many whole digits fill a fixed width, as in +0001900,00.
// The codes 007, 01.11 and 0101.21 have no sign, no unit and no comma, and are short.
func (s Spelling) isPaddedAmount(whole int, rest []byte) bool {
	const longestCode = 5
	if len(rest) == 0 || rest[0] != '.' && rest[0] != ',' {
		return false
	}
	return s.plus || s.negative || s.Side != Unmarked || s.Unit != "" || rest[0] == ',' || whole > longestCode
}

// withValue sets the value to digits, which has a sign, over ten to the n.Decimals.
func (n Number) withValue(digits []byte) (Number, bool) {
	places := n.Decimals
	for places > 0 && len(digits) > 2 && digits[len(digits)-1] == '0' {
		digits, places = digits[:len(digits)-1], places-1
	}
	if places == 0 && !n.Scientific {
		var err error
		n.Int, err = strconv.ParseInt(string(digits), 10, 64)
		if err == nil {
			n.Real, n.Whole = float64(n.Int), true
			return n, true
		}
		n.Code, n.Huge = true, true
	}
	if places > 0 && places < len(powers) && len(digits) <= len(powers) { // as in Scale, both operands are exact
		var value int64
		for _, digit := range digits[1:] {
			value = value*10 + int64(digit-'0')
		}
		if digits[0] == '-' {
			value = -value
		}
		n.Real, n.Whole = Scale(value, places), value == 0
		return n, true
	}
	zero := len(bytes.TrimLeft(digits[1:], "0")) == 0
	var err error
	n.Real, err = strconv.ParseFloat(string(strconv.AppendInt(append(digits, 'e'), int64(-places), 10)), 64)
	n.Whole = zero || places <= 0 && math.Abs(n.Real) < MaxExact
	if n.Whole {
		n.Int = int64(n.Real)
	}
	return n, err == nil && (zero || n.Real != 0)
}

// wholePart appends the digits before the decimals. Thousands marks must be of
// one kind and in their places: 1,234,567, or 12,34,567 as in India.
func wholePart(digits, figure []byte, style Style) (all, rest []byte, ok bool) {
	first := countDigits(figure)
	digits, rest = append(digits, figure[:first]...), figure[first:]
	mark := thousandsMark(rest, style)
	if mark == 0 {
		return digits, rest, true
	}
	pairs, triples := 0, 0
	for thousandsMark(rest, style) == mark {
		rest = rest[markSize(rest):]
		size := countDigits(rest)
		switch {
		case size == 3:
			triples++
		case size == 2 && triples == 0 && mark == ',':
			pairs++
		default:
			return nil, nil, false
		}
		digits, rest = append(digits, rest[:size]...), rest[size:]
	}
	ok = pairs == 0 && first <= 3 || triples == 1 && first <= 2
	return digits, rest, ok && first > 0 && figure[0] != '0'
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func countDigits(text []byte) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}
