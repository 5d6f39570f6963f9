package tools

import (
	"context"
	"fmt"
	"strings"

	"reckon/kpi"
	"reckon/store/plan"
	"reckon/store/table"
)

// explainArgs has the fields of kpi.ChangeRequest, with the tags that give the tool's schema.
type explainArgs struct {
	Name    string        `json:"name"`
	Period  string        `json:"period,omitempty" jsonschema:"As in get_kpi; or give from and to"`
	From    string        `json:"from,omitempty"`
	To      string        `json:"to,omitempty"`
	Compare string        `json:"compare,omitempty" oneof:"previous year_ago"`
	Filters []plan.Filter `json:"filters,omitempty"`
	By      []string      `json:"by,omitempty" jsonschema:"Columns, each tried alone; by default the five that explain most"`
	Top     int           `json:"top,omitempty" jsonschema:"Members of each; 5 by default"`
}

type explanation struct {
	KPI        string       `json:"kpi"`
	Range      kpi.Span     `json:"range"`
	Compared   kpi.Span     `json:"compared"`
	Value      table.Value  `json:"value"`
	Previous   table.Value  `json:"previous"`
	Difference table.Value  `json:"difference"`
	Format     table.Format `json:"format,omitzero" jsonschema:"How people should see the value"`
	Drivers    []driver     `json:"drivers"`
	Notices    []string     `json:"notices,omitempty"`
}

// A driver is a kpi.Driver with table.Values for its numbers, so that they are encoded like those of other results.
type driver struct {
	Column  string      `json:"column"`
	Members []effect    `json:"members"`
	Rest    table.Value `json:"rest" jsonschema:"The effect of all the other members"`
}

type effect struct {
	Member   table.Value `json:"member"`
	Value    table.Value `json:"value"`
	Previous table.Value `json:"previous"`
	Effect   table.Value `json:"effect"`
	Mix      table.Value `json:"mix,omitzero" jsonschema:"Of a ratio: the effect of the member's share of the denominator"`
	Rate     table.Value `json:"rate,omitzero" jsonschema:"Of a ratio: the effect of the member's own ratio"`
}

func explainChange() *tool {
	return spec[explainArgs, explanation]{
		name:  "explain_change",
		title: "Explain a change",
		description: "Why did a KPI move? Shares its change among the members of each column, best column first. " +
			"Each column accounts for the whole difference, so never add across columns. " +
			"A ratio's effects split into mix and rate.",
		handle: explain,
	}.build()
}

func explain(ctx context.Context, c call, args explainArgs) (explanation, error) {
	found, err := kpi.Explain(ctx, c.Snapshot, kpi.ChangeRequest(args))
	if err != nil {
		return explanation{}, err
	}
	out := explanation{
		KPI: found.Name, Range: found.Range, Compared: found.Compared, Format: found.Format,
		Value: found.Value, Previous: found.Previous, Difference: found.Difference, Notices: fitNotices(found.Notices),
	}
	var drivers []driver
	for _, d := range found.Drivers {
		drivers = append(drivers, newDriver(d))
	}
	out.Drivers = fitting(drivers, room(out))
	if len(out.Drivers) < len(drivers) {
		out.Notices = append(out.Notices, fmt.Sprintf(
			"Only %d of %d columns fit in the result. Lower top to see them all.", len(out.Drivers), len(drivers)))
	}
	c.record.add(strings.Join(found.SQL, ";\n"), len(out.Drivers))
	return out, nil
}

func newDriver(d kpi.Driver) driver {
	out := driver{Column: d.Column, Members: []effect{}, Rest: table.Real(d.Rest)}
	for _, m := range d.Members {
		e := effect{Member: m.Member, Value: m.Value, Previous: m.Previous, Effect: table.Real(m.Effect)}
		if m.Member.Kind() == table.KindText {
			e.Member = table.Text(cut(m.Member.String(), maxCell))
		}
		if m.Mix != nil {
			e.Mix, e.Rate = table.Real(*m.Mix), table.Real(*m.Rate)
		}
		out.Members = append(out.Members, e)
	}
	return out
}
