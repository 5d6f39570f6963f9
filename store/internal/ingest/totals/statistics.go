package totals

import (
	"math"
	"slices"
)

// findStatistics finds the averages and the like of the rows above them, and reports whether there were any.
func (o *outline) findStatistics() (proved bool) {
	first, last := 0, -1 // the entries that the next statistic would be of
	end := 0             // the last of them, or their total
	for i, e := range o.rows {
		standsOut := o.standsOut(i)
		if e.isOpen() && !e.event && i-end <= maxEdge && o.isStatistic(i, o.rows[first:last+1], standsOut) {
			e.kind, proved = Derived, true
		}
		switch {
		case e.kind == Total && (e.atEdge || e.proof.last == i-1 && e.proof.last-e.proof.first < sketchRows):
			first, last = e.proof.first, e.proof.last
			end = i
		case e.isData() && !standsOut:
			if last < i-1 {
				first = i
			}
			last, end = i, i
		}
	}
	return proved
}

func (o *outline) isUnderTotal(i int) bool {
	above := o.row(i - 1)
	return above.kind == Total || above.kind == Derived
}

// standsOut reports whether a row is named as a statistic, and has another sign that it is no person called Max.
func (o *outline) standsOut(i int) bool {
	e, below := o.rows[i], o.row(i+1)
	if !e.role.isStatistic() {
		return false
	}
	isAboveAnother := below.role.isStatistic() && below.name != e.name && e.atEdge && below.atEdge
	if e.role == average {
		return o.isUnderTotal(i) || isAboveAnother || e.sparse
	}
	return o.isUnderTotal(i) || isAboveAnother && e.sparse == below.sparse || e.sparse && e.echoes(o.row(i-1))
}

// isStatistic reports whether a row is the average of a group or, near the end, of all rows.
// One that stands out may be their least, greatest, median or count instead.
func (o *outline) isStatistic(i int, group []*entry, standsOut bool) bool {
	e := o.rows[i]
	isLast := e.atEdge && i >= len(o.rows)-maxTerms
	holds := func(of []*entry) bool {
		m := o.matchStatistics(e, of)
		switch {
		case standsOut:
			return m.means+m.others > m.misses
		case m.means <= m.others+m.misses:
			return false
		case e.role == average:
			return m.bits >= fair-2 || len(of) > 2 && m.bits > 0
		}
		return m.bits >= strong || m.bits >= fair+2 && e.atEdge && o.isUnderTotal(i)
	}
	if standsOut || o.isUnderTotal(i) || isLast && (e.marked || e.role == average) {
		return holds(group) || isLast && holds(o.rows[:i])
	}
	return false
}

// statisticsMatched counts the figures of a row that are the average of their column,
// another statistic of it, or neither.
type statisticsMatched struct {
	means, others, misses int
	bits                  float64 // of the averages
}

func (o *outline) matchStatistics(e *entry, of []*entry) (m statisticsMatched) {
	for _, f := range e.figures {
		var values []float64
		sum, rows := 0.0, 0
		for _, other := range of {
			isSummary := other.label == Exact || other.role.isStatistic() && other.atEdge
			if value, ok := other.value(f.measure); ok && other != e && other.isData() && !isSummary {
				sum, rows = sum+value, rows+other.count
				if !other.isRun {
					values = append(values, value)
				}
			}
		}
		if len(values) < 2 {
			m.misses++
			continue
		}
		slices.Sort(values)
		least, most, median := values[0], values[len(values)-1], (values[(len(values)-1)/2]+values[len(values)/2])/2
		switch {
		case f.isNear(sum / float64(rows)):
			m.means++
			m.bits += min(math.Log2(1+(most-least)/max(f.step, o.measures[f.measure].grain)), o.rarity(e, f))
		case f.isNear(least) || f.isNear(most) || f.isNear(median) || f.value == float64(rows):
			m.others++
		case !f.percent && !o.measures[f.measure].serial:
			m.misses++
		}
	}
	return m
}
