package infer

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
	"reckon/store/table"
)

// The rules here are on codes and ids that pass for numbers or dates.

// maxCodes is how many different values a column may have and still be searched for codes that merge.
const maxCodes = 5000

// hasUnevenFractions reports whether the numbers could be codes such as 4000.1 and 4000.10.
// A program writes amounts with a fixed number of decimals or with no zero at their end, and these have neither.
func (t *Tally) hasUnevenFractions() bool {
	return t.has(paddedFraction) && bits.OnesCount16(t.places) > 1 &&
		t.least >= 0 && len(t.units) == 0 && t.counts[commaOnly] == 0
}

// A CodeSearch goes over the cells of a column again, for two that are written differently and are one number.
type CodeSearch struct {
	tally  *Tally
	places map[float64]int // the decimals that each value was written with
}

// SearchCodes returns a search that adds what it finds to the tally, or nil if there is nothing to find.
func (t *Tally) SearchCodes() *CodeSearch {
	if t.forced != "" || !t.hasUnevenFractions() {
		return nil
	}
	return &CodeSearch{t, map[float64]int{}}
}

// Add looks at a cell, and reports whether the search goes on.
func (s *CodeSearch) Add(cell []byte, kind grid.Kind) bool {
	digits, decimals, ok := number.Plain(cell)
	if !ok || decimals == 0 || kind == grid.Number {
		return true
	}
	value := number.Scale(digits, decimals)
	before, seen := s.places[value]
	if seen && before != decimals && value != math.Trunc(value) {
		s.tally.merged = fmt.Sprintf(`"%.*f" and "%.*f"`, before, value, decimals, value)
		return false
	}
	s.places[value] = decimals
	return len(s.places) < maxCodes
}

// acceptFractions reports whether a column that may hold codes such as 4000.10 can be numbers.
// It cannot where its file types the cells as text, and two of them would become one.
func (j *judge) acceptFractions() bool {
	t := &j.all
	if j.Type != "" || j.Decimal != "" || !t.hasUnevenFractions() || amountName.MatchString(j.Request.Column) {
		return true
	}
	typedAsText := j.groups[0].Separator == 0
	var fact string
	switch {
	case typedAsText && (t.merged != "" || j.namedLikeCode()):
		j.Notices = append(j.Notices, fmt.Sprintf("Column %q is kept as text, as the file types it: "+
			"as numbers, codes like 1.1 and 1.10 "+
			"would be one. If it holds amounts, put %s", j.Request.Column, j.Setting("type: number")))
		return false
	case t.merged != "":
		fact = fmt.Sprintf("was read as numbers, so %s became one value.", t.merged)
	case typedAsText || j.namedLikeCode():
		fact = "was read as numbers, so a code like 1.10 became 1.1."
	default:
		return true
	}
	j.raise(doubt.Doubt{
		Kind: doubt.Reading, Fact: fact,
		Remedy: "If they are codes, put " + j.Setting("type: string") + "; otherwise use type: number",
	})
	return true
}

// Sizes of numbers.
const (
	scientificFrom = 1e11 // a spreadsheet saves them as 1E+11
	inexactFrom    = 1e15 // and drops digits
	longestUsualID = 1e22
	longestID      = 1e40
)

// noteLength tallies a number that may be a long id, of which a spreadsheet keeps 15 digits and saves only 6 as text.
func (t *Tally) noteLength(n number.Number, cell []byte, kind grid.Kind) {
	size := math.Abs(n.Real)
	switch {
	case n.Scientific && (size < scientificFrom || size > longestID):
		t.set(smallScientific, true)
	case n.Scientific && (kind != grid.Number || size >= inexactFrom):
		t.set(abbreviated, kind != grid.Number && size < longestUsualID && bytes.Contains(cell, []byte("E+")))
		t.set(longScientific, true)
		t.addRounded(cell)
	case size >= inexactFrom && cell[len(cell)-1] == '0':
		t.addRounded(cell)
	case size >= inexactFrom:
		t.set(longAndExact, true)
	}
}

func (t *Tally) addRounded(cell []byte) {
	if t.rounded == 0 {
		t.firstRounded = Quote(cell)
	}
	t.rounded++
}

// doubtRoundedIDs raises a doubt on ids that lost their last digits before the file was saved.
func (j *judge) doubtRoundedIDs() {
	t := &j.all
	if t.rounded == 0 || j.Type == table.Number || t.has(smallScientific) {
		return
	}
	bySpreadsheet := t.has(abbreviated) && max(t.decimals[number.Point], t.decimals[number.Comma]) == 0
	allEndInZero := t.rounded >= 3 && !t.has(longAndExact) // fewer may do so by chance
	if bySpreadsheet || (t.has(longScientific) || allEndInZero) && j.namedLikeCode() {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: t.rounded,
			Fact: fmt.Sprintf("has %s that a spreadsheet seems to have rounded, such as %s. "+
				"The last digits are lost, so different ids may count as one.",
				Count(t.rounded, "long number"), t.firstRounded),
			Remedy: "Export the file again with the column as text or, if they are amounts, put " +
				j.Setting("type: number"),
		})
	}
}

// isLikeSortCodes reports whether the dates are all written as 20-11-05 is.
func (t *Tally) isLikeSortCodes() bool { return t.hasOnlyShortDates() && string(t.marks) == "-" }

// hasOnlyShortDates reports whether each date is three numbers of up to two digits.
func (t *Tally) hasOnlyShortDates() bool { return t.shortDates == t.dates() && !t.has(timed) }

// mayHoldCodes reports whether a column that nothing declares to be dates is named like a code, and could be one.
func (r Request) mayHoldCodes(t *Tally) bool {
	return r.Type == "" && r.Dates == "" && t.hasOnlyShortDates() && !slices.Contains(t.marks, '/') && r.namedLikeCode()
}
