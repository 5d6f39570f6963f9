// Package spelling owns what it means for two texts to be alike.
package spelling

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns text without its letter case, in every script.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	// The trip through upper case brings the Turkish dotted and dotless i together with i.
	return cases.Fold().String(strings.ToLower(strings.ToUpper(norm.NFC.String(text))))
}

// strokes are letters whose accent Unicode does not take apart.
var strokes = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "æ", "ae", "œ", "oe")

// Plain returns text without case, accents, or spaces other than one between words.
func Plain(text string) string {
	text = Fold(text)
	if !isASCII(text) {
		text = norm.NFC.String(strings.Map(func(r rune) rune {
			if r >= 0x300 && r <= 0x36f { // the accents of Latin, Greek and Cyrillic; other scripts' marks are letters
				return -1
			}
			return r
		}, norm.NFD.String(strokes.Replace(text))))
	}
	if !strings.ContainsFunc(text, unicode.IsSpace) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// maxTypoLength is the longest text, in bytes, that is checked for typos.
const maxTypoLength = 100

// countTypos returns how many typos turn the plain text typed into stored, and whether that is few enough for
// stored to be what was meant. Digits must match: order 1043 is not a misspelling of order 1042.
func countTypos(typed, stored string) (int, bool) {
	allowed := min(utf8.RuneCountInString(typed)/4, 2)
	gap := max(len(typed)-len(stored), len(stored)-len(typed))
	if allowed == 0 || len(typed) > maxTypoLength || gap > 2*allowed || !sameDigits(typed, stored) {
		return 0, false
	}
	typos := levenshtein.ComputeDistance(typed, stored)
	if typos == 2 && swapped(typed, stored) {
		typos = 1
	}
	return typos, typos <= allowed
}

func sameDigits(a, b string) bool {
	for {
		i, j := strings.IndexAny(a, "0123456789"), strings.IndexAny(b, "0123456789")
		if i < 0 || j < 0 {
			return i == j
		}
		if a[i] != b[j] {
			return false
		}
		a, b = a[i+1:], b[j+1:]
	}
}

// swapped reports whether the texts differ only in the order of two neighbouring letters.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Rank says how well a stored value answers a search, both being plain: 0 is the
// same text, and higher is worse. It reports false where the value is no answer.
func Rank(sought, stored string) (int, bool) {
	switch at := strings.Index(stored, sought); {
	case stored == sought:
		return 0, true
	case at == 0 || at > 0 && stored[at-1] == ' ':
		return 1, true
	case at > 0:
		return 2, true
	}
	if typos, ok := countTypos(sought, stored); ok {
		return 2 + typos, true
	}
	if !strings.Contains(stored, " ") {
		return 0, false
	}
	rank := 4
	for word := range words(sought) {
		typos, ok := typosInWords(word, stored)
		if !ok {
			return 0, false
		}
		rank += typos
	}
	return rank, strings.Trim(sought, " ,") != ""
}

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == ',' })
}

// typosInWords is countTypos against the first word of stored that typed may be meant as.
func typosInWords(typed, stored string) (int, bool) {
	for word := range words(stored) {
		if typos, ok := countTypos(typed, word); ok || word == typed {
			return typos, true
		}
	}
	return 0, false
}
