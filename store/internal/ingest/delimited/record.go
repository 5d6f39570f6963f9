package delimited

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/text"
)

// maxQuoted is how far the end of a quoted cell is looked for. It is well past
// grid.MaxCell, so that a value that is too long is refused and not cut into rows.
const maxQuoted = 16 << 20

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

	// What the usual row looks like, to tell a stray quote from a cell of several lines.
	width   int
	figures []int // the columns that hold only digits and punctuation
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
	window  []byte
	starved bool // it looked at the window's end, so more bytes could change the record

	row       grid.Row
	breaks    int    // line ends inside the record's cells
	spanning  int    // the first column that has one
	crowded   bool   // the record fills cells past grid.MaxColumns
	unescaped []byte // backs the cells that differ from their bytes in the window
}

// record reads the record at start into p.row, and returns where the next begins.
func (p *parser) record(start int) int {
	end := p.cells(start, len(p.window))
	if p.breaks > 0 {
		end = p.reconsider(start, end)
	}
	if end < len(p.window) && p.window[end] == '\r' {
		end++
	}
	if end == len(p.window) {
		p.starved = true
	} else if p.window[end] == '\n' {
		end++
	}
	return end
}

// cells reads cells up to the line end that is outside quotes, whose position
// it returns. No quoted cell reaches past limit.
func (p *parser) cells(i, limit int) int {
	window, class, cells := p.window, &p.class, p.row.Cells[:0]
	p.row.Flaw, p.breaks, p.crowded, p.unescaped = grid.Sound, 0, false, p.unescaped[:0]
	for {
		if cells, i = p.plainCells(cells, i); i < 0 {
			p.row.Cells = cells
			return ^i
		}
		i = p.skipPadding(i)
		var cell []byte
		quoted := false
		if i < len(window) && window[i] == '"' {
			if p.breaks == 0 {
				p.spanning = len(cells)
			}
			cell, i, quoted = p.quoted(i, limit)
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
			p.crowded = true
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
			case end == i || end+1 == len(window) || p.class[window[end+1]] == stop:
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

// closes reports whether the quote at i is the last thing in a cell.
func (p *parser) closes(i int) bool {
	if i = p.skipPadding(i + 1); i == len(p.window) {
		p.starved = true
		return true
	}
	return p.class[p.window[i]] == stop
}

// quoted reads the cell that the quote at open begins, and returns where it
// ends. If the quote is only a character of the cell, it returns open and false.
func (p *parser) quoted(open, limit int) (cell []byte, end int, ok bool) {
	if shut, doubled := p.wellClosed(open, limit); shut > 0 {
		cell = p.window[open+1 : shut]
		if bytes.IndexByte(cell, '\n') >= 0 || bytes.IndexByte(cell, '\r') >= 0 {
			p.breaks += text.Lines(cell)
			cell = p.drop(cell, '\r', '\n')
		}
		if doubled {
			cell = p.drop(cell, '"', '"')
		}
		return cell, p.skipPadding(shut + 1), true
	}
	shut, quotes := p.looselyClosed(open)
	if shut > 0 {
		return p.drop(p.window[open+1:shut], '\\', '"'), p.skipPadding(shut + 1), true
	}
	if quotes == 0 {
		p.row.Flaw = grid.OpenQuote
	}
	return nil, open, false
}

// wellClosed returns the quote that ends a cell in which all others are doubled, or 0.
func (p *parser) wellClosed(open, limit int) (shut int, doubled bool) {
	limit = min(limit, open+maxQuoted)
	for i := open + 1; i < limit; i += 2 {
		n := bytes.IndexByte(p.window[i:limit], '"')
		if n < 0 {
			break
		}
		if i += n; i+1 == len(p.window) || p.window[i+1] != '"' {
			if p.closes(i) {
				return i, doubled
			}
			return 0, false
		}
		doubled = true
	}
	p.starved = p.starved || limit == len(p.window)
	return 0, false
}

// looselyClosed returns the quote that ends a cell such as "Frame "Oak" finish",
// or 0, and the number of other quotes that it met. It stays on the line and
// stops where another quoted cell opens.
func (p *parser) looselyClosed(open int) (shut, quotes int) {
	for i := open + 1; i < len(p.window) && p.window[i] != '\n' && p.window[i] != '\r'; i++ {
		if p.window[i] == p.separator {
			if next := p.skipPadding(i + 1); next < len(p.window) && p.window[next] == '"' {
				break
			}
		}
		if p.window[i] != '"' {
			continue
		}
		if p.closes(i) {
			if quotes%2 == 0 {
				return i, quotes
			}
			if shut == 0 {
				shut = i // unless a later one leaves the inner quotes in pairs
			}
		}
		quotes++
	}
	return shut, quotes
}

// drop returns cell without the first byte of each such pair.
func (p *parser) drop(cell []byte, first, second byte) []byte {
	start := len(p.unescaped)
	for i := 0; i < len(cell); i++ {
		if cell[i] == first && i+1 < len(cell) && cell[i+1] == second {
			i++
		}
		p.unescaped = append(p.unescaped, cell[i])
	}
	return p.unescaped[start:]
}

// reconsider looks again at a record of several lines, since two stray quotes
// can happen to enclose whole rows. Where each line would pass as a row, the
// first is read alone if the record itself is of the wrong width, or if its
// quotes enclose a figure just where one is due. Otherwise the quotes stand.
func (p *parser) reconsider(start, end int) int {
	lines := bytes.FieldsFuncSeq(p.window[start:end], func(r rune) bool { return r == '\n' || r == '\r' })
	for line := range lines {
		if !p.passesAsRow(line) {
			return end
		}
	}
	if len(p.row.Cells) != p.width || len(p.figures) > 0 && p.figures[len(p.figures)-1] > p.spanning {
		return p.cells(start, start+bytes.IndexAny(p.window[start:end], "\r\n"))
	}
	if len(p.figures) > 0 || p.width > 2 && p.breaks > 1 {
		p.row.Flaw = grid.MaySpan
	}
	return end
}

func (d *dialect) passesAsRow(line []byte) bool {
	separator := []byte{d.separator}
	if d.width < 2 || bytes.Count(line, separator) != d.width-1 {
		return false
	}
	cells := bytes.Split(line, separator)
	for _, column := range d.figures {
		if !isFigure(cells[column]) {
			return false
		}
	}
	return true
}

func isFigure(cell []byte) bool {
	return len(bytes.Trim(cell, "0123456789 .,:/+-")) == 0 && bytes.ContainsAny(cell, "0123456789")
}
