package doubt

import (
	"slices"
	"testing"

	"reckon/store/table"
)

func wantTexts(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestOneFaultKeepsTheDoubtWithTheMostRows(t *testing.T) {
	wantTexts(t, Notices(Distinct([]Doubt{
		{Fault: "empty cells", Rows: 2, Fact: "Two are empty."},
		{Fact: "A file is missing."},
		{Fault: "empty cells", Rows: 9, Fact: "Nine are empty."},
		{Fault: "empty cells", Rows: 4, Fact: "Four are empty."},
		{Fact: "A file is missing."},
	})), "Nine are empty.", "A file is missing.")
}

func TestAResultGetsItsFiveMostSevereDoubts(t *testing.T) {
	var doubts []Doubt
	for _, kind := range []Kind{Skipped, Spelling, Gap, Reading, Currency, Missing, Query, File} {
		doubts = append(doubts, Doubt{Kind: kind, Fact: string(kind), Remedy: "Mend it."})
	}
	wantTexts(t, Caveats(OnResult(doubts)), "file", "query", "currency", "gap", "missing", "There are 2 more doubts.", "skipped")
}

func TestSavedSettingsShareTheLastNotice(t *testing.T) {
	doubts := []Doubt{OfSaved("t", "", "a"), {Fact: "Wrong.", Remedy: "Look."}, OfSaved("t", "x", "b"), OfSaved("u", "", "a")}
	wantTexts(t, Notices(doubts), "Wrong. Look.", table.SavedNotice+"a; b.")

	for _, setting := range []string{"c", "d", "e", "f", "g"} {
		doubts = append(doubts, OfSaved("t", "", setting))
	}
	wantTexts(t, Notices(doubts), "Wrong. Look.", table.SavedNotice+"a; b; c; d; e; and more.")
}

func TestIndex(t *testing.T) {
	sales := &table.Dataset{Name: "sales", Columns: []table.Column{{Name: "amount"}, {Name: "day"}}}
	index := NewIndex(table.Datasets{sales}, []Doubt{
		{Dataset: "sales", Fact: "Of the dataset."},
		{Dataset: "sales", Column: "amount", Fact: "Of the column."},
		{Dataset: "sales", Column: "amount", Fact: "Of its sum.", WhenAdded: true},
		{Dataset: "costs", Column: "day", Fact: "Of another dataset."},
	})
	wantTexts(t, Notices(index.OfDataset(sales)), "Of the dataset.")
	wantTexts(t, Notices(index.OfColumn(sales, &sales.Columns[0])), "Of the column.", "Of its sum.")
	wantTexts(t, sales.Doubts, "Of the dataset.")
	wantTexts(t, sales.Columns[0].Doubts, "Of the column.")
	wantTexts(t, sales.Columns[1].Doubts)
}
