// Package vector owns typed arrays of values, and the ways to number and to sort them. It knows no SQL.
//
// Each value is one int64, a word, whose meaning is given by a Domain. Rows, codes and numbers all count
// from 1. That leaves 0 for none: row 0 is the row that an outer join did not find, and code 0 is NULL.
package vector

import (
	"bytes"
	"cmp"
	"math"

	"reckon/store/table"
)

// A Kind says how words stand for values.
type Kind uint8

// The kinds.
const (
	None  Kind = iota // every word is Null
	Int               // the integer itself
	Real              // the bits of a float64, never those of -0
	Mixed             // as Real, or else an integer from Box
	Text              // a code in a dictionary
)

// Null is NULL in every kind but Text. Read as a real it is a NaN, so it spreads through arithmetic.
const Null = math.MaxInt64

// MaxBoxed is the size below which an integer can stand among reals.
const MaxBoxed = 1 << 50

// Box returns the word of an integer among reals. It is the bits of a NaN, which no real has.
func Box(n int64) int64 { return n - MaxBoxed }

// Unbox returns the integer in a Mixed word, and whether it has one.
func Unbox(word int64) (int64, bool) { return word + MaxBoxed, uint64(word+2*MaxBoxed) < 2*MaxBoxed }

// Float returns the real in a word.
func Float(word int64) float64 { return math.Float64frombits(uint64(word)) }

// MixedFloat returns the number in a Mixed word, as a real.
func MixedFloat(word int64) float64 {
	if n, isInt := Unbox(word); isInt {
		return float64(n)
	}
	return Float(word)
}

// Word returns the word of a real. As in SQLite, NaN is NULL.
func Word(f float64) int64 {
	if math.IsNaN(f) {
		return Null
	}
	return int64(math.Float64bits(f + 0)) // adding zero turns -0 into 0
}

// Ascending returns, for the word of a real, an integer that sorts as the real does. Null stays as it is.
func Ascending(word int64) int64 { return word ^ int64(uint64(word>>63)>>1) }

// A Domain says what some words mean, and which may occur.
type Domain struct {
	Kind      Kind
	Nullable  bool
	Low, High int64       // no integer lies outside them
	Texts     *Dictionary // of a Text
}

// Null returns the word for NULL.
func (d Domain) Null() int64 {
	if d.Kind == Text {
		return 0
	}
	return Null
}

// IsWhole reports whether all values are integers or NULL.
func (d Domain) IsWhole() bool { return d.Kind <= Int }

// Largest returns a size that no integer passes.
func (d Domain) Largest() float64 { return max(math.Abs(float64(d.Low)), math.Abs(float64(d.High))) }

// Value returns what a word stands for.
func (d Domain) Value(word int64) table.Value {
	n, isBoxed := Unbox(word)
	switch {
	case word == d.Null():
		return table.Value{}
	case d.Kind == Int:
		return table.Int(word)
	case d.Kind == Text:
		return table.Text(string(d.Texts.Text(word)))
	case isBoxed:
		return table.Int(n)
	default:
		return table.Real(Float(word))
	}
}

// Comparer returns the function that orders words other than NULL as SQLite orders their values.
func (d Domain) Comparer() func(a, b int64) int {
	switch d.Kind {
	case Text:
		return func(a, b int64) int {
			if a == b {
				return 0
			}
			return bytes.Compare(d.Texts.Text(a), d.Texts.Text(b))
		}
	case Real, Mixed:
		return func(a, b int64) int { return cmp.Compare(MixedFloat(a), MixedFloat(b)) }
	default:
		return cmp.Compare[int64]
	}
}
