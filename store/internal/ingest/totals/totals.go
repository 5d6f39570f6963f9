// Package totals tells the rows that sum up other rows from those that are
// only named like them.
package totals

import (
	"math"
	"slices"
)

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
	Leads   bool // it stands before the label, as an id would
}

// A Row is a row with a label.
type Row struct {
	Label   Label
	Text    string // of the label
	Figures []Figure
	Sparse  bool   // it leaves a column empty that all other rows fill
	Record  bool   // it has text beside the label, as other rows have
	Above   Block  // the rows without a label since the previous Row
	Peers   *Block // those anywhere that share its other cells, such as a year or a currency; or nil
}

// A Table is the labelled rows of a table, in order, and what lies between them.
type Table struct {
	Rows   []Row
	Below  Block     // the rows after the last of them
	Steps  []float64 // of the last digit in each column
	Signed []bool    // the column has negative numbers, so that 0 can be a telling sum
}

// isClosing reports whether a row has the label and the place of a table's total.
func (t *Table) isClosing(i int) bool {
	return t.Rows[i].Label == Exact && !t.Rows[i].Record && t.atEdge(i)
}

func (t *Table) atEdge(i int) bool {
	return i == 0 && t.Rows[0].Above.Rows == 0 || i == len(t.Rows)-1 && t.Below.Rows == 0
}

// Suspects reports for each row whether it is no total, but looks enough like one to warn of it.
func (t *Table) Suspects(found []bool) []bool {
	inner := map[string]bool{} // the labels of the subtotals
	for i, row := range t.Rows {
		if found[i] && !t.atEdge(i) {
			inner[row.Text] = true
		}
	}
	suspects, atEnd := make([]bool, len(t.Rows)), true
	for i, row := range slices.Backward(t.Rows) {
		atEnd = atEnd && t.below(i).Rows == 0 && (i == len(t.Rows)-1 || row.Text == t.Rows[i+1].Text)
		if !found[i] && (row.Label != NameLike || row.Sparse) && (len(row.Figures) > 0 || atEnd && row.Label == Exact) {
			suspects[i] = atEnd || row.Sparse || t.isClosing(i) || inner[row.Text] || row.Label == Exact && isPartial(row.Text)
		}
	}
	return suspects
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
