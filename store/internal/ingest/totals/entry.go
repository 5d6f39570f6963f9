package totals

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/number"
)

// An entry is one row, or a run of ordinary rows with the cells of the first and the sums of all.
type entry struct {
	grid.Row
	isRun   bool
	count   int   // of its rows that have figures
	lastAt  int64 // the position of its last row
	figures []figure

	name      string // the text that names it, in lower case
	namePlace int    // or -1
	label     Label
	role      role
	pattern   uint64 // stands for the keys that it lacks; 0 if it has all
	setOff    bool   // by a blank line above it

	atEdge   bool // no usual row is above it, or none under it
	marked   bool // it has a label, or lacks some keys, unlike most rows
	sparse   bool // it lacks a cell that all plain rows have, or has a word in place of a value
	record   bool // it is not sparse, and has text beside its label as other rows have
	unnamed  bool // it lacks the first key, or one of text
	dated    bool
	ownDate  bool // it has a date that neither of its neighbours has
	numbered bool // it has its own number in a column that numbers the rows
	unique   bool // it has a text that neither of its neighbours has
	event    bool // it has a date and a text of its own, so it is data whatever it equals

	kind      Kind
	proof     proof
	covered   bool // by a total, when noteCovered last looked
	dismissed bool // it added up by chance
}

// A figure is a number in a row.
type figure struct {
	measure int
	value   float64
	step    float64 // of its last digit: 0.01 for 1.50
	percent bool
	shared  bool // with the row above or under it, as the number of an account is
}

func (e *entry) isFlagged() bool { return e.kind != Data }

// isOpen reports whether the entry is a row with figures that may still turn out not to be data.
func (e *entry) isOpen() bool { return e.kind == Data && !e.isRun && e.count > 0 }

// isPlain reports whether the entry has figures, and no word that sets it apart.
func (e *entry) isPlain() bool { return e.count > 0 && e.label == None && e.role == noRole }

// isData reports whether the entry has figures that stay in the table.
func (e *entry) isData() bool { return e.count > 0 && !e.kind.IsProved() }

// value returns the entry's number in a measure.
func (e *entry) value(measure int) (float64, bool) {
	byMeasure := func(f figure, measure int) int { return f.measure - measure }
	i, found := slices.BinarySearchFunc(e.figures, measure, byMeasure)
	if !found {
		return 0, false
	}
	return e.figures[i].value, true
}

// echoes reports whether the entry's name is that of a group with words added, as "East total" is.
func (e *entry) echoes(group *entry) bool {
	return group.name != "" && len(e.name) > len(group.name)+1 &&
		(strings.HasPrefix(e.name, group.name+" ") || strings.HasSuffix(e.name, " "+group.name))
}

// describe returns the entry for a row, with all that the row shows by itself.
func (o *outline) describe(row *grid.Row) *entry {
	e := &entry{Row: row.Clone(), lastAt: row.At, namePlace: -1, pattern: o.patternOf(row)}
	labelled := HasLabel(row.Cells)
	for place, cell := range e.Cells[:min(len(e.Cells), len(o.Columns))] {
		c := &o.Columns[place]
		if len(cell) == 0 {
			continue
		}
		if o.isValue(row, place) {
			e.dated = e.dated || c.Shape == infer.Dated || c.holdsYears()
			continue
		}
		label := None
		if labelled {
			label = LabelOf(cell)
		}
		role := o.roleOf(cell)
		if label > e.label || e.label == None && e.role == noRole && role != noRole || e.namePlace < 0 && isText(cell) {
			e.namePlace, e.label, e.role = place, label, role
		}
	}
	if e.namePlace >= 0 {
		e.name = strings.ToLower(strings.TrimSpace(string(e.Cells[e.namePlace])))
	}
	e.figures = make([]figure, 0, min(len(o.measures), row.Filled()))
	for i, m := range o.measures {
		cell := row.Cell(m.place)
		if n, ok := o.Columns[m.place].Number(cell, row.Kind(m.place)); ok {
			percent := bytes.Contains(cell, []byte(number.Percent))
			e.figures = append(e.figures, figure{
				measure: i, value: n.Real, step: math.Pow10(-n.Decimals), percent: percent,
			})
			e.count = 1
		}
	}
	return e
}

// roleOf remembers the roles of the first few texts, since most columns of words repeat theirs.
func (o *outline) roleOf(cell []byte) role {
	const remembered = 64
	r, known := o.roles[string(cell)]
	if !known {
		r = roleOf(cell)
		if len(o.roles) < remembered && len(cell) <= maxLabel {
			o.roles[string(cell)] = r
		}
	}
	return r
}

