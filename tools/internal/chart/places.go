package chart

import (
	"fmt"
	"math"
	"slices"
)

// maxSlots is how many bars fit side by side on a scale, counting the places that have none.
const maxSlots = 600

// placeOnScale returns each row's x, or NaN where it has none. ok is false if x is better shown as categories.
func (f *figure) placeOnScale(colours int) (xs []float64, ok bool) {
	if f.x.role == label || f.x.role == blank || f.x.role == key && magnitude(f.x) >= 1e12 { // long ids blur on a scale
		return nil, false
	}
	xs = make([]float64, len(f.x.values))
	unplaced := 0
	for row, v := range f.x.values {
		switch at, _, _ := parseDate(v.String()); {
		case f.x.role == date && !v.IsNull():
			xs[row] = float64(at.Unix())
		case drawable(v):
			xs[row] = v.Float()
		default:
			xs[row] = math.NaN()
			unplaced++
		}
	}
	if f.kind.hasBars() && !f.barsSuitScale(xs, colours) {
		return nil, false
	}
	if unplaced > 0 {
		f.warn(fmt.Sprintf("Not drawn: %s with no %s.", count(unplaced, "row"), list([]*column{f.x})))
	}
	return xs, true
}

func (f *figure) barsSuitScale(xs []float64, colours int) bool {
	places := distinct(xs)
	if len(places) < 2 {
		return false
	}
	if f.kind == Stacked {
		colours = 1
	}
	slots := (places[len(places)-1]-places[0])/leastStep(places) + 1
	if f.x.role != date { // a histogram, unless the rows are in another order, far apart, or ids
		return slices.IsSorted(xs) && !slices.ContainsFunc(xs, math.IsNaN) &&
			slots <= min(4*float64(len(places)), maxSlots/float64(colours)) && (f.x.role == measure || len(places) > 24)
	}
	if slots*float64(colours) > maxSlots {
		f.warn("The bars are in order of time, but not spaced by it: they would be too thin to see.")
		return false
	}
	return true
}

// placeByX makes a category of each value of x.
func (f *figure) placeByX() []float64 {
	return f.placeByName([]*column{f.x}, func(row int) string { return identity(row, f.x) })
}

// placeByName makes a category of each group of rows, in the result's order, or in that of time.
func (f *figure) placeByName(names []*column, group func(row int) string) []float64 {
	rows := make([]int, len(f.x.values))
	for i := range rows {
		rows[i] = i
	}
	if f.x.role == date || f.kind == Heatmap && f.x.role != label {
		slices.SortStableFunc(rows, func(a, b int) int { return f.x.values[a].Compare(f.x.values[b]) })
	}
	xs, index := make([]float64, len(rows)), map[string]int{}
	for _, row := range rows {
		id := group(row)
		if _, ok := index[id]; !ok {
			index[id] = len(f.categories)
			f.categories = append(f.categories, caption(row, names...))
		}
		xs[row] = float64(index[id])
	}
	return xs
}

func distinct(xs []float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(xs), math.IsNaN))))
}

// leastStep returns the distance between the two nearest places, or 1 if there are not two.
func leastStep(places []float64) float64 {
	if len(places) < 2 {
		return 1
	}
	least := math.Inf(1)
	for i := range places[1:] {
		least = min(least, places[i+1]-places[i])
	}
	return least
}
