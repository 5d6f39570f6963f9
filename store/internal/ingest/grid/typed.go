package grid

import (
	"encoding/hex"
	"math"
	"strconv"
	"unicode/utf8"

	"reckon/store/internal/ingest/number"
)

// AppendFloat spells a real of so many bits as a cell.
func AppendFloat(text []byte, f float64, bits int) ([]byte, Kind) {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strconv.AppendFloat(text, f, 'g', -1, bits), Text
	case size >= number.MaxExact || size < 1e-6 && size != 0:
		return strconv.AppendFloat(text, f, 'e', -1, bits), Number
	}
	return strconv.AppendFloat(text, f, 'f', -1, bits), Number
}

// AppendBytes spells bytes as a cell: as they are if they are meant as text and are UTF-8, and otherwise as SQL spells a blob.
func AppendBytes(text, value []byte, isText bool) []byte {
	if isText && utf8.Valid(value) {
		return append(text, value...)
	}
	return append(hex.AppendEncode(append(text, "x'"...), value), '\'')
}
