package xlsx

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
)

// A format is what a cell's style makes of its number.
type format uint8

const (
	plain format = iota
	calendar
	clock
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
		custom[f.ID] = customFormat(f.Code)
	}
	for _, cell := range styles.Cells {
		f, ok := custom[cell.ID]
		if !ok {
			f = builtInFormat(cell.ID)
		}
		w.formats = append(w.formats, f)
	}
	return nil
}

func builtInFormat(id int) format {
	switch {
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return clock
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return calendar
	}
	return plain
}

var (
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|standard`)
	elapsed  = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

func customFormat(code string) format {
	code = strings.ToLower(code)
	switch letters := literals.ReplaceAllString(code, ""); {
	case elapsed.MatchString(code), strings.Contains(letters, "#"):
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

// appendNumber spells the number in a cell as its format means it.
func (w *workbook) appendNumber(text, value []byte, f format) ([]byte, grid.Kind) {
	days, err := strconv.ParseFloat(string(value), 64)
	switch {
	case err != nil:
		return append(text, value...), grid.Untyped
	case f == plain:
	case days >= 0 && days < 1 && (f == clock || !w.from1904):
		return time.Unix(int64(math.Round(days*86400)), 0).UTC().AppendFormat(text, time.TimeOnly), grid.Text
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
