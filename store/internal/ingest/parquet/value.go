package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
)

const (
	secondsPerDay = 24 * 60 * 60
	julian1970    = 2440588 // the Julian day of 1970-01-01
	maxScale      = 76
)

// appendValue appends the value of a leaf.
func (f *field) appendValue(text []byte, v parquet.Value) ([]byte, grid.Kind) {
	switch logical := f.logical.(type) {
	case *format.DateType:
		return date.Append(text, time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC()), grid.Text
	case *format.TimestampType:
		return date.Append(text, sinceEpoch(v.Int64(), logical.Unit)), grid.Text
	case *format.TimeType:
		return sinceEpoch(integer(v), logical.Unit).AppendFormat(text, "15:04:05.999999999"), grid.Text
	case *format.DecimalType:
		return appendDecimal(text, v, int(logical.Scale)), grid.Number
	case *format.Float16Type:
		return grid.AppendFloat(text, halfFloat(binary.LittleEndian.Uint16(v.ByteArray())), 64)
	case *format.UUIDType:
		b := v.ByteArray()
		return fmt.Appendf(text, "%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), grid.Text
	case *format.IntType:
		if !logical.IsSigned && v.Kind() == parquet.Int32 {
			return strconv.AppendUint(text, uint64(v.Uint32()), 10), grid.Number
		} else if !logical.IsSigned {
			return strconv.AppendUint(text, v.Uint64(), 10), grid.Number
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean()), grid.Text
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, integer(v), 10), grid.Number
	case parquet.Int96: // a timestamp as Spark and Hive write it
		n := v.Int96()
		seconds, nanoseconds := (int64(n[2])-julian1970)*secondsPerDay, int64(n[1])<<32|int64(n[0])
		return date.Append(text, time.Unix(seconds, nanoseconds).UTC()), grid.Text
	case parquet.Float:
		return grid.AppendFloat(text, float64(v.Float()), 32)
	case parquet.Double:
		return grid.AppendFloat(text, v.Double(), 64)
	}
	return grid.AppendBytes(text, v.ByteArray(), f.logical != nil || v.Kind() == parquet.ByteArray), grid.Text
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func sinceEpoch(n int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(n).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(n).UTC()
	}
	return time.Unix(0, n).UTC()
}

// halfFloat returns the value of a FLOAT16: a sign, five bits of exponent and ten of fraction.
func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&0x1f), float64(bits&0x3ff)/1024
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -14)
	case exponent < 0x1f:
		return sign * math.Ldexp(1+fraction, exponent-15)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

func appendDecimal(text []byte, v parquet.Value, scale int) []byte {
	n := big.NewInt(integer(v))
	if v.Kind() != parquet.Int32 && v.Kind() != parquet.Int64 {
		b := v.ByteArray() // big-endian two's complement
		n.SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	if scale <= 0 || scale > maxScale {
		text = n.Append(text, 10)
		if scale != 0 {
			text = fmt.Appendf(text, "e%+d", -scale)
		}
		return text
	}
	if n.Sign() < 0 {
		text = append(text, '-')
	}
	digits := n.Abs(n).String()
	digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
	return append(append(append(text, digits[:len(digits)-scale]...), '.'), digits[len(digits)-scale:]...)
}
