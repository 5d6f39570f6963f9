package number

import (
	"bytes"
	"slices"
	"unicode"
)

// A Side is the side of an account that an amount is marked with.
type Side uint8

// The sides. Read takes a debit as negative.
const (
	Unmarked Side = iota
	Debit         // 9.00 DR
	Credit        // 9.00 CR
)

// sides has the marks in upper case. S and H are German, for Soll and Haben.
var sides = map[string]Side{"DR": Debit, "DB": Debit, "D": Debit, "S": Debit, "CR": Credit, "C": Credit, "H": Credit}

// cutSide takes the mark of a side from what stands before or after a figure.
func (s *Spelling) cutSide(before, after []byte) (restBefore, restAfter []byte) {
	isSideLetter := func(b byte) bool { return b|0x20 >= 'b' && b|0x20 <= 's' }
	if !slices.ContainsFunc(before, isSideLetter) && !slices.ContainsFunc(after, isSideLetter) {
		return before, after // as most are
	}
	figure := s.figure
	hasCents := len(figure) >= len("0.00") && bytes.ContainsAny(figure[len(figure)-len(".00"):], ".,")
	if mark, rest, spaced := bytes.Cut(before, []byte(" ")); spaced && hasCents {
		if len(mark) == len("DR") && s.takeSide(mark) {
			return rest, after
		}
	}
	word := bytes.TrimRight(after, ". ")
	word, inBrackets := bytes.CutSuffix(word, []byte(")"))
	rest := bytes.TrimRightFunc(word, unicode.IsLetter)
	mark := word[len(rest):]
	rest, opened := bytes.CutSuffix(rest, []byte("("))
	isCode := len(rest) == 0 && countDigits(figure) == len(figure) // 12CR
	isUnit := len(mark) == 1 && (!hasCents || mark[0] > 'Z') || string(mark) == "dB"
	if inBrackets == opened && !isCode && !isUnit && s.takeSide(mark) {
		return before, rest
	}
	return before, after
}

// takeSide sets the side that a mark stands for, and reports whether there is one.
func (s *Spelling) takeSide(mark []byte) bool {
	if len(mark) == 0 || len(mark) > len("DR") {
		return false
	}
	s.Side = sides[string(bytes.ToUpper(mark))]
	s.SideByLetter = s.Side != Unmarked && len(mark) == 1
	return s.Side != Unmarked
}
