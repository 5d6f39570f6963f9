package kpi

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	time    *plan.Field
	dated   plan.Range  // from its first date to its last
	data    plan.Range  // the same, with each date that stands for a month, a quarter or a year as all of that
	undated int64       // how many rows pass the filters, but have no date
	dates   []time.Time // all that it has, in order, if its timing chooses among them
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

func (m measure) termName(i int) string {
	if m.IsOneTerm() {
		return m.name
	}
	return fmt.Sprintf("%s (part %d)", m.name, i+1)
}

// checkTimings reports a KPI's own time, over_time or open that has no dates to go by.
func (all sources) checkTimings() error {
	for _, src := range all {
		if until := src.timing.Until; until != nil && until.Column.Type != table.Date {
			return fmt.Errorf("open needs dates, but %q is not a date column. If that is because it is all empty, "+
				"give it type: date in reckon.yaml.", until.Column.Name)
		}
		if _, err := src.timeField(); err != nil && (src.timing.Time != nil || src.timing.IsLevel()) {
			return err
		}
	}
	return nil
}

// timeField returns the column that periods apply to. One that holds labels, such as Jan 2026, stands for their first days.
func (src *source) timeField() (*plan.Field, error) {
	f, found := datasetTime(src.Scope)
	if src.timing.Time != nil {
		f, found = *src.timing.Time, true
	}
	holder := endOf(src.Dataset, f)
	switch {
	case !found:
		return nil, noTime(src.Dataset)
	case f.Column.Type == table.Date:
		return &f, nil
	case len(f.Column.Doubts) == 0 && !holder.Remote:
		return &plan.Field{Via: f.Via, Column: &table.Column{Name: f.Column.Name, Type: table.Date}}, nil
	}
	text := fmt.Sprintf("%q in %s is not a date column, so periods cannot apply to it. If it holds years, quarters or months such as 2026-07, "+
		"put this in reckon.yaml: tables: {%[2]s: {columns: {%[3]s: {type: date}}}}", f.Column.Name, holder.Name, table.YAMLText(f.Column.Name))
	return nil, errors.New(strings.Join(append([]string{text}, f.Column.Doubts...), " "))
}

func datasetTime(scope plan.Scope) (plan.Field, bool) {
	f, err := scope.Field(scope.Dataset.Time)
	return f, err == nil && scope.Dataset.Time != ""
}

// endOf returns the dataset that holds a field of d.
func endOf(d *table.Dataset, f plan.Field) *table.Dataset {
	if len(f.Via) == 0 {
		return d
	}
	return f.Via[len(f.Via)-1].To
}

// noTime says why a dataset has no column that periods apply to, and how to give it one.
func noTime(d *table.Dataset) error {
	var dates, doubts []string
	for _, c := range d.Columns {
		switch c.Type {
		case table.Date:
			dates = append(dates, c.Name)
		case table.String:
			doubts = append(doubts, c.Doubts...)
		}
	}
	if len(dates) > 0 {
		return fmt.Errorf("It is not settled which dates of %s the periods apply to: %s. Name one in reckon.yaml: tables: {%[1]s: {time: %[3]s}}",
			d.Name, strings.Join(dates, ", "), table.YAMLText(dates[0]))
	}
	text := fmt.Sprintf("%s has no date column, so it has no periods. If its dates are in a joined dataset, "+
		"name them in reckon.yaml: tables: {%[1]s: {time: DATASET.COLUMN}}. "+
		"A column of years, quarters or months such as 2026-07 becomes a date with: tables: {%[1]s: {columns: {COLUMN: {type: date}}}}", d.Name)
	return errors.New(strings.Join(append([]string{text}, doubts...), " "))
}
