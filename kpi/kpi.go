// Package kpi owns named numbers. It checks their definitions against a snapshot,
// and turns a request into plans for the actuals, the targets and the earlier values.
// Each is aggregated alone and then merged, so that no join can multiply it.
package kpi

import (
	"context"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// A Summary is a KPI as it is listed.
type Summary struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Saved       bool   `json:"saved,omitempty"` // it comes from reckon.saved.yaml
}

// A Request says which KPI to compute and how to slice it.
type Request struct {
	Name     string
	Period   string // such as 2026-09, FY2026-Q1, last_month or ytd, in place of From and To
	From, To string // days, both included; either may be left out
	// By replaces the KPI's own grouping unless it is nil. Empty, it gives one row.
	By      []string
	Grain   string // day, week, month, quarter or year
	Filters []plan.Filter
	Compare string // previous or year_ago
	Params  map[string]table.Value

	Window string   // year_to_date, quarter_to_date, month_to_date, or a length such as "12 months"
	Also   []string // more KPIs, as more columns
	Add    []string // share, variance or difference
	Sort   []plan.Sort
	Top    int // if above zero, how many members to keep. The others become one row
}

// A Span is the days from From to To, both included, each as YYYY-MM-DD.
type Span struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// A Result is a computed KPI.
type Result struct {
	Summary
	table.Result // its Total is for the whole range; a sql KPI has none

	// Fractions are the columns that are best read as percentages. Formats says that and more.
	Fractions []string
	// Formats has the format of each column that holds a measure, by its name. It is nil for a sql KPI.
	Formats map[string]table.Format
	// Range is nil where no range applies. Window is what the total covers if that is a window,
	// and Compared is what the total is compared with. Otherwise they are nil.
	Range, Window, Compared *Span
}

// List returns the KPIs that can be computed on the snapshot, and why each other one that reckon.yaml defines cannot.
// It stops early when ctx ends.
func List(ctx context.Context, s *store.Snapshot) (summaries []Summary, problems []table.Problem) {
	for _, entry := range s.Definitions() {
		if ctx.Err() != nil {
			break
		}
		d, err := define(ctx, s, entry)
		if err == nil {
			err = d.check(ctx, s)
		}
		switch {
		case err == nil:
			summaries = append(summaries, d.summary())
		case entry.File != "":
			problems = append(problems, table.Problem{File: entry.File, Reason: err.Error(), Err: err})
		case d != nil: // a built-in one that fits the columns, but not the data in them
			problems = append(problems, table.Problem{File: entry.Name, Reason: err.Error(), Err: err})
		}
	}
	return summaries, problems
}

// Compute answers the request. It returns at most the snapshot's row cap of rows.
func Compute(ctx context.Context, s *store.Snapshot, r Request) (*Result, error) {
	d, err := lookUp(ctx, s, r.Name)
	if err != nil {
		return nil, err
	}
	if d.SQL != "" {
		return d.runSQL(ctx, s, r)
	}
	q, err := newQuestion(ctx, s, d, r)
	if err != nil {
		return nil, err
	}
	return q.answer(ctx, r)
}

func lookUp(ctx context.Context, s *store.Snapshot, name string) (*definition, error) {
	entry, err := find(ctx, s, name)
	if err != nil {
		return nil, err
	}
	return define(ctx, s, entry)
}

func find(ctx context.Context, s *store.Snapshot, name string) (store.Definition, error) {
	for _, entry := range s.Definitions() {
		if strings.EqualFold(entry.Name, name) {
			return entry, nil
		}
	}
	unknown := &table.UnknownError{Kind: "KPI", Name: name}
	summaries, _ := List(ctx, s)
	for _, summary := range summaries {
		unknown.Choices = append(unknown.Choices, summary.Name)
	}
	return store.Definition{}, unknown
}
