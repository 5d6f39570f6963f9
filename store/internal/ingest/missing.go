package ingest

import (
	"bytes"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/number"
)

// missingTexts are the texts that the settings declare to mean an empty cell.
type missingTexts struct {
	texts   map[string]bool
	numbers map[float64]bool // those of them that are numbers, for formats that store numbers in binary
}

// newMissingTexts returns nil if there are none.
func newMissingTexts(texts []string) *missingTexts {
	if len(texts) == 0 {
		return nil
	}
	m := &missingTexts{texts: map[string]bool{}, numbers: map[float64]bool{}}
	for _, text := range texts {
		cell := infer.Compose([]byte(strings.TrimSpace(text)))
		m.texts[string(cell)] = true
		if n, ok := number.Parse(cell, number.Point); ok && !n.Code {
			m.numbers[n.Real] = true
		}
	}
	return m
}

func (m *missingTexts) match(cell []byte, kind grid.Kind) bool {
	if m.texts[string(infer.Compose(bytes.TrimSpace(cell)))] {
		return true
	}
	if kind != grid.Number || len(m.numbers) == 0 {
		return false
	}
	n, ok := number.Parse(cell, number.Point)
	return ok && m.numbers[n.Real] && n.Real > -number.MaxExact && n.Real < number.MaxExact
}

// Scan scans the part's source, and empties each cell under the header that holds a missing text,
// so that no later step can take one for a value.
func (p *part) Scan(from, to int64, visit func(*grid.Row) bool) (grid.Scanned, error) {
	if p.missing == nil {
		return p.Source.Scan(from, to, visit)
	}
	var emptied grid.Row
	var cells [][]byte
	return p.Source.Scan(from, to, func(row *grid.Row) bool {
		if row.At < p.layout.Body || p.layout.Repeats(row) {
			return visit(row)
		}
		cells = append(cells[:0], row.Cells...)
		for i, cell := range cells {
			if len(cell) > 0 && p.missing.match(cell, row.Kind(i)) {
				cells[i] = nil
			}
		}
		emptied = *row
		emptied.Cells = cells
		return visit(&emptied)
	})
}
