package vector

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/maphash"
	"math"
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
	ends  []int  // of each code's text in data
	slots []slot // a hash table
	order atomic.Pointer[Order]
}

// A slot holds the code of a text, or else 0. A short text lies whole in it, so that finding one reads nothing else.
type slot struct {
	head uint64 // the first bytes of a short text, or the hash of a long one
	tail uint32 // the length of a short text and its last bytes, or else long
	code uint32
}

const (
	maxShort = 11 // bytes, which is enough for a day
	long     = math.MaxUint32
)

// slotOf returns the slot of a text, without its code.
func slotOf(text []byte) slot {
	switch n, order := len(text), binary.LittleEndian; {
	case n > maxShort:
		return slot{head: maphash.Bytes(textSeed, text), tail: long}
	case n >= 8:
		return slot{head: order.Uint64(text), tail: order.Uint32(text[n-4:])&^0xff | uint32(n)}
	case n >= 4:
		return slot{head: uint64(order.Uint32(text)) | uint64(order.Uint32(text[n-4:]))<<32, tail: uint32(n)}
	case n > 0:
		return slot{head: uint64(text[0]) | uint64(text[n/2])<<8 | uint64(text[n-1])<<16, tail: uint32(n)}
	default:
		return slot{}
	}
}

func (s slot) hash() uint64 { return mix(mix(keySeed^s.head) ^ uint64(s.tail)) }

var textSeed = maphash.MakeSeed()

// NewDictionary returns an empty dictionary.
func NewDictionary() *Dictionary { return &Dictionary{ends: []int{0}, slots: make([]slot, 16)} }

// Clone returns a copy to which more can be added.
func (d *Dictionary) Clone() *Dictionary {
	return &Dictionary{data: slices.Clip(d.data), ends: slices.Clip(d.ends), slots: slices.Clone(d.slots)}
}

// Len returns the number of texts, which is also the last code.
func (d *Dictionary) Len() int { return len(d.ends) - 1 }

// Bytes returns the memory that the dictionary takes, once it has its order too.
func (d *Dictionary) Bytes() int { return cap(d.data) + 8*cap(d.ends) + 16*len(d.slots) + 12*d.Len() }

// Text returns the text of a code other than 0. It must not be changed.
func (d *Dictionary) Text(code int64) []byte { return d.data[d.ends[code-1]:d.ends[code]] }

// Find returns the code of a text, or 0.
func (d *Dictionary) Find(text []byte) int64 { return int64(d.search(text, slotOf(text)).code) }

// search returns the slot that has a text, or else a free one for it.
func (d *Dictionary) search(text []byte, sought slot) *slot {
	mask := uint64(len(d.slots) - 1)
	for at := sought.hash() & mask; ; at = (at + 1) & mask {
		s := &d.slots[at]
		isAlike := s.head == sought.head && s.tail == sought.tail
		if s.code == 0 || isAlike && (s.tail != long || bytes.Equal(d.Text(int64(s.code)), text)) {
			return s
		}
	}
}

// Add returns the code of a text, which it adds if it is new.
func (d *Dictionary) Add(text []byte) int64 {
	sought := slotOf(text)
	s := d.search(text, sought)
	if s.code != 0 {
		return int64(s.code)
	}
	d.data = append(Grow(d.data, len(text)), text...)
	d.ends = append(Grow(d.ends, 1), len(d.data))
	*s = slot{sought.head, sought.tail, uint32(d.Len())}
	// A small table is kept nearly empty, since each further step of a search is hard for the processor to predict.
	if filled := d.Len(); 8*filled > 5*len(d.slots) || 8*filled > len(d.slots) && len(d.slots) < 1<<14 {
		d.double()
	}
	return int64(d.Len())
}

// Zeros is like make, for a table that is read before it is written.
// New memory costs a second fault for each page that is.
func Zeros[T any](count int) []T {
	zeros := make([]T, count)
	clear(zeros)
	return zeros
}

// Grow makes room for more elements. It doubles a full slice, where append would copy a long one more often.
func Grow[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return slices.Grow(s, max(more, len(s)))
}

func (d *Dictionary) double() {
	slots := Zeros[slot](2 * len(d.slots))
	mask := uint64(len(slots) - 1)
	for _, s := range d.slots {
		if s.code == 0 {
			continue
		}
		at := s.hash() & mask
		for slots[at].code != 0 {
			at = (at + 1) & mask
		}
		slots[at] = s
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
