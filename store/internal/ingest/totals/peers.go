package totals

import (
	"slices"

	"reckon/store/internal/ingest/grid"
)

// maxPeerKeys bounds the work that each row of the file costs.
const maxPeerKeys = 4

// peers sum up rows by their cells in some places.
type peers struct {
	places   []int
	labelled bool // or else their totals lack a key, and so the peers must have all
	blocks   map[string]*block
	key      []byte
}

// findByPeers finds the totals of rows that may stand anywhere: for "Total, EUR, 2026, 150",
// all rows with EUR and 2026 in those columns. Rows that only equal a single peer prove nothing.
func (o *outline) findByPeers() error {
	var all []*peers
	blocks := map[*entry]*block{}
	open := false
	for _, e := range o.rows {
		if b := o.peersOf(e, &all); b != nil {
			blocks[e], open = b, open || e.isOpen()
		}
	}
	if !open {
		return nil
	}
	err := o.Scan(func(row *grid.Row) bool {
		for _, p := range all {
			b := p.blocks[string(p.keyOf(row))]
			if b != nil && !HasLabel(row.Cells) && (p.labelled || o.patternOf(row) == 0) {
				o.addRow(b, row)
			}
		}
		return true
	})
	var found []*entry
	proved := false
	for _, e := range o.rows {
		b := blocks[e]
		if b == nil || b.rows == 0 {
			continue
		}
		p := proof{fit: o.compare(e, *b), last: -1}
		if p.sums > 0 && acceptMarked(e, p, true) {
			proved = proved || b.rows > 1
			if e.isOpen() {
				e.proof = p
				found = append(found, e)
			}
		}
	}
	if proved {
		setKind(found, Total)
		o.dismissChance(slices.DeleteFunc(slices.Clone(found), func(e *entry) bool { return e.label != None }))
	}
	if slices.ContainsFunc(found, func(e *entry) bool { return e.kind == Total }) {
		for _, e := range o.rows {
			e.dismissed = false
		}
		o.findMarked() // those rows were taken for data, which hid the totals that cover them
	}
	return err
}

// peersOf returns the block for the peers of a row, or nil if it names no group.
func (o *outline) peersOf(e *entry, all *[]*peers) *block {
	if e.label != Exact && (e.label != None || !e.marked || e.event || e.count == 0) {
		return nil
	}
	var places []int
	byPlace := func(m measure, place int) int { return m.place - place }
	for place := range min(len(e.Cells), len(o.Columns)) {
		_, isMeasure := slices.BinarySearchFunc(o.measures, place, byPlace)
		if cell := e.Cells[place]; isText(cell) && !isMeasure && LabelOf(cell) != Exact {
			places = append(places, place)
		}
	}
	labelled := e.label != None
	at := slices.IndexFunc(*all, func(p *peers) bool {
		return p.labelled == labelled && slices.Equal(p.places, places)
	})
	if places == nil || at < 0 && len(*all) == maxPeerKeys {
		return nil
	}
	if at < 0 {
		at = len(*all)
		*all = append(*all, &peers{places: places, labelled: labelled, blocks: map[string]*block{}})
	}
	p := (*all)[at]
	key := string(p.keyOf(&e.Row))
	if p.blocks[key] == nil {
		p.blocks[key] = new(o.newBlock())
	}
	return p.blocks[key]
}

func (p *peers) keyOf(row *grid.Row) []byte {
	p.key = p.key[:0]
	for _, place := range p.places {
		p.key = append(append(p.key, row.Cell(place)...), 0)
	}
	return p.key
}
