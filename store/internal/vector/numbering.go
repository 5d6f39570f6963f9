package vector

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A Numbering gives each distinct key a number, in the order in which they were added. A key is a word from
// each of some domains, and NULL is a value like any other. Groups, joins and DISTINCT all rest on it.
// Once nothing more is added, it is safe for concurrent use.
type Numbering struct {
	fields []field
	width  int     // words in a packed key
	keys   []int64 // packed, by their numbers
	count  int32

	// Where there are few possible keys, each has its own place in firsts, and nothing else is needed. Otherwise
	// firsts goes by one part of the key, the lead, and holds the first key with that part: often the only one, as
	// with an id beside a name. All other keys are in the hash table.
	firsts    []int32
	direct    bool
	lead      field
	slots     []int32
	unslotted int // keys that are in firsts
}

// A field is the place of one domain in a packed key.
type field struct {
	Domain
	word  int
	shift uint
	mask  int64
	base  int64  // a word is held as its distance from here, and NULL as 0
	size  uint64 // of those distances, or 0 where the word is held as it is
}

const (
	packedBits = 62
	leastLead  = 4096 // values. With fewer, the hash table is as quick
)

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
			f.mask = 1<<needed - 1
		}
		if used > 0 && used+needed > packedBits {
			n.width, used = n.width+1, 0
		}
		f.word, f.shift = n.width-1, uint(used)
		n.fields, used, possible = append(n.fields, f), used+needed, f.size<<f.shift
	}
	n.keys = make([]int64, n.width)
	room := uint64(4*lookups + 1024)
	n.direct = n.width == 1 && possible != 0 && possible <= room
	if n.direct {
		n.firsts = Zeros[int32](int(possible))
		return n
	}
	for _, f := range n.fields {
		if f.size > max(n.lead.size, leastLead) && f.size <= room {
			n.lead = f
		}
	}
	n.firsts, n.slots = Zeros[int32](int(n.lead.size)), make([]int32, 1024)
	return n
}

// Len returns how many keys there are, which is also the last number.
func (n *Numbering) Len() int { return int(n.count) }

// Bytes returns the memory that the numbering takes.
func (n *Numbering) Bytes() int { return 8*cap(n.keys) + 4*(len(n.firsts)+len(n.slots)) }

// Width returns how many words of scratch space Add and Find need for each key.
func (n *Numbering) Width() int { return n.width }

// pack returns the keys with their words side by side. Words must lie within their domains.
func (n *Numbering) pack(columns [][]int64, count int, scratch []int64) []int64 {
	if len(n.fields) == 1 && (n.fields[0].size == 0 || n.fields[0].Kind == Text) {
		return columns[0][:count]
	}
	packed := scratch[:count*n.width]
	clear(packed)
	for c, f := range n.fields {
		words, base, null, shift := columns[c][:count], f.base, f.Null(), f.shift&63
		switch {
		case f.size == 0:
			for i, word := range words {
				packed[i*n.width+f.word] = word
			}
		case n.width == 1:
			packed := packed[:len(words)]
			for i, word := range words {
				packed[i] |= distance(word, base, null) << shift
			}
		default:
			for i, word := range words {
				packed[i*n.width+f.word] |= distance(word, base, null) << shift
			}
		}
	}
	return packed
}

func distance(word, base, null int64) int64 {
	d := word - base
	if word == null {
		d = 0
	}
	return d
}

// Add sets each of numbers to that of a key, which it adds if it is new. columns has a list of words for each domain.
func (n *Numbering) Add(columns [][]int64, numbers []int32, scratch []int64) {
	n.addPacked(n.pack(columns, len(numbers), scratch), numbers)
}

func (n *Numbering) addPacked(packed []int64, numbers []int32) {
	if n.direct {
		n.addDirect(packed[:len(numbers)], numbers)
		return
	}
	for i := range numbers {
		key := packed[i*n.width:][:n.width]
		place, isFirst := n.placeOf(key)
		if *place != 0 {
			numbers[i] = *place
			continue
		}
		n.count++
		*place, numbers[i] = n.count, n.count
		n.keys = append(Grow(n.keys, n.width), key...)
		n.unslotted += One(isFirst)
		if 2*(int(n.count)-n.unslotted) > len(n.slots) {
			n.enlarge()
		}
	}
}

