package totals

import (
	"cmp"
	"math"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

const (
	sketchRows, sketchCells = 1000, 20_000
	detailCells             = 500_000 // in a table that is kept row by row, in case any row is a subtotal
	maxNewPatterns          = 32

	// Bytes of working memory.
	perEntry, perMeasure = 300, 56
)

// An outline is a table as a list of entries.
type outline struct {
	Table
	measures []measure
	keys     []int   // the places of the columns that tell rows apart, and that many rows fill
	gaps     []int64 // by place, the plain rows that leave it empty
	rows     []*entry
	rest     *entry // the run for the rows that a sketch has not read, or nil
	spent    int64

	lastLine  int
	gapBefore bool
	sums      []float64 // room for a sweep
	groupings []Grouping
	roles     map[string]role // of some cells
}

// A measure is a column that a total could sum.
type measure struct {
	place  int
	step   float64 // of its last digit
	grain  float64 // what all its numbers are multiples of: 500 in a budget of round amounts
	signed bool
	serial bool // it numbers the rows

	uses map[int64]int // how many unmarked rows have each number, in units of finest
}

func newOutline(t Table) *outline {
	o := &outline{Table: t, gaps: make([]int64, len(t.Columns)), roles: map[string]role{}}
	isAmount := func(c Column) bool { return c.Shape == infer.Numeric && !c.holdsYears() }
	hasAmounts := slices.ContainsFunc(t.Columns, isAmount)
	for place, c := range t.Columns {
		isMeasure := c.Shape == infer.Numeric && (!hasAmounts || !c.holdsYears())
		if isMeasure {
			o.measures = append(o.measures, measure{place: place, step: math.Pow10(-c.Decimals), signed: c.Least < 0})
		}
		if (!isMeasure || c.Decimals == 0) && 4*c.Filled >= t.Rows {
			o.keys = append(o.keys, place)
		}
	}
	return o
}

func (c *Column) holdsYears() bool {
	return c.Shape == infer.Numeric && c.Decimals == 0 && c.Least >= 1800 && c.Most <= 2100
}

// sketch takes the first rows, the last, and one run for those between.
func (o *outline) sketch() error {
	most := min(sketchRows, max(3, sketchCells/len(o.Columns)))
	var tooLarge error
	whole := true
	err := o.Scan(func(row *grid.Row) bool {
		whole = len(o.rows) < most || row.At >= o.Last.At
		if whole {
			tooLarge = o.add(row)
		}
		return whole && tooLarge == nil
	})
	if err := cmp.Or(tooLarge, err); err != nil || whole {
		return err
	}
	rest := o.newRun(&grid.Row{})
	o.rest, o.lastLine = rest, o.Last.Line
	if err := o.add(&o.Last); err != nil {
		return err
	}
	rest.count = int(o.Rows) - len(o.rows) + 1
	for i, m := range o.measures {
		rest.figures[i].value = o.Columns[m.place].Sum
	}
	for _, e := range o.rows {
		for _, f := range e.figures {
			if e != rest {
				rest.figures[f.measure].value -= f.value
			}
		}
	}
	return nil
}

// hidesStrayLines reports whether the table begins with a column of values that only rows past the sketch lack.
func (o *outline) hidesStrayLines() bool {
	if len(o.keys) == 0 || o.gaps[o.keys[0]] > 0 {
		return false
	}
	first := &o.Columns[o.keys[0]]
	return first.Shape.IsValue() && first.Filled < o.Rows || first.Shape == infer.Dated && first.IsText
}

// hidesSubtotals reports whether the few rows that lack some key are the subtotals of groups too long for the sketch.
// If a column has numbers large enough for that, it reads to the end of the first such group.
func (o *outline) hidesSubtotals() (bool, error) {
	const maxLevels = 4 // of totals at the top
	var rare []int
	for _, key := range o.keys {
		blanks := o.Rows - o.Columns[key].Filled
		mayHoldSubtotals := func(m measure) bool {
			c := &o.Columns[m.place]
			return 3*float64(blanks)*max(c.Most, -c.Least) >= math.Abs(c.Sum)
		}
		isRare := blanks > 1 && blanks < o.Rows/100 && o.gaps[key] <= maxLevels
		if isRare && slices.ContainsFunc(o.measures, mayHoldSubtotals) {
			rare = append(rare, key)
		}
	}
	if rare == nil {
		return false, nil
	}
	group, top, found := o.newBlock(), &nothing, false
	err := o.Scan(func(row *grid.Row) bool {
		switch {
		case !slices.ContainsFunc(rare, func(key int) bool { return len(row.Cell(key)) == 0 }):
			o.addRow(&group, row)
		case group.rows == 0:
			top = o.describe(row)
		default:
			found = o.compare(top, group).bits >= strong || o.compare(o.describe(row), group).bits >= strong
			return false
		}
		return true
	})
	return found, err
}

// readAll returns the outline of all rows. Those like the data in the sketch become runs.
func (o *outline) readAll() (*outline, error) {
	o.Working.Refund(o.spent)
	all := newOutline(o.Table)
	apart := map[uint64]bool{} // by pattern
	roles, detailed := false, false
	for _, e := range o.rows {
		telling := e.isFlagged() && e.label == None && e.role == noRole
		apart[e.pattern] = apart[e.pattern] || telling && e.marked
		roles = roles || e.isFlagged() && e.role != noRole
		detailed = detailed || telling && !e.marked && o.Rows*int64(len(o.Columns)) <= detailCells
	}
	known := len(apart)
	standsApart := func(row *grid.Row) bool {
		pattern := all.patternOf(row)
		if _, seen := apart[pattern]; !seen && len(apart) < known+maxNewPatterns {
			apart[pattern] = true
		}
		return detailed || apart[pattern] || len(all.rows) < len(o.rows) || row.At >= o.Last.At ||
			HasLabel(row.Cells) ||
			slices.ContainsFunc(o.groupings, func(g Grouping) bool { return len(row.Cell(g.Place)) > 0 }) ||
			roles && slices.ContainsFunc(row.Cells, func(cell []byte) bool { return roleOf(cell) != noRole })
	}
	var tooLarge error
	err := o.Scan(func(row *grid.Row) bool {
		if standsApart(row) {
			tooLarge = all.add(row)
		} else {
			tooLarge = all.addToRun(row)
		}
		return tooLarge == nil
	})
	return all, cmp.Or(tooLarge, err)
}

// add makes an entry of one row.
func (o *outline) add(row *grid.Row) error {
	if err := o.makeRoom(row); err != nil {
		return err
	}
	e := o.describe(row)
	e.setOff = o.isSetOff(row)
	if e.isPlain() {
		o.noteGaps(row)
	}
	o.rows = append(o.rows, e)
	return nil
}

// makeRoom counts an entry for a row against the budget.
func (o *outline) makeRoom(row *grid.Row) error {
	size := row.Size() + perEntry + perMeasure*int64(len(o.measures))
	if err := o.Working.Spend(size); err != nil {
		return err
	}
	o.spent += size
	return nil
}

func (o *outline) addToRun(row *grid.Row) error {
	run, setOff := o.rows[len(o.rows)-1], o.isSetOff(row)
	if !run.isRun {
		if err := o.makeRoom(row); err != nil {
			return err
		}
		run = o.newRun(row)
		run.setOff = setOff
	}
	run.count, run.lastAt = run.count+1, row.At
	for i := range o.measures {
		run.figures[i].value += o.number(row, i)
	}
	o.noteGaps(row)
	return nil
}

func (o *outline) newRun(first *grid.Row) *entry {
	run := &entry{
		Row: first.Clone(), isRun: true, pattern: o.patternOf(first), namePlace: -1,
		figures: make([]figure, len(o.measures)),
	}
	for i := range run.figures {
		run.figures[i].measure = i
	}
	o.rows = append(o.rows, run)
	return run
}

func (o *outline) noteGaps(row *grid.Row) {
	for place := range o.gaps {
		if len(row.Cell(place)) == 0 {
			o.gaps[place]++
		}
	}
}

// isSetOff reports whether a blank line is above the next row, in a file that has not one above every row.
func (o *outline) isSetOff(row *grid.Row) bool {
	gap := len(o.rows) > 0 && row.Line > o.lastLine+1
	setOff := gap && !o.gapBefore
	o.lastLine, o.gapBefore = row.LastLine, gap
	return setOff
}

// row returns the entry at an index, or an empty one past either end.
func (o *outline) row(i int) *entry {
	if i < 0 || i >= len(o.rows) {
		return &nothing
	}
	return o.rows[i]
}

var nothing = entry{namePlace: -1}
