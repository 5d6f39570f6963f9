package totals

import (
	"bytes"
	"slices"

	"reckon/store/internal/ingest/infer"
)

// A group is a label, and the rows from it to the next label of its column.
type group struct {
	top  *entry
	rows []*entry // of data, perhaps with the top
}

// findGroupings finds the columns at the left that name each group only at its top.
// Where totals sum up just those groups, that proves which rows each label is for.
func (o *outline) findGroupings() {
	type span struct{ first, last *entry }
	summed := map[span]bool{}
	for _, e := range o.rows {
		if e.kind == Total {
			rows := o.rows[e.proof.first : e.proof.last+1]
			first, last := slices.IndexFunc(rows, (*entry).isData), len(rows)-1
			for last > 0 && !rows[last].isData() {
				last--
			}
			if first >= 0 {
				summed[span{rows[first], rows[last]}] = true
			}
		}
	}
	for place, c := range o.Columns[:len(o.Columns)-1] {
		groups, ok := o.groupsAt(place)
		if ok && len(groups) == 0 {
			continue // it holds only the marks of totals
		}
		// Past the first column, numbers are more likely an amount of the whole group, such as its postage.
		if !ok || c.Shape == infer.Numeric && (c.Decimals > 0 || o.groupings != nil && !c.holdsYears()) {
			return
		}
		var rows, bare, several int
		proved := o.showsAll(place)
		for _, g := range groups {
			count := 0
			for _, e := range g.rows {
				count += max(1, e.count)
			}
			rows, bare = rows+count, bare+count
			if len(g.rows) > 0 && g.rows[0] == g.top {
				bare--
			}
			if len(g.rows) > 1 || len(g.rows) == 1 && g.rows[0] != g.top {
				several, proved = several+1, proved && summed[span{g.rows[0], g.rows[len(g.rows)-1]}]
			}
		}
		switch {
		case bare > 0 && proved && (len(groups) > 1 || !groups[0].top.isData() || o.isEchoed(groups[0].top)):
			o.groupings = append(o.groupings, Grouping{place, fills(groups, place)})
		case len(groups) > 1 && bare > 1 && 3*bare >= rows && 2*several >= len(groups):
			o.groupings = append(o.groupings, Grouping{Place: place})
		default:
			return
		}
	}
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

func (o *outline) isEchoed(top *entry) bool {
	return slices.ContainsFunc(o.rows, func(e *entry) bool { return e.kind == Total && e.echoes(top) })
}

// groupsAt returns the groups that the cells at a place open. It fails if a row comes before the first,
// or a label follows itself within a group of the columns to its left.
func (o *outline) groupsAt(place int) (groups []group, ok bool) {
	var last []byte
	for _, e := range o.rows {
		if e == o.rest {
			break
		}
		if e.First() < place {
			last = nil
		}
		cell := e.Cell(place)
		isOnTop := o.isOnTop(e) && e.label != Exact
		if isText(cell) && (isOnTop || !e.isOdd()) {
			if bytes.Equal(cell, last) || e.isRun {
				return nil, false
			}
			last, groups = cell, append(groups, group{top: e})
		}
		isMember := !e.isOdd() && (e.count > 0 || len(o.measures) == 0 && e.Extent() > place+1)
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
func fills(groups []group, place int) []Fill {
	var all []Fill
	for _, g := range groups {
		if len(g.rows) == 0 {
			continue
		}
		all = append(all, Fill{g.top.At, g.rows[len(g.rows)-1].lastAt, g.top.Cells[place], g.top.Kind(place)})
		if g.top.kind == Data && g.top.Extent() == place+1 && g.top.count == 0 {
			g.top.kind = Title
		}
	}
	return all
}
