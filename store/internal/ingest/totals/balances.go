package totals

import (
	"math"
	"slices"

	"reckon/store/internal/ingest/infer"
)

// maxAmounts is the most columns of numbers in which a pair of debits and credits is looked for.
const maxAmounts = 12

// findBalances finds the rows that look like balances and are confirmed, either by the rows between two of them
// or by a column of running balances.
func (o *outline) findBalances() {
	if !o.hasDates() {
		return // in a cash plan or a stock count, the balances are the data
	}
	var earlier *entry
	between := o.newBlock()
	for i, e := range o.rows {
		isNamed := e.role.isBalance()
		isUndatedEdge := e.atEdge && e.marked && e.label == None && !e.dated
		if !isNamed && !isUndatedEdge || e.count == 0 {
			if e.label <= NameLike {
				between.add(e, 1)
			}
			continue
		}
		if earlier != nil && o.bridges(earlier, between, e) {
			earlier.kind, e.kind = Balance, Balance
		}
		above, below := o.row(o.nearest(i, up)), o.row(o.nearest(i, down))
		if e.role == balance && (o.continues(e, above) || o.continues(e, below)) ||
			isNamed && e.atEdge && e.sparse && (o.leadsRun(i, up) || o.leadsRun(i, down)) {
			e.kind = Balance
		}
		earlier = e
		between.reset()
	}
	for i, e := range o.rows { // one page ends with the balance that the next begins with
		for _, other := range []*entry{o.row(o.nearest(i, up)), o.row(o.nearest(i, down))} {
			if e.isOpen() && e.role == balance && other.kind == Balance &&
				slices.EqualFunc(e.figures, other.figures, isSameFigure) {
				e.kind = Balance
			}
		}
	}
}

func (o *outline) hasDates() bool {
	return slices.ContainsFunc(o.Columns, func(c Column) bool { return c.Shape == infer.Dated })
}

func isSameFigure(a, b figure) bool { return a.measure == b.measure && a.value == b.value }

// nearest returns the index of the next entry that has figures, skipping totals and a few lines without any.
// If there is none, it returns an index past the end.
func (o *outline) nearest(i int, d direction) int {
	for range maxTerms {
		i += int(d)
		if e := o.row(i); e.count > 0 && e.label <= NameLike {
			return i
		}
	}
	return len(o.rows) + maxTerms
}

// soleFigure returns the one amount of a row, beside any zeros.
func (o *outline) soleFigure(e *entry) (figure, bool) {
	isNoAmount := func(f figure) bool { return f.value == 0 || o.measures[f.measure].serial }
	own := slices.DeleteFunc(slices.Clone(e.figures), isNoAmount)
	if len(own) == 0 {
		return e.figures[len(e.figures)-1], true
	}
	isOther := func(f figure) bool { return f.value != own[len(own)-1].value && !f.shared }
	return own[len(own)-1], !slices.ContainsFunc(own, isOther)
}

// bridges reports whether some rows lead from one balance to another, whichever is the earlier in time:
// by the sum of a column, or by that of the credits less that of the debits.
func (o *outline) bridges(a *entry, between block, b *entry) bool {
	from, isSole := o.soleFigure(a)
	to, alsoSole := o.soleFigure(b)
	isNamed := a.role == balance || b.role == balance
	needed := fair - 2.0
	if a.dated && b.dated { // as any transaction is
		needed = fair + 2
	}
	isSignificant := between.rows > 1 && a.atEdge && b.atEdge && stepBits(from.value, to.value) >= needed
	if !isSole || !alsoSole || between.rows == 0 || !isNamed && !isSignificant {
		return false
	}
	change := math.Abs(to.value - from.value)
	for i, credits := range between.sums {
		mayCancelOut := i == to.measure && between.rows > 1 && o.measures[i].signed
		if isSame(math.Abs(credits), change) && (change != 0 || mayCancelOut) {
			return true
		}
		for _, debits := range between.sums[:min(i, maxAmounts)] {
			if credits != 0 && debits != 0 && isSame(math.Abs(math.Abs(credits)-math.Abs(debits)), change) {
				return true
			}
		}
	}
	return false
}

// continues reports whether a row holds only a running balance:
// that of its neighbour, before or after the neighbour's amount.
func (o *outline) continues(e, neighbour *entry) bool {
	own, isSole := o.soleFigure(e)
	hasAmount := slices.ContainsFunc(e.figures, func(f figure) bool {
		return f.measure != own.measure && f.value != 0 && f.value == own.value
	})
	if neighbour.isRun || len(neighbour.figures) < 2 || hasAmount {
		return false
	}
	running, ok := neighbour.value(own.measure)
	if !isSole || !ok {
		return false
	}
	return isSame(own.value, running) || slices.ContainsFunc(neighbour.figures, func(f figure) bool {
		return f.measure != own.measure && (isSame(own.value+f.value, running) || isSame(own.value-f.value, running))
	})
}

// onlyRuns reports whether a row has no amount, only the number that the next rows' running balance starts from.
func (o *outline) onlyRuns(i int, d direction) bool {
	e := o.rows[i]
	return len(e.figures) == 1 && !e.numbered && o.hasDates() && o.leadsRun(i, d)
}

// leadsRun reports whether a row continues a column that the next rows show to be a running balance, beyond chance.
func (o *outline) leadsRun(i int, d direction) bool {
	at := o.nearest(i, d)
	if !o.continues(o.rows[i], o.row(at)) {
		return false
	}
	own, _ := o.soleFigure(o.rows[i])
	from, _ := o.row(at).value(own.measure)
	bits := stepBits(own.value, from)
	for range maxEdge {
		next := o.nearest(at, d)
		to, ok := o.row(next).value(own.measure)
		isChange := func(f figure) bool {
			return f.measure != own.measure && isSame(math.Abs(f.value), math.Abs(to-from))
		}
		changesByAmount := slices.ContainsFunc(o.row(at).figures, isChange) ||
			slices.ContainsFunc(o.row(next).figures, isChange)
		if !ok || from == to || !changesByAmount {
			return false
		}
		bits += stepBits(from, to)
		if bits >= fair+2 {
			return true
		}
		at, from = next, to
	}
	return false
}
