package ingest

import (
	"fmt"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// borrowedOrder returns a doubt if the dates in some files of a stack do not show whether the day or the month
// comes first, and were read in the order that the other files show.
func (c *column) borrowedOrder(parts []*part, r infer.Request, d infer.Decision) []doubt.Doubt {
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
			borrowers = append(borrowers, p.label())
			rows += open
			order = borrowed
		}
	}
	if borrowers == nil {
		return nil
	}
	return []doubt.Doubt{{
		Kind: doubt.Reading, Rows: rows,
		Fact: fmt.Sprintf("Column %q has %s in %s that could have the day or the month first. "+
			"They were read %s, as in the other files.",
			c.name, infer.Count(rows, "date"), listFiles(borrowers), order),
		Remedy: "If that is wrong, save those dates as YYYY-MM-DD. If it is right, put " + r.Setting("dates: "+order),
	}}
}
