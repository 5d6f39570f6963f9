package calendar

import (
	"testing"
	"time"
)

func TestPeriodsOfACalendar(t *testing.T) {
	october, april := Calendar{YearStarts: time.October}, Calendar{YearStarts: time.April, NamedByStart: true}
	for _, c := range []struct {
		calendar         Calendar
		grain            Grain
		day, label, days string
	}{
		{october, Year, "2025-10-01", "FY2026", "2025-10-01 to 2026-09-30"},
		{october, Year, "2025-09-30", "FY2025", "2024-10-01 to 2025-09-30"},
		{october, Quarter, "2026-02-10", "FY2026-Q2", "2026-01-01 to 2026-03-31"},
		{october, Month, "2026-02-10", "2026-02", "2026-02-01 to 2026-02-28"},
		{april, Year, "2026-03-31", "FY2025", "2025-04-01 to 2026-03-31"},
		{april, Quarter, "2026-03-31", "FY2025-Q4", "2026-01-01 to 2026-03-31"},
		{Calendar{YearStarts: time.December}, Quarter, "2024-01-31", "FY2024-Q1", "2023-12-01 to 2024-02-29"},
		{Calendar{YearStarts: time.January}, Year, "2026-06-01", "FY2026", "2026-01-01 to 2026-12-31"},
		{Calendar{}, Quarter, "2026-08-01", "2026-Q3", "2026-07-01 to 2026-09-30"},
		// 1 January 2026 is a Thursday.
		{Calendar{}, Week, "2026-01-01", "2025-12-29", "2025-12-29 to 2026-01-04"},
		{Calendar{WeekShift: 6}, Week, "2026-01-04", "2026-01-04", "2026-01-04 to 2026-01-10"},
		{Calendar{WeekShift: 6}, Week, "2026-01-03", "2025-12-28", "2025-12-28 to 2026-01-03"},
	} {
		day, want := days(t, c.day).From, days(t, c.days)
		label, period := c.calendar.Label(c.grain, day), c.calendar.Period(c.grain, day)
		if label != c.label || period != want {
			t.Errorf("%+v: the %s of %s is %s, %v; want %s, %v", c.calendar, c.grain, c.day, label, period, c.label, want)
		}
		if got, ok := c.calendar.ParsePeriod(c.label); c.grain != Week && (!ok || got != want) {
			t.Errorf("%+v: %s is read as %v, %v", c.calendar, c.label, got, ok)
		}
	}
}

func TestOnlyFYNamesAFiscalPeriod(t *testing.T) {
	october := Calendar{YearStarts: time.October}
	for label, want := range map[string]string{"Q1 FY26": "2025-10-01 to 2025-12-31", "Q1 2026": "2026-01-01 to 2026-03-31"} {
		if got, ok := october.ParseLabel(label); !ok || got != days(t, want) {
			t.Errorf("%s is %v, %v; want %s", label, got, ok, want)
		}
	}
	if got, ok := (Calendar{}).ParsePeriod("FY2026"); ok {
		t.Errorf("with no fiscal year, FY2026 is %v", got)
	}
	if got, ok := (Calendar{Fault: "unknown month"}).ParseLabel("FY2026"); ok {
		t.Errorf("in a faulty calendar, FY2026 is %v", got)
	}
}
