// Package plan owns the one form that a declarative question takes, whichever
// tool asked it and whichever engine answers it, and the calendar behind it.
// A plan means what its SQL means, but is written in no dialect.
package plan

import (
	"slices"

	"reckon/store/table"
)

// A Plan asks for rows, or for measures over groups of rows, of one dataset.
type Plan struct {
	Dataset *table.Dataset
	Where   All

	// Keys are Fields and Buckets, and Measures are arithmetic over Aggregates.
	// The result has one row for each distinct set of keys, or for each row of the dataset.
	Keys     []Output
	Measures []Output
	EachRow  bool

	// NULL sorts last. Ties go by the keys, or with EachRow by the order of the file.
	Sort   []Order
	Limit  int // 0 stands for the row cap, which the result's SQL then leaves out
	Offset int

	// These ask for the result's Matched and Total. Each may cost another scan.
	CountMatched, WithTotal bool
}

// An Output is a column of the result.
type Output struct {
	Name string
	Expr Expr
}

// An Order sorts by one of the plan's outputs, counting from 0.
type Order struct {
	Output     int
	Descending bool
}

// Outputs returns the keys and then the measures.
func (p Plan) Outputs() []Output { return slices.Concat(p.Keys, p.Measures) }

// Names returns the names of the result's columns.
func (p Plan) Names() []string {
	var names []string
	for _, o := range p.Outputs() {
		names = append(names, o.Name)
	}
	return names
}

// Order returns Sort followed by the keys that break its ties.
func (p Plan) Order() []Order {
	order := slices.Clone(p.Sort)
	for i := range p.Keys {
		if !p.EachRow && !slices.ContainsFunc(order, func(o Order) bool { return o.Output == i }) {
			order = append(order, Order{Output: i})
		}
	}
	return order
}

// Paths returns each chain of joins that the plan follows, once, after its prefixes.
func (p Plan) Paths() []Path {
	var paths []Path
	visit := func(e Expr) {
		f, _ := e.(Field)
		for n := range f.Via {
			if path := f.Via[:n+1]; !slices.ContainsFunc(paths, path.Equal) {
				paths = append(paths, path)
			}
		}
	}
	for _, o := range p.Outputs() {
		Walk(o.Expr, visit)
	}
	Walk(p.Where, visit)
	return paths
}
