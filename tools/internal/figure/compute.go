package figure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// RowsDrawn returns the most rows that a chart of that kind has. Bars with names keep to the row cap.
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

// Compute returns the figure of a KPI, with a chart of that kind unless it is "", and the result that it shows.
func Compute(ctx context.Context, s *store.Snapshot, r kpi.Request, kind chart.Kind) (Figure, *kpi.Result, error) {
	found, err := kpi.Compute(ctx, s, r)
	if err != nil {
		return Figure{}, nil, err
	}
	if kind == Usual {
		kind = usualKind(r, found)
	}
	f := ofKPI(r, found)
	f.Spec.Kind = kind
	if f.Headline != nil && !f.IsSingle() && !mayAdd(ctx, s, r, f) {
		return f, nil, fmt.Errorf("The values of %s do not add up, so a %s chart would show a total that is false. "+
			"Use bar, line or heatmap.", found.Name, kind)
	}
	if most := RowsDrawn(s, kind); found.Truncated && most > len(found.Rows) {
		more, err := s.Select(ctx, store.Statement{SQL: found.SQL, MaxRows: most, Printed: true})
		if err != nil {
			return f, nil, err
		}
		longer := *found
		longer.Rows, longer.Truncated = more.Rows, more.Truncated
		f.Data = ofKPI(r, &longer).Data
	}
	return f, found, nil
}

// mayAdd reports whether what the figure's chart puts end to end can be added.
func mayAdd(ctx context.Context, s *store.Snapshot, r kpi.Request, f Figure) bool {
	const share = "share" // which a KPI has only if it adds up over its members
	switch f.Spec.Kind {
	case chart.Waterfall:
		return f.Data.Truncated || addsUp(f.Table, slices.IndexFunc(f.Table.Columns, func(c Column) bool { return c.Numeric }))
	case chart.Stacked:
		r.Add, r.Sort = []string{share}, nil
		_, err := kpi.Compute(ctx, s, r)
		return err == nil
	}
	return true
}
