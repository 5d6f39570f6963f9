package calendar

import (
	"regexp"
	"strconv"
	"strings"

	"reckon/store/internal/ingest/date"
)

const maxLabel = 40 // bytes

// The years that a label can have. A number such as 4000 is a code.
const FirstYear, LastYear = 1900, 2199

var (
	labelText  = regexp.MustCompile(`^[\pL\d]+(?:[-/._'’, ]{1,3}[\pL\d]+)*\.?$`)
	labelToken = regexp.MustCompile(`\d+|\pL+`)
	// A label's form has a letter for each token: Y for a year, y for two digits, n for one,
	// M for a month's name, and q, h or m for that letter itself.
	labelForm = regexp.MustCompile(`^(Y|Ym?[ny]|[ny]Y|M[Yy]|YM|Y[qh]n|[qh]n[Yy]|n[qh][Yy])$`)

	sixDigits    = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)$`)
	likeAnAmount = regexp.MustCompile(`^\d+[.,]\d$`) // such as 2026.1, which is also how a spreadsheet shows 2026.10
	eastAsian    = strings.NewReplacer("年", " ", "月", "", "년", " ", "월", "")
)

// ParseLabel reads what ParsePeriod does, and a period as budgets label one: Jan 2026, Jan-26,
// 01/2026, 2026M01, 202601, Q1 2026, 1Q26, H1 2026, FY2026 or FY26 Q1.
func ParseLabel(text string) (Range, bool) {
	if period, ok := ParsePeriod(text); ok || len(text) > maxLabel {
		return period, ok
	}
	text = sixDigits.ReplaceAllString(strings.TrimSpace(eastAsian.Replace(strings.ToLower(text))), "$1-$2")
	if !labelText.MatchString(text) || likeAnAmount.MatchString(text) {
		return Range{}, false
	}
	form, numbers, fiscal := readLabel(labelToken.FindAllString(text, -1))
	if !labelForm.MatchString(form) {
		return Range{}, false
	}
	year, part := numbers[len(numbers)-1], numbers[0]
	if form[0] == 'Y' {
		year, part = part, year
	}
	if !strings.Contains(form, "Y") {
		year = fullYear(year)
	}
	months := 1
	switch {
	case form == "Y":
		months, part = 12, 1
	case strings.Contains(form, "h"):
		months = 6
	case strings.Contains(form, "q"):
		months = 3
	}
	if year < FirstYear || year > LastYear || part < 1 || part*months > 12 || fiscal && months == 1 {
		return Range{}, false
	}
	from := firstOf(year, (part-1)*months+1)
	return Range{from, from.AddDate(0, months, -1)}, true
}

// ParseHeader returns the period that a column's header names. That of a date is its day.
func (c Calendar) ParseHeader(header string, order date.Order) (Range, bool) {
	period, ok := c.ParseLabel(header)
	if stamp, isDate := date.Parse([]byte(header)); isDate {
		period.From, ok = stamp.Time(order)
		period.To = period.From
	}
	return period, ok && period.From.Year() >= FirstYear && period.From.Year() <= LastYear
}

// NamesPeriod reports whether a header names a period, with day and month in either order.
func NamesPeriod(header string) bool {
	_, dayFirst := Calendar{}.ParseHeader(header, date.DayFirst)
	_, monthFirst := Calendar{}.ParseHeader(header, date.MonthFirst)
	return dayFirst || monthFirst
}

// readLabel returns the form of a label, the numbers in it with that of a named month, and whether its year follows FY.
func readLabel(tokens []string) (form string, numbers []int, fiscal bool) {
	for i, token := range tokens {
		number, err := strconv.Atoi(token)
		isNumber := err == nil
		afterFY := i > 0 && tokens[i-1] == "fy"
		switch month := date.MonthOf(token); {
		case isNumber && afterFY && len(token) == 2:
			form, numbers = form+"Y", append(numbers, fullYear(number))
		case isNumber && len(token) == 4:
			form, numbers = form+"Y", append(numbers, number)
		case afterFY:
			return "", nil, false
		case isNumber && len(token) == 2:
			form, numbers = form+"y", append(numbers, number)
		case isNumber && len(token) == 1:
			form, numbers = form+"n", append(numbers, number)
		case month > 0:
			form, numbers = form+"M", append(numbers, month)
		case token == "q" || token == "h" || token == "m":
			form += token
		case token == "fy" && i+1 < len(tokens):
			fiscal = true
		default:
			return "", nil, false
		}
	}
	return form, numbers, fiscal
}

// fullYear places a year of two digits from 1969 to 2068.
func fullYear(short int) int {
	if short < 69 {
		return 2000 + short
	}
	return 1900 + short
}
