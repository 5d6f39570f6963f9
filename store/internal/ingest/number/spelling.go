package number

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Percent is the unit of 12.5%, whose value is 0.125.
const Percent = "%"

const maxLength = 80

// A Spelling is a cell taken apart into its figure and what stands around it.
type Spelling struct {
	Unit string // a currency or Percent, or ""

	figure         []byte // from the first digit to the last
	negative, plus bool
}

// Split takes a cell apart, if all that stands around its digits is a sign and a unit.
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
	s := Spelling{figure: cell[start:end]}
	if len(s.figure) == len(cell) {
		return s, true
	}
	before, ok := readAffix(cell[:start])
	if !ok {
		return s, false
	}
	after, ok := readAffix(cutNoCents(cell[end:]))
	minuses := before.minus + after.minus + before.open
	s.Unit, s.negative, s.plus = before.unit+after.unit, minuses > 0, before.plus > 0
	// CAD-104 names something, where CHF-104.50 is an amount.
	if start > 1 && cell[start-1] == '-' && unicode.IsUpper(rune(cell[start-2])) && cell[start-2] < utf8.RuneSelf {
		ok = ok && countDigits(s.figure) < len(s.figure)
	}
	if before.unit != "" && after.unit != "" {
		s.Unit = after.unit
		ok = ok && before.unit == "$" && len(after.unit) == len("USD") // $5 CAD
	}
	return s, ok && minuses+before.plus <= 1 && before.open == after.shut && before.shut+after.open+after.plus == 0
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
	unit                    string
	minus, plus, open, shut int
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
			a.shut++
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
	switch r, _ := utf8.DecodeRune(text); {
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

const maxUnit = len("руб.")

// units leaves out the currency codes that are more often words, such as ALL and TOP.
var units = func() map[string]string {
	all := map[string]string{"％": Percent}
	for unit := range strings.FieldsSeq(`% $ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₪ ₫ ₴ ₦ ₱ ฿ ₡ ₲ ₵ ₸ ₾ ₼ ₭ ₮ ৳ ₨ ₿ 円 元 원
		US$ CA$ C$ AU$ A$ NZ$ HK$ S$ NT$ MX$ R$ CN¥ JP¥ E£
		kr kr. Kr Kr. zł Kč Ft lei лв лв. руб руб. грн Fr. SFr. Rs Rs. Rp Rp. RM TL KSh S/
		USD EUR GBP JPY CHF CAD AUD NZD CNY RMB HKD SGD TWD KRW INR PKR BDT LKR NPR IDR MYR THB VND PHP
		SEK NOK DKK ISK PLN CZK HUF RON BGN RSD UAH RUB KZT TRY ILS AED SAR QAR KWD BHD OMR JOD EGP MAD TND DZD
		ZAR NGN KES GHS UGX TZS ETB RWF ZMW XOF XAF BRL MXN ARS CLP COP PEN UYU CRC DOP GTQ BTC`) {
		all[unit] = unit
	}
	return all
}()

// IsUnit reports whether text is a currency or a percent sign.
func IsUnit(text []byte) bool { return units[string(text)] != "" }

// SameUnit reports whether two units can be spellings of one.
func SameUnit(a, b string) bool {
	for _, spellings := range []string{" $ US$ USD ", " € EUR ", " £ GBP ", " ₹ Rs Rs. INR ", " ¥ ￥ 円 JPY ", " kr kr. Kr Kr. ", " zł PLN ", " R$ BRL ", " Fr. SFr. CHF "} {
		if strings.Contains(spellings, " "+a+" ") && strings.Contains(spellings, " "+b+" ") {
			return true
		}
	}
	return a == b
}
