package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools/internal/figure"
)

const (
	maxOtherKPIs = 50 // that are computed to see whether their totals change
	maxTriedRows = 5  // that are shown of a sql KPI
)

type triedKPI struct {
	Name        string          `json:"name"`
	Total       table.Value     `json:"total"`
	TotalBefore table.Value     `json:"total_before,omitzero"`
	Columns     []string        `json:"columns,omitempty" jsonschema:"Of a sql KPI"`
	Rows        [][]table.Value `json:"rows,omitempty" jsonschema:"The first of a sql KPI"`
}

type triedDataset struct {
	Name       string      `json:"name"`
	RowsBefore table.Value `json:"rows_before" jsonschema:"Null if it is new"`
	RowsAfter  table.Value `json:"rows_after" jsonschema:"Null if it is gone"`
	NewColumns []string    `json:"new_columns,omitempty"`
}

// A comparison finds out what new definitions do to the datasets and the KPIs.
type comparison struct {
	*store.Trial
	kpis     []triedKPI
	datasets []triedDataset
	notices  []string
}

func (c *comparison) run(ctx context.Context) error {
	listedBefore, problemsBefore := kpi.List(ctx, c.Before)
	listed, problems := kpi.List(ctx, c.After)
	problemsBefore = append(c.Before.Problems(ctx), problemsBefore...)
	problems = append(c.After.Problems(ctx), problems...)
	notices, err := c.Faults(problemsBefore, problems)
	if err != nil {
		return err
	}
	c.notices = append(c.notices, notices...)
	for _, old := range listedBefore {
		_, changed := c.change("kpis", old.Name)
		if !changed && !slices.ContainsFunc(listed, func(k kpi.Summary) bool { return k.Name == old.Name }) {
			c.notices = append(c.notices, "With this, the built-in KPI "+old.Name+" no longer fits the data.")
		}
	}
	if err := c.compareDatasets(ctx); err != nil {
		return err
	}
	return c.compareKPIs(ctx, listed)
}

func (c *comparison) change(part, name string) (store.Change, bool) {
	at := slices.IndexFunc(c.Changes, func(change store.Change) bool {
		return change.Part == part && strings.EqualFold(change.Name, name)
	})
	if at < 0 {
		return store.Change{}, false
	}
	return c.Changes[at], true
}

func (c *comparison) compareDatasets(ctx context.Context) error {
	names := slices.Concat(c.Before.Datasets().Names(), c.After.Datasets().Names())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, _ := c.Before.Datasets().Find(name) // nil if there is none
		after, _ := c.After.Datasets().Find(name)
		change, named := c.change("tables", name)
		inBoth := before != nil && after != nil
		if !named && inBoth && before.Rows == after.Rows && slices.Equal(doubtsOf(before), doubtsOf(after)) {
			continue
		}
		// Counting a remote table is slow, so it is done only where the count can change.
		count := slices.Contains(change.Keys, "where") || slices.Contains(change.Keys, "sql")
		rowsBefore, _ := countRows(ctx, c.Before, before, count) // the new definitions may be what mends this error
		rowsAfter, err := countRows(ctx, c.After, after, count)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		tried := triedDataset{Name: name, RowsBefore: rowsBefore, RowsAfter: rowsAfter}
		if after != nil {
			tried.NewColumns = newColumns(before, after)
			c.notices = append(c.notices, newDoubts(before, after)...)
		}
		if inBoth && before.Time != after.Time && !after.TimeDeclared {
			c.notices = append(c.notices, fmt.Sprintf("The column that periods apply to in %s changes from %s to %s. "+
				"To choose it: tables: {%[1]s: {time: COLUMN}}",
				name, cmp.Or(before.Time, "none"), cmp.Or(after.Time, "none")))
		}
		c.datasets = append(c.datasets, tried)
	}
	return nil
}

// countRows returns NULL if d is nil, or if it is a remote table and remoteToo is false.
func countRows(ctx context.Context, s *store.Snapshot, d *table.Dataset, remoteToo bool) (table.Value, error) {
	switch {
	case d == nil:
		return table.Value{}, nil
	case d.Rows >= 0 || !remoteToo:
		return rowCount(d.Rows), nil
	}
	count := plan.Output{Name: "count", Expr: plan.Aggregate{Func: plan.Count}}
	counted, err := s.Run(ctx, plan.Plan{Dataset: d, Limit: 1, Measures: []plan.Output{count}})
	if err != nil {
		return table.Value{}, err
	}
	return counted.Rows[0][0], nil
}

