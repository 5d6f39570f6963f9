package totals

import (
	"math"
	"slices"
	"strings"

	"reckon/store/internal/ingest/infer"
)

// A suspicion is what a table shows that makes some of its rows look less like data.
type suspicion struct {
	*outline
	votes       map[family]vote
	isReport    bool           // it has totals
	hasBalances bool           // some row is plainly named as one
	complete    map[string]int // for each name with a label or a role, the rows that lack nothing
}

// findSuspects marks the rows that nothing proves to be a total, a result or a balance, but that look it.
func (o *outline) findSuspects() {
	o.noteCovered()
	s := suspicion{outline: o, votes: o.votes(), complete: map[string]int{}}
	for _, e := range o.rows {
		s.isReport, s.hasBalances = s.isReport || e.kind == Total, s.hasBalances || e.role == balance
		if e.isOpen() && !e.sparse && !e.isPlain() {
			s.complete[e.name]++
		}
	}
	atEnd := slices.ContainsFunc(o.rows, (*entry).isPlain) // no unlabelled row of data follows
	for i, e := range slices.Backward(o.rows) {
		atEnd = atEnd && (e.label != None || !e.isData())
		if e.isOpen() || !e.isFlagged() && atEnd && e.label == Exact {
			e.kind = s.kindOf(i, atEnd)
		}
	}
}

func (s suspicion) kindOf(i int, atEnd bool) Kind {
	e := s.rows[i]
	v := s.votes[e.family()]
	switch {
	case e.role == balance, e.atEdge && e.label == None && (s.onlyRuns(i, up) || s.onlyRuns(i, down)):
		return MaybeBalance
	case s.hasOrdinaryName(e):
		return Data
	case e.role == maybeBalance && s.looksLikeBalance(e):
		return MaybeBalance
	case e.label != None && s.looksLikeItsLabel(e, atEnd):
		return MaybeLabelled
	case e.label > NameLike, e.event, e.covered && !e.atEdge && !e.marked:
		return Data
	case s.looksDerived(i):
		return MaybeDerived
	case e.marked && e.label == None && (2*v.totals > v.rows || e.atEdge && s.looksLikeSummary(e)):
		return MaybeSummary
	}
	return Data
}

// hasOrdinaryName reports whether rows of data share a name that is only a weak sign,
// such as that of a firm, a person or a grade.
func (s suspicion) hasOrdinaryName(e *entry) bool {
	isWeak := e.label == NameLike && s.votes[e.family()].totals == 0 || e.label == None && e.role != noRole
	others := s.complete[e.name]
	if !e.sparse {
		others--
	}
	return isWeak && others > 0
}

// looksLikeBalance reports whether a row that is called just a balance stands where one would.
func (s suspicion) looksLikeBalance(e *entry) bool {
	if s.hasBalances {
		return e.atEdge || e.sparse
	}
	return e.atEdge && s.hasDates() && !strings.HasPrefix(e.name, "new ") // a new balance needs an old one
}

// looksLikeItsLabel reports whether a labelled row that does not add up is shaped or placed like a total.
func (s suspicion) looksLikeItsLabel(e *entry, atEnd bool) bool {
	isLoose := s.isReport && !e.covered && !e.record // among totals, and in none of them
	switch {
	case e.label == NameLike:
		return e.sparse || isLoose
	case atEnd, e.sparse, s.votes[e.family()].totals > 0 && !e.covered:
		return true
	case e.label == Qualified:
		return isLoose
	}
	return e.isClosing() || isPartial(e.name)
}

// looksDerived reports whether a row is named and placed like a result or a statistic, or follows the grand total.
func (s suspicion) looksDerived(i int) bool {
	e, above := s.rows[i], s.row(i-1)
	switch {
	case e.role == result && (e.sparse || s.isReport && !e.covered),
		e.role == average && e.sparse && (e.atEdge || s.isReport),
		e.role.isStatistic() && (e.sparse && e.echoes(above) || e.atEdge && above.kind.IsProved()):
		return true
	}
	return !e.covered && s.followsGrandTotal(i)
}

// followsGrandTotal reports whether a row is one of the few that end a table after the total of all others.
func (o *outline) followsGrandTotal(i int) bool {
	return slices.ContainsFunc(o.rows[min(i, max(0, len(o.rows)-1-maxTerms)):i], func(e *entry) bool {
		return e.kind == Total && e.label == Exact && !isPartial(e.name) && e.proof.first == 0 && e.proof.rows > 1
	})
}

// looksLikeSummary reports whether a row at an edge lacks the date that every row of the body begins with,
// or has no name and the largest number of a column.
func (o *outline) looksLikeSummary(e *entry) bool {
	body := 0
	for _, other := range o.rows {
		if !other.atEdge || !other.marked {
			if other.isData() && other.pattern == e.pattern {
				return false
			}
			body += other.count
		}
	}
	if body < 2 || len(o.keys) == 0 {
		return false
	}
	if first := o.keys[0]; o.Columns[first].Shape == infer.Dated && o.lacks(&e.Row, first) {
		return !slices.ContainsFunc(o.rows, func(other *entry) bool {
			return other.isOpen() && !other.atEdge && o.lacks(&other.Row, first)
		})
	}
	return e.namePlace < 0 && !e.dated && !e.numbered && slices.ContainsFunc(e.figures, func(f figure) bool {
		c := &o.Columns[o.measures[f.measure].place]
		return body > 2 && f.value == c.Most && c.Least >= 0 && math.Abs(c.Sum-2*f.value) < f.value/4
	})
}
