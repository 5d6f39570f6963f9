package totals

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Label is how surely a cell calls its row a total.
type Label uint8

// The labels, from the weakest.
const (
	None      Label = iota
	NameLike        // Total Fitness, Total North
	Qualified       // North Total, Total sales, Total (3)
	Exact           // Total, Grand total:
)

const maxLabel = 80 // bytes

// The words that label a total, alone or with others.
const words = `total totals subtotal subtotals grandtotal sum
	summe gesamt gesamtsumme gesamtergebnis gesamtbetrag gesamttotal endsumme totalsumme zwischensumme insgesamt
	totaux totale totali subtotale totales totais suma soma somme totaal subtotaal eindtotaal totaalbedrag
	totalt summa delsumma ialt yhteensä razem ogółem celkem spolu összesen toplam ukupno jumlah
	итого итог итоги всего разом усього σύνολο المجموع الإجمالي
	合計 合计 総計 总计 總計 小計 小计 합계 총계 소계 รวม कुल`

// The words that leave a label exact.
const adjectives = "grand sub sous overall général générale general generale geral genel общий"

var isWord, isAdjective = setOf(words), setOf(adjectives)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// edges marks the first three and the last three bytes that a label can have, ignoring case.
var edges = func() (marks [1 << 15]uint8) {
	for word := range setOf(words + " grand sub") {
		first, size := utf8.DecodeRuneInString(word)
		for _, form := range []string{word, strings.ToUpper(word), string(unicode.ToUpper(first)) + word[size:]} {
			marks[edge([]byte(form))] |= opens
			marks[edge([]byte(form[len(form)-3:]))] |= ends
		}
	}
	return marks
}()

const opens, ends = 1, 2

func edge(b []byte) int { return int(b[2]&31) | int(b[1]&31)<<5 | int(b[0]&31)<<10 }

// decoration is stripped from both ends of a label.
var decoration = [256]bool{
	':': true, '*': true, ' ': true, '=': true, '.': true, '-': true,
	'(': true, ')': true, '[': true, ']': true, '<': true, '>': true,
}

// isPartial reports whether a label, in lower case, is a word for a subtotal, which nothing else is named.
func isPartial(label string) bool {
	startsWith := func(start string) bool { return strings.HasPrefix(label, start) }
	return slices.ContainsFunc([]string{"sub", "sous", "zwischen", "del", "小"}, startsWith)
}

// HasLabel reports whether any cell is a label. It passes over nearly all others with a few look-ups.
func HasLabel(cells [][]byte) bool {
	for _, cell := range cells {
		n := len(cell)
		if n < 3 {
			continue
		}
		first, last := cell[0], cell[n-1]
		if isDigit(first) && isDigit(last) {
			continue
		}
		if first >= 'A' && edges[edge(cell)]&opens != 0 || last >= 'A' && edges[edge(cell[n-3:])]&ends != 0 ||
			decoration[first] || decoration[last] {
			if LabelOf(cell) != None {
				return true
			}
		}
	}
	return false
}

// LabelOf returns the label that a cell is.
func LabelOf(cell []byte) Label {
	if len(cell) > maxLabel {
		return None
	}
	for len(cell) > 0 && decoration[cell[0]] {
		cell = cell[1:]
	}
	for len(cell) > 0 && decoration[cell[len(cell)-1]] {
		cell = cell[:len(cell)-1]
	}
	if i := bytes.IndexByte(cell, '('); i > 0 && LabelOf(cell[:i]) != None {
		return Qualified // Report total (USD)
	}
	if len(cell) < 3 || edges[edge(cell)]&opens|edges[edge(cell[len(cell)-3:])]&ends == 0 || !mayHaveWord(cell) {
		return None
	}
	return readLabel(cell)
}

// mayHaveWord reports whether a word for a total may start anywhere in a cell. Many a sentence only ends as one does.
func mayHaveWord(cell []byte) bool {
	for ; len(cell) >= 3; cell = cell[1:] {
		if edges[edge(cell)]&opens != 0 {
			return true
		}
	}
	return false
}

// compoundEnds are the words for a total that their languages join to the word before, as in Tagessumme and 東京合計.
var compoundEnds = strings.Fields("summe totaal summa 合計 合计 総計 总计 總計 小計 小计")

// endsInWord reports whether a word, in lower case, is a compound that names a total.
func endsInWord(word []byte) bool {
	return slices.ContainsFunc(compoundEnds, func(end string) bool {
		return len(word) > len(end) && bytes.HasSuffix(word, []byte(end))
	})
}

func readLabel(cell []byte) Label {
	var others, position, at int
	found, capital := false, false
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == '_' || r == ':' }
	for word := range bytes.FieldsFuncSeq(cell, isBreak) {
		lower := make([]byte, 0, 2*maxLabel)
		for _, r := range string(word) {
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		}
		first, _ := utf8.DecodeRune(word)
		switch {
		case isAdjective[string(lower)]:
			continue
		case isWord[string(lower)] && !found:
			found, at = true, position
		case !found && endsInWord(lower):
			found, at, others = true, position, others+1
		default:
			others++
			capital = capital || found && position == at+1 && unicode.IsUpper(first)
		}
		position++
	}
	switch {
	case !found || at > 0 && at < position-1:
		return None
	case others == 0:
		return Exact
	case capital && !bytes.ContainsAny(cell, ":0123456789"):
		return NameLike
	}
	return Qualified
}
