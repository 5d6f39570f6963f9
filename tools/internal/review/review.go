// Package review owns the report that needs no model: for each KPI its headline, trend, breakdown and drivers.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"reckon/kpi"
	"reckon/store"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
	"reckon/tools/internal/report"
)

// latestMonth is the period that any KPI with dates has.
const latestMonth = "latest_month"

var errNoKPI = errors.New("There is no KPI to review. Define one in a reckon.yaml beside the data; " +
	"reckon demo DIR writes an example, and reckon describe lists any mistakes.")

// Options say what to review. Each has a default.
type Options struct {
	Title, Period, Compare string
	KPIs                   []string
}

// A reviewer builds one report.
type reviewer struct {
	Options
	snapshot *store.Snapshot
	report   report.Report
	shown    map[string]bool // the SQL of each figure so far
	notices  []string
}

// Build returns the review without its sources, and notices on what it leaves out.
// A KPI that cannot be computed is an error if it was asked for by name.
func Build(ctx context.Context, s *store.Snapshot, o Options) (report.Report, []string, error) {
	o.Period, o.Compare = cmp.Or(o.Period, latestMonth), cmp.Or(o.Compare, "previous")
	r := &reviewer{Options: o, snapshot: s, shown: map[string]bool{}}
	names := o.KPIs
	if len(names) == 0 {
		names = r.allKPIs(ctx)
	}
	var leftOut []string
	var firstErr error
	for _, name := range names {
		section, err := r.section(ctx, name)
		switch {
		case err == nil:
			r.report.Sections = append(r.report.Sections, section)
		case len(o.KPIs) > 0 || ctx.Err() != nil || errors.As(err, new(periodError)):
			return r.report, nil, err
		default:
			leftOut, firstErr = append(leftOut, name), cmp.Or(firstErr, err)
			r.notice("%s is left out. %v", name, err)
		}
	}
	if len(r.report.Sections) == 0 {
		return r.report, nil, cmp.Or(firstErr, errNoKPI)
	}
	if len(leftOut) > 0 {
		note := "Left out, for want of a result: " + figure.ColumnWords(figure.List(leftOut)) + "."
		r.report.Notes = append(r.report.Notes, note)
	}
	r.finish()
	return r.report, r.notices, ctx.Err()
}

func (r *reviewer) notice(format string, args ...any) {
	r.notices = append(r.notices, fmt.Sprintf(format, args...))
}

func (r *reviewer) allKPIs(ctx context.Context) (names []string) {
	summaries, problems := kpi.List(ctx, r.snapshot)
	for _, summary := range summaries {
		names = append(names, summary.Name)
	}
	for _, problem := range problems {
		r.notice("A KPI is left out. %s", problem.Reason)
	}
	if len(problems) > 0 {
		note := fmt.Sprintf("KPIs left out because of a mistake in their definition: %d.", len(problems))
		r.report.Notes = append(r.report.Notes, note)
	}
	return names
}

// finish numbers the figures, and heads the report with the days that most of its KPIs cover.
func (r *reviewer) finish() {
	number, counts := 0, map[string]int{}
	for _, s := range r.report.Sections {
		for i := range s.Figures {
			number++
			s.Figures[i].Number = strconv.Itoa(number)
		}
		if s.Summary == nil || s.Summary.Scope == "" {
			continue
		}
		counts[s.Summary.Scope]++
		if counts[s.Summary.Scope] > counts[r.report.Subtitle] {
			r.report.Subtitle = s.Summary.Scope
		}
	}
	r.report.Title = cmp.Or(r.Title, "KPI review")
}

func (r *reviewer) works(ctx context.Context, request kpi.Request) bool {
	_, err := kpi.Compute(ctx, r.snapshot, request)
	return err == nil
}

// A periodError is a mistake in the period that was asked for, and not in one KPI.
type periodError struct{ error }

func (r *reviewer) section(ctx context.Context, name string) (report.Section, error) {
	definition := figure.Definition(r.snapshot, name)
	s := report.Section{Title: chart.Heading(cmp.Or(definition.Name, name)), About: definition.About}
	if definition.SQL != "" {
		f, _, err := figure.Compute(ctx, r.snapshot, kpi.Request{Name: name}, chart.Spec{})
		f.Scope = "It has a fixed definition, to which the review's period does not apply"
		s.Figures = []figure.Figure{f}
		return s, err
	}

	whole := kpi.Request{Name: name, Period: r.Period, Compare: r.Compare, By: []string{}}
	summary, found, err := figure.Compute(ctx, r.snapshot, whole, chart.Spec{})
	if err != nil {
		// Simpler requests tell whether the fault is in the period, in the comparison, or in having no dates.
		switch {
		case r.works(ctx, kpi.Request{Name: name, Period: latestMonth, Compare: r.Compare, By: []string{}}):
			return s, periodError{err}
		case r.works(ctx, kpi.Request{Name: name, Period: latestMonth, By: []string{}}):
			return s, err
		}
		whyUndated := err
		whole.Period, whole.Compare = "", ""
		summary, found, err = figure.Compute(ctx, r.snapshot, whole, chart.Spec{})
		if err != nil {
			return s, err
		}
		r.notice("%s is reviewed over all of its data. %v", name, whyUndated)
		const undated = "This covers all of the data, since it cannot be divided into periods."
		summary.Notes = slices.Concat([]string{undated}, summary.Notes)
	}
	s.Summary, s.Finding = &summary, summary.Headline.Sentence()

	parts := kpiParts{reviewer: r, whole: whole, found: found, section: &s}
	return s, parts.addAll(ctx, definition.By)
}