// isText reports whether a cell is more than marks, such as * or --, or the word for no value.
func isText(cell []byte) bool {
	switch string(cell) {
	case "NULL", "null", "N/A", "n/a":
		return false
	}
	return bytes.ContainsFunc(cell, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// isValue reports whether a row has a number, a date or a code in a column of such.
func (o *outline) isValue(row *grid.Row, place int) bool {
	cell := row.Cell(place)
	if len(cell) == 0 || !o.Columns[place].Shape.IsValue() {
		return false
	}
	if o.Columns[place].Shape == infer.Dated && len(cell) < len("2026") {
		return false
	}
	return isDigit(cell[0]) && isDigit(cell[len(cell)-1]) || infer.IsValue(cell)
}

func isDigit(b byte) bool { return b-'0' <= 9 }

// patternOf returns a number that is the same for all rows that lack the same keys.
func (o *outline) patternOf(row *grid.Row) uint64 {
	const mixer = 0x100000001b3
	var pattern uint64
	for _, place := range o.keys {
		if o.lacks(row, place) {
			pattern = pattern*mixer + uint64(place) + 1
		}
	}
	return pattern
}

func (o *outline) lacks(row *grid.Row, place int) bool {
	if o.Columns[place].Shape.IsValue() {
		return !o.isValue(row, place)
	}
	return !isText(row.Cell(place))
}

// maxEdge is how many rows can make the head or the foot of a table.
const maxEdge = 30

// prepare notes what shows only when the entries are compared.
func (o *outline) prepare() {
	o.describeMeasures()
	counts := map[uint64]int{}
	usual, unlabelled := &nothing, 0
	for _, e := range o.rows {
		if e.label == None && e.count > 0 && e != o.rest {
			counts[e.pattern] += e.count
			unlabelled += e.count
			n, most := counts[e.pattern], counts[usual.pattern]
			if usual == &nothing || n > most || n == most && e.Filled() > usual.Filled() {
				usual = e
			}
		}
	}
	isUsual := func(e *entry) bool { return e.isRun || e.isPlain() && (e.pattern == usual.pattern || e.pattern == 0) }
	first, last := slices.IndexFunc(o.rows, isUsual), len(o.rows)-1
	for last > 0 && !isUsual(o.rows[last]) {
		last--
	}
	for i, e := range o.rows {
		if e.isRun {
			continue
		}
		atHead := i == 0 || i < min(first, maxEdge)
		atFoot := i == len(o.rows)-1 || first >= 0 && i > max(last, len(o.rows)-maxEdge)
		e.atEdge = atHead || atFoot
		isRare := 2*counts[e.pattern] <= unlabelled
		e.marked = e.label != None || e.pattern != 0 && (isRare || e.namePlace < 0 && !e.dated)
		o.compareCells(e, o.row(i-1), o.row(i+1))
	}
}

// compareCells notes how a row differs from the others, and from its neighbours.
func (o *outline) compareCells(e, above, below *entry) {
	var own int64 // how much the row itself adds to o.gaps where it is empty
	if e.isPlain() {
		own = 1
	}
	hasText := false
	for place, c := range o.Columns {
		cell := e.Cell(place)
		shared := bytes.Equal(cell, above.Cell(place)) || bytes.Equal(cell, below.Cell(place))
		switch {
		case len(cell) == 0:
			e.sparse = e.sparse || o.gaps[place] == own && c.Filled > 1
		case place == e.namePlace && c.Shape.IsValue():
			e.sparse, e.unique = true, true
		case c.Shape == infer.Dated:
			hasText, e.ownDate = true, e.ownDate || e.dated && !shared
		case c.Shape != infer.Numeric:
			hasText = hasText || place != e.namePlace && o.gaps[place] == 0
			e.unique = e.unique || !shared && isText(cell)
		}
	}
	e.record = hasText && !e.sparse
	e.unnamed = e.marked && slices.ContainsFunc(o.keys, func(place int) bool {
		return (place == o.keys[0] || !o.Columns[place].Shape.IsValue()) && o.lacks(&e.Row, place)
	})
	e.event = e.dated && !e.role.isBalance() && (!e.marked || e.ownDate && (e.unique || !e.unnamed))
	for i := range e.figures {
		m := &o.measures[e.figures[i].measure]
		place := m.place
		e.numbered = e.numbered || m.serial
		cell := e.Cell(place)
		e.figures[i].shared = bytes.Equal(cell, above.Cell(place)) || bytes.Equal(cell, below.Cell(place))
	}
}

// describeMeasures finds the grain of each measure, and whether it numbers the rows.
func (o *outline) describeMeasures() {
	type tally struct {
		divisor     int64
		last        float64
		rows, steps int
	}
	tallies := make([]tally, len(o.measures))
	for _, e := range o.rows {
		if e.isRun {
			continue
		}
		for _, f := range e.figures {
			t := &tallies[f.measure]
			t.divisor = gcd(inUnits(f.value), t.divisor)
			if t.rows > 0 && math.Abs(f.value-t.last) == 1 {
				t.steps++
			}
			t.last, t.rows = f.value, t.rows+1
		}
	}
	for i, t := range tallies {
		m := &o.measures[i]
		m.grain, m.serial = float64(max(1, t.divisor))*finest, t.steps > 1 && 4*t.steps >= 3*(t.rows-1)
	}
}
