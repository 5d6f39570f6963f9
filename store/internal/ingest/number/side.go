package number

import (
	"bytes"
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

// cutSide splits the mark of a side from the end of what follows a figure.
// A mark of one letter needs a figure with cents, and no mark may touch a bare integer, as in the code 12CR.
func cutSide(figure, after []byte) (rest, mark []byte, side Side) {
	word := bytes.TrimRight(after, ". ")
	rest = bytes.TrimRightFunc(word, unicode.IsLetter)
	mark = word[len(rest):]
	if len(mark) == 0 || len(mark) > len("DR") {
		return after, nil, Unmarked
	}
	side = sides[string(bytes.ToUpper(mark))]
	hasCents := len(figure) >= len("0.00") && bytes.ContainsAny(figure[len(figure)-len(".00"):], ".,")
	isCode := len(rest) == 0 && countDigits(figure) == len(figure)
	if side == Unmarked || isCode || string(mark) == "dB" || len(mark) == 1 && (!hasCents || mark[0] > 'Z') {
		return after, nil, Unmarked
	}
	return rest, mark, side
}
