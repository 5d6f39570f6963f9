package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// maxPadding is how many values a writer may add to fill its last block.
const maxPadding = 1 << 16

// oldDictionary is how older writers mark both a dictionary and the pages that use it.
const oldDictionary = format.PlainDictionary //nolint:staticcheck // deprecated for writing, but common in files

// A page is unpacked, but not decoded. In some encodings a few bytes can stand for billions of values.
type page struct {
	count    int64   // of its values, as its header says
	levels   [2]runs // of repetition and definition, with no data where the column has none
	encoding format.Encoding
	values   []byte
}

// measure returns the bytes that texts repeat from those before them.
// It reports false if the page would decode to more values than its count.
func (p page) measure() (repeated int64, ok bool) {
	most := uint64(p.count) + maxPadding
	for _, levels := range p.levels {
		if !levels.fit(most) {
			return 0, false
		}
	}
	if len(p.values) == 0 {
		return 0, true
	}
	switch p.encoding {
	case oldDictionary, format.RLEDictionary:
		return 0, runs{p.values[1:], int(p.values[0])}.fit(most)
	case format.RLE: // of booleans
		data, _, ok := cutSized(p.values)
		return 0, ok && runs{data, 1}.fit(most)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, ok := skipDeltas(p.values, most)
		return 0, ok
	case format.DeltaByteArray:
		return measurePrefixes(p.values, most)
	}
	return 0, true
}

// runs are numbers of some bits, each run of them repeated or packed.
type runs struct {
	data  []byte
	width int
}

// fit reports whether the runs hold at most so many numbers.
func (r runs) fit(most uint64) bool {
	for data := r.data; len(data) > 0; {
		header, n := binary.Uvarint(data)
		count, size := header>>1, uint64(r.width+7)/8
		if n <= 0 || count > most {
			return false
		}
		if packed := header&1 == 1; packed || count == 0 {
			count, size = 8*count, count*uint64(r.width)
		}
		if count > most {
			return false
		}
		most -= count
		data = skip(data[n:], size)
	}
	return true
}

// measurePrefixes sums the lengths of the starts that texts share. The lengths of their ends follow these.
func measurePrefixes(data []byte, most uint64) (sum int64, ok bool) {
	ends, ok := skipDeltas(data, most)
	if !ok {
		return 0, false
	}
	if _, ok := skipDeltas(ends, most); !ok {
		return 0, false
	}
	lengths, err := parquet.DeltaBinaryPacked.DecodeInt32(nil, data[:len(data)-len(ends)])
	for _, length := range lengths {
		sum += int64(max(0, length))
	}
	return sum, err == nil
}

// skipDeltas returns what follows some numbers that are stored as differences, unless there are more than most.
func skipDeltas(data []byte, most uint64) (rest []byte, ok bool) {
	ok = true
	next := func() uint64 {
		value, n := binary.Uvarint(data)
		data, ok = data[max(n, 0):], ok && n > 0
		return value
	}
	blockSize, parts, count, _ := next(), next(), next(), next()
	if !ok || count > most || parts == 0 || parts > blockSize || blockSize > maxPadding {
		return nil, false
	}
	for done := uint64(1); ok && done < count; {
		next() // the block's least difference
		widths := data[:min(parts, uint64(len(data)))]
		data = data[len(widths):]
		for i := 0; i < len(widths) && done < count; i++ {
			data = skip(data, blockSize/parts*uint64(widths[i])/8)
			done += blockSize / parts
		}
	}
	return data, ok
}

func skip(data []byte, n uint64) []byte { return data[min(n, uint64(len(data))):] }
