package tools

import (
	"cmp"
	"context"
	"errors"

	"reckon/kpi"
	"reckon/store"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
)

// source has the arguments that say where rows come from. Exactly one is given.
type source struct {
	SQL string   `json:"sql,omitempty" jsonschema:"One SELECT, as for run_select"`
	KPI *kpiArgs `json:"kpi,omitempty" jsonschema:"In place of sql: the arguments of get_kpi"`
}

// figureArgs are the arguments that chart and each figure of a report share.
type figureArgs struct {
	source
	Explain *explainArgs `json:"explain,omitempty" jsonschema:"In place of sql: the arguments of explain_change"`
	Kind    chart.Kind   `json:"kind,omitempty" oneof:"bar line scatter stacked waterfall heatmap"`
	X       string       `json:"x,omitempty" jsonschema:"A result column; chosen if left out"`
	Y       []string     `json:"y,omitempty" jsonschema:"Number columns; chosen if left out"`
	Series  string       `json:"series,omitempty" jsonschema:"A column whose values each get a colour, or a heatmap's row"`
}

// computed is what a figure's arguments give.
type computed struct {
	figures []figure.Figure // one, unless an explanation was asked for by several columns
	notices []string        // for the model
	kpi     *kpi.Result     // nil unless that is the source
}

func (c call) compute(ctx context.Context, args figureArgs, title string) (found computed, err error) {
	how := chart.Spec{Kind: args.Kind, X: args.X, Y: args.Y, Series: args.Series}
	switch hasSQL, hasKPI, hasExplain := args.SQL != "", args.KPI != nil, args.Explain != nil; {
	case hasSQL && !hasKPI && !hasExplain:
		found, err = c.computeSelect(ctx, args.SQL, how)
	case hasKPI && !hasSQL && !hasExplain:
		found, err = c.computeKPI(ctx, kpi.Request(*args.KPI), how)
	case hasExplain && !hasSQL && !hasKPI:
		return c.computeExplanation(ctx, args, title)
	default:
		err = errors.New(`Give exactly one of "sql", "kpi" and "explain".`)
	}
	if err != nil {
		return found, err
	}
	found.figures[0].Title = cmp.Or(title, found.figures[0].Title)
	return found, nil
}

func (c call) computeSelect(ctx context.Context, sql string, how chart.Spec) (computed, error) {
	result, err := c.selectRows(ctx, store.Statement{SQL: sql, MaxRows: figure.RowsDrawn(c.Snapshot, how.Kind)})
	if err != nil {
		return computed{}, err
	}
	f := figure.OfSelect(sql, result, c.MaxRows())
	f.Spec = how
	return computed{figures: []figure.Figure{f}, notices: result.Notices}, nil
}

func (c call) computeKPI(ctx context.Context, r kpi.Request, how chart.Spec) (computed, error) {
	f, found, err := figure.Compute(ctx, c.Snapshot, r, how)
	if err != nil {
		return computed{}, err
	}
	c.record.add(found.SQL, len(found.Rows))
	return computed{figures: []figure.Figure{f}, notices: found.Notices, kpi: found}, nil
}

// computeExplanation gives a figure for each column that was named, or else for the one that explains most.
func (c call) computeExplanation(ctx context.Context, args figureArgs, title string) (computed, error) {
	if args.Kind != "" && args.Kind != chart.Waterfall || args.X+args.Series != "" || len(args.Y) > 0 {
		return computed{}, errors.New("An explanation is drawn as a waterfall. Leave out kind, x, y and series.")
	}
	request := kpi.ChangeRequest(*args.Explain)
	why, err := kpi.Explain(ctx, c.Snapshot, request)
	if err != nil {
		return computed{}, err
	}
	if len(why.Drivers) == 0 {
		return computed{}, errors.New("No column explains this change, so there is nothing to draw. Name one in by.")
	}
	found := computed{notices: why.Notices}
	for i, driver := range why.Drivers[:min(len(why.Drivers), max(len(request.By), 1))] {
		f := figure.OfDriver(c.Snapshot, why, i, request.Filters)
		f.Title = cmp.Or(title, f.Title)
		found.figures = append(found.figures, f)
		c.record.add(f.SQL, len(driver.Members))
	}
	return found, nil
}
