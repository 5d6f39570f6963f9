package shape

import (
	"context"
	"fmt"
	"slices"

	"reckon/store/internal/advice"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

// passedOn returns the doubts that go with whatever has this lineage, apart from those of own as a whole.
func (s *shaper) passedOn(lineage rel.Lineage, own *draft) []doubt.Doubt {
	var passed []doubt.Doubt
	for _, read := range lineage.Datasets {
		if d := s.drafts[fold(read.Name)]; d != own {
			passed = append(passed, d.doubts[""]...)
		}
	}
	for _, origin := range lineage.Columns {
		passed = append(passed, s.drafts[fold(origin.Dataset.Name)].doubts[origin.Column.Name]...)
	}
	return withoutRepeats(passed)
}

// passToResult gives a dataset that sql has made the doubts of what decides its rows, and each column those of what gives its values.
func (s *shaper) passToResult(j job) {
	d := j.draft
	if j.tree == nil || !j.exact || len(j.tree.Outputs) != len(d.Columns) {
		d.doubts[""] = append(d.doubts[""], s.passedOn(advice.Everything(j.datasets()), d)...)
		return
	}
	ofRows := s.passedOn(j.tree.LineageOfRows(), d)
	d.doubts[""] = append(d.doubts[""], ofRows...)
	for i, c := range d.Columns {
		own := slices.DeleteFunc(s.passedOn(j.tree.LineageOf(i), d), func(passed doubt.Doubt) bool { return slices.Contains(ofRows, passed) })
		d.doubts[c.Name] = append(d.doubts[c.Name], own...)
	}
}

// adopt adds the doubts of a step that has made all of the draft's columns.
func (d *draft) adopt(doubts []doubt.Doubt) {
	for _, raised := range doubts {
		d.doubts[raised.Column] = append(d.doubts[raised.Column], raised)
	}
	for i := range d.Columns {
		d.setDoubts(&d.Columns[i], d.doubts[d.Columns[i].Name])
	}
}

// review returns the doubts that a query would get for the job's SQL or expression. Each says where that is written.
func review(ctx context.Context, j job, advisor advice.Advisor) []doubt.Doubt {
	if j.tree == nil {
		return nil
	}
	mends := j.key == "value" && j.draft.place(j.column) < j.draft.stored
	var doubts []doubt.Doubt
	for _, raised := range advisor.Review(ctx, j.tree) {
		if mends && raised.Kind == doubt.Spelling { // a value that mends a column names its odd spellings on purpose
			continue
		}
		place := fmt.Sprintf("the %s of %s", j.key, j.draft.Name)
		if j.column != "" {
			place += "." + j.column
		}
		raised.Column, raised.Fact = "", fmt.Sprintf("In %s: %s", place, raised.Fact)
		doubts = append(doubts, raised)
	}
	return doubts
}

// noFacts is for advice that must not look at the data.
type noFacts struct{}

func (noFacts) Near(context.Context, *table.Dataset, *table.Column, string) (near spelling.Near, ok bool) {
	return near, false
}

func (noFacts) Unique(context.Context, *table.Dataset, []*table.Column) (unique, ok bool) {
	return false, false
}

func (noFacts) Determines(context.Context, *table.Dataset, []*table.Column, map[*table.Column]table.Value, *table.Column) (determines, ok bool) {
	return false, false
}

func (noFacts) Sample(*table.Column) []string { return nil }

func (noFacts) Extent(context.Context, *table.Dataset, *table.Column) (extent advice.Extent, ok bool) {
	return extent, false
}
