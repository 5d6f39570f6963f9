package vector

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A Numbering gives each distinct key a number, in the order in which they were added. A key is a word from
// each of some domains, and NULL is a value like any other. Groups, joins and DISTINCT all rest on it.
// Once nothing more is added, it is safe for concurrent use.
type Numbering struct {
	fields []field
	width  int     // words in a packed key
	keys   []int64 // packed, by their numbers
	count  int32

	// slots hold numbers. Where there are few possible keys, each has its own slot. Otherwise they are a hash table.
	slots  []int32
	direct bool
}

// A field is the place of one domain in a packed key.
type field struct {
	Domain
	word  int
	shift uint
	base  int64  // a word is held as its distance from here, and NULL as 0
	size  uint64 // of those distances, or 0 where the word is held as it is
}

const packedBits = 62

var keySeed = rand.Uint64()

// NewNumbering returns an empty numbering, which is likely to be asked about so many keys.
func NewNumbering(domains []Domain, lookups int) *Numbering {
	n := &Numbering{width: 1}
	used, possible := 0, uint64(1)
	for _, d := range domains {
		f, needed := field{Domain: d}, 64
		switch span := uint64(d.High - d.Low); {
		case d.Kind == Text:
			f.size = uint64(d.Texts.Len()) + 1
		case d.IsWhole() && span < 1<<(packedBits-1):
			f.base, f.size = d.Low-1, span+2
		}
		if f.size != 0 {
			needed = bits.Len64(f.size)
		}
		if used > 0 && used+needed > packedBits {
			n.width, used = n.width+1, 0
		}
		f.word, f.shift = n.width-1, uint(used)
		n.fields, used, possible = append(n.fields, f), used+needed, f.size<<f.shift
	}
	n.keys = make([]int64, n.width)
	n.direct = n.width == 1 && possible != 0 && possible <= uint64(4*lookups+1024)
	if !n.direct {
		possible = 1024
	}
	n.slots = make([]int32, possible)
	return n
}

// Len returns how many keys there are, which is also the last number.
func (n *Numbering) Len() int { return int(n.count) }

// Bytes returns the memory that the numbering takes.
func (n *Numbering) Bytes() int { return 8*cap(n.keys) + 4*len(n.slots) }

// Width returns how many words of scratch space Add and Find need for each key.
func (n *Numbering) Width() int { return n.width }

// pack puts the words of each key side by side. A word outside its domain gives a key that no other equals.
func (n *Numbering) pack(columns [][]int64, packed []int64) {
	if len(n.fields) == 0 {
		clear(packed)
	}
	for c, f := range n.fields {
		at, step := f.word, n.width
		if f.size == 0 {
			for _, word := range columns[c] {
				packed[at] = word
				at += step
			}
			continue
		}
		base, null, last, shift := f.base, f.Null(), f.size-1, f.shift&63
		earlier := int64(-1) // keeps what other fields have put in the word
		if shift == 0 {
			earlier = 0
		}
		for _, word := range columns[c] {
			distance := word - base
			part := distance << shift
			if uint64(distance-1) >= last {
				part = -1
			}
			if word == null {
				part = 0
			}
			packed[at] = packed[at]&earlier | part
			at += step
		}
	}
}

// Add sets each of numbers to that of a key, which it adds if it is new. columns has a list of words for each domain.
func (n *Numbering) Add(columns [][]int64, numbers []int32, scratch []int64) {
	packed := scratch[:len(numbers)*n.width]
	n.pack(columns, packed)
	n.addPacked(packed, numbers)
}

func (n *Numbering) addPacked(packed []int64, numbers []int32) {
	if n.direct {
		slots := n.slots
		for i, key := range packed {
			if slots[key] == 0 {
				n.count++
				slots[key], n.keys = n.count, append(Grow(n.keys, 1), key)
			}
			numbers[i] = slots[key]
		}
		return
	}
	for i := range numbers {
		key := packed[i*n.width:][:n.width]
		slot := n.slotOf(key)
		numbers[i] = *slot
		if *slot != 0 {
			continue
		}
		n.count++
		*slot, numbers[i], n.keys = n.count, n.count, append(Grow(n.keys, n.width), key...)
		if 2*int(n.count) > len(n.slots) {
			n.enlarge()
		}
	}
}

// Find is like Add, but gives 0 for a key that is new. Its words may lie outside the domains.
func (n *Numbering) Find(columns [][]int64, numbers []int32, scratch []int64) {
	packed := scratch[:len(numbers)*n.width]
	n.pack(columns, packed)
	if !n.direct {
		for i := range numbers {
			numbers[i] = *n.slotOf(packed[i*n.width:][:n.width])
		}
		return
	}
	slots := n.slots
	for i, key := range packed {
		numbers[i] = 0
		if uint64(key) < uint64(len(slots)) {
			numbers[i] = slots[key]
		}
	}
}

func hashOf(key []int64) uint64 {
	hash := keySeed
	for _, word := range key {
		high, low := bits.Mul64(hash^uint64(word), 0x9e3779b97f4a7c15)
		high, low = bits.Mul64(high^low, 0xd6e8feb86659fd93)
		hash = high ^ low
	}
	return hash
}

// slotOf returns the slot of the hash table that has a packed key, or else a free one for it.
func (n *Numbering) slotOf(key []int64) *int32 {
	mask := uint64(len(n.slots) - 1)
	for at := hashOf(key) & mask; ; at = (at + 1) & mask {
		slot := &n.slots[at]
		if *slot == 0 {
			return slot
		}
		held := n.keys[int(*slot)*len(key):]
		if held[0] == key[0] && (len(key) == 1 || slices.Equal(held[:len(key)], key)) {
			return slot
		}
	}
}

func (n *Numbering) enlarge() {
	n.slots = make([]int32, 4*len(n.slots))
	mask := uint64(len(n.slots) - 1)
	for number := int32(1); number <= n.count; number++ {
		at := hashOf(n.keys[int(number)*n.width:][:n.width]) & mask
		for n.slots[at] != 0 {
			at = (at + 1) & mask
		}
		n.slots[at] = number
	}
}

// AddFrom is like Add for the keys of another numbering of the same domains, from the number first on.
func (n *Numbering) AddFrom(other *Numbering, first int, numbers []int32) {
	n.addPacked(other.keys[first*n.width:][:len(numbers)*n.width], numbers)
}

// Words returns the word that each key has in one of the domains, by their numbers. That for number 0 is NULL.
func (n *Numbering) Words(domain int) []int64 {
	f := n.fields[domain]
	words, null := make([]int64, n.count+1), f.Null()
	mask := int64(1)<<bits.Len64(f.size) - 1
	for number := range words {
		words[number] = n.keys[number*n.width+f.word]
		if f.size != 0 {
			words[number] = widen(words[number]>>f.shift&mask, f.base, null)
		}
	}
	words[0] = null
	return words
}

// Vector is like Words, but returns a vector.
func (n *Numbering) Vector(domain int) *Vector {
	return Compact(n.fields[domain].Kind, n.Words(domain), n.fields[domain].Texts)
}

// Domain returns one of the domains.
func (n *Numbering) Domain(domain int) Domain { return n.fields[domain].Domain }

// Most returns a bound on the numbers.
func (n *Numbering) Most() int {
	if n.direct {
		return len(n.slots)
	}
	return math.MaxInt32
}
