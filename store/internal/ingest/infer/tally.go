// Package infer decides a column's type and style from all of its cells, and
// then converts them.
package infer

import (
	"cmp"
	"math"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
	"reckon/store/table"
)

const (
	maxExamples = 3
	maxUnits    = 6
)

// A Tally sums up cells of one column. Tallies of consecutive chunks, merged
// in order, equal the tally of the whole.
type Tally struct {
	forced   table.Type
	counts   [classes]int64
	examples [classes][]example

	traits
	marked marked

	fraction    [2]bool    // by style
	decimals    [2]int     // by style, the most
	sum         [2]float64 // by style
	credits     [2]float64 // by style, the part of sum that is marked CR
	least, most float64
	units       []string

	places       uint16 // a bit for each number of decimals that a plain number is written with
	merged       string // two cells that are one number, or ""
	rounded      int64  // how many cells could be ids that lost their last digits
	firstRounded string

	marks        []byte // between the numbers of dates whose order is open
	shortDates   int64  // how many such dates have two-digit years
	starts, ends span   // their first and last numbers
	shortYears   span   // all two-digit years, with the century that they were given
}

type example struct {
	text string
	line int
}

// A span is the range of some numbers.
type span struct{ low, high int }

func (s *span) include(t span) { s.low, s.high = min(s.low, t.low), max(s.high, t.high) }

// NewTally returns an empty tally for a column that reckon.yaml gives a type, or "".
func NewTally(forced table.Type) Tally {
	none := span{low: 10_000}
	return Tally{forced: forced, least: math.Inf(1), most: math.Inf(-1), starts: none, ends: none, shortYears: none}
}

// NoLine is the line of a cell that is in no file.
const NoLine = -1

// Add counts a cell that is not empty.
func (t *Tally) Add(cell []byte, kind grid.Kind, line int) {
	c := word
	if t.forced != table.String {
		c = t.classify(cell, kind)
	}
	t.add(c, cell, line)
}

func (t *Tally) add(c class, cell []byte, line int) {
	t.counts[c]++
	if t.counts[c] <= maxExamples {
		t.addExample(c, cell, line)
	}
}

func (t *Tally) addExample(c class, cell []byte, line int) {
	t.examples[c] = append(t.examples[c], example{Quote(cell), line})
}

// Merge adds the cells of u, with lines added to each of their line numbers.
func (t *Tally) Merge(u *Tally, lines int) {
	for c := range classes {
		t.counts[c] += u.counts[c]
		for _, e := range u.examples[c][:min(len(u.examples[c]), maxExamples-len(t.examples[c]))] {
			t.examples[c] = append(t.examples[c], example{e.text, e.line + lines})
		}
	}
	for _, style := range []number.Style{number.Point, number.Comma} {
		t.note(style, u.fraction[style], u.decimals[style])
		t.sum[style] += u.sum[style]
		t.credits[style] += u.credits[style]
	}
	t.least, t.most = min(t.least, u.least), max(t.most, u.most)
	t.marked.merge(u.marked)
	t.traits, t.places = t.traits|u.traits, t.places|u.places
	t.merged, t.firstRounded = cmp.Or(t.merged, u.merged), cmp.Or(t.firstRounded, u.firstRounded)
	t.rounded, t.shortDates = t.rounded+u.rounded, t.shortDates+u.shortDates
	for _, unit := range u.units {
		t.addUnit(unit)
	}
	for _, mark := range u.marks {
		t.addMark(mark)
	}
	t.starts.include(u.starts)
	t.ends.include(u.ends)
	t.shortYears.include(u.shortYears)
}

// In returns a copy whose examples name their file, for a dataset that has several.
func (t *Tally) In(file string) *Tally {
	named := *t
	for c := range classes {
		named.examples[c] = nil
		for _, e := range t.examples[c] {
			named.examples[c] = append(named.examples[c], example{e.text + " in " + file, e.line})
		}
	}
	return &named
}

func (t *Tally) count(of ...class) (n int64) {
	for _, c := range of {
		n += t.counts[c]
	}
	return n
}

// Filled returns the number of cells that were added.
func (t *Tally) Filled() int64 { return t.values() + t.counts[marker] }

func (t *Tally) values() int64  { return t.numbers() + t.dates() + t.count(code, word) }
func (t *Tally) numbers() int64 { return t.count(anyStyle, eitherStyle, pointOnly, commaOnly) }
func (t *Tally) dates() int64   { return t.count(anyOrder, eitherOrder, dayOnly, monthOnly) }

// Shape returns what most of the cells are.
func (t *Tally) Shape() Shape {
	switch {
	case t.Filled() == 0:
		return Empty
	case t.values() == 0:
		return Missing
	case 2*t.numbers() >= t.values():
		return Numeric
	case 2*t.dates() >= t.values():
		return Dated
	case 2*t.counts[code] >= t.values():
		return Coded
	}
	return Worded
}
