package pages

import (
	"math"
	"slices"

	"reckon/store/table"
)

// A record is one stored row: a header with each cell's serial type, and then their values.
type record struct {
	local []byte // what lies in the leaf
	rest  []byte // what did not fit there, or nil
}

// record returns the leaf's i-th row.
func (l *leaf) record(i int) record {
	p := l.page[:]
	size, at := varint(p, int(bigEndian.Uint16(p[leafHeader+2*i:])))
	_, at = varint(p, at)
	end := at + localSize(size)
	if size > maxLocal {
		for _, s := range l.spills {
			if s.link == end {
				return record{p[at:end], s.rest}
			}
		}
	}
	return record{local: p[at:end]}
}

// shortRecord is the quick way to the leaf's i-th row. It returns nil unless the row's size takes one byte to say.
func (l *leaf) shortRecord(i int) []byte {
	p := l.page
	at := int(p[leafHeader+2*i])<<8 | int(p[leafHeader+2*i+1])
	size := int(p[at])
	if size >= 0x80 {
		return nil
	}
	for at++; p[at] >= 0x80; at++ { // past the row's number
	}
	return p[at+1 : at+1+size]
}

// plainSizes has the size of the value for each serial type that takes one byte to say.
var plainSizes = func() (sizes [256]uint8) {
	for serial := range 0x80 {
		if serial <= serialOne || serial >= serialText {
			sizes[serial] = uint8(valueSize(serial))
		}
	}
	return sizes
}()

// prefetch reads a byte of each cache line of a page.
// The processor then fetches many lines at once, and not row by row.
//
//go:noinline
func prefetch(p *page) (sum byte) {
	for at := 0; at < pageSize; at += 64 {
		sum += p[at]
	}
	return sum
}

// plainCells fills cells with those of a column, from the leaf's i-th row on, and returns how many it filled.
// It stops at a row that overflows, or whose header up to that column is not one byte for each cell.
func (l *leaf) plainCells(i, column int, cells []Cell) int {
	const mask = pageSize - 1 // spares checking the bounds
	p := l.page
	if len(cells) > 1 {
		prefetch(p)
	}
	for n := range cells {
		pointer := (leafHeader + 2*(i+n)) & mask
		at := int(p[pointer])<<8 | int(p[(pointer+1)&mask])
		if size := p[at&mask]; size >= 0x80 {
			at++
			if size >= 0x80|maxLocal>>7 || p[at&mask] >= 0x80 {
				return n
			}
		}
		for at++; p[at&mask] >= 0x80; at++ { // past the row's number
		}
		at++
		seen, offset := p[at&mask], at+int(p[at&mask])
		for c := 1; c <= column; c++ {
			serial := p[(at+c)&mask]
			seen, offset = seen|serial, offset+int(plainSizes[serial])
		}
		serial := p[(at+column+1)&mask]
		if seen|serial >= 0x80 {
			return n
		}
		cells[n] = Cell{int(serial), p[offset : offset+int(plainSizes[serial])]}
	}
	return len(cells)
}

// bytes returns a part of the record, or less where that ends. It copies only a part that lies in both pieces.
func (r record) bytes(from, size int) []byte {
	split := len(r.local)
	switch to := min(from+size, split+len(r.rest)); {
	case to <= split:
		return r.local[from:to]
	case from >= split:
		return r.rest[from-split : to-split]
	default:
		return slices.Concat(r.local[from:], r.rest[:to-split])
	}
}

// A place is where a cell's serial type and its value lie in a record.
type place struct{ serial, value uint32 }

// maxSerialSize is the most bytes that a serial type takes.
const maxSerialSize = 5

// start returns the place of the first cell.
func (r record) start() place {
	header, at := varint(r.local, 0)
	return place{uint32(at), uint32(header)}
}

// skip returns the place so many cells further on.
func (r record) skip(from place, cells int) place {
	serials, at, size := r.bytes(int(from.serial), cells*maxSerialSize), 0, 0
	for range cells {
		var serial int
		serial, at = varint(serials, at)
		size += valueSize(serial)
	}
	return place{from.serial + uint32(at), from.value + uint32(size)}
}

func (r record) cell(at place) Cell {
	serial, _ := varint(r.bytes(int(at.serial), maxSerialSize), 0)
	return Cell{serial, r.bytes(int(at.value), valueSize(serial))}
}

// cellOf is the quick way to a cell of a record that lies whole in its leaf.
func cellOf(local []byte, column int) Cell {
	offset, at := varint(local, 0)
	serial, at := varint(local, at)
	for range column {
		offset += valueSize(serial)
		serial, at = varint(local, at)
	}
	return Cell{serial, local[offset : offset+valueSize(serial)]}
}

// A Cell is a stored value, read without copying it.
type Cell struct {
	serial int
	data   []byte
}

// IsNull reports whether the cell is NULL.
func (c Cell) IsNull() bool { return c.serial == serialNull }

// Text returns the bytes of a text cell, which must not be changed.
func (c Cell) Text() []byte { return c.data }

// Int returns the value of an integer cell.
func (c Cell) Int() int64 {
	if c.serial >= serialZero {
		return int64(c.serial - serialZero)
	}
	n := int64(int8(c.data[0]))
	for _, b := range c.data[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

// Float returns the value of a real or integer cell.
func (c Cell) Float() float64 {
	if c.serial == serialReal {
		return math.Float64frombits(bigEndian.Uint64(c.data))
	}
	return float64(c.Int())
}

// Value returns a copy of the cell.
func (c Cell) Value() table.Value {
	switch {
	case c.serial == serialNull:
		return table.Value{}
	case c.serial == serialReal:
		return table.Real(c.Float())
	case c.serial >= serialText:
		return table.Text(string(c.data))
	default:
		return table.Int(c.Int())
	}
}
