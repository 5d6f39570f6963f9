// Package pages owns SQLite's file format (https://sqlite.org/fileformat2.html).
// It packs rows into table pages without running SQL, reads them back, and
// presents any set of tables as one database file.
package pages

import "encoding/binary"

const (
	pageSize = 4096

	leafPage       = 13
	interiorPage   = 5
	indexLeaf      = 10
	indexInterior  = 2
	leafHeader     = 8
	interiorHeader = 12

	// A record up to maxLocal bytes lies whole in its leaf. A longer one keeps
	// at least minLocal bytes there and the rest in a chain of overflow pages.
	maxLocal     = pageSize - 35
	minLocal     = (pageSize-12)*32/255 - 23
	overflowRoom = pageSize - 4

	// The serial types of a record's header. 1 to 6 are integers of intWidths bytes.
	serialNull = 0
	serialReal = 7
	serialZero = 8
	serialOne  = 9
	serialText = 13 // plus twice the length
)

var intWidths = [...]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, serialReal: 8, serialOne: 0}

type page = [pageSize]byte

var bigEndian = binary.BigEndian

// localSize returns how many bytes of a record lie in its leaf.
func localSize(record int) int {
	if record <= maxLocal {
		return record
	}
	if local := minLocal + (record-minLocal)%overflowRoom; local <= maxLocal {
		return local
	}
	return minLocal
}

// valueSize returns how many bytes a value of that serial type takes.
func valueSize(serial int) int {
	if serial >= serialText {
		return (serial - serialText) >> 1
	}
	return intWidths[serial]
}

// appendVarint appends n, which is below 2^56, in SQLite's big-endian varint form.
func appendVarint(b []byte, n int) []byte {
	if n < 0x80 {
		return append(b, byte(n))
	}
	for shift := 7 * (varintSize(n) - 1); shift > 0; shift -= 7 {
		b = append(b, byte(n>>shift)|0x80)
	}
	return append(b, byte(n)&0x7f)
}

func varintSize(n int) int {
	size := 1
	for ; n > 0x7f; n >>= 7 {
		size++
	}
	return size
}

// varint reads the varint at b[at:] and returns it with the offset after it.
func varint(b []byte, at int) (n, next int) {
	for {
		c := b[at]
		at++
		n = n<<7 | int(c&0x7f)
		if c < 0x80 {
			return n, at
		}
	}
}

// cellCount returns the number of cells in a b-tree page.
func cellCount(p *page) int { return int(bigEndian.Uint16(p[3:])) }

// newTreePage turns p into an empty b-tree page of the given kind.
func newTreePage(p *page, kind byte) *page {
	p[0] = kind
	bigEndian.PutUint16(p[5:], pageSize)
	return p
}

// addCell makes room for a cell of that size in a b-tree page and returns its
// offset, or -1 if the page is full.
func addCell(p *page, header, size int) int {
	count := cellCount(p)
	pointer := header + 2*count
	at := int(bigEndian.Uint16(p[5:])) - max(size, 4) // SQLite takes no cell to be under 4 bytes
	if at < pointer+2 {
		return -1
	}
	bigEndian.PutUint16(p[pointer:], uint16(at))
	bigEndian.PutUint16(p[3:], uint16(count+1))
	bigEndian.PutUint16(p[5:], uint16(at))
	return at
}
