package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"reckon/kpi"
	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// The columns that a request adds to a KPI's own.
const (
	targetColumn     = "target"
	attainmentColumn = "attainment"
	previousColumn   = "previous"
	changeColumn     = "change"
	varianceColumn   = "variance"
	// DifferenceColumn is the value less the previous one. For a percentage, it is shown in place of the change.
	DifferenceColumn = "difference"
)

// inOwnUnit are the added columns that have the unit of the KPI's value, and so get its decimals too.
var inOwnUnit = []string{targetColumn, previousColumn, varianceColumn, DifferenceColumn}

// measures holds a KPI's result, with its total as one more row. The columns from first on are the measures.
type measures struct {
	table.Result
	first   int // the column of the KPI's own value
	formats map[string]table.Format
}

// ofKPI returns the figure of a KPI's result. Its chart, once it has a kind, is of the value against any target.
func ofKPI(r kpi.Request, found *kpi.Result, sums measureSums) Figure {
	if found.Total == nil {
		f := OfSelect(found.SQL, &found.Result, len(found.Rows))
		f.Title, f.Scope = chart.Heading(found.Name), scopeOf(r, nil, nil)
		return f
	}
	m := measuresOf(r, found)
	addsUp := sums[0].equals(found.Total[0].Float())
	f := Figure{Title: m.title(r), Table: m.table(r, addsUp), Notes: notesOn(&found.Result), SQL: found.SQL}
	days, compared := cmp.Or(found.Window, found.Range), found.Compared
	f.Headline = m.headline(r, f.Table.Total)
	f.Headline.Period, f.Headline.Against = Days(days), Days(compared)
	if r.Grain != "" {
		days = found.Range
	}
	if r.Grain != "" && f.Headline.Previous.Value.IsNull() { // only the rows are compared
		compared = nil
	}
	f.Scope = scopeOf(r, days, compared)
	if m.first == 0 {
		f.Table.Total = nil
	}
	f.Data = &table.Result{Columns: m.Columns, Rows: m.Rows[:len(m.Rows)-1], Truncated: m.Truncated}
	f.Spec = chart.Spec{Y: []string{m.Columns[m.first]}, Formats: m.formats, About: f.Title, Rows: chart.OnlySteps}
	if m.hasTarget() {
		f.Spec.Target = targetColumn
	}
	return f
}

func measuresOf(r kpi.Request, found *kpi.Result) measures {
	first := len(found.Columns) - len(found.Total)
	m := measures{Result: found.Result, first: first, formats: map[string]table.Format{}}
	m.Columns, m.Rows = slices.Clone(found.Columns), nil
	for _, row := range found.Rows {
		m.Rows = append(m.Rows, slices.Clone(row))
	}
	m.Rows = append(m.Rows, append(make([]table.Value, m.first), found.Total...))
	for _, name := range m.Columns[m.first:] {
		m.formats[name] = found.Formats[name]
	}
	own := m.formats[m.Columns[m.first]]
	if r.Compare != "" && own.Percent {
		m.changeToPoints(own)
	}

	compared := m.comparedValues(r)
	for i := m.first; i < len(m.Columns); i++ {
		name, values := m.Columns[i], columnOf(m.Rows, i)
		if i == m.first || slices.Contains(inOwnUnit, name) {
			values = compared
		}
		format := m.formats[name].For(values)
		if m.isChange(i) {
			format.Better = own.Better
		}
		m.formats[name] = format
	}
	return m
}

// comparedValues returns the values that decide the decimals of the value, the target and the previous value,
// which are read against each other. The fraction of a large target that was prorated does not count.
func (m *measures) comparedValues(r kpi.Request) []table.Value {
	const largeTarget = 100
	values := columnOf(m.Rows, m.first)
	if r.Compare != "" {
		values = append(values, columnOf(m.Rows, m.index(previousColumn))...)
	}
	if m.hasTarget() {
		isLarge := func(v table.Value) bool { return math.Abs(v.Float()) >= largeTarget }
		values = append(values, slices.DeleteFunc(columnOf(m.Rows, m.index(targetColumn)), isLarge)...)
	}
	return values
}

