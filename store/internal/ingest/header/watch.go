package header

import (
	"slices"
	"sync/atomic"

	"reckon/store/internal/ingest/grid"
)

// A Watch is a Source that looks for signs of other tables in the rows that pass through it.
// Where it has seen all rows and no sign, Divide would find nothing, so a plain file is not read again for that.
type Watch struct {
	grid.Source
	table *section
	body  int64
	end   int64
	seen  atomic.Bool
}

// NewWatch watches a source that has the layout.
func NewWatch(source grid.Source, l *Layout) (*Watch, error) {
	end, err := grid.End(source)
	w := &Watch{Source: source, table: sectionOf(l), body: l.Body, end: end}
	above := slices.ContainsFunc(l.Skipped, func(row grid.Row) bool { return mayHead(&row) })
	w.seen.Store(above || w.table.hasGutter())
	return w, err
}

// Seen reports whether there was any sign.
func (w *Watch) Seen() bool { return w.seen.Load() }

// Scan implements grid.Source.
func (w *Watch) Scan(from, to int64, visit func(*grid.Row) bool) (grid.Scanned, error) {
	if w.Seen() {
		return w.Source.Scan(from, to, visit)
	}
	lastLine, seen := 0, false
	scanned, err := w.Source.Scan(from, to, func(row *grid.Row) bool {
		if !seen && row.At >= w.body {
			seen = row.Line > lastLine+1 || !w.table.isPlain(row) && isNames(row)
		}
		lastLine = row.LastLine
		return visit(row)
	})
	endsInGap := scanned.Lines > lastLine && scanned.End < w.end
	if seen || endsInGap {
		w.seen.Store(true)
	}
	return scanned, err
}
