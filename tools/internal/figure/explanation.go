package figure

import (
	"cmp"
	"math"
	"slices"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools/internal/chart"
)

const othersName = "All others"

// A driverView is one driver of an explanation, with the formats of its numbers.
type driverView struct {
	*kpi.Explanation
	kpi.Driver
	by    string       // the column, in words
	level table.Format // of a value
	step  table.Format // of an effect, which is in points if the value is a percentage
}

func newDriverView(s *store.Snapshot, e *kpi.Explanation, d kpi.Driver) driverView {
	levels := []table.Value{e.Value, e.Previous}
	for _, m := range d.Members {
		levels = append(levels, m.Value, m.Previous)
	}
	v := driverView{Explanation: e, Driver: d, by: splitWords(s.Datasets(), d.Column), level: e.Format.For(levels)}
	v.step = v.level
	v.step.Percent, v.step.Points = false, v.level.Percent
	return v
}

func (v driverView) effect(size float64) Cell {
	return Cell{Value: table.Real(size), Format: &v.step, Signed: true}
}

// hasRest reports whether the members that are not listed have an effect that is more than a rounding error.
func (v driverView) hasRest() bool {
	return math.Abs(v.Rest) > 1e-9*max(math.Abs(v.Value.Float()), math.Abs(v.Previous.Float()))
}

// OfDriver returns the figure of e.Drivers[at]: a waterfall from the previous value to the new one, and its table.
func OfDriver(s *store.Snapshot, e *kpi.Explanation, at int, filters []plan.Filter) Figure {
	d := e.Drivers[at]
	v := newDriverView(s, e, d)
	f := Figure{
		Title: chart.Heading("change in " + cmp.Or(Definition(s, e.Name).Label, e.Name) + ", by " + v.by),
		Scope: scopeOf(kpi.Request{Filters: filters}, &e.Range, &e.Compared),
		Table: v.table(), Notes: e.Caveats, SQL: e.SQL[at],
		Data: &table.Result{Columns: []string{"step", "amount"}},
	}
	if v.isRatio() {
		f.Scope += " · Rate is the effect of a member's own value, and mix that of its changed weight in the whole"
	}
	add := func(name, amount table.Value) { f.Data.Rows = append(f.Data.Rows, []table.Value{name, amount}) }
	add(table.Text(Days(&e.Compared)), e.Previous)
	for _, m := range d.Members {
		add(memberName(m.Member), table.Real(m.Effect))
	}
	if v.hasRest() {
		add(table.Text(othersName), table.Real(d.Rest))
	}
	add(table.Text(Days(&e.Range)), e.Value)
	f.Spec = chart.Spec{
		Kind: chart.Waterfall, Rows: chart.Bridge, About: f.Title,
		X: "step", Y: []string{"amount"}, Formats: map[string]table.Format{"amount": v.level},
	}
	return f
}

func (v driverView) isRatio() bool {
	return slices.ContainsFunc(v.Members, func(m kpi.Effect) bool { return m.Mix != nil })
}

func (v driverView) table() Table {
	t := Table{Columns: []Column{{Heading: chart.Heading(v.by)}}}
	headings := []string{"Before", "After", "Effect"}
	if v.isRatio() {
		headings = []string{"Before", "After", "Rate", "Mix", "Effect"}
	}
	for _, heading := range headings {
		t.Columns = append(t.Columns, Column{Heading: heading, Numeric: true})
	}
	row := func(m kpi.Effect) []Cell {
		cells := []Cell{
			{Value: memberName(m.Member), IsKey: true},
			{Value: m.Previous, Format: &v.level},
			{Value: m.Value, Format: &v.level},
		}
		if m.Mix != nil && m.Rate != nil {
			cells = append(cells, v.effect(*m.Rate), v.effect(*m.Mix))
		} else if v.isRatio() {
			cells = append(cells, Cell{}, Cell{})
		}
		return append(cells, v.effect(m.Effect))
	}
	for _, m := range v.Members {
		t.Rows = append(t.Rows, row(m))
	}
	if v.hasRest() {
		others := row(kpi.Effect{Member: table.Text(othersName), Effect: v.Rest})
		others[1], others[2] = Cell{}, Cell{}
		t.Rows = append(t.Rows, others)
	}
	t.Total = row(kpi.Effect{
		Member: table.Text("Total"), Value: v.Value, Previous: v.Previous, Effect: v.Difference.Float(),
	})
	if v.isRatio() {
		t.Total[0] = textCell("Overall")
	}
	return t
}

// Movers returns a sentence on the members that moved a KPI most in each direction, or "" if none did.
func Movers(s *store.Snapshot, e *kpi.Explanation, d kpi.Driver) string {
	v := newDriverView(s, e, d)
	var rise, fall string
	for _, m := range slices.Backward(d.Members) { // the largest come first
		effect := v.effect(m.Effect)
		if effect.direction() > 0 {
			rise = memberName(m.Member).String() + " raised it most (" + effect.Text() + ")"
		} else if effect.direction() < 0 {
			fall = memberName(m.Member).String() + " lowered it most (" + effect.Text() + ")"
		}
	}
	clauses := slices.DeleteFunc([]string{rise, fall}, func(clause string) bool { return clause == "" })
	if len(clauses) == 0 {
		return ""
	}
	if v.Difference.Float() < 0 {
		slices.Reverse(clauses)
	}
	return "By " + v.by + ", " + join(clauses, ", and ") + "."
}
