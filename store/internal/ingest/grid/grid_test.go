package grid_test

import (
	"errors"
	"strings"
	"testing"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
	"reckon/store/table"
)

func TestViewsSelectCells(t *testing.T) {
	source := gridtest.Source(t, "a|b|c\n1|2|3\n4||\n7|8|9")
	all := grid.Everything()
	withHole := all
	withHole.Holes = []grid.Area{{Span: grid.Span{From: 0, To: 2}, Left: 1, Right: 2}}
	for _, c := range []struct {
		name string
		view grid.View
		want string
	}{
		{"everything", all, "a|b|c\n1|2|3\n4\n7|8|9"},
		{"two spans of rows", all.Rows(2, grid.Span{From: 1, To: 2}, grid.Span{From: 3, To: 4}), "1|2|3\n7|8|9"},
		{"columns, without the row that is then empty", all.Columns(1, 3), "b|c\n2|3\n8|9"},
		{"columns of columns", all.Columns(1, 3).Columns(1, 9), "c\n3\n9"},
		{"a hole", withHole, "a||c\n1||3\n4\n7|8|9"},
	} {
		if got := gridtest.Text(t, c.view.Of(source)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestChunksHoldEachRowOnce(t *testing.T) {
	const rows = 3000
	source := gridtest.Source(t, strings.Repeat(strings.Repeat("x", 300)+"\n", rows))
	cuts, err := source.Cuts(1)
	if err != nil || len(cuts) < 3 {
		t.Fatalf("got the cuts %v and %v, want several chunks", cuts, err)
	}
	next := 1
	for i := range cuts[1:] {
		_, err := source.Scan(cuts[i], cuts[i+1], func(row *grid.Row) bool {
			if row.Line != next {
				t.Fatalf("got line %d, want %d", row.Line, next)
			}
			next++
			return true
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if next != rows+1 {
		t.Errorf("got %d rows, want %d", next-1, rows)
	}
}

func TestAnAllowanceEndsAtItsLimit(t *testing.T) {
	allowance := &grid.NewBudget(2048).Stored
	if err := allowance.Spend(2000); err != nil {
		t.Fatal(err)
	}
	err := allowance.Spend(49)
	if !errors.Is(err, table.ErrDataLimit) || !strings.Contains(err.Error(), "limit of 2 KiB") {
		t.Errorf("one byte too many gave %v", err)
	}
	allowance.Refund(500)
	if left := allowance.Left(); left != 548 {
		t.Errorf("%d bytes are left, want 548", left)
	}
}
