package export

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"reckon/store/table"
	"reckon/tools/internal/workbook"
)

var (
	negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)
	dayAndMonth    = regexp.MustCompile(`^\d\d?[-/]\d\d?$`)
)

// looksLikeFormula reports whether a spreadsheet could run text that it reads from a CSV file.
func looksLikeFormula(text string) bool {
	trimmed := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	first, _ := utf8.DecodeRuneInString(trimmed)
	// East Asian editions take the full-width signs too.
	return strings.ContainsRune("=+-@＝＋－＠", first) && text != "-" && !negativeNumber.MatchString(text)
}

// excelAlters reports whether Excel, reading v from a CSV file, turns it into another value:
// a long id, or a code such as 00123, 1.10, 12E3 or 3-4.
func excelAlters(v table.Value) bool {
	if v.IsNumber() {
		return v.Kind() != table.KindReal && !workbook.Holds(v)
	}
	text := v.String()
	if strings.Trim(strings.TrimPrefix(text, "-"), "0123456789.eE") != "" {
		return len(text) <= len("12/31") && dayAndMonth.MatchString(text)
	}
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && table.Real(number).String() != text
}
