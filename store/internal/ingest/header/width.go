package header

import "reckon/store/internal/ingest/grid"

// UsualWidth returns the number of cells in a sound row: one for each name, or more if most rows have more,
// as they do where a separator ends each line.
func (l *Layout) UsualWidth() int {
	first := rows(l.First)
	having := func(cells int) int { return first.count(func(row *grid.Row) bool { return len(row.Cells) == cells }) }
	usual := first.usual(length)
	if usual > len(l.Names) && having(usual) > having(len(l.Names)) {
		return usual
	}
	return len(l.Names)
}
