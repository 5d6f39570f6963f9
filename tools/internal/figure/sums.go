package figure

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// A sum is that of one column.
type sum struct {
	net   float64
	gross float64 // of the values without their signs, which bounds the rounding error
}

func (s sum) equals(total float64) bool { return math.Abs(s.net-total) <= 1e-9*s.gross }

// measureSums is a table.Sink that adds up the last columns of a result, one sum for each.
type measureSums []sum

func (measureSums) Columns([]string) error { return nil }

func (sums measureSums) Row(row []table.Value) error {
	for i, v := range row[len(row)-len(sums):] {
		sums[i].net += v.Float()
		sums[i].gross += math.Abs(v.Float())
	}
	return nil
}

// sumMeasures adds up each column that the result has a total of. The rows past the row cap count too.
func sumMeasures(ctx context.Context, s *store.Snapshot, found *kpi.Result) (measureSums, error) {
	sums := make(measureSums, len(found.Total))
	if found.Truncated && len(sums) > 0 {
		_, err := s.Stream(ctx, store.Statement{SQL: found.SQL, Printed: true}, sums)
		return sums, err
	}
	for _, row := range found.Rows {
		if err := sums.Row(row); err != nil {
			return nil, err
		}
	}
	return sums, nil
}

// checkAddsUp refuses a waterfall or a stack whose bars, put end to end, would show a false total.
func (f *Figure) checkAddsUp(
	ctx context.Context, s *store.Snapshot, r kpi.Request, found *kpi.Result, sums measureSums,
) error {
	if f.Spec.Kind != chart.Waterfall && f.Spec.Kind != chart.Stacked {
		return nil
	}
	names := found.Columns[len(found.Columns)-len(sums):]
	for i, name := range names {
		isDrawn := slices.ContainsFunc(f.Spec.Y, func(y string) bool { return strings.EqualFold(y, name) })
		if !isDrawn || sums[i].equals(found.Total[i].Float()) {
			continue
		}
		// A balance adds up over its members but not over time, so it can have one stack for each period.
		if period := found.Columns[0]; r.Grain != "" && f.mayStackWithin(period) {
			unsplit, err := sumWithoutMembers(ctx, s, r)
			if err != nil {
				return err
			}
			if sums[i].equals(unsplit[i].net) {
				f.Spec.X = period
				continue
			}
		}
		return fmt.Errorf("The values of %s do not add up, so a %s chart would show a total that is false. "+
			"Use bar, line or heatmap.", name, f.Spec.Kind)
	}
	return nil
}

// mayStackWithin reports whether the chart is a stack that can have that column along x.
func (f *Figure) mayStackWithin(column string) bool {
	return f.Spec.Kind == chart.Stacked && !strings.EqualFold(f.Spec.Series, column) &&
		(f.Spec.X == "" || strings.EqualFold(f.Spec.X, column))
}

// sumWithoutMembers is like sumMeasures for the same request with one row for each period.
func sumWithoutMembers(ctx context.Context, s *store.Snapshot, r kpi.Request) (measureSums, error) {
	r.By, r.Top, r.Sort = []string{}, 0, nil
	found, err := kpi.Compute(ctx, s, r)
	if err != nil {
		return nil, err
	}
	return sumMeasures(ctx, s, found)
}
