package plan_test

import (
	"math"
	"strings"
	"testing"

	"reckon/store/plan"
)

// days reads a period, or two with " to " between them.
func days(t *testing.T, text string) plan.Range {
	t.Helper()
	ends := strings.Split(text, " to ")
	first, ok := plan.ParsePeriod(ends[0])
	last, alsoOK := plan.ParsePeriod(ends[len(ends)-1])
	if !ok || !alsoOK {
		t.Fatalf("%q is not read", text)
	}
	return plan.Range{From: first.From, To: last.To}
}

func TestParsePeriod(t *testing.T) {
	for text, want := range map[string]string{
		"2026": "2026-01-01 to 2026-12-31", "2026-Q3": "2026-07-01 to 2026-09-30", "2026q4": "2026-10-01 to 2026-12-31",
		"2024-2": "2024-02-01 to 2024-02-29", "2100-02": "2100-02-01 to 2100-02-28", "2026-09-31": "2026-09-30 to 2026-09-30",
	} {
		if got := days(t, text).String(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "26", "2026-Q5", "2026-00", "2026-13", "2026-09-32", "09/2026", "2026-09-01 10:00"} {
		if got, ok := plan.ParsePeriod(text); ok {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestShare(t *testing.T) {
	for _, c := range []struct {
		days string
		per  plan.Grain
		want float64
	}{
		{"2026-09", plan.Quarter, 1.0 / 3},
		{"2026-07 to 2026-12", plan.Quarter, 2},
		{"2026-09-01 to 2026-09-15", plan.Quarter, 1.0 / 6},
		{"2024-02-29", plan.Month, 1.0 / 29},
		{"2026-12-31 to 2027-02-14", plan.Year, (1.0/31 + 1 + 0.5) / 12},
		{"0001 to 9999", plan.Year, 9999},
	} {
		if got := days(t, c.days).Share(c.per); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s is %v of a %s, want %v", c.days, got, c.per, c.want)
		}
	}
}

func TestPrevious(t *testing.T) {
	for current, want := range map[string]string{
		"2024-03": "2024-02", "2023-02": "2023-01", "2026-Q1": "2025-Q4", "2025": "2024", "2026-02 to 2026-06": "2025-09 to 2026-01",
		"2026-09-01 to 2026-09-10": "2026-08-01 to 2026-08-10",
		"2026-03-01 to 2026-03-30": "2026-02",
		"2026-09-07 to 2026-09-13": "2026-08-31 to 2026-09-06",
		"2026-08-01 to 2026-09-10": "2026-06-21 to 2026-07-31",
	} {
		if got := days(t, current).Previous(); got != days(t, want) {
			t.Errorf("%s follows %s, want %s", current, got, want)
		}
	}
}
