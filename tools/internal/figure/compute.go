package figure

import (
	"context"
	"slices"
	"strings"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// RowsDrawn returns the most rows that a chart of that kind draws.
// Bars and waterfalls name every row, so they stop at the row cap, as a figure with no chart does.
func RowsDrawn(s *store.Snapshot, kind chart.Kind) int {
	const most = 5000
	if kind == "" || kind == chart.Bar || kind == chart.Waterfall {
		return s.MaxRows()
	}
	return max(most, s.MaxRows())
}

// Usual stands for the kind of chart that suits a KPI: a line through several periods, and otherwise bars.
const Usual chart.Kind = "usual"

func usualKind(r kpi.Request, found *kpi.Result) chart.Kind {
	inAnotherPeriod := func(row []table.Value) bool { return row[0] != found.Rows[0][0] }
	if r.Grain != "" && (found.Truncated || slices.ContainsFunc(found.Rows, inAnotherPeriod)) {
		return chart.Line
	}
	return chart.Bar
}

// Definition returns the KPI of that name as it is written, or the zero one if there is none.
func Definition(s *store.Snapshot, name string) store.Definition {
	for _, d := range s.Definitions() {
		if strings.EqualFold(d.Name, name) {
			return d
		}
	}
	return store.Definition{}
}

// Compute returns the figure of a KPI, and the result that it shows. The figure has a chart if how has a Kind.
// Of the other fields of how, only X, Y and Series count.
func Compute(ctx context.Context, s *store.Snapshot, r kpi.Request, how chart.Spec) (Figure, *kpi.Result, error) {
	found, err := kpi.Compute(ctx, s, r)
	if err != nil {
		return Figure{}, nil, err
	}
	if how.Kind == Usual {
		how.Kind = usualKind(r, found)
	}
	sums, err := sumMeasures(ctx, s, found)
	if err != nil {
		return Figure{}, nil, err
	}
	f := ofKPI(r, found, sums)
	f.setChart(how)
	if f.Headline != nil && !f.IsSingle() {
		if err := f.checkAddsUp(ctx, s, r, found, sums); err != nil {
			return f, nil, err
		}
	}
	if most := RowsDrawn(s, how.Kind); found.Truncated && most > len(found.Rows) {
		more, err := s.Select(ctx, store.Statement{SQL: found.SQL, MaxRows: most, Printed: true})
		if err != nil {
			return f, nil, err
		}
		longer := *found
		longer.Rows, longer.Truncated = more.Rows, more.Truncated
		f.Data = ofKPI(r, &longer, sums).Data
	}
	return f, found, nil
}

// setChart applies the kind and the columns that were asked for to the figure of a KPI.
func (f *Figure) setChart(how chart.Spec) {
	f.Spec.Kind, f.Spec.X, f.Spec.Series = how.Kind, how.X, how.Series
	if len(how.Y) > 0 || how.X != "" || how.Series != "" {
		f.Spec.About = "" // the chart says which columns it has
	}
	if len(how.Y) == 0 || slices.EqualFunc(how.Y, f.Spec.Y, strings.EqualFold) {
		return
	}
	f.Spec.Y, f.Spec.Target = how.Y, ""
	if f.IsSingle() && how.Kind != "" { // a headline would show the KPI's own value in place of those columns
		f.Headline = nil
	}
}
