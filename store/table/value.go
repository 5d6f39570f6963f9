package table

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Kind is what a Value holds.
type Kind uint8

// The kinds of value. A decimal is an exact number from a warehouse, kept as its digits.
const (
	KindNull Kind = iota
	KindInt
	KindReal
	KindDecimal
	KindText
	KindBlob
)

// realDigits is how many significant digits a real is shown with: as many as
// survive any trip through a float64, so that 0.1 + 0.2 reads 0.3.
const realDigits = 15

// A Value is one cell. The zero Value is NULL. Values can be map keys.
type Value struct {
	kind Kind
	bits uint64
	text string
}

// Int returns an integer.
func Int(n int64) Value { return Value{kind: KindInt, bits: uint64(n)} }

// Real returns a real. As in SQLite, NaN is NULL.
func Real(f float64) Value {
	if math.IsNaN(f) {
		return Value{}
	}
	return Value{kind: KindReal, bits: math.Float64bits(f + 0)} // adding zero turns -0 into 0
}

// Decimal returns the exact number with these digits, such as "12.50".
func Decimal(digits string) Value {
	f, _ := strconv.ParseFloat(digits, 64) // only the approximation behind Float
	return Value{kind: KindDecimal, bits: math.Float64bits(f), text: digits}
}

// Text returns a text or a date.
func Text(s string) Value { return Value{kind: KindText, text: s} }

// Blob returns a copy of b.
func Blob(b []byte) Value { return Value{kind: KindBlob, text: string(b)} }

// Kind reports what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.kind == KindNull }

// IsNumber reports whether v is an integer, a real or a decimal.
func (v Value) IsNumber() bool { return v.kind >= KindInt && v.kind <= KindDecimal }

// Int returns the integer that v holds. Any other number is cut toward zero.
func (v Value) Int() int64 {
	if v.kind == KindInt {
		return int64(v.bits)
	}
	return int64(v.Float())
}

// Float returns the nearest float64 to a number, and 0 for anything else.
func (v Value) Float() float64 {
	if v.kind == KindInt {
		return float64(int64(v.bits))
	}
	return math.Float64frombits(v.bits)
}

// String formats v as results do. NULL is the empty string.
func (v Value) String() string {
	switch v.kind {
	case KindInt:
		return strconv.FormatInt(v.Int(), 10)
	case KindReal:
		return formatReal(v.Float())
	case KindBlob:
		return "x'" + hex.EncodeToString([]byte(v.text)) + "'"
	default:
		return v.text
	}
}

func formatReal(f float64) string {
	if math.IsInf(f, 0) {
		return strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+") + "inity"
	}
	if math.Abs(f) > 1.79769313486231e308 { // rounded up, it would read back as infinite
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
	if size := math.Abs(f); size >= 1e-6 && size < 1e-4 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', realDigits-1, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return strconv.FormatFloat(f, 'g', realDigits, 64)
}

// MarshalJSON writes a number as a JSON number only where every reader keeps its digits.
func (v Value) MarshalJSON() ([]byte, error) {
	var plain bool
	switch v.kind {
	case KindNull:
		return []byte("null"), nil
	case KindInt:
		plain = v.Int() >= -1<<53 && v.Int() <= 1<<53
	case KindReal:
		plain = !math.IsInf(v.Float(), 0)
	case KindDecimal:
		plain = len(strings.Trim(strings.Replace(v.text, ".", "", 1), "-0")) <= realDigits
	}
	if plain {
		return []byte(v.String()), nil
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v.String())
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

// UnmarshalJSON reads null, a number or a string. Anything else becomes its JSON text.
func (v *Value) UnmarshalJSON(data []byte) error {
	text := string(data)
	n, intErr := strconv.ParseInt(text, 10, 64)
	f, realErr := strconv.ParseFloat(text, 64)
	switch {
	case intErr == nil:
		*v = Int(n)
	case realErr == nil:
		*v = Real(f)
	case text == "null":
		*v = Value{}
	case strings.HasPrefix(text, `"`):
		v.kind, v.bits = KindText, 0
		return json.Unmarshal(data, &v.text)
	default:
		*v = Text(text)
	}
	return nil
}

// Compare orders values as SQLite does: NULL, then numbers, then texts by their bytes, then blobs.
func (v Value) Compare(w Value) int {
	switch {
	case v.kind == KindInt && w.kind == KindInt:
		return cmp.Compare(v.Int(), w.Int())
	case v.IsNumber() && w.IsNumber():
		return cmp.Compare(v.Float(), w.Float())
	case v.kind != w.kind:
		return cmp.Compare(v.kind, w.kind)
	default:
		return strings.Compare(v.text, w.text)
	}
}
