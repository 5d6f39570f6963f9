package totals

import (
	"math"
	"slices"
)

// maxNesting is how many earlier subtotals a total is tried against, short of all of them.
const maxNesting = 200

// Find reports for each row whether it is a total: of the rows above it, of
// those below in a table that begins with a total, or of its peers.
func (t *Table) Find() []bool {
	found := make([]bool, len(t.Rows))
	t.findByPlace(found)
	if t.findByPeers(found) {
		t.findByPlace(found) // those rows were taken for data, which hid the totals that cover them
	}
	t.dismissChance(found)
	return found
}

func (t *Table) findByPlace(found []bool) {
	order := make([]int, len(t.Rows))
	for i := range order {
		order[i] = i
	}
	if t.Rows[0].Above.Rows > 0 {
		t.sweep(order, t.above, found)
		return
	}
	// The rows at the top are no part of the sums under them, if they turn out to be totals.
	if top := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Above.Rows > 0 }); top > 0 {
		t.sweep(order[top:], t.above, found)
	}
	slices.Reverse(order)
	t.sweep(order, t.below, found)
	if slices.Reverse(order); !found[0] {
		t.sweep(order, t.above, found)
	}
}

// findByPeers reports whether it found any more totals. Rows that only equal a single peer prove nothing.
func (t *Table) findByPeers(found []bool) bool {
	var more []int
	proved := false
	for i, row := range t.Rows {
		if row.Peers != nil && t.addsUp(i, *row.Peers) {
			proved = proved || row.Peers.Rows > 1
			if !found[i] {
				more = append(more, i)
			}
		}
	}
	for _, i := range more {
		found[i] = proved
	}
	return proved && len(more) > 0
}

func (t *Table) above(i int) Block { return t.Rows[i].Above }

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
		switch depth := t.depth(i, open, closed); {
		case found[i]:
		case depth >= 0 || t.addsUp(i, near):
			for range depth {
				open.add(closed[len(closed)-1])
				closed = closed[:len(closed)-1]
			}
			found[i], closed, open = true, append(closed, open), NewBlock(len(t.Steps))
		case t.addsUp(i, all):
			found[i] = true
		default:
			all.add(row.block(len(t.Steps)))
			open.add(row.block(len(t.Steps)))
		}
	}
}

// depth returns how many of the latest closed blocks a row sums up along with the open one, or -1.
func (t *Table) depth(row int, open Block, closed []Block) int {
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
func (t *Table) addsUp(i int, b Block) bool {
	row := &t.Rows[i]
	telling := 10.0 // in steps of the last digit
	if row.Label != Exact || row.Record {
		telling = 100
	}
	sums, unexplained := 0, 0
	for _, f := range row.Figures {
		sum, size := b.Sums[f.Column], math.Abs(f.Value)
		// Rounding errors grow with the root of their number, and stay small beside the total.
		step, most := t.Steps[f.Column], size/100
		if step < 1 && t.isClosing(i) {
			most = size / 20
		}
		slack := min(step*min(float64(b.Rows)/2, math.Sqrt(float64(b.Rows))), most) + f.Step*0.501 + size*1e-12
		switch {
		case b.Rows == 0:
			return false
		case math.Abs(sum-f.Value) <= slack && (f.Value != 0 || t.Signed[f.Column]):
			if b.Rows > 1 && f.Value != 0 && (row.Sparse || size >= telling*f.Step || !f.Leads && t.isClosing(i)) {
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
		// A firm may well have the same figures as the one row before it.
		twin := row.Label == NameLike && len(t.Rows) == 1 && row.Above.Rows == 1
		if (votes[row.Text] < 0 || twin) && !row.Sparse && !t.atEdge(i) {
			found[i] = false
		}
	}
}
