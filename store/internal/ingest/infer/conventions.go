package infer

import (
	"slices"

	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/number"
)

// Conventions are how the columns of a dataset prove to be written, by the separator of their files.
// They settle what the cells of one column leave open.
type Conventions map[byte]convention

type convention struct {
	orders    [2]bool // by date.Order: some column is known to have it
	marks     []byte  // between the numbers of the dates in those columns
	dottedDay bool    // some column is day-first only because it is written as 03.04.2026 is
	styles    [2]bool // by number.Style: some column is known to have it
}

// Learn takes in one column.
func (h Conventions) Learn(r Request, groups []*Group) {
	for _, g := range groups {
		known := h[g.Separator]
		switch g.Shape() {
		case Dated:
			known.learnOrder(r, g)
		case Numeric:
			known.styles[number.Point] = known.styles[number.Point] || g.counts[pointOnly] > 0
			known.styles[number.Comma] = known.styles[number.Comma] || g.counts[commaOnly] > 0
		}
		h[g.Separator] = known
	}
}

func (h *convention) learnOrder(r Request, g *Group) {
	day := r.Dates == "day-first" || r.Dates == "" && g.counts[dayOnly] > 0
	month := r.Dates == "month-first" || r.Dates == "" && g.counts[monthOnly] > 0
	switch {
	case r.mayHoldCodes(&g.Tally):
	case day || month:
		h.orders[date.DayFirst] = h.orders[date.DayFirst] || day
		h.orders[date.MonthFirst] = h.orders[date.MonthFirst] || month
		h.marks = append(h.marks, g.marks...)
	case len(g.marks) > 0 && !g.has(openOrder):
		h.dottedDay = true
	}
}

// orderOf returns the order of a group whose own cells fit both, if its spelling or the other columns settle it.
func (h convention) orderOf(r Request, g *Group) (order date.Order, settled bool) {
	day, month := h.orders[date.DayFirst], h.orders[date.MonthFirst]
	mark := g.marks[0]
	switch {
	case !g.has(openOrder) && (!month || !slices.Contains(h.marks, mark)):
		return date.DayFirst, true
	case (g.has(versionLike) || g.isLikeSortCodes()) && !dateName.MatchString(r.Column):
		return date.DayFirst, false // they may not be dates at all
	case month:
		return date.MonthFirst, !day
	}
	return date.DayFirst, day || h.dottedDay && mark == '.'
}

// usesOnly reports whether the columns prove one style of numbers, and none proves the other.
func (h convention) usesOnly(style number.Style) bool { return h.styles[style] && !h.styles[1-style] }
