package totals

import (
	"math"
	"slices"

	"reckon/store/internal/ingest/grid"
)

// The range in which numbers are taken for amounts.
// Smaller ones are the noise of a spreadsheet's arithmetic, and larger ones are ids.
const finest, largest = 1e-4, 1e14

func inUnits(number float64) int64 { return int64(math.Round(min(math.Abs(number), largest) / finest)) }

// A block sums up some rows.
type block struct {
	rows int
	sums []float64 // by measure

	of       []*entry // those that it spans, or nil
	isResult bool     // all of these are its terms, and not only the rows of data
}

func (o *outline) newBlock() block { return block{sums: make([]float64, len(o.measures))} }

func (b *block) add(e *entry, sign float64) {
	b.rows += e.count
	for _, f := range e.figures {
		b.sums[f.measure] += sign * f.value
	}
}

// addRow adds a row that has no entry.
func (o *outline) addRow(b *block, row *grid.Row) {
	b.rows++
	for i := range o.measures {
		b.sums[i] += o.number(row, i)
	}
}

// number returns a row's number in a measure, or 0 for anything else.
func (o *outline) number(row *grid.Row, measure int) float64 {
	place := o.measures[measure].place
	n, _ := o.Columns[place].Number(row.Cell(place), row.Kind(place))
	return n.Real
}

func (b *block) reset() {
	b.rows = 0
	clear(b.sums)
}

// A fit is how well the figures of a row match a block.
type fit struct {
	rows        int     // in the block
	terms       int     // about how many of them have a part in the sums that match
	sums        int     // the figures that match
	unexplained int     // those that are no sum, average or percentage
	novel       bool    // one that matches is in no ordinary row
	rounded     bool    // some match only within rounding
	digits      float64 // the size of the largest that matches, in steps of its last digit
	trails      bool    // one that matches stands after the row's name, unlike an id

	// Chance gives such a match about once in 2 to the power of bits.
	bits float64
}

// A proof is the rows that a row was worked out from.
type proof struct {
	fit
	first, last int  // the indexes of the entries
	echoed      bool // the row's name has that of their group
}

func (f fit) isExact() bool { return f.sums > 0 && f.unexplained == 0 && !f.rounded }

// isSignificant reports whether a match is worth a doubt on a row that stands where a total would.
func (f fit) isSignificant() bool {
	return f.terms > 1 && f.novel && f.digits >= 100 && f.bits >= fair-2
}

// compare returns how a row fits the sums of a block.
func (o *outline) compare(e *entry, b block) fit {
	found := fit{rows: b.rows}
	var seen []float64 // columns that are multiples of one another match together, and count once
	unsigned := false
	for _, f := range e.figures {
		m, size := &o.measures[f.measure], math.Abs(f.value)
		if (m.serial || size >= largest) && e.label == None {
			continue
		}
		// Rounding errors grow with the root of their number, and stay small beside the total.
		most := size / 100
		if m.step < 1 && e.isClosing() {
			most = size / 20
		}
		noise := size*1e-11 + 1e-9
		slack := min(m.step*min(float64(b.rows)/2, math.Sqrt(float64(b.rows))), most) + f.step*0.501 + noise
		miss := math.Abs(b.sums[f.measure] - f.value)
		switch {
		case miss <= slack && f.value == 0:
			if m.signed || e.sparse || e.marked && e.label == None {
				found.sums++
			}
		case miss <= slack:
			terms, grain := b.termsIn(f.measure)
			window := max(m.grain, grain) // the sum of multiples of one price is just another
			if miss > m.step/2+noise {
				window, found.rounded = max(window, 2*slack), true
			}
			bits := max(0, math.Log2(size/window))
			if b.rows > 1 || b.isResult && len(b.of) > 1 {
				rarity := o.rarity(e, f)
				bits, found.novel = min(bits, rarity), found.novel || math.IsInf(rarity, 1)
			}
			if !slices.Contains(seen, bits) {
				found.bits += bits
				seen = append(seen, bits)
			}
			found.terms = min(b.rows, found.terms+terms)
			found.sums, found.digits = found.sums+1, max(found.digits, size/f.step)
			found.trails, unsigned = found.trails || m.place > e.namePlace, unsigned || !m.signed
		case f.percent || f.shared && e.label == None:
		case math.Abs(b.sums[f.measure]/float64(b.rows)-f.value) > f.step*0.501:
			found.unexplained++
		}
	}
	if unsigned && found.terms > 1 { // few rows are as large as many others together
		found.bits += min(float64(found.terms-1), 2*math.Log2(float64(found.terms)))
	}
	// Among many columns a few will match.
	byChoice := logChoices(found.sums+found.unexplained, found.sums) + float64(found.unexplained)/4
	found.bits -= max(3*float64(min(found.unexplained, 2)), byChoice)
	return found
}

// isClosing reports whether a row has the label and the place of a table's total.
func (e *entry) isClosing() bool { return e.label == Exact && !e.record && e.atEdge }

// confirmsLabel reports whether a labelled row is the total that it fits. One sum is enough,
// unless chance could have made it, as when the row with id 3 follows 1 and 2.
// Then its other figures must be averages or percentages.
func (e *entry) confirmsLabel(f fit) bool {
	telling := 10.0
	if e.label != Exact || e.record {
		telling = 100
	}
	if f.rows > 1 && f.digits > 0 && (e.sparse || f.digits >= telling || f.trails && e.isClosing()) {
		return true
	}
	return f.sums > 0 && f.unexplained == 0
}

// isNear reports whether a figure is a number, as far as it is written.
func (f figure) isNear(number float64) bool {
	return math.Abs(f.value-number) <= f.step*0.501+math.Abs(number)*1e-11
}

// isSame reports whether two numbers differ by no more than the noise of adding.
func isSame(a, b float64) bool { return math.Abs(a-b) <= 1e-6+1e-11*math.Abs(a) }
