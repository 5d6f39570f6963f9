package vector

import (
	"bytes"
	"context"
	"hash/maphash"
	"slices"
	"sort"
	"sync/atomic"
)

// A Dictionary gives each distinct text a code, in the order in which they were added.
// Once nothing more is added, it is safe for concurrent use.
type Dictionary struct {
	// Name is set on a dictionary that is kept between queries. Two of one name have the same codes.
	Name string

	data  []byte
	ends  []int    // of each code's text in data
	slots []uint64 // a hash table: half of a text's hash, and then its code
	order atomic.Pointer[Order]
}

var textSeed = maphash.MakeSeed()

// NewDictionary returns an empty dictionary.
func NewDictionary() *Dictionary { return &Dictionary{ends: []int{0}, slots: make([]uint64, 16)} }

// Clone returns a copy to which more can be added.
func (d *Dictionary) Clone() *Dictionary {
	return &Dictionary{data: slices.Clip(d.data), ends: slices.Clip(d.ends), slots: slices.Clone(d.slots)}
}

// Len returns the number of texts, which is also the last code.
func (d *Dictionary) Len() int { return len(d.ends) - 1 }

// Bytes returns the memory that the dictionary takes, once it has its order too.
func (d *Dictionary) Bytes() int { return cap(d.data) + 8*cap(d.ends) + 8*len(d.slots) + 12*d.Len() }

// Text returns the text of a code other than 0. It must not be changed.
func (d *Dictionary) Text(code int64) []byte { return d.data[d.ends[code-1]:d.ends[code]] }

// Find returns the code of a text, or 0.
func (d *Dictionary) Find(text []byte) int64 {
	_, code := d.search(text, maphash.Bytes(textSeed, text)>>32)
	return code
}

// search returns the slot and the code of a text, or else a free slot for it and 0.
func (d *Dictionary) search(text []byte, hash uint64) (at uint64, code int64) {
	mask := uint64(len(d.slots) - 1)
	for at = hash & mask; d.slots[at] != 0; at = (at + 1) & mask {
		slot := d.slots[at]
		if code := int64(uint32(slot)); slot>>32 == hash && bytes.Equal(d.Text(code), text) {
			return at, code
		}
	}
	return at, 0
}

// Add returns the code of a text, which it adds if it is new.
func (d *Dictionary) Add(text []byte) int64 {
	hash := maphash.Bytes(textSeed, text) >> 32
	at, code := d.search(text, hash)
	if code != 0 {
		return code
	}
	d.data = append(Grow(d.data, len(text)), text...)
	d.ends = append(Grow(d.ends, 1), len(d.data))
	d.slots[at] = hash<<32 | uint64(d.Len())
	if 2*d.Len() > len(d.slots) {
		d.double()
	}
	return int64(d.Len())
}

// Grow makes room for more elements. It doubles a full slice, where append would copy a long one more often.
func Grow[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return slices.Grow(s, max(more, len(s)))
}

func (d *Dictionary) double() {
	slots := make([]uint64, 2*len(d.slots))
	mask := uint64(len(slots) - 1)
	for _, slot := range d.slots {
		if slot == 0 {
			continue
		}
		at := slot >> 32 & mask
		for slots[at] != 0 {
			at = (at + 1) & mask
		}
		slots[at] = slot
	}
	d.slots = slots
}

// AddAll adds the texts of another dictionary, and returns the new code for each of its codes.
func (d *Dictionary) AddAll(ctx context.Context, other *Dictionary) ([]int64, error) {
	codes := make([]int64, other.Len()+1)
	for code := 1; code < len(codes); code++ {
		if code%checkEvery == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		codes[code] = d.Add(other.Text(int64(code)))
	}
	return codes, nil
}

// checkEvery is after how many steps a long loop looks for a cancellation.
const checkEvery = 1 << 14

// An Order is that of a dictionary's texts, by their bytes.
type Order struct {
	// Ranks has twice the place of each code's text, and Null for code 0. The odd ranks are for texts in between.
	Ranks  []int64
	sorted []int32
	texts  *Dictionary
}

// Order sorts the texts at the first call.
func (d *Dictionary) Order(ctx context.Context) (*Order, error) {
	if known := d.order.Load(); known != nil {
		return known, nil
	}
	o := &Order{Ranks: make([]int64, d.Len()+1), sorted: Sequence(d.Len()), texts: d}
	steps, stopped := 0, false
	slices.SortFunc(o.sorted, func(a, b int32) int {
		steps++
		stopped = stopped || steps%checkEvery == 0 && ctx.Err() != nil
		if stopped { // with all texts equal, the sort soon ends
			return 0
		}
		return bytes.Compare(d.Text(int64(a)), d.Text(int64(b)))
	})
	if stopped {
		return nil, context.Cause(ctx)
	}
	o.Ranks[0] = Null
	for place, code := range o.sorted {
		o.Ranks[code] = 2 * int64(place)
	}
	d.order.Store(o)
	return o, nil
}

// Rank returns the rank of any text.
func (o *Order) Rank(text []byte) int64 {
	place, found := sort.Find(len(o.sorted), func(i int) int {
		return bytes.Compare(text, o.texts.Text(int64(o.sorted[i])))
	})
	if found {
		return 2 * int64(place)
	}
	return 2*int64(place) - 1
}
