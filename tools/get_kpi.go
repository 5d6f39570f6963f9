package tools

import (
	"context"
	"maps"

	"reckon/kpi"
	"reckon/store/plan"
	"reckon/store/table"
)

// kpiArgs has the fields of kpi.Request, with the tags that give the tool's schema.
type kpiArgs struct {
	Name    string                 `json:"name" jsonschema:"From list_datasets"`
	Period  string                 `json:"period,omitempty" jsonschema:"2026, 2026-Q3, 2026-09, FY2026, FY2026-Q1, ytd, qtd, mtd, or this_, last_ or latest_ (in the data) with week, month, quarter or year"`
	From    string                 `json:"from,omitempty" jsonschema:"First day, YYYY-MM-DD, in place of period"`
	To      string                 `json:"to,omitempty" jsonschema:"Last day, included"`
	By      []string               `json:"by,omitempty" jsonschema:"Columns, in place of the KPI's own; [] gives one row"`
	Grain   string                 `json:"grain,omitempty" oneof:"day week month quarter year" jsonschema:"Adds a first column, period"`
	Filters []plan.Filter          `json:"filters,omitempty" jsonschema:"As in query"`
	Compare string                 `json:"compare,omitempty" oneof:"previous year_ago" jsonschema:"Adds previous and change"`
	Params  map[string]table.Value `json:"params,omitempty" jsonschema:"Values by name, for a KPI that lists params"`
	Window  string                 `json:"window,omitempty" jsonschema:"Each row covers year_to_date, quarter_to_date, month_to_date, or a length such as 12 months or 28 days"`
	Also    []string               `json:"also,omitempty" jsonschema:"More KPIs, as columns"`
	Add     []string               `json:"add,omitempty" jsonschema:"Columns: share, variance (to target), difference (to previous)"`
	Sort    []plan.Sort            `json:"sort,omitempty"`
	Top     int                    `json:"top,omitempty" jsonschema:"Keeps the first N members, and puts the rest in (other)"`
}

type kpiResult struct {
	KPI         string `json:"kpi"`
	Description string `json:"description"`
	rows[[]table.Value]
	Total     *record                 `json:"total,omitempty" jsonschema:"The measures for the whole range, computed from the data"`
	Fractions []string                `json:"fractions,omitempty" jsonschema:"Columns to read as percentages: 1.25 is 125%"`
	Formats   map[string]table.Format `json:"formats,omitempty" jsonschema:"How people should see a column, where the KPI says"`
	Range     *kpi.Span               `json:"range,omitempty"`
	Window    *kpi.Span               `json:"window,omitempty" jsonschema:"The days that the total covers"`
	Compared  *kpi.Span               `json:"compared,omitempty" jsonschema:"The days that the total is compared with"`
	remarks
}

func getKPI() *tool {
	return spec[kpiArgs, kpiResult]{
		name:  "get_kpi",
		title: "Get a KPI",
		description: "Compute a named KPI for any period, grouping or filter, " +
			"with its target, its change and its total. Always prefer it to SQL when a KPI fits. " +
			"Quote total, never a sum or mean of the rows. Ratios are fractions: 1.25 is 125%.",
		handle: answerKPI,
	}.build()
}

func answerKPI(ctx context.Context, c call, args kpiArgs) (kpiResult, error) {
	found, err := kpi.Compute(ctx, c.Snapshot, kpi.Request(args))
	if err != nil {
		return kpiResult{}, err
	}
	out := kpiResultOf(found)
	c.record.add(found.SQL, len(out.Rows))
	return out, nil
}

func kpiResultOf(found *kpi.Result) kpiResult {
	out := kpiResult{
		KPI: found.Name, Description: cut(found.Description, maxCell), Fractions: found.Fractions,
		Range: found.Range, Window: found.Window, Compared: found.Compared, Formats: maps.Clone(found.Formats),
	}
	// A format that says no more than Fractions does is left out.
	maps.DeleteFunc(out.Formats, func(_ string, f table.Format) bool { return f == table.Format{Percent: f.Percent} })
	if found.Total != nil {
		out.Total = &record{found.Columns[len(found.Columns)-len(found.Total):], found.Total}
	}
	fill(&out, &out.rows, &out.remarks, &found.Result, asList)
	return out
}
