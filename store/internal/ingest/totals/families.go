package totals

import "math"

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

// A vote counts how many rows of a family add up.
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
			v.several = v.several || e.proof.rows > 1
			if e.proof.terms > 1 {
				v.bits += max(0, e.proof.bits)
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

// isSureTotal reports whether a labelled row that adds up is a total,
// given the vote of its family and the number of totals in the table.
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
	isSignificant := p.bits >= strong || p.bits >= fair && p.unexplained <= p.sums ||
		p.isExact() && e.atEdge && p.digits >= 100
	hasCompany := totals > v.totals || v.totals > 1 && v.bits >= strong
	return p.rows > 1 && isSignificant || hasCompany
}

// judgeUnlabelled returns the kind of a row that lacks a key and adds up, given the vote of its family.
// Most of a true family add up, and together they cover most of the table.
func (o *outline) judgeUnlabelled(e *entry, v vote, dataRows int) Kind {
	p := e.proof
	isPlaced := e.atEdge || v.totals > 1
	nameless := e.namePlace < 0 && e.unnamed && p.isExact()
	if e.ownDate && !p.echoed && (v.bits < fair+2 || !isPlaced && !o.isStrong(p.bits)) { // its date names it
		isEnd := e == o.rows[0] || e == o.rows[len(o.rows)-1]
		if nameless && isEnd && p.terms > 1 && p.rows >= dataRows {
			return MaybeTotal
		}
		return Data
	}
	sure := Total
	if e.dated && e.unique && !p.echoed {
		sure = MaybeTotal
	}
	isMinority := 2*v.totals <= v.rows
	coversLittle := 2*v.covered < dataRows && (!nameless || !e.sparse)
	needed := fair + math.Log2(float64(v.rows)) + logChoices(v.rows, v.totals) // more for each row that does not add up
	switch {
	case nameless && dataRows == 1 && (p.sums > 1 || p.digits >= 100): // the total of a report that has one row
		return Total
	case !v.several:
		return Data
	case p.rows > 1 && o.isStrong(p.bits):
		return sure
	case isMinority, coversLittle, e.numbered && v.bits < strong:
		return Data
	case isPlaced && (nameless || p.echoed || v.bits >= needed), nameless && p.bits >= fair+4:
		return sure
	case nameless, isPlaced && p.isSignificant():
		return MaybeTotal
	}
	return Data
}
