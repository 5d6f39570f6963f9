package totals

import (
	"maps"
	"testing"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// tableOf tallies the rows of a text, which has no header.
func tableOf(t *testing.T, text string) Table {
	source := gridtest.Source(t, text)
	found := Table{
		Rows: source.Rows(), Working: &grid.NewBudget(0).Working,
		Scan: func(visit func(*grid.Row) bool) error { return grid.Each(source, visit) },
	}
	var groups []*infer.Group
	err := found.Scan(func(row *grid.Row) bool {
		for i, cell := range row.Cells {
			if i == len(groups) {
				groups = append(groups, &infer.Group{Tally: infer.NewTally("")})
			}
			if len(cell) > 0 {
				groups[i].Add(cell, grid.Untyped, row.Line)
			}
		}
		found.Labelled = found.Labelled || HasLabel(row.Cells)
		found.Last = row.Clone()
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range groups {
		isText := infer.Decide(infer.Request{}, []*infer.Group{g}).Column.Type == table.String
		found.Columns = append(found.Columns, Column{Shape: g.Shape(), IsText: isText, Filled: g.Filled(), Figures: g.Figures("")})
	}
	return found
}

func TestFindFlagsTheRowsThatAreNotData(t *testing.T) {
	const sales = "Awl|412\nBit|307\nCog|529\n" // 1248 in all, and 416 on average
	for _, c := range []struct {
		name, text string
		want       map[int]Kind // by line
	}{
		{"only data", sales, nil},
		{"a total", sales + "Total|1248", map[int]Kind{4: Total}},
		{"a total that does not add up", sales + "Total|2000", map[int]Kind{4: MaybeLabelled}},
		{"a sum with no label", sales + "All|1248", map[int]Kind{4: MaybeTotal}},
		{"a firm called Total", sales + "Total Fitness|88", nil},
		{"an average", sales + "Total|1248\nAverage|416", map[int]Kind{4: Total, 5: Derived}},
		{"subtotals", sales + "Subtotal|1248\nNut|61\nPin|74\nSubtotal|135\nTotal|1383", map[int]Kind{4: Total, 7: Total, 8: Total}},
		{
			"balances", "2026-01-01|Opening balance|820\n2026-01-14|Rent|-514\n2026-01-20|Pay|1203\n2026-01-31|Closing balance|1509",
			map[int]Kind{1: Balance, 4: Balance},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			found, err := Find(tableOf(t, c.text))
			got := map[int]Kind{}
			for _, row := range found.Rows {
				got[row.Line] = row.Kind
			}
			if err != nil || !maps.Equal(got, c.want) {
				t.Errorf("got %v and %v, want %v", got, err, c.want)
			}
		})
	}
}

func TestLabels(t *testing.T) {
	for cell, want := range map[string]Label{
		"Total": Exact, "** Grand total: **": Exact, "ИТОГО": Exact, "合計": Exact,
		"North Total": Qualified, "Total sales": Qualified, "Tagessumme": Qualified,
		"Total Fitness": NameLike,
		"Totally":       None, "Summer": None, "A total loss": None,
	} {
		if got := LabelOf([]byte(cell)); got != want {
			t.Errorf("LabelOf(%q) = %d, want %d", cell, got, want)
		}
		if got := HasLabel([][]byte{[]byte(cell)}); got != (want != None) {
			t.Errorf("HasLabel(%q) = %t", cell, got)
		}
	}
}
