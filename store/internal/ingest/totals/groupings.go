package totals

import (
	"bytes"
	"slices"
	"strings"

	"reckon/store/internal/ingest/infer"
)

// A group is a label, and the rows from it to the next label of its column.
type group struct {
	top  *entry
	rows []*entry // of data, perhaps with the top
}

// A span is the first and the last row of data that a total sums up.
type span struct{ first, last *entry }

// findGroupings finds the columns that name each group only at its top. Where totals sum up just those groups,
// that proves which rows each label is for. A column that is not among the leftmost counts only if some total
// repeats its label.
func (o *outline) findGroupings() {
	summed := o.spans()
	atLeft := true
	for place, c := range o.Columns {
		// Past the first column, numbers are more likely an amount of the whole group, such as its postage.
		isAmount := c.Shape == infer.Numeric && (c.Decimals > 0 || (o.groupings != nil || !atLeft) && !c.holdsYears())
		if isAmount || !atLeft && len(summed) == 0 {
			atLeft = false
			continue
		}
		groups, ok := o.groupsAt(place)
		if ok && len(groups) == 0 {
			continue // it holds only the marks of totals
		}
		rows, bare, several := measureGroups(groups)
		isSummed := func(g group) bool { return g.isSingle() || summed[span{g.rows[0], g.rows[len(g.rows)-1]}] }
		proved := ok && bare > 0 && !slices.ContainsFunc(groups, func(g group) bool { return !isSummed(g) })
		switch {
		case proved && atLeft && (len(groups) > 1 || !groups[0].top.isData()),
			proved && o.isEchoed(groups[0].top.Cells[place]):
			o.addGrouping(place, groups)
		case ok && atLeft && len(groups) > 1 && bare > 1 && 3*bare >= rows && 2*several >= len(groups):
			o.groupings = append(o.groupings, Grouping{Place: place})
		case ok && len(groups) > 1 && bare > 0 && o.isEchoed(groups[0].top.Cells[place]):
			o.groupings = append(o.groupings, Grouping{Place: place})
		default:
			atLeft = false
		}
	}
}

func (o *outline) addGrouping(place int, groups []group) {
	g := Grouping{Place: place}
	if o.showsAll(place) {
		g.Fills = o.fills(groups, place)
	}
	o.groupings = append(o.groupings, g)
}

func (o *outline) spans() map[span]bool {
	spans := map[span]bool{}
	for _, e := range o.rows {
		if e.kind != Total {
			continue
		}
		rows := o.rows[e.proof.first : e.proof.last+1]
		first, last := slices.IndexFunc(rows, (*entry).isData), len(rows)-1
		for last > 0 && !rows[last].isData() {
			last--
		}
		if first >= 0 {
			spans[span{rows[first], rows[last]}] = true
		}
	}
	return spans
}

// isSingle reports whether no row of the group lacks its label.
func (g group) isSingle() bool { return len(g.rows) == 0 || len(g.rows) == 1 && g.rows[0] == g.top }

// measureGroups counts the rows of some groups, those of them that lack their label,
// and the groups that have such rows.
func measureGroups(groups []group) (rows, bare, several int) {
	for _, g := range groups {
		for _, e := range g.rows {
			rows += max(1, e.count)
			if e != g.top {
				bare += max(1, e.count)
			}
		}
		if !g.isSingle() {
			several++
		}
	}
	return rows, bare, several
}

// showsAll reports whether no run hides a cell at a place.
func (o *outline) showsAll(place int) bool {
	var filled int64
	for _, e := range o.rows {
		if len(e.Cell(place)) > 0 {
			filled++
		}
	}
	return filled >= o.Columns[place].Filled
}

// isEchoed reports whether some total is named after a label.
func (o *outline) isEchoed(label []byte) bool {
	named := &entry{name: strings.ToLower(string(label))}
	return slices.ContainsFunc(o.rows, func(e *entry) bool { return e.kind == Total && e.echoes(named) })
}

// groupsAt returns the groups that the cells at a place open. It fails if a row comes before the first,
// or a label follows itself within a group of the columns to its left.
func (o *outline) groupsAt(place int) (groups []group, ok bool) {
	var last []byte
	for _, e := range o.rows {
		if e == o.rest {
			break
		}
		if e.First() < place && o.groupings != nil {
			last = nil
		}
		cell := e.Cell(place)
		isOnTop := o.isOnTop(e) && e.label != Exact
		if isText(cell) && (isOnTop || !e.isFlagged()) {
			if bytes.Equal(cell, last) || e.isRun {
				return nil, false
			}
			last = cell
			groups = append(groups, group{top: e})
		}
		isMember := !e.isFlagged() && (e.count > 0 || len(o.measures) == 0 && e.Extent() > place+1)
		switch {
		case !isMember || len(groups) == 0 && e.marked && e.atEdge:
		case len(groups) == 0 && o.Columns[place].Filled > o.Rows/2:
			return nil, false
		case len(groups) > 0:
			groups[len(groups)-1].rows = append(groups[len(groups)-1].rows, e)
		default:
			ok = true // for a column without labels
		}
	}
	return groups, ok == (len(groups) == 0)
}

// fills returns the labels that the rows of some groups lack. A row that holds only a label is then of no more use.
func (o *outline) fills(groups []group, place int) []Fill {
	var all []Fill
	for _, g := range groups {
		if len(g.rows) == 0 {
			continue
		}
		all = append(all, Fill{g.top.At, g.rows[len(g.rows)-1].lastAt, g.top.Cells[place], g.top.Kind(place)})
		holdsOnlyLabels := g.top.Extent() == place+1 && g.top.count == 0 && g.top.First() >= place-len(o.groupings)
		if g.top.kind == Data && holdsOnlyLabels {
			g.top.kind = Title
		}
	}
	return all
}
