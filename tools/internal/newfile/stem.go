package newfile

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxStemBytes leaves room for a number and an extension in a name of 255
// bytes, and for the folder in a Windows path of 260 characters.
const maxStemBytes = 150

var (
	// A word keeps its combining marks, which are the vowels of many scripts.
	word = regexp.MustCompile(`[\pL\p{Nd}][\pL\p{Nd}\pM]*`)
	// Windows takes these names for devices, whatever their extension.
	device = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// Stem turns a title in any script into a file name without its extension:
// its words, in lower case, joined by hyphens. The noun, such as "report",
// stands in for a title that has no words.
func Stem(title, noun string) string {
	stem := strings.Join(word.FindAllString(norm.NFC.String(strings.ToLower(title)), -1), "-")
	if len(stem) > maxStemBytes {
		stem = strings.TrimRight(strings.ToValidUTF8(stem[:maxStemBytes], ""), "-")
	}
	switch {
	case stem == "":
		return noun
	case device.MatchString(stem):
		return stem + "-" + noun
	}
	return stem
}
