package header

import (
	"slices"
	"strings"
	"testing"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
)

func layoutOf(t *testing.T, source grid.Source) *Layout {
	l, err := Find(source, Start{}, &grid.NewBudget(0).Working)
	if err != nil || l == nil {
		t.Fatalf("got %v and %v, want a layout", l, err)
	}
	return l
}

func TestFindTellsTheDataFromWhatSurroundsIt(t *testing.T) {
	const data = "Awl|2|1.5\nBit|4|2.5\nCog|6|3.5"
	for _, c := range []struct{ name, above, below, wantNames string }{
		{name: "a plain header", above: "item|qty|kg\n", wantNames: "item|qty|kg"},
		{name: "no header", wantNames: "||"},
		{name: "a title", above: "Stock report\n\nitem|qty|kg\n", wantNames: "item|qty|kg"},
		{name: "years as names", above: "item|2025|2026\n", wantNames: "item|2025|2026"},
		{name: "units", above: "item|qty|weight\n|pcs|kg\n", wantNames: "item|qty|weight"},
		{name: "two rows", above: "|Stock|\nitem|qty|kg\n", wantNames: "item|qty|kg"},
		{name: "a note", above: "item|qty|kg\n", below: "\n\nSource: the stock count", wantNames: "item|qty|kg"},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := gridtest.Source(t, c.above+data+c.below)
			l := layoutOf(t, source)
			if got := strings.Join(l.Names, "|"); got != c.wantNames {
				t.Errorf("got the names %q, want %q", got, c.wantNames)
			}
			body := grid.Everything().Rows(l.First[0].Line, grid.Span{From: l.Body, To: l.Notes})
			if got := gridtest.Text(t, body.Of(source)); got != data {
				t.Errorf("got the data %q, want %q", got, data)
			}
		})
	}
}

func TestDivideFindsEachTable(t *testing.T) {
	const stock, cash = "item|qty\nAwl|2\nBit|4\nCog|6", "day|payee|sum\n2026-01-13|Ann|5\n2026-01-14|Bo|6"
	for _, c := range []struct {
		name, text string
		want       []string // sorted
	}{
		{"one below another", cash + "\n\n" + stock, []string{cash, stock}},
		{"side by side", "item|qty||item|qty\nAwl|2||Nut|7\nBit|4||Pin|9", []string{"item|qty\nAwl|2\nBit|4", "item|qty\nNut|7\nPin|9"}},
		{"a blank line in one table", stock + "\n\nNut|8", []string{stock + "\nNut|8"}},
		{"a spacer column in one table", "item|qty||kg|m\nAwl|2||7|1\nBit|4||9|3", []string{"item|qty||kg|m\nAwl|2||7|1\nBit|4||9|3"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := gridtest.Source(t, c.text)
			split, err := Divide(t.Context(), Sheet{
				Sheet: grid.Sheet{Source: source}, View: grid.Everything(), Layout: layoutOf(t, source), Working: &grid.NewBudget(0).Working,
			})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, table := range split.Tables {
				got = append(got, gridtest.Text(t, table.View.Of(source)))
			}
			slices.Sort(got)
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
