package grid

import (
	"encoding/hex"
	"math"
	"strconv"
	"unicode/utf8"

	"reckon/store/internal/ingest/number"
)

// AppendFloat appends a float of 32 or 64 bits as a cell, and returns the cell's kind.
func AppendFloat(text []byte, f float64, bits int) ([]byte, Kind) {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strconv.AppendFloat(text, f, 'g', -1, bits), Text
	case size >= number.MaxExact || size < 1e-6 && size != 0:
		return strconv.AppendFloat(text, f, 'e', -1, bits), Number
	}
	return strconv.AppendFloat(text, f, 'f', -1, bits), Number
}

// AppendBytes appends bytes as a cell: as they are if they are meant as text and are UTF-8,
// and otherwise as a SQL blob, such as x'00ff'.
func AppendBytes(text, value []byte, isText bool) []byte {
	if isText && utf8.Valid(value) {
		return append(text, value...)
	}
	return append(hex.AppendEncode(append(text, "x'"...), value), '\'')
}
