package infer

import (
	"bytes"
	"strings"
	"testing"

	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

func TestCellsAreReadByTheTypeThatFitsThemAll(t *testing.T) {
	for _, c := range []struct {
		name, cells string // with a bar between two cells
		request     Request
		wantType    table.Type
		want        string
		wantDoubts  int
	}{
		{name: "one cell proves the point", cells: "1,234|2.5", wantType: table.Number, want: "1234|2.5"},
		{name: "one cell proves the comma", cells: "1,234|2,5", wantType: table.Number, want: "1.234|2.5"},
		{name: "no cell proves the mark", cells: "1,234|5,678", wantType: table.Number, want: "1234|5678", wantDoubts: 1},
		{name: "the setting names the mark", cells: "1,234", request: Request{Decimal: ","}, wantType: table.Number, want: "1.234"},
		{name: "accounting", cells: "$1,200.50|($30.25)|-", wantType: table.Number, want: "1200.5|-30.25|"},
		{name: "two currencies", cells: "$5|€6", wantType: table.String, want: "$5|€6", wantDoubts: 1},
		{name: "codes", cells: "007|12", wantType: table.String, want: "007|12"},
		{name: "a word among numbers", cells: "1|2|tbd", wantType: table.String, want: "1|2|tbd", wantDoubts: 1},
		{name: "the same with a type", cells: "1|2|tbd", request: Request{Type: table.Number}, wantType: table.Number, want: "1|2|", wantDoubts: 1},
		{name: "one date proves day first", cells: "03/04/2026|13/04/2026", wantType: table.Date, want: "2026-04-03|2026-04-13"},
		{name: "one date proves month first", cells: "03/04/2026|04/13/2026", wantType: table.Date, want: "2026-03-04|2026-04-13"},
		{name: "no date proves the order", cells: "03/04/2026", wantType: table.String, want: "03/04/2026", wantDoubts: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Each cell is tallied as a chunk of its own, so that the decision also depends on Merge.
			cells := bytes.Split([]byte(c.cells), []byte("|"))
			group := &Group{Tally: NewTally(c.request.Type), Separator: ','}
			for i, cell := range cells {
				chunk := NewTally(c.request.Type)
				chunk.Add(cell, grid.Untyped, 1)
				group.Merge(&chunk, i)
			}
			d := Decide(c.request, []*Group{group})
			w := pages.NewWriter(0)
			for _, cell := range cells {
				d.Readers[0].Write(w, cell, grid.Untyped)
				w.EndRow()
			}
			var values []string
			for _, cell := range pages.Join(w).Column(0, 0, len(cells)) {
				values = append(values, cell.Value().String())
			}
			if got := strings.Join(values, "|"); got != c.want || d.Column.Type != c.wantType {
				t.Errorf("got %q as a %s, want %q as a %s", got, d.Column.Type, c.want, c.wantType)
			}
			if len(d.Doubts) != c.wantDoubts {
				t.Errorf("got the doubts %v, want %d", d.Doubts, c.wantDoubts)
			}
		})
	}
}

func TestAnotherColumnSettlesTheOrderOfDates(t *testing.T) {
	groupOf := func(cell string) []*Group {
		g := &Group{Tally: NewTally("")}
		g.Add([]byte(cell), grid.Untyped, 1)
		return []*Group{g}
	}
	conventions := Conventions{}
	conventions.Learn(Request{Column: "shipped"}, groupOf("04/13/2026"))
	d := Decide(Request{Column: "ordered", Conventions: conventions}, groupOf("03/04/2026"))
	if d.Column.Type != table.Date || d.Readers[0].order != date.MonthFirst {
		t.Errorf("got %+v, want dates with the month first", d)
	}
}
