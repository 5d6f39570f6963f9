package totals

import (
	"math"
	"slices"
)

// The bits that a match needs.
const (
	fair   = 6  // where its place or its likes speak for it too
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
	for range rounds {
		found := o.bestOf(func(d direction) {
			for _, way := range []direction{d, -d, d} {
				o.sweep(way, isMarked, acceptMarked)
			}
		})
		if !o.dismissChance(found) {
			return
		}
		for _, e := range found {
			if e.kind == Total {
				e.kind = Data
			}
		}
	}
}

func isMarked(e *entry) bool {
	return e.marked && !e.dismissed && (!e.event || e.label > NameLike || e.label == NameLike && e.sparse)
}

func acceptMarked(e *entry, p proof, likely bool) bool {
	switch {
	case e.label != None:
		return e.bearsOutLabel(p.fit) && (likely || p.rows > 1 && p.bits >= fair && !e.record)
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

// A family is the marked rows that look alike: those with one label, or else those that lack the same keys.
type family struct {
	name    string
	pattern uint64
}

func (e *entry) family() family {
	if e.label != None {
		return family{name: e.name}
	}
	return family{pattern: e.pattern}
}

// A vote is how the rows of a family fared.
type vote struct {
	rows, totals int
	covered      int // the rows that these sum up
	bits         float64
	several      bool // one sums up more than a single row
}

func (o *outline) votes() map[family]vote {
	votes := map[family]vote{}
	for _, e := range o.rows {
		if !e.marked || e.count == 0 || e.kind.IsProved() && e.kind != Total {
			continue
		}
		v := votes[e.family()]
		v.rows++
		if e.kind == Total {
			v.totals, v.covered = v.totals+1, v.covered+e.proof.rows
			if e.proof.rows > 1 {
				v.bits, v.several = v.bits+max(0, e.proof.bits), true
			}
		}
		votes[e.family()] = v
	}
	return votes
}

// dismissChance takes back the totals that chance explains, and reports whether there were any:
// among many orders of a customer named Total, or many rows without a note, a few will add up.
func (o *outline) dismissChance(found []*entry) bool {
	votes, dataRows, dismissed := o.votes(), o.dataRowsRead(), false
	for _, e := range found {
		v := votes[e.family()]
		if e.label == None {
			e.kind = o.judgeUnlabelled(e, v, dataRows)
		} else if !e.isSureTotal(v, len(found)) {
			e.kind = Data
		}
		if e.kind != Total {
			e.dismissed, dismissed = true, true
		}
	}
	return dismissed
}

// isSureTotal reports whether a labelled row that adds up is a total, given how its family did and how many totals there are.
func (e *entry) isSureTotal(v vote, totals int) bool {
	p := e.proof
	switch {
	case e.label != NameLike:
		return e.sparse || e.atEdge || p.echoed || 2*v.totals >= v.rows
	case 2*v.totals < v.rows:
		return p.rows > 1 && p.bits-math.Log2(float64(v.rows)) >= strong
	case p.echoed:
		return true
	}
	// A firm may well have the same figures as the one row before it, or small ones that add up.
	return p.rows > 1 && (p.bits >= fair && p.unexplained <= p.sums || p.bits >= strong || p.isExact() && e.atEdge && p.digits >= 100) || totals > v.totals || v.totals > 1 && v.bits >= strong
}

// judgeUnlabelled returns the kind of a row that lacks a key and adds up, given how its family did.
// Most of a true family add up, and together they cover most of the table.
func (o *outline) judgeUnlabelled(e *entry, v vote, dataRows int) Kind {
	p := e.proof
	nameless := e.namePlace < 0 && e.unnamed && p.isExact()
	sure := Total
	if e.dated && e.unique && !p.echoed {
		sure = MaybeTotal
	}
	switch {
	case nameless && dataRows == 1 && (p.sums > 1 || p.digits >= 100): // the total of a report that has one row
		return Total
	case !v.several:
		return Data
	case p.rows > 1 && o.isStrong(p.bits):
		return sure
	case 2*v.totals <= v.rows, 2*v.covered < dataRows && (!nameless || !e.sparse), e.numbered && v.bits < strong:
		return Data
	case (e.atEdge || v.totals > 1) && (nameless || p.echoed || v.bits >= fair+math.Log2(float64(v.rows))), nameless && p.bits >= fair+4:
		return sure
	case nameless, (e.atEdge || v.totals > 1) && p.digits >= 100:
		return MaybeTotal
	}
	return Data
}

// findUnmarked finds the totals that look like any other row, as those of a pivot table in one column do.
// They are proved if a further total adds up once they are left out, or if they are named after their groups.
// It reports whether it proved any.
func (o *outline) findUnmarked() bool {
	covered := o.covered()
	var doubtful []*entry
	for _, fewest := range []int{2, 1} { // rows in a group
		for _, d := range []direction{down, up} {
			isFree := func(e *entry) bool { return isMarked(e) || !e.marked && !e.event && !covered[e] }
			accept := func(e *entry, p proof, likely bool) bool {
				if e.marked {
					return acceptMarked(e, p, likely)
				}
				return p.rows >= fewest && p.digits > 0 && (p.isExact() || p.bits >= fair)
			}
			found := o.newTotals(func() {
				o.sweep(d, isFree, accept)
				o.sweep(-d, func(e *entry) bool { return e.atEdge && isFree(e) }, accept)
			})
			if o.proveEachOther(found) {
				return true
			}
			if unlikely := o.unlikely(found); weigh(unlikely) > weigh(doubtful) {
				doubtful = unlikely
			}
			setKind(found, Data)
		}
	}
	setKind(doubtful, MaybeTotal)
	return false
}

func (o *outline) proveEachOther(found []*entry) bool {
	var groups, echoes, plain int
	var outer *entry
	for _, e := range found {
		if !e.marked {
			plain++
		}
		if e.proof.echoed {
			echoes++
		}
		if outer == nil || e.proof.rows > outer.proof.rows {
			outer = e
		}
	}
	if plain == 0 {
		return false
	}
	first, last := o.rows[outer.proof.first].At, o.rows[outer.proof.last].At
	for _, e := range found {
		if e.proof.rows > 1 && e.proof.rows < outer.proof.rows && first <= e.At && e.At <= last {
			groups++
		}
	}
	isWhole := outer.atEdge && outer.proof.rows >= o.dataRows()
	bits := weigh(found)
	return isWhole && (outer.marked && groups > 0 && bits >= fair || groups > 1 && bits >= strong) ||
		echoes > 1 && echoes+1 >= plain && bits >= fair
}

// unlikely returns those of some rows whose adding up chance hardly explains: each alone, or all together.
func (o *outline) unlikely(found []*entry) []*entry {
	bits, covered, dataRows := 0.0, 0, o.dataRows()
	for _, e := range found {
		covered += e.proof.rows
		if e.proof.rows > 1 { // rows often have the figures of their neighbours
			bits += e.proof.bits - fair
		}
	}
	if len(found) > 1 && 2*covered >= o.dataRowsRead() && bits >= fair {
		return found
	}
	return slices.DeleteFunc(slices.Clone(found), func(e *entry) bool {
		p := e.proof
		isGrand := e.atEdge && p.rows > 2 && p.rows >= dataRows && (p.bits >= fair+2 || p.digits >= 100 && p.bits >= fair-2)
		return !isGrand && (p.rows == 1 || !o.isStrong(p.bits))
	})
}

func (o *outline) dataRows() (rows int) {
	for _, e := range o.rows {
		if e.isData() {
			rows += e.count
		}
	}
	return rows
}

func (o *outline) dataRowsRead() int {
	if o.rest != nil {
		return o.dataRows() - o.rest.count
	}
	return o.dataRows()
}

// covered returns the entries that some total sums up.
func (o *outline) covered() map[*entry]bool {
	changes := make([]int, len(o.rows)+1)
	for _, e := range o.rows {
		if e.kind == Total && e.proof.last >= e.proof.first {
			changes[e.proof.first]++
			changes[e.proof.last+1]--
		}
	}
	covered, depth := map[*entry]bool{}, 0
	for i, e := range o.rows {
		if depth += changes[i]; depth > 0 {
			covered[e] = true
		}
	}
	return covered
}
