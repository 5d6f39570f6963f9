package vector

import (
	"math"
	"slices"

	"reckon/store/table"
)

// A Vector has a word for each row, and one for row 0. It does not change, and is safe for concurrent use.
type Vector struct {
	Domain // of the rows from 1 on
	// Name is set on a vector that is kept between queries. Two vectors of one name have the same words.
	Name string

	rows   int
	wide   []int64
	narrow narrowWords // in place of wide
}

// New returns the vector of the words, which it keeps. It sets that of row 0 to NULL. texts is nil unless kind is Text.
func New(kind Kind, words []int64, texts *Dictionary) *Vector {
	v := &Vector{Domain: Domain{Kind: kind, Texts: texts}, rows: len(words) - 1, wide: words}
	words[0] = v.Null()
	if kind != Int && kind != Mixed {
		v.Nullable = slices.Contains(words[1:], v.Null())
		return v
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, word := range words[1:] {
		n, isInt := word, word != Null
		if kind == Mixed {
			n, isInt = Unbox(word)
		}
		if isInt {
			low, high = min(low, n), max(high, n)
		} else if word == Null {
			v.Nullable = true
		}
	}
	if low <= high {
		v.Low, v.High = low, high
	}
	return v
}

// Rows returns the number of rows.
func (v *Vector) Rows() int { return v.rows }

// Bytes returns the memory that the words take, without any dictionary.
func (v *Vector) Bytes() int {
	if v.narrow != nil {
		return v.rows * v.narrow.width()
	}
	return 8 * v.rows
}

// Gather returns the words of some rows, in out.
func (v *Vector) Gather(rows []int32, out []int64) []int64 {
	out = out[:len(rows)]
	if v.narrow != nil {
		v.narrow.gather(rows, out)
		return out
	}
	words := v.wide
	for i, row := range rows {
		out[i] = words[row]
	}
	return out
}

// Span returns the words of len(scratch) rows from first on. They must not be changed.
func (v *Vector) Span(first int, scratch []int64) []int64 {
	if v.narrow == nil {
		return v.wide[first : first+len(scratch)]
	}
	v.narrow.span(first, scratch)
	return scratch
}

// Words returns all words, from that of row 0. They must not be changed.
func (v *Vector) Words() []int64 {
	if v.narrow == nil {
		return v.wide
	}
	return v.Span(0, make([]int64, v.rows+1))
}

// Take returns the vector of some rows. Its dictionary is never much longer than it is itself.
func (v *Vector) Take(rows []int32) *Vector {
	words := make([]int64, len(rows)+1)
	v.Gather(rows, words[1:])
	return Compact(v.Kind, words, v.Texts)
}

// Compact is like New, but where the words use little of a long dictionary, it makes a short one.
func Compact(kind Kind, words []int64, texts *Dictionary) *Vector {
	if kind != Text || texts.Len() < 8*len(words)+1024 {
		return New(kind, words, texts)
	}
	used := NewDictionary()
	for i, code := range words[1:] {
		if code != 0 {
			words[i+1] = used.Add(texts.Text(code))
		}
	}
	return New(Text, words, used)
}

// HasTwins reports whether an integer and a real in the vector are equal, though their words are not.
func (v *Vector) HasTwins() bool {
	if v.Kind != Mixed {
		return false
	}
	asReals := map[int64]bool{}
	for _, word := range v.wide {
		if n, isInt := Unbox(word); isInt {
			asReals[Word(float64(n))] = true
		}
	}
	return slices.ContainsFunc(v.wide, func(word int64) bool { return asReals[word] })
}

// A Builder makes a vector of values whose kinds are not known beforehand. The zero Builder is ready to use.
type Builder struct {
	words []int64
	kinds []Kind
	texts *Dictionary
	unfit bool
}

// Add appends a value.
func (b *Builder) Add(v table.Value) {
	kind, word := None, int64(Null)
	switch v.Kind() {
	case table.KindNull:
	case table.KindInt:
		kind, word = Int, v.Int()
		b.unfit = b.unfit || word == Null
	case table.KindReal:
		kind, word = Real, Word(v.Float())
	case table.KindText:
		if b.texts == nil {
			b.texts = NewDictionary()
		}
		kind, word = Text, b.texts.Add([]byte(v.String()))
	default:
		b.unfit = true
	}
	b.words, b.kinds = append(b.words, word), append(b.kinds, kind)
}

// Append appends the values of another builder.
func (b *Builder) Append(other *Builder) {
	b.unfit = b.unfit || other.unfit
	for i, word := range other.words {
		b.Add(Domain{Kind: other.kinds[i], Texts: other.texts}.Value(word))
	}
}

// Vector reports false if no kind holds all the values: for blobs, texts among numbers, and some huge integers.
func (b *Builder) Vector() (*Vector, bool) {
	var has [Text + 1]bool
	for _, kind := range b.kinds {
		has[kind] = true
	}
	kind := None
	switch {
	case b.unfit, has[Text] && (has[Int] || has[Real]):
		return nil, false
	case has[Text]:
		kind = Text
	case has[Int] && has[Real]:
		kind = Mixed
	case has[Real]:
		kind = Real
	case has[Int]:
		kind = Int
	}
	words := make([]int64, len(b.words)+1)
	for i, word := range b.words {
		switch {
		case kind == Text && b.kinds[i] == None:
			word = 0
		case kind == Mixed && b.kinds[i] == Int:
			if word <= -MaxBoxed || word >= MaxBoxed {
				return nil, false
			}
			word = Box(word)
		}
		words[i+1] = word
	}
	return New(kind, words, b.texts), true
}
