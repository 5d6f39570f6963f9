package kpi

import (
	"context"
	"fmt"
	"slices"
	"time"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// A source is the rows behind some terms of a question: those of one dataset, as one timing chooses them.
type source struct {
	plan.Scope
	timing  plan.Timing
	by      []plan.Output
	filters plan.All

	// These are set where periods apply to it.
	time       *plan.Field
	dated      plan.Range  // from its first date to its last
	data       plan.Range  // the same, with each date that stands for a month, a quarter or a year as all of that
	hasUndated bool        // some of its rows have no date
	dates      []time.Time // each day on which it has a row, in order
	onceADay   bool        // as in plan.Spans
	// Where each date stands for a month, a quarter or a year, cadence is that grain, by cadenceCalendar.
	cadence         plan.Grain
	cadenceCalendar plan.Calendar
}

// sources are those of a question. The first is that of the first term of the KPI's value.
type sources []*source

func newSources(s *store.Snapshot, measures []measure) (all sources) {
	calendar, _ := s.Calendar() // a question that depends on it reports its mistake
	for _, m := range measures {
		for i, term := range m.Terms {
			if all.of(m, i) == nil {
				scope := plan.Scope{Datasets: s.Datasets(), Dataset: term.Dataset, Calendar: calendar}
				all = append(all, &source{Scope: scope, timing: term.Timing})
			}
		}
	}
	return all
}

// of returns the source of one of a measure's terms, or nil.
func (all sources) of(m measure, term int) *source {
	for _, src := range all {
		if src.Dataset == m.Terms[term].Dataset && src.timing.Equal(m.Terms[term].Timing) {
			return src
		}
	}
	return nil
}

// behind returns the sources of a measure.
func (all sources) behind(m measure) sources {
	return slices.DeleteFunc(slices.Clone(all), func(src *source) bool { return src.terms([]measure{m}) == nil })
}

// terms returns those of the measures that read the source, each under its name in a merge.
func (src *source) terms(measures []measure) (terms []plan.Output) {
	for _, m := range measures {
		for i, term := range m.Terms {
			if (sources{src}).of(m, i) != nil {
				terms = append(terms, plan.Output{Name: m.termName(i), Expr: term.Value})
			}
		}
	}
	return terms
}

// where returns the conditions that a measure which reads the source puts on all of its rows.
func (src *source) where(m measure) plan.All {
	for _, term := range m.Terms {
		if term.Dataset == src.Dataset {
			return term.Where
		}
	}
	return nil
}

// counted returns the conditions on the rows of a source that can count:
// they pass the filters, and some measure's where.
func (q *question) counted(src *source) plan.All {
	var wheres plan.Any
	for _, m := range q.measures {
		if src.terms([]measure{m}) == nil {
			continue
		}
		if len(src.where(m)) == 0 {
			return slices.Clip(src.filters)
		}
		wheres = append(wheres, src.where(m))
	}
	return append(slices.Clip(src.filters), wheres)
}

func (m measure) termName(i int) string {
	if m.IsOneTerm() {
		return m.name
	}
	return fmt.Sprintf("%s (part %d)", m.name, i+1)
}

// checkTimings reports a KPI's own time, over_time or open that has no dates to go by.
func (all sources) checkTimings(ctx context.Context, s *store.Snapshot) error {
	for _, src := range all {
		if until := src.timing.Until; until != nil && until.Column.Type != table.Date && !src.isEmpty(ctx, s, *until) {
			return fmt.Errorf("open needs dates, but %q is not a date column. "+
				"If it is meant to be, give it type: date in reckon.yaml.", until.Column.Name)
		}
		if _, err := src.timeField(); err != nil && (src.timing.Time != nil || src.timing.IsLevel()) {
			return err
		}
	}
	return nil
}

// isEmpty reports whether a column of a file has no value at all, and so is text only for want of one.
func (src *source) isEmpty(ctx context.Context, s *store.Snapshot, f plan.Field) bool {
	if src.Dataset.Remote {
		return false
	}
	count := plan.Output{Name: "values", Expr: plan.Aggregate{Func: plan.Count, Of: f}}
	found, err := s.Inquire().Fact(ctx, plan.Plan{Dataset: src.Dataset, Limit: 1, Measures: []plan.Output{count}})
	return err == nil && found[0][0].Int() == 0
}
