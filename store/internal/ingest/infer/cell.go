package infer

import (
	"bytes"
	"fmt"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"reckon/store/internal/calendar"
	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
)

// A Shape is what a cell, or most of a column, looks like.
type Shape uint8

// The shapes.
const (
	Empty Shape = iota
	Missing
	Worded
	Numeric
	Dated
	Coded
)

// IsValue reports whether the shape is unlike that of a name.
func (s Shape) IsValue() bool { return s >= Numeric }

// ShapeOf returns the shape of one cell.
func ShapeOf(cell []byte) Shape {
	if len(cell) == 0 {
		return Empty
	}
	t := NewTally("")
	t.counts[t.classify(cell, grid.Untyped)]++
	return t.Shape()
}

// IsValue reports whether a cell is a number, a date or a code.
func IsValue(cell []byte) bool { return ShapeOf(cell).IsValue() }

func hasDigit(cell []byte) bool {
	for _, b := range cell {
		if b-'0' <= 9 {
			return true
		}
	}
	return false
}

// isMarker reports whether a cell without digits stands for a missing number or date.
func isMarker(cell []byte) bool {
	if first := cell[0] | 0x20; first >= 'a' && first <= 'z' && first != 'n' && cell[len(cell)-1] > '-' {
		return false // most words
	}
	cell = bytes.TrimSpace(cell)
	if len(cell) <= len("#n/a") {
		var lower [len("#n/a")]byte
		for i, b := range cell {
			lower[i] = b
			if b >= 'A' && b <= 'Z' {
				lower[i] |= 0x20
			}
		}
		switch string(lower[:len(cell)]) {
		case "", "na", "n/a", "#n/a", "n.a.", "null", "nan", `\n`, "-", "--", "–", "—":
			return true
		}
	}
	// A spreadsheet's accounting format: "$ -".
	isFiller := func(r rune) bool { return r == '-' || unicode.IsSpace(r) }
	return bytes.IndexByte(cell, '-') >= 0 && number.IsUnit(bytes.TrimFunc(cell, isFiller))
}

// declaredDate reads what is a date only where reckon.yaml says so: 20260105; a spreadsheet's
// serial number from 1927 on; or a period such as 2026-Q1 or Jan 2026, as the period's first day.
func declaredDate(cell []byte, c calendar.Calendar) (time.Time, bool) {
	const compact = "20060102"
	if len(cell) == len(compact) {
		if t, err := time.Parse(compact, string(cell)); err == nil {
			return t, t.Year() > 0
		}
	}
	days, err := strconv.ParseFloat(string(bytes.Replace(cell, []byte(","), []byte("."), 1)), 64)
	if err != nil || days < 10_000 || days >= 100_000 {
		period, ok := c.ParseLabel(string(cell))
		return period.From, ok && period.Days() > 1 && period.From.Year() >= 1000
	}
	return date.FromSerial(days)
}

// Quote formats a cell for a notice: in quotes, cut short, and with no control characters.
func Quote(cell []byte) string {
	const most = 40
	cell = cell[:min(len(cell), (most+1)*utf8.UTFMax)]
	if utf8.RuneCount(cell) > most {
		return fmt.Sprintf("%.*q...", most, cell)
	}
	return fmt.Sprintf("%q", cell)
}
