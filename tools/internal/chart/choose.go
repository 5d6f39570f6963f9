package chart

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"reckon/store/table"
)

// sameScale is how many times larger one measure may be than another on an axis that they share.
const sameScale = 10

// A choice says which columns are drawn.
type choice struct {
	x       *column
	y       []*column
	series  []*column // rows that agree in all of these get one colour
	target  *column   // or nil
	notices []string
}

// choose takes the columns that spec names and picks the rest.
func choose(result *table.Result, spec Spec) (choice, error) {
	columns := columnsOf(result, spec.Formats)
	c, err := named(columns, result.Columns, spec)
	if err != nil {
		return c, err
	}
	free := without(columns, slices.Concat(c.y, c.series, []*column{c.x, c.target})...)
	if spec.Kind == Heatmap {
		free = c.pickGrid(free)
	}
	if c.x == nil {
		c.x = c.pickX(spec.Kind, free)
		if c.x == nil {
			c.x = rowNumbers(len(result.Rows))
		}
		free = without(free, c.x)
	}
	if c.series == nil {
		c.series = pickSeries(spec.Kind, c.x, withRole(free, label, date, key))
	}
	if c.y == nil {
		err = c.pickY(spec.Kind, free)
	}
	return c, err
}

func named(columns []*column, names []string, spec Spec) (c choice, err error) {
	find := func(name string) *column {
		i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
		if i < 0 {
			err = &table.UnknownError{Kind: "column", Name: name, In: "the result", Choices: names}
			return &column{}
		}
		return columns[i]
	}
	if spec.X != "" {
		c.x = find(spec.X)
	}
	if spec.Series != "" {
		c.series = []*column{find(spec.Series)}
	}
	if spec.Target != "" {
		c.target = find(spec.Target)
	}
	for _, name := range spec.Y {
		y := find(name)
		if i := slices.IndexFunc(y.values, isText); i >= 0 {
			return c, fmt.Errorf("Column %.60q is text, such as %.40q, and y must be a number. "+
				"Name another column, or CAST this one AS REAL.", y.name, y.values[i])
		}
		c.y = append(without(c.y, y), y)
	}
	return c, err
}

// pickX returns nil if every column is needed for y.
func (c *choice) pickX(kind Kind, free []*column) *column {
	measures := withRole(free, measure)
	canSpareMeasure := len(measures) > 1 || len(measures) == 1 && c.y != nil
	if kind == Scatter && canSpareMeasure {
		return measures[0]
	}
	dimensions := withRole(free, label, date, key)
	if varied := where(dimensions, func(d *column) bool { return d.distinct > 1 }); len(varied) > 0 {
		return bestDimension(kind, varied)
	}
	rowsShareSeries := c.series == nil || c.series[0].distinct < len(c.series[0].values)
	switch {
	case canSpareMeasure && len(measures[0].values) > 1 && rowsShareSeries:
		return measures[0] // such as units and the number of orders with that many
	case len(dimensions) > 0:
		return dimensions[0]
	case c.series != nil:
		return c.series[0]
	}
	return nil
}

func bestDimension(kind Kind, dimensions []*column) *column {
	unique := where(dimensions, func(d *column) bool { return d.distinct == len(d.values) })
	var best []*column
	if kind.hasBars() { // one bar for each row, by name rather than by id
		best = slices.Concat(withRole(unique, label, date), unique)
	}
	return slices.Concat(best,
		where(dimensions, func(d *column) bool { return d.role == date && d.grain < year }),
		// A month or a week goes before a year, which can then be the series.
		where(dimensions, func(d *column) bool { return partOfYear.MatchString(d.name) }),
		withRole(dimensions, date),
		dimensions,
	)[0]
}

// rowNumbers stands in for x when the result has nothing but measures.
func rowNumbers(rows int) *column {
	if rows == 1 {
		return &column{role: label, values: []table.Value{table.Text("")}, distinct: 1}
	}
	c := &column{name: "row", role: key, distinct: rows}
	for i := range rows {
		c.values = append(c.values, table.Int(int64(i+1)))
	}
	return c
}

// pickSeries returns the columns that tell apart the rows with one x, if there are such rows and such columns.
func pickSeries(kind Kind, x *column, dimensions []*column) []*column {
	rows := len(x.values)
	dimensions = where(dimensions, func(d *column) bool { return d.distinct > 1 })
	if kind == Scatter {
		groups := where(withRole(dimensions, label), func(d *column) bool { return d.distinct <= len(palette)/2 })
		return groups[:min(len(groups), 1)]
	}
	if x.distinct == rows {
		return nil
	}
	var candidates [][]*column
	for _, d := range slices.Concat(withRole(dimensions, label, date), withRole(dimensions, key)) {
		candidates = append(candidates, []*column{d})
	}
	if labels := withRole(dimensions, label); len(labels) > 1 {
		candidates = append(candidates, labels)
	}
	for _, candidate := range candidates {
		// A line needs more than one point; a column with a new value in each row is an id.
		if combinations(append(candidate, x)...) == rows && (kind != Line || combinations(candidate...) < rows) {
			return candidate
		}
	}
	return nil
}

// pickY takes the first measure, and those that can share its axis.
func (c *choice) pickY(kind Kind, free []*column) error {
	measures := withRole(free, measure)
	if len(measures) == 0 {
		if empty := withRole(free, blank); len(empty) > 0 {
			c.y = empty[len(empty)-1:]
			return nil
		}
		return errors.New("The result has no column of amounts to draw. " +
			"Select one, such as count(*) or sum(...), or name a number column as y.")
	}
	c.y = measures[:1]
	if kind != Scatter && kind != Waterfall && len(c.series) == 0 {
		first := magnitude(measures[0])
		c.y = where(measures, func(m *column) bool {
			size := magnitude(m)
			return first == 0 || size == 0 || size <= first*sameScale && size >= first/sameScale
		})
	}
	if rest := without(measures, c.y...); len(rest) > 0 {
		c.notices = append(c.notices, fmt.Sprintf("The chart shows %s, and leaves out %s, "+
			"which would not read well on the same axis. "+
			"To draw another column, name it as y or select only that one.", list(c.y), list(rest)))
	}
	return nil
}

func magnitude(c *column) float64 {
	var largest float64
	for _, v := range c.values {
		if drawable(v) {
			largest = max(largest, math.Abs(v.Float()))
		}
	}
	return largest
}
