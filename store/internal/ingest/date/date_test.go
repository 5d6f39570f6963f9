package date

import (
	"testing"
	"time"
)

// FuzzParse checks that whatever is read can be stored, and that it agrees with time.Parse.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2024-02-29", "2026-01-05 23:59:59", "2026-01-05T01:00:00+05:30", "13/01/69",
		"1/2/2026 12:05 AM", "5 Jan 2026", "2026年1月5日"} {
		f.Add(seed)
	}
	layouts := map[string]Order{
		time.DateOnly: DayFirst, time.DateTime: DayFirst, time.RFC3339: DayFirst,
		"02/01/06": DayFirst, "1/2/2006 3:04 PM": MonthFirst, "2 Jan 2006": MonthFirst,
	}
	f.Fuzz(func(t *testing.T, cell string) {
		stamp, parsed := Parse([]byte(cell))
		got, ok := stamp.Time(DayFirst)
		if stored := got.Format(time.DateTime); IsStored([]byte(cell)) && (!parsed || !ok || stored[:len(cell)] != cell) {
			t.Fatalf("%q is stored as it is, but gave %v", cell, got)
		} else if parsed && ok && !IsStored([]byte(stored)) {
			t.Fatalf("%q gave %v", cell, got)
		}
		for layout, order := range layouts {
			want, err := time.Parse(layout, cell)
			if got, ok := stamp.Time(order); err == nil && parsed && ok && got.Unix() != want.Unix() {
				t.Fatalf("%q gave %v, want %v", cell, got, want)
			}
		}
	})
}
