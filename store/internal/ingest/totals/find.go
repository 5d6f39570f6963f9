package totals

import (
	"math"
	"slices"
)

// How many bits a match needs. A match of n bits comes about by chance once in 2 to the power of n tries.
const (
	fair   = 6  // where the row's place, or rows like it, also suggest a total
	strong = 13 // where nothing else does
)

// isStrong reports whether chance hardly gives a match of so many bits anywhere in the table.
func (o *outline) isStrong(bits float64) bool {
	return bits-math.Log2(float64(len(o.rows))) >= strong-2
}

// findMarked finds the totals among the rows that have a label or lack a key.
// Those that add up by chance are dismissed, and the others tried again without them.
func (o *outline) findMarked() {
	const rounds = 4
	for round := 1; ; round++ {
		found := o.bestOf(func(d direction) {
			for _, way := range []direction{d, -d, d} {
				o.sweep(way, isMarked, acceptMarked)
			}
		})
		if !o.dismissChance(found) || round == rounds {
			return
		}
		for _, e := range found {
			if e.kind == Total {
				e.kind = Data
			}
		}
	}
}

// isMarked reports whether a row is to be tried as a total for its label or for what it lacks.
func isMarked(e *entry) bool {
	return e.marked && !e.dismissed && (!e.event || e.label > NameLike || e.label == NameLike && e.sparse)
}

// acceptMarked reports whether a marked row fits some rows well enough to be put to the vote of its family.
func acceptMarked(e *entry, p proof, likely bool) bool {
	switch {
	case e.label != None:
		return e.confirmsLabel(p.fit) && (likely || p.rows > 1 && p.bits >= fair && !e.record)
	case likely:
		return p.unexplained == 0 || p.rows > 1 && p.bits >= fair
	}
	return p.rows > 1 && p.bits >= strong
}

// bestOf runs a search downwards and, unless that finds every marked row under its group, upwards.
// It keeps the outcome with the better proof, and returns the totals that this adds.
func (o *outline) bestOf(search func(direction)) []*entry {
	found := o.newTotals(func() { search(down) })
	if !slices.ContainsFunc(o.rows, func(e *entry) bool { return e.isOpen() && isMarked(e) || o.isOnTop(e) }) {
		return found
	}
	proofs, score := make([]proof, len(found)), weigh(found)
	for i, e := range found {
		proofs[i], e.kind = e.proof, Data
	}
	other := o.newTotals(func() { search(up) })
	if weigh(other) > score {
		return other
	}
	setKind(other, Data)
	for i, e := range found {
		e.kind, e.proof = Total, proofs[i]
	}
	return found
}

// isOnTop reports whether an entry is the total of the rows under it.
func (o *outline) isOnTop(e *entry) bool { return e.kind == Total && o.rows[e.proof.first].At > e.At }

// newTotals returns the totals that a search finds.
func (o *outline) newTotals(search func()) []*entry {
	open := slices.DeleteFunc(slices.Clone(o.rows), func(e *entry) bool { return !e.isOpen() })
	search()
	return slices.DeleteFunc(open, func(e *entry) bool { return e.kind != Total })
}

// weigh returns how much the proofs of some totals say, together.
func weigh(totals []*entry) (bits float64) {
	for _, e := range totals {
		bits += 1 + max(0, e.proof.bits)
	}
	return bits
}

func setKind(entries []*entry, kind Kind) {
	for _, e := range entries {
		e.kind = kind
	}
}

func (o *outline) dataRows() (rows int) {
	for _, e := range o.rows {
		if e.isData() {
			rows += e.count
		}
	}
	return rows
}

// dataRowsRead is dataRows without those that a sketch has not read.
func (o *outline) dataRowsRead() int {
	if o.rest != nil {
		return o.dataRows() - o.rest.count
	}
	return o.dataRows()
}

// noteCovered notes which entries the totals found so far sum up.
func (o *outline) noteCovered() {
	changes := make([]int32, len(o.rows)+1)
	for _, e := range o.rows {
		if e.kind == Total && e.proof.last >= e.proof.first {
			changes[e.proof.first]++
			changes[e.proof.last+1]--
		}
	}
	var depth int32
	for i, e := range o.rows {
		depth += changes[i]
		e.covered = depth > 0
	}
}
