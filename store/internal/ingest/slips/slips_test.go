package slips

import (
	"math"
	"testing"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
	"reckon/store/internal/ingest/header"
)

// people has five rows, and its second column is hidden.
const people = "name|email|age\nAnn|ann@a.example|30\nBo|bo@b.example|41\nCy|cy@c.example|52\nDi|di@d.example|63"

func layoutOf(t *testing.T, source grid.Source) *header.Layout {
	l, err := header.Find(source, header.Start{}, &grid.NewBudget(0).Working)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestMayUncover(t *testing.T) {
	judge := NewJudge(layoutOf(t, gridtest.Source(t, people)), []int{1}, ',')
	for row, want := range map[string]bool{
		"Ed|ed@e.example|25":    false,
		"Ed||25":                false,
		"Ed|ed@e.example|":      false,
		"ed@e.example|25":       true, // the name is missing
		"Ed|Jr|ed@e.example|25": true, // the name holds a separator
		"ed@e.example|Ed|25":    true, // two cells are swapped
		"Ed;ed@e.example;25":    true, // the line has another separator
	} {
		if got := judge.MayUncover(gridtest.Row(row)); got != want {
			t.Errorf("%q: got %t, want %t", row, got, want)
		}
	}
}

func TestATableEndsWhereTheHiddenColumnMoves(t *testing.T) {
	isEmail := func(cell []byte) bool { return string(cell) == "email" }
	for below, want := range map[string]int64{
		"\nemail|name|age\ned@e.example|Ed|25": 5,
		"\nname|email|age\nEd|ed@e.example|25": math.MaxInt64,
	} {
		source := gridtest.Source(t, people+below)
		layout := layoutOf(t, source)
		if got, err := FindHeading(t.Context(), source, layout, isEmail, []int{1}); got != want || err != nil {
			t.Errorf("%q: FindHeading gave %d and %v, want %d", below, got, err, want)
		}
		if got, err := NewJudge(layout, []int{1}, ',').FindOtherTable(t.Context(), source); got != want || err != nil {
			t.Errorf("%q: FindOtherTable gave %d and %v, want %d", below, got, err, want)
		}
	}
}
