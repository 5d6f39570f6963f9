package shape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/advice"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

// doubtsOf returns the doubts about a draft's column or, if column is "", about the whole draft. It leaves out
// those that reckon.yaml accepts, either for this draft or for the dataset that they were inherited from.
func (s *shaper) doubtsOf(d *draft, column string) []doubt.Doubt {
	doubts := s.config.Unaccepted(d.doubts[column])
	for i := range doubts {
		doubts[i].Dataset, doubts[i].Column = d.Name, column
	}
	return withoutRepeats(s.config.Unaccepted(doubts))
}

// allDoubts returns the doubts of a draft and then of its columns.
func (s *shaper) allDoubts(d *draft) (all []doubt.Doubt) {
	for _, column := range append([]string{""}, d.ColumnNames()...) {
		all = append(all, s.doubtsOf(d, column)...)
	}
	return all
}

// inherited returns the doubts that a job's result inherits from the datasets and columns in its lineage.
// The doubts about the job's own dataset as a whole are not among them.
func (s *shaper) inherited(lineage rel.Lineage, j job, found outcome) []doubt.Doubt {
	var passed []doubt.Doubt
	for _, read := range lineage.Datasets {
		if d := s.drafts[fold(read.Name)]; d != j.draft {
			passed = append(passed, s.doubtsOf(d, "")...)
		}
	}
	for _, origin := range lineage.Columns {
		// A value that gives something in place of NULL has dealt with the cells that are missing.
		for _, one := range s.doubtsOf(s.drafts[fold(origin.Dataset.Name)], origin.Column.Name) {
			if !one.WhenAdded || j.key != "where" && (one.Kind != doubt.Missing || !fillsNulls(j.tree, origin.Column)) {
				passed = append(passed, one)
			}
		}
	}
	passed = slices.DeleteFunc(passed, found.settles)
	for i := range passed {
		if j.key == "sql" || passed[i].Dataset != j.draft.Name {
			passed[i].Filter = "" // it names another dataset's columns
		}
	}
	return withoutRepeats(passed)
}

func fillsNulls(tree *rel.Query, column *table.Column) bool {
	fills := func(e *rel.Expr) bool {
		return (e.IsCall("coalesce", "ifnull") || e.Op == rel.Is) && len(e.Args) > 0 && e.Args[0].Ref.Column() == column
	}
	return tree != nil && slices.ContainsFunc(tree.Clauses(), func(clause *rel.Expr) bool { return clause.Has(fills) })
}

// settles reports whether the step reads none of the rows that a doubt is about.
func (o outcome) settles(d doubt.Doubt) bool {
	return d.Filter != "" && (slices.Contains(o.settled, d.Filter) || slices.Contains(o.settled, d.OtherFilter))
}

// forgetFilters clears each doubt's filter if it reads a column that has changed.
// The filter no longer finds the doubtful rows, so the doubt then goes with every result.
func (d *draft) forgetFilters(column string) {
	for _, doubts := range d.doubts {
		for i := range doubts {
			if strings.Contains(fold(doubts[i].Filter), fold(column)) {
				doubts[i].Filter = ""
			}
		}
	}
}

// filtersOf returns the filters of the doubts about the datasets, by dataset.
func (s *shaper) filtersOf(datasets table.Datasets) map[*table.Dataset][]string {
	filters := map[*table.Dataset][]string{}
	for _, d := range datasets {
		for _, one := range s.allDoubts(s.drafts[fold(d.Name)]) {
			if one.Filter != "" {
				filters[d] = append(filters[d], one.Filter, cmp.Or(one.OtherFilter, one.Filter))
			}
		}
	}
	return filters
}

// inheritBySQL passes doubts on to a dataset that sql has made. The dataset inherits them from whatever decides its
// rows, and each column from whatever gives its values.
func (s *shaper) inheritBySQL(j job, found outcome) {
	d := j.draft
	if j.tree == nil || !j.exact || len(j.tree.Outputs) != len(d.Columns) {
		d.doubts[""] = append(d.doubts[""], s.inherited(advice.Everything(j.datasets()), j, found)...)
		return
	}
	ofRows := s.inherited(j.tree.LineageOfRows(), j, found)
	d.doubts[""] = append(d.doubts[""], ofRows...)
	isOfRows := func(passed doubt.Doubt) bool { return slices.Contains(ofRows, passed) }
	for i, c := range d.Columns {
		own := slices.DeleteFunc(s.inherited(j.tree.LineageOf(i), j, found), isOfRows)
		d.doubts[c.Name] = append(d.doubts[c.Name], own...)
	}
}

// adopt adds the doubts of a step that has made all of the draft's columns.
func (d *draft) adopt(doubts []doubt.Doubt) {
	for _, raised := range doubts {
		column := cmp.Or(raised.Output, raised.Column)
		d.doubts[column] = append(d.doubts[column], raised)
	}
	for i := range d.Columns {
		d.setDoubts(&d.Columns[i], d.doubts[d.Columns[i].Name])
	}
}

// review adds the doubts that the job's SQL or expression would get as a query, each saying where it is written.
// It also notes the filters of the doubts whose rows the job does not read.
func (o *outcome) review(ctx context.Context, j job, advisor advice.Advisor) {
	if j.tree == nil {
		return
	}
	if j.key == "where" { // its value is put where a query has its condition
		outputs := j.tree.Outputs
		j.tree.Where, j.tree.Outputs = outputs[0].Expr, nil
		defer func() { j.tree.Where, j.tree.Outputs = nil, outputs }()
	}
	advisor.Config = j.config
	replaces := j.key == "value" && j.draft.place(j.column) < j.draft.stored
	definition := advice.Definition{Tree: j.tree, Exact: j.exact, BySQL: j.key == "sql"}
	for _, raised := range advisor.ReviewDefinition(ctx, definition) {
		if replaces && raised.Kind == doubt.Spelling {
			continue // a value that corrects a column names its misspellings on purpose
		}
		place := fmt.Sprintf("the %s of %s", j.key, j.draft.Name)
		if j.column != "" {
			place += "." + j.column
		}
		raised.Column, raised.Beside = "", raised.Column
		raised.Fact = fmt.Sprintf("In %s: %s", place, raised.Fact)
		o.doubts = append(o.doubts, raised)
	}
	for d, filters := range j.filters {
		for _, filter := range filters {
			if j.exact && advisor.Settles(ctx, j.tree, d, filter) {
				o.settled = append(o.settled, filter)
			}
		}
	}
}

// noFacts is for advice that must not look at the data.
type noFacts struct{}

func (noFacts) Near(context.Context, *table.Dataset, *table.Column, string) (near spelling.Near, ok bool) {
	return near, false
}

func (noFacts) Unique(context.Context, *table.Dataset, []*table.Column) (unique, ok bool) {
	return false, false
}

func (noFacts) Ask(context.Context, *rel.Query, int) ([][]table.Value, error) {
	return nil, errors.ErrUnsupported
}

func (noFacts) Variants(context.Context, *table.Column) [][]string { return nil }

func (noFacts) Sample(*table.Column) []string { return nil }

func (noFacts) Extent(context.Context, *table.Dataset, *table.Column) (extent advice.Extent, ok bool) {
	return extent, false
}
