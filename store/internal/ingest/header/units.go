package header

import (
	"bytes"
	"regexp"
	"slices"

	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/number"
)

var unit = regexp.MustCompile(`^(?:[(\[].*[)\]]|°.{0,2}|\S{1,4}/(?:[shLl]|k?[gm][²³23]?|min|day|yr|unit|kWh)|` +
	`[kcmµMG]?(?:[mglLsVAWNJ]|Wh|Pa|Hz)[²³23]?|` +
	`(?i:t|h|d|min|sec|hrs?|hours|days|years|pcs|pieces|units?|count|lbs?|oz|ft|mi|mph|` +
	`hPa|bar|psi|ppm|rpm|deg|degC|percent|dollars|euros))$`)

var rule = regexp.MustCompile(`^[-:+ ]{5,}$`)

// isUnits reports whether the row at, under the header, gives the units of the columns or only underlines their names.
func (h rows) isUnits(at int) bool {
	if at+1 >= len(h) || slices.ContainsFunc(h[at].Cells, infer.IsValue) {
		return false
	}
	if rule.Match(bytes.Join(h[at].Cells, nil)) && bytes.Contains(h[at].Cell(h[at].First()), []byte("--")) {
		return true
	}
	row, typed := &h[at], h.typedColumns(at)
	var known, unknown, dashes, labels, blanks int
	for i := range max(row.Extent(), h[at+1].Extent()) {
		cell := row.Cell(i)
		overValues := slices.ContainsFunc(typed, func(c column) bool { return c.index == i })
		shape := infer.ShapeOf(cell)
		isUnit := shape == infer.Worded && (number.IsUnit(cell) || unit.Match(cell))
		switch {
		case !overValues && shape == infer.Worded && !isUnit:
			labels++
		case !overValues:
			blanks++
		case string(cell) == "-":
			dashes++
		case isUnit:
			known++
		case shape == infer.Worded:
			unknown++
		}
	}
	if known > labels && known >= unknown {
		return true
	}
	// Other words are units only in a row that has nothing to say of the columns of text.
	return labels == 0 && (blanks > 0 && known+unknown+dashes > 0 || known+unknown > 1 && isDistinct(row))
}
