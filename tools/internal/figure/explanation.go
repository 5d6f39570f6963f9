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

// An account is one driver of an explanation, with the formats of its numbers.
type account struct {
	*kpi.Explanation
	kpi.Driver
	by          string // the column, in words
	level, step table.Format
}

func accountOf(s *store.Snapshot, e *kpi.Explanation, d kpi.Driver) account {
	levels := []table.Value{e.Value, e.Previous}
	for _, m := range d.Members {
		levels = append(levels, m.Value, m.Previous)
	}
	a := account{Explanation: e, Driver: d, by: splitWords(s.Datasets(), d.Column), level: e.Format.For(levels)}
	a.step = a.level
	a.step.Percent, a.step.Points = false, a.level.Percent
	return a
}

func (a account) effect(size float64) Cell {
	return Cell{Value: table.Real(size), Format: &a.step, Signed: true}
}

// hasRest reports whether the members that are not listed have an effect beyond the error of adding up.
func (a account) hasRest() bool {
	return math.Abs(a.Rest) > 1e-9*max(math.Abs(a.Value.Float()), math.Abs(a.Previous.Float()))
}

// OfDriver returns the figure of the driver at that place: a waterfall from the previous value to the new one, and its table.
func OfDriver(s *store.Snapshot, e *kpi.Explanation, at int, filters []plan.Filter) Figure {
	d := e.Drivers[at]
	a := accountOf(s, e, d)
	f := Figure{
		Title: chart.Heading("change in " + cmp.Or(Definition(s, e.Name).Label, e.Name) + ", by " + a.by),
		Scope: scopeOf(kpi.Request{Filters: filters}, &e.Range, &e.Compared),
		Table: a.table(), Notes: e.Caveats, SQL: e.SQL[at],
		Data: &table.Result{Columns: []string{"step", "amount"}},
	}
	if a.isRatio() {
		f.Scope += " · Rate is the effect of a member's own value, and mix that of its changed weight in the whole"
	}
	add := func(name, amount table.Value) { f.Data.Rows = append(f.Data.Rows, []table.Value{name, amount}) }
	add(table.Text(Days(&e.Compared)), e.Previous)
	for _, m := range d.Members {
		add(memberName(m.Member), table.Real(m.Effect))
	}
	if a.hasRest() {
		add(table.Text(othersName), table.Real(d.Rest))
	}
	add(table.Text(Days(&e.Range)), e.Value)
	f.Spec = chart.Spec{
		Kind: chart.Waterfall, Rows: chart.Bridge, About: f.Title,
		X: "step", Y: []string{"amount"}, Formats: map[string]table.Format{"amount": a.level},
	}
	return f
}

func (a account) isRatio() bool {
	return slices.ContainsFunc(a.Members, func(m kpi.Effect) bool { return m.Mix != nil })
}

func (a account) table() Table {
	t := Table{Columns: []Column{{Heading: chart.Heading(a.by)}}}
	headings := []string{"Before", "After", "Effect"}
	if a.isRatio() {
		headings = []string{"Before", "After", "Rate", "Mix", "Effect"}
	}
	for _, heading := range headings {
		t.Columns = append(t.Columns, Column{Heading: heading, Numeric: true})
	}
	row := func(m kpi.Effect) []Cell {
		cells := []Cell{
			{Value: memberName(m.Member), IsKey: true}, {Value: m.Previous, Format: &a.level}, {Value: m.Value, Format: &a.level},
		}
		if m.Mix != nil && m.Rate != nil {
			cells = append(cells, a.effect(*m.Rate), a.effect(*m.Mix))
		} else if a.isRatio() {
			cells = append(cells, Cell{}, Cell{})
		}
		return append(cells, a.effect(m.Effect))
	}
	for _, m := range a.Members {
		t.Rows = append(t.Rows, row(m))
	}
	if a.hasRest() {
		others := row(kpi.Effect{Member: table.Text(othersName), Effect: a.Rest})
		others[1], others[2] = Cell{}, Cell{}
		t.Rows = append(t.Rows, others)
	}
	t.Total = row(kpi.Effect{Member: table.Text("Total"), Value: a.Value, Previous: a.Previous, Effect: a.Difference.Float()})
	if a.isRatio() {
		t.Total[0] = textCell("Overall")
	}
	return t
}

// Movers returns a sentence on the members that moved a KPI most in each direction, or "" if none did.
func Movers(s *store.Snapshot, e *kpi.Explanation, d kpi.Driver) string {
	a := accountOf(s, e, d)
	var rise, fall string
	for _, m := range slices.Backward(d.Members) { // the largest come first
		effect := a.effect(m.Effect)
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
	if a.Difference.Float() < 0 {
		slices.Reverse(clauses)
	}
	return "By " + a.by + ", " + join(clauses, ", and ") + "."
}
