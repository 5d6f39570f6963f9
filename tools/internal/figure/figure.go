// Package figure owns what a reader is shown of one result: its table, its chart, its notes and the
// words that say what it covers. It makes that from SQL, a KPI or an explanation, and knows no file format.
package figure

import (
	"slices"
	"time"

	"github.com/mattn/go-runewidth"

	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// A Figure is a result that is ready for a reader. All its texts are plain.
type Figure struct {
	Number string // such as 2 or 2b
	Title  string
	Scope  string // the days, the comparison and the filters

	Headline *Headline // a KPI's total; nil for any other result
	Table    Table
	Notes    []string // what may be wrong, and what is left out
	SQL      string

	// Spec and Data give the chart. There is none while Spec has no Kind.
	Spec chart.Spec
	Data *table.Result
}

// IsSingle reports whether the figure is a KPI's one row, which is shown as its headline.
func (f Figure) IsSingle() bool { return f.Headline != nil && f.Table.Total == nil }

// HasChart reports whether there is a chart to show beside the table or the headline.
func (f Figure) HasChart() bool { return f.Spec.Kind != "" && !f.IsSingle() && len(f.Data.Rows) > 0 }

// HasTable reports whether the table says more than the headline does.
func (f Figure) HasTable() bool { return !f.IsSingle() || len(f.Table.Columns) > f.Headline.columns }

// PNG draws the figure as a picture that can stand alone.
func (f Figure) PNG() (chart.Picture, error) {
	spec := f.Spec
	spec.Title, spec.Scope = f.Title, f.Scope
	if f.IsSingle() {
		spec.Headline = new(f.Headline.Words())
	}
	return chart.Draw(f.Data, spec)
}

// SVG draws the figure's chart for a web page, at about that many pixels of width.
func (f Figure) SVG(width int) (chart.Picture, error) {
	spec := f.Spec
	spec.Title = f.Title
	return chart.DrawSVG(f.Data, spec, width)
}

// A Table has a cell for each of its columns in each row, and in Total unless that is nil.
type Table struct {
	Columns []Column
	Rows    [][]Cell
	Total   []Cell
}

// Widths returns how many Latin characters each column is wide.
func (t Table) Widths() []int {
	widths := make([]int, len(t.Columns))
	for i, c := range t.Columns {
		widths[i] = runewidth.StringWidth(c.Heading)
	}
	for _, row := range append(slices.Clip(t.Rows), t.Total) {
		for i, c := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(c.Text()))
		}
	}
	return widths
}

// A Column is the head of a table's column.
type Column struct {
	Heading string
	Name    string // in the result
	Numeric bool
}

// A Cell is a value with the way to show it.
type Cell struct {
	Value  table.Value
	Format *table.Format // of an amount, with its decimals; nil for anything else
	Signed bool          // it is a change, and a rise gets its plus
	IsKey  bool          // it names its row, even if it is a number
	Month  time.Time     // the month that Value names, if it is a period of that length
}

func textCell(text string) Cell { return Cell{Value: table.Text(text)} }

// Text returns the cell as it is printed.
func (c Cell) Text() string {
	switch {
	case !c.Month.IsZero():
		return c.Month.Format("Jan 2006")
	case c.Format == nil:
		return c.Value.String()
	case c.Value.IsNull():
		return "–"
	case c.Signed && c.direction() > 0:
		return "+" + c.Format.Text(c.Value)
	}
	return c.Format.Text(c.Value)
}

// IsNumeric reports whether the cell is set to the right.
func (c Cell) IsNumeric() bool { return c.Format != nil || c.Value.IsNumber() && !c.IsKey }

// direction is the sign of an amount as it is printed: 0 for one that rounds to zero.
func (c Cell) direction() float64 {
	if !c.Value.IsNumber() || c.Format.Text(c.Value) == c.Format.Text(table.Int(0)) {
		return 0
	}
	return c.Value.Float()
}

// Mood says whether a change is good news.
func (c Cell) Mood() chart.Mood {
	if !c.Signed {
		return ""
	}
	return chart.MoodOf(c.direction(), c.Format.Better)
}

func columnOf(rows [][]table.Value, column int) []table.Value {
	values := make([]table.Value, len(rows))
	for i, row := range rows {
		values[i] = row[column]
	}
	return values
}

// tableOf lays out a result whose amounts have these formats. Its other columns have nil.
func tableOf(result *table.Result, formats []*table.Format) Table {
	t := Table{Rows: make([][]Cell, len(result.Rows))}
	for i, name := range result.Columns {
		values := columnOf(result.Rows, i)
		numeric := formats[i] != nil || slices.ContainsFunc(values, table.Value.IsNumber)
		t.Columns = append(t.Columns, Column{Heading: chart.Heading(name), Name: name, Numeric: numeric})
		for row, v := range values {
			t.Rows[row] = append(t.Rows[row], Cell{Value: v, Format: formats[i]})
		}
	}
	return t
}
