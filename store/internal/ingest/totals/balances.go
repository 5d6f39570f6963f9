package totals

import "slices"

// findBalances finds the rows that are named as balances and are borne out: by the rows between two of them,
// or by a column of running balances. Other rows that are plainly named so stay, in doubt.
func (o *outline) findBalances() {
	var earlier *entry
	between := o.newBlock()
	for i, e := range o.rows {
		if e.role != balance && e.role != maybeBalance || e.count == 0 {
			if e.label <= NameLike {
				between.add(e, 1)
			}
			continue
		}
		if earlier != nil && bridges(earlier, between, e) {
			earlier.kind, e.kind = Balance, Balance
		}
		if o.continues(e, o.nearest(i, up)) || o.continues(e, o.nearest(i, down)) {
			e.kind = Balance
		}
		earlier = e
		between.reset()
	}
	for i, e := range o.rows { // one page ends with the balance that the next begins with
		for _, other := range []*entry{o.nearest(i, up), o.nearest(i, down)} {
			if e.isOpen() && e.role == balance && other.kind == Balance && slices.EqualFunc(e.figures, other.figures, isSameFigure) {
				e.kind = Balance
			}
		}
	}
}

func isSameFigure(a, b figure) bool { return a.measure == b.measure && a.value == b.value }

// nearest returns the next entry with figures, past any total or a few lines without.
func (o *outline) nearest(i int, d direction) *entry {
	for range maxTerms {
		i += int(d)
		if e := o.row(i); e.count > 0 && e.label <= NameLike {
			return e
		}
	}
	return &nothing
}

// bridges reports whether some rows lead from one balance to another, whichever is the earlier in time.
func bridges(a *entry, between block, b *entry) bool {
	if a.role != balance && b.role != balance && !a.sparse && !b.sparse && !(a.atEdge && b.atEdge) {
		return false
	}
	return slices.ContainsFunc(a.figures, func(f figure) bool {
		value, ok := b.value(f.measure)
		moved := between.sums[f.measure]
		return ok && between.rows > 0 && (moved != 0 || between.rows > 1 && f.value != 0 && !f.shared) &&
			(isSame(f.value+moved, value) || isSame(f.value-moved, value))
	})
}

// continues reports whether a row holds only a running balance: that of its neighbour, before or after the neighbour's amount.
func (o *outline) continues(e, neighbour *entry) bool {
	if neighbour.isRun || len(neighbour.figures) < 2 || e.role != balance && !e.marked && !e.sparse {
		return false
	}
	own := slices.DeleteFunc(slices.Clone(e.figures), func(f figure) bool { return f.value == 0 || o.measures[f.measure].serial })
	if len(own) == 0 {
		own = e.figures[len(e.figures)-1:]
	}
	running, ok := neighbour.value(own[0].measure)
	if len(own) > 1 || !ok {
		return false
	}
	return isSame(own[0].value, running) || slices.ContainsFunc(neighbour.figures, func(f figure) bool {
		return f.measure != own[0].measure && (isSame(own[0].value+f.value, running) || isSame(own[0].value-f.value, running))
	})
}
