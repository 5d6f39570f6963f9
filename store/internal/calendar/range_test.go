package calendar

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// days reads one day, or two with " to " between them.
func days(t *testing.T, text string) Range {
	t.Helper()
	parts := strings.Split(text, " to ")
	from, fromErr := time.Parse(time.DateOnly, parts[0])
	to, toErr := time.Parse(time.DateOnly, parts[len(parts)-1])
	if fromErr != nil || toErr != nil {
		t.Fatalf("%q is not a range", text)
	}
	return Range{from, to}
}

func TestDaysWithin(t *testing.T) {
	february := days(t, "2024-02-01 to 2024-02-29")
	for other, want := range map[string]int{
		"2024-01-01 to 2024-12-31": 29,
		"2024-02-20 to 2024-03-10": 10,
		"2024-02-29":               1,
		"2024-04-01 to 2024-04-30": 0,
	} {
		if got := february.Within(days(t, other)).Days(); got != want {
			t.Errorf("February has %d days in %s, want %d", got, other, want)
		}
	}
}

func TestSplitAndWhole(t *testing.T) {
	r := days(t, "2025-12-20 to 2026-02-03")
	want := []Range{days(t, "2025-12-20 to 2025-12-31"), days(t, "2026-01-01 to 2026-01-31"), days(t, "2026-02-01 to 2026-02-03")}
	if got := slices.Collect(r.Split(Month)); !slices.Equal(got, want) {
		t.Errorf("the months are %v", got)
	}
	if got := r.Whole(Quarter); got != days(t, "2025-10-01 to 2026-03-31") {
		t.Errorf("the whole quarters are %v", got)
	}
}

func TestShare(t *testing.T) {
	for _, c := range []struct {
		days string
		per  Grain
		want float64
	}{
		{"2026-02-01 to 2026-02-28", Quarter, 1.0 / 3},
		{"2026-07-01 to 2026-12-31", Quarter, 2},
		{"2026-02-15 to 2026-04-15", Month, 0.5 + 1 + 0.5},
		{"2026-04-01 to 2026-04-15", Year, 1.0 / 24},
	} {
		if got := days(t, c.days).Share(c.per); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s is %v of a %s, want %v", c.days, got, c.per, c.want)
		}
	}
}

func TestBack(t *testing.T) {
	for _, c := range []struct {
		days  string
		grain Grain
		want  string
	}{
		{"2025-02-01 to 2025-02-28", Year, "2024-02-01 to 2024-02-29"},
		{"2026-04-01 to 2026-04-30", Month, "2026-03-01 to 2026-03-31"},
		{"2026-03-30 to 2026-03-31", Month, "2026-02-28"},
		{"2026-01-05 to 2026-01-06", Week, "2025-12-29 to 2025-12-30"},
	} {
		if got := days(t, c.days).Back(1, c.grain); got != days(t, c.want) {
			t.Errorf("a %s before %s is %v, want %s", c.grain, c.days, got, c.want)
		}
	}
}

func TestPrevious(t *testing.T) {
	for r, want := range map[string]string{
		"2026-01-01 to 2026-03-31": "2025-10-01 to 2025-12-31",
		"2026-03-01 to 2026-03-10": "2026-02-01 to 2026-02-10",
		"2026-03-05 to 2026-03-14": "2026-02-23 to 2026-03-04",
	} {
		if got := days(t, r).Previous(); got != days(t, want) {
			t.Errorf("before %s comes %v, want %s", r, got, want)
		}
	}
}
