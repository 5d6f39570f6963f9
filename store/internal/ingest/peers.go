package ingest

import (
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/totals"
)

// maxGroupings bounds the work that each row of the file costs.
const maxGroupings = 4

// peers sum up the rows that a labelled row could be the total of, wherever they
// stand: for "Total, EUR, 2026, 150", all rows with EUR and 2026 in those columns.
type peers []*grouping

// A grouping sums up rows by their cells in some places.
type grouping struct {
	places []int
	blocks map[string]*totals.Block
	key    []byte
}

// of returns the block that add will fill with the peers of a row, or nil if the row names no group.
func (p *peers) of(row *grid.Row, measures []measure) *totals.Block {
	var places []int
	exact := false
	for place, cell := range row.Cells {
		at, isMeasure := slices.BinarySearchFunc(measures, place, func(m measure, place int) int { return m.place - place })
		if totals.LabelOf(cell) == totals.Exact {
			exact = true
		} else if len(cell) > 0 && (!isMeasure || measures[at].holdsYears()) {
			places = append(places, place)
		}
	}
	at := slices.IndexFunc(*p, func(g *grouping) bool { return slices.Equal(g.places, places) })
	if !exact || places == nil || at < 0 && len(*p) == maxGroupings {
		return nil
	}
	if at < 0 {
		at, *p = len(*p), append(*p, &grouping{places: places, blocks: map[string]*totals.Block{}})
	}
	g := (*p)[at]
	key := string(g.keyOf(row))
	if g.blocks[key] == nil {
		g.blocks[key] = new(totals.NewBlock(len(measures)))
	}
	return g.blocks[key]
}

func (p peers) add(row *grid.Row, measures []measure) {
	for _, g := range p {
		if block := g.blocks[string(g.keyOf(row))]; block != nil {
			addRow(block, row, measures)
		}
	}
}

func (g *grouping) keyOf(row *grid.Row) []byte {
	g.key = g.key[:0]
	for _, place := range g.places {
		g.key = append(append(g.key, row.Cell(place)...), 0)
	}
	return g.key
}

func (m measure) holdsYears() bool { return m.Decimals == 0 && m.Least >= 1800 && m.Most <= 2100 }