// addDirect looks up all keys in a tight loop, and goes through them again only if some are new.
func (n *Numbering) addDirect(keys []int64, numbers []int32) {
	firsts, anyNew := n.firsts, int32(0)
	numbers = numbers[:len(keys)]
	for i, key := range keys {
		number := firsts[key]
		numbers[i] = number
		anyNew |= number - 1
	}
	for i := 0; i < len(keys) && anyNew < 0; i++ {
		if numbers[i] != 0 {
			continue
		}
		key := keys[i]
		if firsts[key] == 0 {
			n.count++
			firsts[key], n.keys = n.count, append(Grow(n.keys, 1), key)
		}
		numbers[i] = firsts[key]
	}
}

// Find is like Add, but gives 0 for a key that is new. Its words may lie outside the domains.
func (n *Numbering) Find(columns [][]int64, numbers []int32, scratch []int64) {
	if n.direct && len(n.fields) == 1 {
		firsts, base, null := n.firsts, n.fields[0].base, n.fields[0].Null()
		for i, word := range columns[0][:len(numbers)] {
			switch at := uint64(word - base); {
			case at-1 < uint64(len(firsts)-1):
				numbers[i] = firsts[at]
			case word == null:
				numbers[i] = firsts[0]
			default:
				numbers[i] = 0
			}
		}
		return
	}
	// Until it is looked up, a key's number says whether it can be there at all.
	for i := range numbers {
		numbers[i] = 1
	}
	for c, f := range n.fields {
		null := f.Null()
		for i := 0; i < len(numbers) && f.size != 0; i++ {
			word := columns[c][i]
			numbers[i] &= int32(One(uint64(word-f.base-1) < f.size-1) | One(word == null))
		}
	}
	packed := n.pack(columns, len(numbers), scratch)
	for i, possible := range numbers {
		switch {
		case possible == 0:
		case n.direct:
			numbers[i] = n.firsts[packed[i]]
		default:
			place, _ := n.placeOf(packed[i*n.width:][:n.width])
			numbers[i] = *place
		}
	}
}

func hashOf(key []int64) uint64 {
	hash := keySeed
	for _, word := range key {
		hash = mix(mix(hash ^ uint64(word)))
	}
	return hash
}

// mix spreads each bit of a word over the others.
func mix(word uint64) uint64 {
	high, low := bits.Mul64(word, 0x9e3779b97f4a7c15)
	return high ^ low
}

// has reports whether a number is that of a packed key.
func (n *Numbering) has(number int32, key []int64) bool {
	held := n.keys[int(number)*len(key):]
	for i, word := range key {
		if held[i] != word {
			return false
		}
	}
	return true
}

// placeOf returns where the number of a packed key is, or else belongs. It reports whether that is in firsts.
func (n *Numbering) placeOf(key []int64) (place *int32, isFirst bool) {
	if len(n.firsts) > 0 {
		place = &n.firsts[key[n.lead.word]>>(n.lead.shift&63)&n.lead.mask]
		if *place == 0 || n.has(*place, key) {
			return place, true
		}
	}
	mask := uint64(len(n.slots) - 1)
	for at := hashOf(key) & mask; ; at = (at + 1) & mask {
		place = &n.slots[at]
		if *place == 0 || n.has(*place, key) {
			return place, false
		}
	}
}

func (n *Numbering) enlarge() {
	old := n.slots
	n.slots = Zeros[int32](4 * len(old))
	mask := uint64(len(n.slots) - 1)
	for _, number := range old {
		if number == 0 {
			continue
		}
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
	for number := range words {
		words[number] = n.keys[number*n.width+f.word]
		if f.size != 0 {
			words[number] = widen(words[number]>>f.shift&f.mask, f.base, null)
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
		return len(n.firsts)
	}
	return math.MaxInt32
}
