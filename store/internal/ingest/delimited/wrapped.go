package delimited

import (
	"bytes"
	"slices"

	"reckon/store/internal/ingest/number"
)

// A wrapped line is a whole row inside one quoted cell. A spreadsheet that expects another separator reads
// each line as one cell, and on saving it quotes all of them, or those that hold a quote.

// unwrap splits a record of one quoted cell, if that cell is a row of the table, and reports whether it did.
// A valid file of several columns has no such record.
func (p *parser) unwrap() bool {
	if !p.allWrapped && p.wrappedWidth < 2 {
		return false
	}
	if p.single == nil {
		p.single = &parser{dialect: p.dialect}
	}
	text, inner := p.row.Cells[0], p.single
	inner.window = text
	if inner.cells(0, len(text)) < len(text) {
		return false
	}
	if !p.allWrapped && (len(inner.row.Cells) != p.wrappedWidth || isPhrase(text, p.separator)) {
		return false
	}
	p.row.Cells = append(p.row.Cells[:0], inner.row.Cells...)
	p.row.Flaw, p.row.Spaced, p.tooWide = inner.row.Flaw, inner.row.Spaced, inner.tooWide
	return true
}

// isPhrase reports whether each separator in a text is punctuation: a space follows it, or it is inside a number.
func isPhrase(text []byte, separator byte) bool {
	pieces := bytes.Split(text, []byte{separator})
	switch {
	case bytes.Contains(text, []byte{separator, '"'}) || bytes.Contains(text, []byte{'"', separator}):
		return false
	case isFigure(pieces[0]):
		return number.Is(text)
	}
	for i, piece := range pieces[1:] {
		before := pieces[i]
		inNumber := len(before) > 0 && len(piece) > 0 && isDigit(before[len(before)-1]) && isDigit(piece[0])
		if !inNumber && !bytes.HasPrefix(piece, []byte(" ")) {
			return false
		}
	}
	return true
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// unwrapped returns the lines without the quotes around them, or nil if any is split outside of quotes.
func unwrapped(lines []line) []line {
	p := parser{dialect: newDialect(',')}
	var text []byte
	for _, l := range lines {
		if !l.isWhole() {
			return nil
		}
		p.window = l.text
		p.cells(0, len(l.text))
		text = append(append(text, p.row.Cells[0]...), '\n')
	}
	return countSeparators(text)
}

// wrappedDialect returns the dialect of lines that are all wrapped, or nil if they may be a table of one column.
func wrappedDialect(lines []line) *dialect {
	lines = unwrapped(lines)
	c := strongestClaim(lines)
	if c.score == 0 || 2*c.regular <= len(lines)-c.first {
		return nil
	}
	separator, table := separators[c.separator], lines[c.first:]
	if isPhrase(table[0].text, separator) {
		return nil
	}
	// A line above them is the header of one column, unless the first of them is one of several.
	hasFigures := func(l line) bool { return l.figures(c.separator) > 0 }
	if c.first > 0 && (hasFigures(table[0]) || !slices.ContainsFunc(table, hasFigures)) {
		return nil
	}
	d := newDialect(separator)
	d.allWrapped = true
	return d
}
