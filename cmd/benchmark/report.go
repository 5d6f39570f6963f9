package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"
)

// A report gathers the figures of all runs. The zero report is ready to use.
type report struct{ lines []*line }

// A line has one figure of each run. It has none of DuckDB's where that has no such figure.
type line struct{ ours, theirs []figure }

// add takes the figures of one run. Ours start with the same ones as DuckDB's, whose answers must agree.
func (r *report) add(ours, theirs []figure) error {
	for i, f := range ours {
		at := slices.IndexFunc(r.lines, func(l *line) bool { return l.ours[0].Name == f.Name })
		if at < 0 {
			at, r.lines = len(r.lines), append(r.lines, &line{})
		}
		l := r.lines[at]
		l.ours = append(l.ours, f)
		if i >= len(theirs) {
			continue
		}
		if want := theirs[i].Answer; math.Abs(f.Answer-want) > 1e-9*math.Abs(want) {
			return fmt.Errorf("%s: reckon answers %v, and DuckDB %v", f.Name, f.Answer, want)
		}
		l.theirs = append(l.theirs, theirs[i])
	}
	return nil
}

// print writes the median of each figure.
func (r *report) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\treckon\tDuckDB\tratio\tfirst: reckon\tDuckDB\tratio")
	for _, l := range r.lines {
		values := l.cells(func(f figure) float64 { return f.Value })
		firsts := l.cells(func(f figure) float64 { return f.First })
		fmt.Fprintf(table, "%s\t%s\t%s\n", l.ours[0].Name, values, firsts)
	}
	return table.Flush()
}

// cells returns our median of one field, DuckDB's and their ratio, as far as there are any.
func (l *line) cells(field func(figure) float64) string {
	medianOf := func(figures []figure) float64 {
		var values []float64
		for _, f := range figures {
			values = append(values, field(f))
		}
		return median(values)
	}
	switch ours := medianOf(l.ours); {
	case ours == 0:
		return "\t\t"
	case l.theirs == nil:
		return fmt.Sprintf("%.1f\t\t", ours)
	default:
		return fmt.Sprintf("%.1f\t%.1f\t%.2f", ours, medianOf(l.theirs), ours/medianOf(l.theirs))
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
