package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
)

// A format is what a cell's style makes of its number.
type format struct {
	meaning  meaning
	currency string // or ""
}

type meaning uint8

const (
	plain meaning = iota
	calendar
	clock
	duration // in days
)

const daysTo1904 = 1462 // from the start of the usual date system

func (w *workbook) readStyles(name string) error {
	if name == "" {
		return nil
	}
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []numberFormat `xml:"numFmts>numFmt"`
		Cells  []numberFormat `xml:"cellXfs>xf"`
	}
	if err := w.decode(name, &styles); err != nil {
		return err
	}
	custom := map[int]format{}
	for _, f := range styles.Custom {
		custom[f.ID] = format{customMeaning(f.Code), currencyOf(f.Code)}
	}
	for _, cell := range styles.Cells {
		f, ok := custom[cell.ID]
		if !ok {
			f.meaning = builtInMeaning(cell.ID)
		}
		w.formats = append(w.formats, f)
	}
	return nil
}

func builtInMeaning(id int) meaning {
	switch {
	case id == 46, id == 79:
		return duration
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47, id == 75, id == 76, id == 78, id == 80:
		return clock
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return calendar
	}
	return plain
}

var (
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|standard`)
	elapsed  = regexp.MustCompile(`\[(h+|m+|s+)\]`)

	// symbols matches [$€-407], "CHF" or $. It also matches _€, which only leaves room for a symbol, to skip it.
	symbols = regexp.MustCompile(`\[\$([^-\]]*)[^\]]*\]|"([^"]*)"|_.|(\p{Sc})`)
)

// currencyOf returns the currency that a format shows, or "".
func currencyOf(code string) string {
	for _, match := range symbols.FindAllStringSubmatch(code, -1) {
		symbol := strings.TrimSpace(match[1] + match[2] + match[3])
		if symbol != number.Percent && number.IsUnit([]byte(symbol)) {
			return symbol
		}
	}
	return ""
}

func customMeaning(code string) meaning {
	code = strings.ToLower(code)
	letters := literals.ReplaceAllString(code, "")
	switch {
	case elapsed.MatchString(code):
		return duration
	case strings.Contains(letters, "#"):
		return plain
	case strings.ContainsAny(letters, "yd"):
		return calendar
	case strings.ContainsAny(letters, "hs"):
		return clock
	case strings.Contains(letters, "m") && !strings.Contains(letters, "0"):
		return calendar
	}
	return plain
}

// appendNumber appends the number in a cell as what its format makes of it: an amount, a date or a time.
func (w *workbook) appendNumber(text, value []byte, f format) ([]byte, grid.Kind) {
	days, err := strconv.ParseFloat(string(value), 64)
	switch {
	case err != nil:
		return append(text, value...), grid.Untyped
	case f.meaning == plain && f.currency != "":
		return fmt.Appendf(text, "%s %s", value, f.currency), grid.Number
	case f.meaning == plain, f.meaning == duration:
	case days >= 0 && (days < 1 && !w.from1904 || days < 366 && f.meaning == clock): // a sum of times may pass a day
		seconds := int(math.Round(days * 86400))
		if days < 1 {
			seconds %= 86400
		}
		return fmt.Appendf(text, "%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60), grid.Text
	default:
		if w.from1904 {
			days += daysTo1904
		}
		if moment, ok := date.FromSerial(days); ok {
			return date.Append(text, moment), grid.Text
		}
	}
	return append(text, value...), grid.Number
}
