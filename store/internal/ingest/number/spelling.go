package number

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

const maxLength = 80

// A Spelling is a cell taken apart into its figure and what stands around it.
type Spelling struct {
	Unit string // a currency or Percent, or ""

	Side         Side
	SideByLetter bool // its mark is one letter, which could as well be a unit

	figure         []byte // from the first digit to the last, with a decimal mark at either end
	negative, plus bool
}

// Split takes a cell apart, if all that stands around its digits is a sign or a side, and a unit.
func Split(cell []byte) (Spelling, bool) {
	if len(cell) > maxLength {
		return Spelling{}, false
	}
	start, end := 0, len(cell)
	for start < end && !isDigit(cell[start]) {
		start++
	}
	if start == end {
		return Spelling{}, false
	}
	for !isDigit(cell[end-1]) {
		end--
	}
	if start > 0 && (cell[start-1] == '.' || cell[start-1] == ',') && (start == 1 || cell[start-2] < 'A') {
		start-- // .5, but not Rs.5
	}
	if hasBareMark(cell[end:]) {
		end++
	}
	s := Spelling{figure: cell[start:end]}
	if len(s.figure) == len(cell) {
		return s, true
	}
	prefix, suffix := s.cutSide(cell[:start], cell[end:])
	before, ok := readAffix(prefix)
	if !ok {
		return s, false
	}
	after, ok := readAffix(cutNoCents(suffix))
	minuses := before.minus + after.minus + before.open
	signs := minuses + before.plus
	if s.Side != Unmarked {
		signs++
	}
	s.Unit, s.negative, s.plus = before.unit+after.unit, minuses > 0 || s.Side == Debit, before.plus > 0
	ok = ok && !isName(cell[:start], s.figure) && after.unit != "R"
	if before.unit != "" && after.unit != "" {
		s.Unit = after.unit
		ok = ok && before.unit == "$" && len(after.unit) == len("USD") // $5 CAD
	}
	return s, ok && signs <= 1 && before.open == after.close && before.close+after.open+after.plus == 0
}

// hasBareMark reports whether what follows a figure begins with a decimal mark that has no decimals, as in 3504.
func hasBareMark(after []byte) bool {
	return len(after) > 0 && (after[0] == '.' || after[0] == ',') &&
		(len(after) == 1 || after[1] == ' ' || after[1] == ')')
}

// isName reports whether what looks like a currency and its figure more likely
// names something, as CAD-104, RM101 and R2 do, where CHF-104.50 and R2.50 are amounts.
func isName(before, figure []byte) bool {
	n := len(before)
	switch string(before) {
	case "R", "R ", "-R", "(R":
		return len(figure) < len("0.00") || isDigit(figure[len(figure)-len(".00")])
	case "RM", "TL", "CAD", "COP", "CRC", "MAD", "PEN", "PHP":
	default:
		if n < 2 || before[n-1] != '-' || before[n-2] < 'A' || before[n-2] > 'Z' {
			return false
		}
	}
	return countDigits(figure) == len(figure)
}

// cutNoCents removes the dash that stands for no cents in 12,- and 12.–.
func cutNoCents(after []byte) []byte {
	if len(after) > 1 && (after[0] == ',' || after[0] == '.') {
		if rest := bytes.TrimLeft(after[1:], "-–"); len(rest) < len(after)-1 {
			return rest
		}
	}
	return after
}

// An affix is what stands on one side of a figure.
type affix struct {
	unit                     string
	minus, plus, open, close int
}

func readAffix(text []byte) (a affix, ok bool) {
	start, end := len(text), 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		switch r {
		case '-', '−', '–':
			a.minus++
		case '+':
			a.plus++
		case '(':
			a.open++
		case ')':
			a.close++
		case '\u200e', '\u200f': // marks of the writing direction
		default:
			if !unicode.IsSpace(r) {
				start, end = min(start, i), i+size
			}
			if end-start > maxUnit {
				return a, false
			}
		}
		i += size
	}
	if end == 0 {
		return a, true
	}
	a.unit, ok = units[string(text[start:end])]
	return a, ok
}

// thousandsMark returns the thousands mark that text begins with, or 0. All
// spaces count as one mark, and so do all apostrophes.
func thousandsMark(text []byte, style Style) rune {
	r, _ := utf8.DecodeRune(text)
	switch {
	case r == rune(",."[style]):
		return r
	case r == '\'' || r == '’':
		return '\''
	case r == ' ' || r >= utf8.RuneSelf && unicode.IsSpace(r):
		return ' '
	}
	return 0
}

func markSize(text []byte) int {
	_, size := utf8.DecodeRune(text)
	return size
}
