package vector

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reckon/store/table"
)

// makers give random values for vectors of each kind, and of each width.
var makers = []func(r *rand.Rand) table.Value{
	func(r *rand.Rand) table.Value { return table.Int(r.Int64N(255) - 100) },
	func(r *rand.Rand) table.Value { return table.Int(r.Int64N(9000)) },
	func(r *rand.Rand) table.Value { return table.Int(r.Int64N(300) << 22) },
	func(r *rand.Rand) table.Value { return table.Int([]int64{math.MinInt64, -1, 0, Null - 1}[r.IntN(4)]) },
	func(r *rand.Rand) table.Value {
		return table.Real([]float64{math.Inf(-1), -1.5, 0, 1e-320, math.Inf(1)}[r.IntN(5)])
	},
	func(r *rand.Rand) table.Value {
		return []table.Value{table.Int(1 - MaxBoxed), table.Real(-0.5), table.Int(0), table.Int(MaxBoxed - 1)}[r.IntN(4)]
	},
	func(r *rand.Rand) table.Value { return table.Text(fmt.Sprint(r.IntN(5000))[1:]) },
	func(*rand.Rand) table.Value { return table.Value{} },
}

// random returns a vector, and its values from row 0 on.
func random(t *testing.T, r *rand.Rand, rows int) (*Vector, []table.Value) {
	maker, values := makers[r.IntN(len(makers))], make([]table.Value, rows+1)
	var b Builder
	for row := 1; row <= rows; row++ {
		if r.IntN(10) > 0 {
			values[row] = maker(r)
		}
		b.Add(values[row])
	}
	v, ok := b.Vector()
	if !ok {
		t.Fatal("the values were refused")
	}
	v = v.Narrowed()
	for row, word := range v.Words() {
		if v.Value(word) != values[row] {
			t.Fatalf("%v reads back as %v", values[row], v.Value(word))
		}
	}
	return v, values
}

// The texts differ in one byte, or only in their length, on both sides of what lies whole in a slot.
func TestADictionaryTellsSimilarTextsApart(t *testing.T) {
	var texts [][]byte
	for length := range 2 * maxShort {
		texts = append(texts, make([]byte, length))
		for at := range length {
			texts = append(texts, slices.Replace(make([]byte, length), at, at+1, 0xff))
		}
	}
	d := NewDictionary()
	for i, text := range texts {
		if d.Find(text) != 0 || d.Add(text) != int64(i+1) {
			t.Fatalf("%x was taken for another text", text)
		}
	}
	for i, text := range texts {
		if code := d.Find(text); code != int64(i+1) || !slices.Equal(d.Text(code), text) {
			t.Errorf("%x has the code %d, want %d", text, code, i+1)
		}
	}
}

func TestNumberingAgreesWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	const rows = 6000
	for range 60 {
		var domains []Domain
		var known, later [][]int64
		keys := make([][3]table.Value, rows)
		for column := range 1 + r.IntN(3) {
			v, values := random(t, r, rows)
			// The domain is that of the first half alone, so that other words lie outside it.
			half := New(v.Kind, slices.Clone(v.Words()[:rows/2+1]), v.Texts)
			domains = append(domains, half.Domain)
			known, later = append(known, half.Words()[1:]), append(later, v.Words()[1:])
			for row := range keys {
				keys[row][column] = values[row+1]
			}
		}
		n, added, found := NewNumbering(domains, r.IntN(2)*rows), make([]int32, rows/2), make([]int32, rows)
		scratch := make([]int64, rows*n.Width())
		n.Add(known, added, scratch)
		n.Find(later, found, scratch)
		want, last := map[[3]table.Value]int32{}, len(domains)-1
		words := n.Words(last)
		for row, key := range keys {
			if row < rows/2 && want[key] == 0 {
				want[key] = int32(len(want) + 1)
			}
			isAddedWell := row >= rows/2 || added[row] == want[key] && words[added[row]] == known[last][row]
			if found[row] != want[key] || !isAddedWell {
				t.Fatalf("%v in row %d has the number %d, want %d", key, row, found[row], want[key])
			}
		}
	}
}

func TestSortAndLeadingAgreeWithAPlainSort(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range 100 {
		rows, d := 1+r.IntN(3000), Direction{r.IntN(2) == 0, r.IntN(2) == 0}
		v, values := random(t, r, rows)
		compare := func(a, b int32) int {
			x, y := values[a], values[b]
			if x.IsNull() || y.IsNull() {
				return x.Compare(y) * (1 - 2*One(d.NullsLast))
			}
			return x.Compare(y) * (1 - 2*One(d.Descending))
		}
		want := slices.SortedStableFunc(slices.Values(Sequence(rows)), compare)
		key, errKeys := v.SortKeys(t.Context(), d)
		got, errSort := Sort(t.Context(), rows, [][]uint64{key})
		place := 1 + r.IntN(min(rows, 40))
		before, level, errLeading := v.Leading(t.Context(), place, d)
		if err := cmp.Or(errKeys, errSort, errLeading); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%+v: the rows are in another order: %v", d, err)
		}
		side := func(sign int) []int32 {
			return slices.DeleteFunc(Sequence(rows), func(row int32) bool { return compare(row, want[place-1]) != sign })
		}
		if !slices.Equal(before, side(-1)) || !slices.Equal(level, side(0)) {
			t.Fatalf("%+v: other rows lead up to place %d", d, place)
		}
	}
}
