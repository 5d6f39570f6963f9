package vector

import "math"

// narrowWords hold integers or codes in fewer bytes than a word has.
type narrowWords interface {
	gather(rows []int32, out []int64)
	span(first int, out []int64)
	width() int
}

// offsets hold each word as its distance from base, and NULL as 0.
type offsets[T uint8 | uint16 | uint32] struct {
	values     []T
	base, null int64
	bytes      int
	hasNull    bool // in a row other than 0
}

// Narrowed returns the same vector in as little memory as its range allows.
func (v *Vector) Narrowed() *Vector {
	base, count := v.Low-1, uint64(v.High-v.Low)
	if v.Kind == Text {
		base, count = 0, uint64(v.Texts.Len())
	}
	narrowed := &Vector{Domain: v.Domain, rows: v.rows}
	switch {
	case v.Kind != Int && v.Kind != Text, count >= math.MaxUint32:
		return v
	case count < math.MaxUint8:
		narrowed.narrow = offsetsOf[uint8](v, base, 1)
	case count < math.MaxUint16:
		narrowed.narrow = offsetsOf[uint16](v, base, 2)
	default:
		narrowed.narrow = offsetsOf[uint32](v, base, 4)
	}
	return narrowed
}

func offsetsOf[T uint8 | uint16 | uint32](v *Vector, base int64, bytes int) *offsets[T] {
	values, null := make([]T, len(v.wide)), v.Null()
	for i, word := range v.wide {
		if word != null {
			values[i] = T(word - base)
		}
	}
	return &offsets[T]{values, base, null, bytes, v.Nullable}
}

func (o *offsets[T]) width() int { return o.bytes }

func (o *offsets[T]) gather(rows []int32, out []int64) {
	values, base, null := o.values, o.base, o.null
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = widen(int64(values[row]), base, null)
	}
}

func (o *offsets[T]) span(first int, out []int64) {
	values, base, null := o.values[first:][:len(out)], o.base, o.null
	if first > 0 && !o.hasNull {
		for i, offset := range values {
			out[i] = base + int64(offset)
		}
		return
	}
	for i, offset := range values {
		out[i] = widen(int64(offset), base, null)
	}
}

func widen(offset, base, null int64) int64 {
	word := base + offset
	if offset == 0 {
		word = null
	}
	return word
}
