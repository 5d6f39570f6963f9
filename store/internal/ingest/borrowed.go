package ingest

import (
	"fmt"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// borrowedOrder returns a doubt if some files of a stack do not show the order of day and month in a column, and were read in that of the others.
func (c *column) borrowedOrder(parts []*part, r infer.Request, d infer.Decision) []doubt.Doubt {
	const shown = 3
	if d.Column.Type != table.Date || r.Dates != "" {
		return nil
	}
	var borrowers []string
	var rows int64
	order := ""
	for _, p := range parts {
		place, has := c.places[p]
		if !has || place < 0 || place >= len(p.found.tallies) {
			continue
		}
		if open, borrowed := p.found.tallies[place].OrderBorrowedFrom(c.groups[c.group(p)]); open > 0 {
			borrowers, rows, order = append(borrowers, p.label()), rows+open, borrowed
		}
	}
	if borrowers == nil {
		return nil
	}
	if more := len(borrowers) - shown; more > 0 {
		borrowers = append(borrowers[:shown], fmt.Sprintf("%d more", more))
	}
	return []doubt.Doubt{{
		Kind: doubt.Reading, Rows: rows,
		Fact: fmt.Sprintf("Column %q has %s in %s that could have the day or the month first. They were read %s, as in the other files.",
			c.name, infer.Count(rows, "date"), strings.Join(borrowers, ", "), order),
		Remedy: "If that is wrong, save those dates as YYYY-MM-DD. If it is right, put " + r.Setting("dates: "+order),
	}}
}
