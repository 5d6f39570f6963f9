// Package infer decides a column's type and style from all of its cells, and
// then converts them.
package infer

import (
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

	fraction    [2]bool    // by style
	decimals    [2]int     // by style, the most
	sum         [2]float64 // by style
	least, most float64
	inexact     bool // an integer that a float64 cannot hold
	huge        bool // one that an int64 cannot
	ornate      bool // an eitherStyle cell that is more than a plain 1.234
	bare        bool // a number other than zero without a unit
	units       []string

	timed, shifted, subsecond bool
	marks                     []byte // between the numbers of dates whose order is open
	starts, ends              span   // of such dates with two-digit years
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
	none := span{low: 100}
	return Tally{forced: forced, least: math.Inf(1), most: math.Inf(-1), starts: none, ends: none}
}

// Add counts a cell that is not empty.
func (t *Tally) Add(cell []byte, kind grid.Kind, line int) {
	c := word
	if t.forced != table.String {
		c = t.classify(cell, kind)
	}
	t.add(c, cell, line)
}

func (t *Tally) add(c class, cell []byte, line int) {
	if t.counts[c]++; t.counts[c] <= maxExamples {
		t.addExample(c, cell, line)
	}
}

func (t *Tally) addExample(c class, cell []byte, line int) {
	t.examples[c] = append(t.examples[c], example{Quote(cell), line})
}

// Merge adds the cells of u, whose line numbers are short by lines.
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
	}
	t.least, t.most = min(t.least, u.least), max(t.most, u.most)
	t.inexact, t.huge, t.ornate, t.bare = t.inexact || u.inexact, t.huge || u.huge, t.ornate || u.ornate, t.bare || u.bare
	for _, unit := range u.units {
		t.addUnit(unit)
	}
	t.timed, t.shifted, t.subsecond = t.timed || u.timed, t.shifted || u.shifted, t.subsecond || u.subsecond
	for _, mark := range u.marks {
		t.addMark(mark)
	}
	t.starts.include(u.starts)
	t.ends.include(u.ends)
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