// changeToPoints puts the difference in place of the relative change, which misleads for a percentage.
func (m *measures) changeToPoints(own table.Format) {
	change, previous := m.index(changeColumn), m.index(previousColumn)
	if m.index(DifferenceColumn) >= 0 {
		m.Columns = slices.Delete(m.Columns, change, change+1)
		for i, row := range m.Rows {
			m.Rows[i] = slices.Delete(row, change, change+1)
		}
		return
	}
	m.formats[changeColumn] = table.Format{Points: true, Decimals: own.Decimals}
	for _, row := range m.Rows {
		row[change] = table.Value{}
		if row[m.first].IsNumber() && row[previous].IsNumber() {
			row[change] = table.Real(row[m.first].Float() - row[previous].Float())
		}
	}
}

// index returns the place of a column that the request added, or -1.
func (m *measures) index(name string) int {
	if at := slices.Index(m.Columns[m.first+1:], name); at >= 0 {
		return m.first + 1 + at
	}
	return -1
}

func (m *measures) hasTarget() bool {
	return m.index(targetColumn) >= 0 && m.index(attainmentColumn) >= 0
}

func (m *measures) isChange(column int) bool {
	changes := []string{changeColumn, varianceColumn, DifferenceColumn}
	return column > m.first && slices.Contains(changes, m.Columns[column])
}

// table calls its last row Total if the rows add up to it.
func (m *measures) table(r kpi.Request, addsUp bool) Table {
	formats := make([]*table.Format, len(m.Columns))
	for i := m.first; i < len(m.Columns); i++ {
		formats[i] = new(m.formats[m.Columns[i]])
	}
	t := tableOf(&m.Result, formats)
	for i := range t.Columns {
		t.Columns[i].Numeric = i >= m.first
		for _, row := range t.Rows {
			row[i].Signed = m.isChange(i)
		}
	}
	last := len(t.Rows) - 1
	t.Rows, t.Total = t.Rows[:last], t.Rows[last]
	for _, row := range t.Rows {
		for i, key := range row[:m.first] {
			row[i] = Cell{Value: memberName(key.Value), IsKey: true}
		}
		if strings.EqualFold(r.Grain, "month") {
			row[0].Month, _ = time.Parse("2006-01", row[0].Value.String())
		}
	}
	if r.Grain != "" {
		t.Columns[0].Heading = chart.Heading(r.Grain)
	}
	switch {
	case m.first == 0:
	case r.Window != "" && r.Grain != "":
		t.Total[0] = textCell("At the end")
	case addsUp:
		t.Total[0] = textCell("Total")
	default:
		t.Total[0] = textCell("Overall")
	}
	return t
}

// memberName names the members that would otherwise be a gap in the table, as charts do.
func memberName(v table.Value) table.Value {
	switch {
	case v.IsNull():
		return table.Text("(empty)")
	case strings.TrimSpace(v.String()) == "":
		return table.Text("(blank)")
	}
	return v
}

// Others names the member that a request's top puts the rest in.
const Others = "(other)"

// LeaveOutOthers keeps that member out of the chart of a request with top, where it would dwarf those that are named.
func (f *Figure) LeaveOutOthers(r kpi.Request) {
	last := slices.IndexFunc(f.Table.Columns, func(c Column) bool { return c.Numeric }) - 1
	named := *f.Data
	isOthers := func(row []table.Value) bool { return row[last] == table.Text(Others) }
	named.Rows = slices.DeleteFunc(slices.Clone(named.Rows), isOthers)
	if len(named.Rows) < len(f.Data.Rows) {
		f.Data, f.Spec.About = &named, fmt.Sprintf("The first %d. The table has the others.", r.Top)
	}
}

// title is such as "Revenue by month and region".
func (m *measures) title(r kpi.Request) string {
	keys := slices.Clone(m.Columns[:m.first])
	if r.Grain != "" {
		keys[0] = r.Grain
	}
	if len(keys) == 0 {
		return chart.Heading(m.Columns[m.first])
	}
	return chart.Heading(m.Columns[m.first] + " by " + List(keys))
}

func (m *measures) headline(r kpi.Request, total []Cell) *Headline {
	h := &Headline{Label: chart.Heading(m.Columns[m.first]), Value: total[m.first], columns: 1}
	if m.hasTarget() {
		h.Target, h.Attainment = total[m.index(targetColumn)], total[m.index(attainmentColumn)]
		h.columns += 2
	}
	if r.Compare != "" {
		change := m.index(changeColumn)
		if change < 0 {
			change = m.index(DifferenceColumn)
		}
		h.Previous, h.Change = total[m.index(previousColumn)], total[change]
		h.columns += 2
	}
	return h
}
