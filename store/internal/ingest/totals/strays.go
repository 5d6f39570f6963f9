package totals

import (
	"bytes"
	"slices"

	"reckon/store/internal/ingest/infer"
)

// findNotes finds the lines, such as "Page 1 of 3", that begin with words in a column of values and have no value.
func (o *outline) findNotes() {
	for _, e := range o.rows {
		place := e.First()
		if e.isRun || e.count > 0 || e.dated || place >= len(o.Columns) || place != e.namePlace ||
			2*e.Filled() > len(o.Columns) {
			continue
		}
		cell := e.Cells[place]
		isWords := infer.ShapeOf(cell) == infer.Worded &&
			(bytes.ContainsRune(cell, ' ') || !bytes.ContainsAny(cell, "0123456789"))
		if shape := o.Columns[place].Shape; isWords && (shape == infer.Dated || shape.IsValue() && len(o.Columns) > 2) {
			e.kind = Note
		}
	}
}

// findFragments marks the headings of groups, and the rows that have none of the values that all others have.
// A line that continues the text of the row above is such a row.
func (o *outline) findFragments() {
	isCommon := func(c Column) bool { return c.Filled > 1 && 4*c.Filled >= o.Rows }
	first := slices.IndexFunc(o.Columns, isCommon)
	anchor := slices.IndexFunc(o.Columns, func(c Column) bool { return isCommon(c) && c.Shape.IsValue() })
	if anchor < 0 {
		return
	}
	var lacking []*entry
	used, values := make([]bool, len(o.Columns)), 0 // by the rows that have the anchor
	for _, e := range o.rows {
		if e.isFlagged() || e.isRun || e.Filled() == 0 {
			continue
		}
		if len(e.Cell(anchor)) == 0 {
			lacking = append(lacking, e)
			continue
		}
		for place := range used {
			if !used[place] && o.isValue(&e.Row, place) {
				used[place], values = true, values+1
			}
		}
	}
	for _, e := range lacking {
		for place := range used {
			if used[place] && o.isValue(&e.Row, place) {
				return // so rows of data lack the anchor too
			}
		}
	}
	// A row with only the first column may be a name about which nothing is known yet, unless such rows open the table.
	hasMore := func(e *entry) bool { return e.Filled() > 1 || e.First() != first }
	lone := slices.DeleteFunc(slices.Clone(lacking), hasMore)
	if values > 1 && len(lone) > 1 && lone[0] == o.rows[0] &&
		!slices.Contains(lone, o.rows[len(o.rows)-1]) && 2*len(lone) < len(o.rows) {
		setKind(lone, Heading)
	}
	for _, e := range lacking {
		if !e.isFlagged() && values > 1 && len(e.Cell(first)) == 0 {
			e.kind = Fragment
		}
	}
}

// findFooters marks the phrases that stand alone in the last rows, if they are unlike the other cells of their column:
// much longer, or the only ones with both words and numbers.
func (o *outline) findFooters() {
	isLone := func(e *entry) bool { return e.Filled() == 1 && e.count == 0 && !e.isRun }
	end := len(o.rows)
	for end > 0 && (isLone(o.rows[end-1]) || o.rows[end-1].kind.IsProved()) {
		end--
	}
	body := o.rows[:end]
	isLoneData := func(e *entry) bool { return isLone(e) && !e.isFlagged() }
	if end < 2 || len(o.rows)-end > maxEdge || slices.ContainsFunc(body, isLoneData) {
		return
	}
	hasDigit := func(cell []byte) bool { return bytes.ContainsAny(cell, "0123456789") }
	for _, e := range o.rows[end:] {
		place := e.First()
		phrase := e.Cell(place)
		isAsLong := func(other *entry) bool { return 3*max(len(other.Cell(place)), 14) >= 2*len(phrase) }
		isNumbered := func(other *entry) bool { return hasDigit(other.Cell(place)) }
		if !e.isFlagged() && bytes.Count(phrase, []byte(" ")) > 1 &&
			(!slices.ContainsFunc(body, isAsLong) || hasDigit(phrase) && !slices.ContainsFunc(body, isNumbered)) {
			e.kind = Fragment
		}
	}
}

// findDescriptions marks the first rows if they have words in several columns of values, and no value.
func (o *outline) findDescriptions() {
	for _, e := range o.rows[:min(len(o.rows), maxEdge)] {
		words := 0
		for place, c := range o.Columns {
			if c.Shape.IsValue() && infer.ShapeOf(e.Cell(place)) == infer.Worded {
				words++
			}
		}
		if words < 2 || e.count > 0 || e.dated {
			return
		}
		if !e.isFlagged() {
			e.kind = Fragment
		}
	}
}

// findHeadings marks the lone names above the rows of a total.
func (o *outline) findHeadings() {
	var headings []*entry
	echoed := false
	for _, total := range o.rows {
		if total.kind != Total || total.proof.last < 0 {
			continue
		}
		for _, i := range []int{total.proof.first - 1, total.proof.first} {
			for ; i > total.proof.first-maxTries; i-- {
				e := o.row(i)
				if e.count > 0 || e.Filled() != 1 || e.isFlagged() || e.isRun {
					break
				}
				headings = append(headings, e)
				echoed = echoed || total.echoes(e)
			}
		}
	}
	if echoed || len(headings) > 1 && headings[0] != headings[len(headings)-1] {
		setKind(headings, Heading)
	}
}
