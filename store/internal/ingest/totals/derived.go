package totals

import (
	"math"
	"slices"
)

// How many rows a result is tried against. Up to maxTerms, every choice of signs is tried.
// Up to maxLikeTerms, all terms but the first are added, or all are subtracted.
const maxTerms, maxLikeTerms = 4, 60

// findResults finds the rows that add and subtract the totals and other rows just above them,
// as a profit does, and reports whether it proved any. Without a total among its terms a row stays, in doubt:
// revenue, cost and profit may be just the rows that a table is meant to have.
func (o *outline) findResults() (proved bool) {
	o.noteCovered()
	var terms []*entry // the rows so far that no other row takes in
	for _, e := range o.rows {
		if e.covered || e.count == 0 || e.kind.IsProved() && e.kind != Total {
			continue
		}
		if e.isOpen() && !e.event {
			if used := o.explain(e, terms); used > 0 {
				terms, proved = terms[:len(terms)-used], proved || e.kind == Derived
			}
		}
		terms = append(terms, e)
	}
	return proved
}

// explain sets the kind of a row that is worked out from the last terms, and returns how many these are.
func (o *outline) explain(e *entry, terms []*entry) int {
	isNamed := e.role == result || e.label > NameLike
	most := min(len(terms), 2)
	if isNamed || slices.ContainsFunc(terms[max(0, len(terms)-maxTerms):], (*entry).isFlagged) {
		most = min(len(terms), maxLikeTerms)
	}
	rest, tried := o.newBlock(), o.newBlock()
	tries, totals := 0, 0
	fits := func(used int) bool {
		tries++
		if !o.isClose(e, tried) {
			return false
		}
		tried.rows = 1 // so that compare gives no credit for the number of rows, or for matching their average
		tried.of, tried.isResult = terms[len(terms)-used:], true
		f := o.compare(e, tried)
		bits := f.bits - math.Log2(float64(tries))
		switch {
		case f.digits == 0 || f.unexplained >= f.sums || !isNamed && f.rounded:
		case totals > 0 && (isNamed || used > 1 && (bits >= fair+2 || totals == used && f.isExact())):
			e.kind = Derived
		case totals > 0 && bits >= fair, e.role == result && used > 1, used > 1 && o.isStrong(bits-2):
			e.kind = MaybeDerived
		}
		return e.isFlagged()
	}
	for used := 1; used <= most; used++ {
		first, others := terms[len(terms)-used], terms[len(terms)-used+1:]
		if first.kind.IsProved() {
			totals++
		}
		// Past a few terms, the others are either all added or all subtracted.
		choices := 2
		if used <= maxTerms {
			choices = 1 << len(others)
		}
		for signs := range choices {
			tried.reset()
			tried.add(first, 1)
			if used <= maxTerms {
				for i, term := range others {
					tried.add(term, float64(1-2*(signs>>i&1)))
				}
			} else {
				for i, sum := range rest.sums {
					tried.sums[i] += float64(1-2*signs) * sum
				}
			}
			isPlainSum := signs == 0 && totals == 0 && e.role != result // findUnmarked judges those
			if !isPlainSum && fits(used) {
				return used
			}
		}
		if used == 1 && isNamed && totals > 0 { // a loss, from costs alone
			tried.reset()
			tried.add(first, -1)
			if fits(used) {
				return used
			}
		}
		rest.add(first, 1)
	}
	return 0
}