// newColumns names the columns that a dataset has gained, each with its type.
func newColumns(before, after *table.Dataset) (columns []string) {
	for _, column := range after.Columns {
		sameAs := func(old table.Column) bool { return old.Name == column.Name && old.Type == column.Type }
		if before == nil || !slices.ContainsFunc(before.Columns, sameAs) {
			columns = append(columns, fmt.Sprintf("%s (%s)", cut(column.Name, maxCell/10), column.Type))
		}
	}
	return fitting(columns, maxCell)
}

// doubtsOf returns the doubts about a dataset, which may be nil, and about its columns.
// They name the saved settings that it depends on.
func doubtsOf(d *table.Dataset) []string {
	if d == nil {
		return nil
	}
	doubts := slices.Clone(d.Doubts)
	for _, column := range d.Columns {
		doubts = append(doubts, column.Doubts...)
	}
	return doubts
}

// newDoubts returns the doubts that a dataset or its columns have gained.
func newDoubts(before, after *table.Dataset) []string {
	old := doubtsOf(before)
	return slices.DeleteFunc(doubtsOf(after), func(doubt string) bool {
		return slices.Contains(old, doubt) || isOnSaved(doubt)
	})
}

// isOnSaved reports whether a notice only says that saved definitions apply. Whoever is saving them knows that.
func isOnSaved(notice string) bool { return strings.HasPrefix(notice, table.SavedNotice) }

// compareKPIs computes the KPIs that are defined, and on files also the others, whose totals may change with them.
func (c *comparison) compareKPIs(ctx context.Context, listed []kpi.Summary) error {
	remote := slices.ContainsFunc(c.After.Datasets(), func(d *table.Dataset) bool { return d.Remote })
	var others []string
	for _, k := range listed {
		_, named := c.change("kpis", k.Name)
		switch {
		case c.needsParams(k.Name) && named:
			c.notices = append(c.notices, k.Name+" was checked but not run, since it needs parameters.")
		case named:
			if err := c.compareKPI(ctx, k.Name, true); err != nil {
				return fmt.Errorf("%s: %w", k.Name, err)
			}
		case !remote && c.mayChangeOthers():
			others = append(others, k.Name)
		}
	}
	for _, name := range others[:min(len(others), maxOtherKPIs)] {
		if err := c.compareKPI(ctx, name, false); err != nil {
			return fmt.Errorf("This would break %s: %w", name, err)
		}
	}
	return nil
}

// mayChangeOthers reports whether the text does more than add KPIs under new names.
func (c *comparison) mayChangeOthers() bool {
	return slices.ContainsFunc(c.Changes, func(change store.Change) bool {
		return change.Part != "kpis" || c.existed(change.Name)
	})
}

// existed reports whether a KPI of that name was defined before.
func (c *comparison) existed(name string) bool { return figure.Definition(c.Before, name).Name != "" }

func (c *comparison) needsParams(name string) bool {
	for _, param := range figure.Definition(c.After, name).Params {
		if param.Default == nil {
			return true
		}
	}
	return false
}

// compareKPI computes a KPI before and after. One that the text does not name is shown only if its total changes.
func (c *comparison) compareKPI(ctx context.Context, name string, named bool) error {
	var before *kpi.Result
	if c.existed(name) {
		before, _ = kpi.Compute(ctx, c.Before, kpi.Request{Name: name}) // it may not have worked
	}
	if before == nil && !named {
		return nil
	}
	after, err := kpi.Compute(ctx, c.After, kpi.Request{Name: name})
	if err != nil {
		return err
	}
	tried := triedKPI{Name: name, Total: totalOf(after), TotalBefore: totalOf(before)}
	if !named && tried.Total.String() == tried.TotalBefore.String() {
		return nil
	}
	if tried.Total.IsNull() && after.Total == nil {
		cells := cutter{limit: maxCell / 10}
		tried.Columns = after.Columns
		for _, row := range after.Rows[:min(len(after.Rows), maxTriedRows)] {
			tried.Rows = append(tried.Rows, cells.row(row))
		}
	}
	if named {
		c.notices = append(c.notices, slices.DeleteFunc(after.Notices, isOnSaved)...)
	}
	c.kpis = append(c.kpis, tried)
	return nil
}

// totalOf returns the KPI's own value over all its rows, or NULL if it has none.
func totalOf(r *kpi.Result) table.Value {
	switch {
	case r != nil && len(r.Total) > 0:
		return r.Total[0]
	case r != nil && len(r.Rows) == 1 && len(r.Rows[0]) == 1:
		return r.Rows[0][0]
	default:
		return table.Value{}
	}
}
