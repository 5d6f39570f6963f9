package delimited

import (
	"encoding/binary"
	"math/bits"

	"reckon/store/internal/ingest/grid"
)

// The classes of byte.
const (
	ordinary = iota
	padding
	stop // the separator or a line end
)

// A dialect is how one file is written.
type dialect struct {
	separator byte
	class     [256]uint8
	width     int         // the cells in the usual row
	widths    map[int]int // how many of the first rows have each number of cells

	wrappedWidth int  // the cells in a line that is quoted whole, if it is a row; or 0
	allWrapped   bool // every such line is a row
}

func newDialect(separators ...byte) *dialect {
	d := &dialect{separator: separators[0]}
	for _, b := range []byte(" \t\x00\x1a") { // fixed-width exports pad with NUL, and DOS ends a file with Ctrl-Z
		d.class[b] = padding
	}
	for _, b := range append(separators, '\n', '\r') {
		d.class[b] = stop
	}
	return d
}

// A parser reads records from a window on a file. What it makes of a record
// depends only on the bytes from the record's start, never on earlier records.
type parser struct {
	*dialect
	window    []byte
	needsMore bool // it looked at the window's end, so more bytes could change the record

	row       grid.Row
	breaks    int    // line ends inside the record's cells
	spanning  int    // the first column that has one
	tooWide   bool   // the record fills cells past grid.MaxColumns
	unescaped []byte // backs the cells that differ from their bytes in the window

	single *parser // for the lines of a record, each alone
}

// record reads the record at start into p.row, and returns where the next begins.
func (p *parser) record(start int) int {
	end := p.cells(start, len(p.window))
	wrapped := len(p.row.Cells) == 1 && p.window[start] == '"' && p.unwrap()
	if p.breaks > 0 && !wrapped {
		end = p.reconsider(start, end)
	}
	if end < len(p.window) && p.window[end] == '\r' {
		end++
	}
	if end == len(p.window) {
		p.needsMore = true
	} else if p.window[end] == '\n' {
		end++
	}
	return end
}

// cells reads cells up to the line end that is outside quotes, whose position
// it returns. No quoted cell reaches past limit.
func (p *parser) cells(i, limit int) int {
	window, class, cells := p.window, &p.class, p.row.Cells[:0]
	p.row.Flaw, p.row.Spaced = grid.Sound, false
	p.breaks, p.tooWide, p.unescaped = 0, false, p.unescaped[:0]
	for {
		cells, i = p.plainCells(cells, i)
		if i < 0 {
			p.row.Cells = cells
			return ^i
		}
		if first := p.skipPadding(i); first > i {
			i, p.row.Spaced = first, p.row.Spaced || len(cells) > 0
		}
		var cell []byte
		quoted := false
		if i < len(window) && window[i] == '"' {
			if p.breaks == 0 {
				p.spanning = len(cells)
			}
			cell, i, quoted = p.quoted(i, limit)
		} else if i+1 < len(window) && window[i] == '=' && window[i+1] == '"' {
			cell, i, quoted = p.formula(i)
		}
		if !quoted {
			start := i
			for i < len(window) && class[window[i]] != stop {
				i++
			}
			end := i
			for end > start && class[window[end-1]] == padding {
				end--
			}
			cell = window[start:end]
		}
		if len(cells) <= grid.MaxColumns {
			cells = append(cells, cell)
		}
		if len(cells) > grid.MaxColumns && len(cell) > 0 {
			p.tooWide = true
		}
		if i == len(window) || window[i] != p.separator {
			p.row.Cells = cells
			return i
		}
		i++
	}
}

// plainCells appends the cells from i on that need neither trimming nor
// unquoting, looking at eight bytes at a time. It returns where the first other
// cell begins or, if the line ends before one, the complement of where it ends.
func (p *parser) plainCells(cells [][]byte, i int) ([][]byte, int) {
	const ones, highs, lows = 0x0101010101010101, 0x8080808080808080, 0x7f7f7f7f7f7f7f7f
	window, separator := p.window, p.separator
	for at := i; at+8 <= len(window) && len(cells) < grid.MaxColumns-8; at += 8 {
		word := binary.LittleEndian.Uint64(window[at:])
		// The high bit of a byte is set if it is the separator, or is a quote or sorts before one.
		other := word ^ ones*uint64(separator)
		marks := ^((other&lows + lows | other) & (word&lows + (0x7f-'"')*ones | word)) & highs
		for ; marks != 0; marks &= marks - 1 {
			end := at + bits.TrailingZeros64(marks)>>3
			switch b := window[end]; {
			case b == separator:
				cells, i = append(cells, window[i:end]), end+1
			case b == '\n' || b == '\r':
				return append(cells, window[i:end]), ^end
			case end == i || window[i] == '=' || end+1 == len(window) || p.class[window[end+1]] == stop:
				return cells, i
			}
		}
	}
	return cells, i
}

func (p *parser) skipPadding(i int) int {
	for i < len(p.window) && p.class[p.window[i]] == padding {
		i++
	}
	return i
}
