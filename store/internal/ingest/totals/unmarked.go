package totals

import "slices"

// findUnmarked finds the totals that look like any other row, as those of a pivot table in one column do.
// They are proved if a further total adds up once they are left out, or if they are named after their groups.
// It reports whether it proved any.
func (o *outline) findUnmarked() bool {
	o.noteCovered()
	var doubtful []*entry
	for _, fewest := range []int{2, 1} { // rows in a group
		for _, d := range []direction{down, up} {
			isFree := func(e *entry) bool { return isMarked(e) || !e.marked && !e.event && !e.covered }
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

// proveEachOther reports whether some totals, not all of them marked, make an outline: groups
// inside one total of the whole table, or groups whose totals are named after them.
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
	nests := outer.marked && groups > 0 && bits >= fair || groups > 1 && bits-float64(len(found)) >= strong
	return isWhole && nests || echoes > 1 && echoes+1 >= plain && bits >= fair
}

// unlikely returns the found totals that chance hardly explains: all of them if they are unlikely together,
// and otherwise those that are unlikely alone.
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
		isGrand := e.atEdge && p.terms > 2 && p.rows >= dataRows && (p.bits >= fair+2 || p.isSignificant())
		// One number that a few others make needs a further sign: that it is exact, and has a name of its own.
		isBare := p.sums == 1 && p.terms <= maxTerms && (p.rounded || !e.unique && !e.marked)
		return !isGrand && (p.rows == 1 || isBare || !o.isStrong(p.bits))
	})
}
