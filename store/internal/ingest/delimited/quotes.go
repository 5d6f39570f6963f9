package delimited

import (
	"bytes"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
	"reckon/store/internal/ingest/text"
)

// maxQuoted is how far the end of a quoted cell is looked for. It is well past
// grid.MaxCell, so that a value that is too long is refused and not cut into rows.
const maxQuoted = 16 << 20

// closes reports whether the quote at i is the last thing in a cell.
func (p *parser) closes(i int) bool {
	i = p.skipPadding(i + 1)
	if i == len(p.window) {
		p.needsMore = true
		return true
	}
	return p.class[p.window[i]] == stop
}

// quoted reads the cell that the quote at open begins, and returns where it
// ends. If the quote is only a character of the cell, it returns open and false.
func (p *parser) quoted(open, limit int) (cell []byte, end int, ok bool) {
	if closing, doubled := p.wellClosed(open, limit); closing > 0 {
		cell = p.window[open+1 : closing]
		if bytes.IndexByte(cell, '\n') >= 0 || bytes.IndexByte(cell, '\r') >= 0 {
			p.breaks += text.Lines(cell)
			cell = p.drop(cell, '\r', '\n')
		}
		if doubled {
			cell = p.drop(cell, '"', '"')
		}
		return cell, p.skipPadding(closing + 1), true
	}
	closing, quotes := p.looselyClosed(open)
	if closing > 0 {
		return p.drop(p.window[open+1:closing], '\\', '"'), p.skipPadding(closing + 1), true
	}
	if quotes == 0 {
		p.row.Flaw = grid.OpenQuote
	}
	return nil, open, false
}

// formula reads ="007", which exports write to keep a spreadsheet from changing a text.
// Its results mean the same as those of quoted.
func (p *parser) formula(start int) (cell []byte, end int, ok bool) {
	open := start + len(`="`)
	if n := bytes.IndexAny(p.window[open:], "\"\r\n"); n >= 0 && p.window[open+n] == '"' && p.closes(open+n) {
		return p.window[open : open+n], p.skipPadding(open + n + 1), true
	}
	return nil, start, false
}

// wellClosed returns the quote that ends a cell in which all others are doubled, or 0.
func (p *parser) wellClosed(open, limit int) (closing int, doubled bool) {
	limit = min(limit, open+maxQuoted)
	for i := open + 1; i < limit; i += 2 {
		n := bytes.IndexByte(p.window[i:limit], '"')
		if n < 0 {
			break
		}
		i += n
		if i+1 == len(p.window) || p.window[i+1] != '"' {
			if p.closes(i) {
				return i, doubled
			}
			return 0, false
		}
		doubled = true
	}
	p.needsMore = p.needsMore || limit == len(p.window)
	return 0, false
}

// looselyClosed returns the quote that ends a cell such as "Frame "Oak" finish",
// or 0, and the number of other quotes that it met. It stays on the line and
// stops where another quoted cell opens.
func (p *parser) looselyClosed(open int) (closing, quotes int) {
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
			if closing == 0 {
				closing = i // unless a later one leaves the inner quotes in pairs
			}
		}
		quotes++
	}
	return closing, quotes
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

// reconsider looks again at a record of several lines, since two stray quotes can happen to enclose whole rows.
// A record of the usual width is valid, so it is kept, and is only marked if its lines look like rows. The same holds
// for one as wide as some other rows, such as those of a second table. Of any other record, only the first line is
// read, if each of its lines would pass as a row. reconsider returns where the record then ends.
func (p *parser) reconsider(start, end int) int {
	record := p.window[start:end]
	figures, full, ok := p.asRows(record)
	switch {
	case !ok:
	case len(p.row.Cells) != p.width && (full || slices.Contains(figures[min(p.spanning, p.width):], true)):
		if cells := len(p.row.Cells); cells == 1 || p.widths[cells] == 0 && p.row.Extent() != p.width {
			return p.cells(start, start+bytes.IndexAny(record, "\r\n"))
		}
		p.row.Flaw = grid.MaySpan
	case !p.isProse(record) && (slices.Contains(figures, true) || full && p.breaks > 1):
		p.row.Flaw = grid.MaySpan
	}
	return end
}

// asRows reads each line of a record alone. It returns the columns in which every line has a figure, whether every
// line has the usual width, and whether they could be rows at all.
func (p *parser) asRows(record []byte) (figures []bool, full, ok bool) {
	if p.width < 2 {
		return nil, false, false
	}
	if p.single == nil {
		p.single = &parser{dialect: p.dialect}
	}
	full = true
	for line := range bytes.FieldsFuncSeq(record, func(r rune) bool { return r == '\n' || r == '\r' }) {
		p.single.window = line
		p.single.cells(0, len(line))
		row := &p.single.row
		if len(row.Cells) > p.width || 2*len(row.Cells) <= p.width {
			return nil, false, false
		}
		full = full && len(row.Cells) == p.width
		if figures == nil {
			figures = slices.Repeat([]bool{true}, p.width)
		}
		for i := range figures {
			figures[i] = figures[i] && isFigure(row.Cell(i))
		}
	}
	return figures, full, true
}

// isProse reports whether a space follows each separator inside the record's cells, as in an address, and no other.
func (p *parser) isProse(record []byte) bool {
	bare, spaced := []byte{p.separator}, []byte{p.separator, ' '}
	inside := 0
	for _, cell := range p.row.Cells {
		if bytes.Count(cell, bare) != bytes.Count(cell, spaced) {
			return false
		}
		inside += bytes.Count(cell, spaced)
	}
	return inside == bytes.Count(record, spaced)
}

func isFigure(cell []byte) bool {
	return number.Is(cell) || len(bytes.Trim(cell, "0123456789 .,:/+-")) == 0 && bytes.ContainsAny(cell, "0123456789")
}
