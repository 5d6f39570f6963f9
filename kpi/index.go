package kpi

import (
	"math"

	"reckon/store/table"
)

// An index numbers lists of values, as a tree of their prefixes. The empty list is 0.
type index map[branch]int

type branch struct {
	parent int
	value  table.Value
}

// id returns the number of the list, in which 5.0 is the same as 5.
func (x index) id(values []table.Value) int {
	id := 0
	for _, v := range values {
		if f := v.Float(); v.IsNumber() && v.Kind() != table.KindInt && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			v = table.Int(int64(f))
		}
		if x[branch{id, v}] == 0 {
			x[branch{id, v}] = len(x) + 1
		}
		id = x[branch{id, v}]
	}
	return id
}
