package slips

import (
	"bytes"
	"unicode"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// A look is what tells the cells of one column from those of another. Looks are bits, so several make a set.
type look uint8

const (
	figure  look = 1 << iota // 12.5, 007
	day                      // 2026-01-05
	digits                   // 123-45-6789
	words                    // Main Street
	mixed                    // AB-12
	address                  // ann@example.org

	blank  look = 0 // empty, or marked as missing
	values      = figure | day
)

func lookOf(cell []byte) look {
	switch infer.ShapeOf(cell) {
	case infer.Empty, infer.Missing:
		return blank
	case infer.Numeric, infer.Coded:
		return figure
	case infer.Dated:
		return day
	}
	switch {
	case bytes.IndexByte(cell, '@') >= 0:
		return address
	case !bytes.ContainsFunc(cell, unicode.IsDigit):
		return words
	case bytes.ContainsFunc(cell, unicode.IsLetter):
		return mixed
	}
	return digits
}

// usualLooks returns the commonest look of a column, with any other that is frequent there.
func usualLooks(rows []*grid.Row, column int) look {
	counts, filled := map[look]int{}, 0
	usual := blank
	for _, row := range rows {
		if l := lookOf(row.Cell(column)); l != blank {
			filled++
			counts[l]++
			if counts[l] > counts[usual] {
				usual = l
			}
		}
	}
	for l, count := range counts {
		if isFrequent(count, filled) {
			usual |= l
		}
	}
	return usual
}

// isFrequent reports whether something is too common to be damage.
func isFrequent(count, of int) bool { return count > 1 && 4*count >= of }
