// Package totals tells the rows that sum up other rows from those that are
// only named like them.
package totals

import (
	"math"
	"slices"
)

// maxNesting is how many earlier subtotals a total is tried against, short of all of them.
const maxNesting = 200

// A Block sums up some rows.
type Block struct {
	Rows int
	Sums []float64 // by column
}

// NewBlock returns a block of no rows.
func NewBlock(columns int) Block { return Block{Sums: make([]float64, columns)} }

func (b *Block) add(other Block) {
	b.Rows += other.Rows
	for i, sum := range other.Sums {
		b.Sums[i] += sum
	}
}

// A Figure is a number in a labelled row.
type Figure struct {
	Column  int
	Value   float64
	Step    float64 // of its last digit: 0.01 for 1.50
	Percent bool
}

// A Row is a row with a label.
type Row struct {
	Label   Label
	Text    string // of the label
	Figures []Figure
	Sparse  bool  // it leaves a column empty that all other rows fill
	Record  bool  // it has text beside the label, as other rows have
	Above   Block // the rows without a label since the previous Row
}

// A Table is the labelled rows of a table, in order, and what lies between them.
type Table struct {
	Rows  []Row
	Below Block     // the rows after the last of them
	Steps []float64 // of the last digit in each column
}

// Find reports for each row whether it is a total: of the rows above it or,
// in a table that begins with a total, of those below.
func (t *Table) Find() []bool {
	found := make([]bool, len(t.Rows))
	order := make([]int, len(t.Rows))
	for i := range order {
		order[i] = i
	}
	if t.Rows[0].Above.Rows > 0 {
		t.sweep(order, func(i int) Block { return t.Rows[i].Above }, found)
	} else {
		// The rows at the top are no part of the sums under them, if they turn out to be totals.
		top := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Above.Rows > 0 })
		if top > 0 {
			t.sweep(order[top:], func(i int) Block { return t.Rows[i].Above }, found)
		}
		slices.Reverse(order)
		t.sweep(order, t.below, found)
		if slices.Reverse(order); !found[0] {
			t.sweep(order, func(i int) Block { return t.Rows[i].Above }, found)
		}
	}
	t.dismissChance(found)
	return found
}

func (t *Table) below(i int) Block {
	if i+1 == len(t.Rows) {
		return t.Below
	}
	return t.Rows[i+1].Above
}

// sweep goes through rows in order, each with the block that comes before it in that order.
func (t *Table) sweep(order []int, before func(int) Block, found []bool) {
	all, open := NewBlock(len(t.Steps)), NewBlock(len(t.Steps))
	var closed []Block // what each total so far covers, unless a later one covers it too
	for _, i := range order {
		row, near := &t.Rows[i], before(i)
		all.add(near)
		open.add(near)
		switch depth := t.depth(row, open, closed); {
		case found[i]:
		case depth >= 0 || t.addsUp(row, near):
			for range depth {
				open.add(closed[len(closed)-1])
				closed = closed[:len(closed)-1]
			}
			found[i], closed, open = true, append(closed, open), NewBlock(len(t.Steps))
		case t.addsUp(row, all):
			found[i] = true
		default:
			all.add(row.block(len(t.Steps)))
			open.add(row.block(len(t.Steps)))
		}
	}
}

// depth returns how many of the latest closed blocks a row sums up along with the open one, or -1.
func (t *Table) depth(row *Row, open Block, closed []Block) int {
	if open.Rows > 0 {
		if t.addsUp(row, open) {
			return 0
		}
		return -1
	}
	sum := NewBlock(len(t.Steps))
	for depth := 1; depth <= min(len(closed), maxNesting); depth++ {
		if sum.add(closed[len(closed)-depth]); t.addsUp(row, sum) {
			return depth
		}
	}
	return -1
}

func (r *Row) block(columns int) Block {
	b := Block{Rows: 1, Sums: make([]float64, columns)}
	for _, f := range r.Figures {
		b.Sums[f.Column] = f.Value
	}
	return b
}

// addsUp reports whether a row is the total of a block. One sum is enough,
// unless chance could have made it, as when the row with id 3 follows 1 and 2.
// Then its other figures must be averages or percentages.
func (t *Table) addsUp(row *Row, b Block) bool {
	telling := 10.0 // in steps of the last digit
	if row.Label != Exact || row.Record {
		telling = 100
	}
	sums, unexplained := 0, 0
	for _, f := range row.Figures {
		sum, size := b.Sums[f.Column], math.Abs(f.Value)
		// Rounding errors grow with the root of their number, and stay small beside the total.
		slack := min(t.Steps[f.Column]*min(float64(b.Rows)/2, math.Sqrt(float64(b.Rows))), size/100) + f.Step*0.501 + size*1e-12
		switch {
		case b.Rows == 0:
			return false
		case math.Abs(sum-f.Value) <= slack && f.Value != 0:
			if b.Rows > 1 && (row.Sparse || size >= telling*f.Step) {
				return true
			}
			sums++
		case !f.Percent && math.Abs(sum/float64(b.Rows)-f.Value) > f.Step*0.501:
			unexplained++
		}
	}
	return sums > 0 && unexplained == 0
}

// dismissChance clears the rows that add up although most with their label do
// not: among many orders of a customer named Total, a few will.
func (t *Table) dismissChance(found []bool) {
	votes := map[string]int{}
	for i, row := range t.Rows {
		if found[i] {
			votes[row.Text]++
		} else {
			votes[row.Text]--
		}
	}
	for i, row := range t.Rows {
		if votes[row.Text] < 0 && !row.Sparse && !t.atEdge(i) {
			found[i] = false
		}
	}
}

func (t *Table) atEdge(i int) bool {
	return i == 0 && t.Rows[0].Above.Rows == 0 || i == len(t.Rows)-1 && t.Below.Rows == 0
}

// Suspect reports whether a row that is not a total still looks enough like one to warn of it.
func (t *Table) Suspect(i int) bool {
	row := &t.Rows[i]
	switch {
	case len(row.Figures) == 0 || row.Label == NameLike && !row.Sparse:
		return false
	case i == len(t.Rows)-1 && t.Below.Rows == 0:
		return true
	}
	return row.Sparse || row.Label == Exact && !row.Record && t.atEdge(i)
}

// IsUnlabelledTotal reports whether a row is the exact sum of those above it, in a way that chance hardly explains.
func (r *Row) IsUnlabelledTotal() bool {
	if r.Above.Rows < 2 || r.Above.Rows < 3 && !r.Sparse {
		return false
	}
	return slices.ContainsFunc(r.Figures, func(f Figure) bool {
		size := math.Abs(f.Value)
		return size >= 100*f.Step && math.Abs(r.Above.Sums[f.Column]-f.Value) <= f.Step/2 && (r.Sparse || r.Above.Rows > 4 || size >= 1000*f.Step)
	})
}
