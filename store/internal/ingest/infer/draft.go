package infer

import (
	"math"
	"time"

	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// Draft does to each cell of a row what Tally.Add and Reader.Write do, but reads the commonest cells only once.
// There must be a tally and a reader for each cell.
func Draft(w *pages.Writer, row *grid.Row, tallies []Tally, readers []Reader) {
	for i, cell := range row.Cells {
		t, r, kind := &tallies[i], &readers[i], row.Kind(i)
		switch {
		case len(cell) == 0:
			w.Null()
			continue
		case r.form == asText && t.forced == table.String:
			t.add(word, cell, row.Line)
			w.Text(Compose(cell))
			continue
		case r.form == asDay && len(cell) == len(time.DateOnly) && date.IsStored(cell):
			if !t.has(dayOver12) { // after which the days tell nothing more
				t.noteStoredDay(cell)
			}
			t.add(anyOrder, cell, row.Line)
			w.Text(cell)
			continue
		case (r.form == asInt || r.form == asReal) && kind != grid.Text:
			digits, decimals, ok := number.Plain(cell)
			if ok && r.form == asInt && decimals == 0 {
				t.add(t.plainInteger(digits), cell, row.Line)
				w.Int(digits)
				continue
			}
			if ok && r.form == asReal && decimals == 0 {
				t.add(t.plainInteger(digits), cell, row.Line)
				w.Real(float64(digits))
				continue
			}
			value := number.Scale(digits, decimals)
			if ok && r.style == number.Point && (r.form == asReal || value == math.Trunc(value)) {
				t.add(t.plainDecimal(value, digits, decimals, kind), cell, row.Line)
				if r.form == asReal {
					w.Real(value)
				} else {
					w.Int(int64(value)) // as of 14.00
				}
				continue
			}
		}
		t.Add(cell, kind, row.Line)
		r.Write(w, cell, kind)
	}
	w.EndRow()
}
