package kpi_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"reckon/kpi"
)

const julyYear = "calendar: {year_starts: July, year_named_by: end}\n"

var fiscalSales = folder{"sales.csv": "day,amount\n2025-06-30,1\n2025-07-01,10\n2025-12-15,100\n2026-06-30,1000\n"}

func withYearlyGoals(calendar, goals, settings string) folder {
	return fiscalSales.with("goals.csv", goals).with("reckon.yaml", calendar+
		"tables: {goals: {"+settings+"}}\nkpis: {k: {from: sales, value: sum(amount), target: {column: goals.goal, per: year}}}")
}

func TestEachSpellingOfAFiscalYearIsThatYear(t *testing.T) {
	for name, f := range map[string]folder{
		"a label":        withYearlyGoals(julyYear, "year,goal\nFY2025,12\nFY26,2400\n", "time: year"),
		"a typed label":  withYearlyGoals(julyYear, "year,goal\nFY2025,12\nFY2026,2400\n", "columns: {year: {type: date}}"),
		"a first date":   withYearlyGoals(julyYear, "year,goal\n2024-07-01,12\n2025-07-01,2400\n", ""),
		"a header":       withYearlyGoals(julyYear, "who,FY2025,FY2026\nall,12,2400\n", "unpivot: {names: year, values: goal}"),
		"a computed one": withYearlyGoals(julyYear, "n,goal\n2025,12\n2026,2400\n", `columns: {year: {value: "period_start('FY' || n)"}}`),
		"named by start": withYearlyGoals("calendar: {year_starts: 7, year_named_by: start}\n", "year,goal\nFY2024,12\nFY2025,2400\n", "time: year"),
	} {
		f.check(t, []example{{name: name, request: `{"name": "k", "from": "2025-07", "to": "2025-12"}`, rows: "110 1200 0.0916667",
			noticeNever: "year_starts"}})
	}
}

func TestTargetsOfAnotherYearThanTheCalendars(t *testing.T) {
	request := `{"name": "k", "period": "2025"}`
	for settings, goals := range map[string]string{
		"time: year":                    "year,goal\n2025,12\n2026,24\n",
		"columns: {year: {type: date}}": "year,goal\n2025,12\n2026,24\n",
		"unpivot: {names: year, values: goal}, header: 1": "who,2025,2026\nall,12,24\n",
	} {
		withYearlyGoals(julyYear, goals, settings).check(t, []example{{name: settings, request: request, fails: "Write a fiscal period with FY"}})
	}
	withYearlyGoals("", "year,goal\n2024-07-01,12\n2025-07-01,24\n", "").check(t, []example{
		{name: "dates in July", request: request, rows: "111 24 4.625", notice: "year_starts"},
		{name: "a fiscal period", request: `{"name": "k", "period": "FY2026"}`, fails: "year_starts"},
	})
	withYearlyGoals("", "year,goal\nFY2025,24\n", "time: year").check(t, []example{
		{name: "labels with FY", request: request, rows: "111 24 4.625", notice: "year_starts"},
	})
	withYearlyGoals("", "year,goal\n2025-12-31,24\n", "time: year").check(t, []example{
		{name: "the year's last day", request: request, rows: "111 24 4.625", noticeNever: "year_starts"},
	})
}

func TestAMistakenCalendarNeverFallsBackOnJanuary(t *testing.T) {
	for calendar, reason := range map[string]string{
		"calendar: {year_starts: July}":                     "needs year_named_by",
		"calendar: {year_starts: 13, year_named_by: end}":   "a month's name",
		"calendar: {year_named_by: end}":                    "needs year_starts",
		"calendar: {week_starts: someday}":                  "a day's name",
		"calendar: {year_start: July}":                      `Did you mean "year_starts"`,
		"calendar: July":                                    "takes keys",
		"calender: {year_starts: July, year_named_by: end}": `Did you mean "calendar"`,
	} {
		fiscalSales.with("reckon.yaml", calendar+"\nkpis: {k: {from: sales, value: sum(amount)}}").check(t, []example{
			{name: calendar, request: `{"name": "k", "grain": "year"}`, fails: reason},
			{name: "with no periods", request: `{"name": "k"}`, rows: "1111"},
		})
	}
}

func TestAFilterTakesAFiscalPeriod(t *testing.T) {
	fiscalSales.with("reckon.yaml", julyYear+"kpis: {k: {from: sales, value: sum(amount)}}").check(t, []example{
		{name: "eq", request: `{"name": "k", "filters": [{"column": "day", "op": "eq", "value": "FY2026"}]}`, rows: "1110"},
		{name: "in", request: `{"name": "k", "filters": [{"column": "day", "op": "in", "values": ["FY2025", "FY2026-Q2"]}]}`, rows: "101"},
	})
}

func TestPeriodsByName(t *testing.T) {
	settings := julyYear + "kpis: {k: {from: sales, value: sum(amount)}, both: {value: k + other}, other: {from: costs, value: sum(cost)}}"
	d := folder{"sales.csv": "day,amount\n2023-01-10,1\n2024-02-29,2\n", "costs.csv": "day,cost\n2023-01-01,1\n2023-11-01,2\n", "reckon.yaml": settings}.open(t)
	now := time.Now()
	month := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, time.UTC)
	days := func(from, to time.Time) string { return from.Format(time.DateOnly) + " " + to.Format(time.DateOnly) }
	for request, want := range map[string]string{
		"k latest_week":    "2024-02-26 2024-03-03, 2024-02-19 2024-02-25",
		"k latest_quarter": "2024-01-01 2024-03-31, 2023-10-01 2023-12-31",
		"k Latest_Year":    "2023-07-01 2024-06-30, 2022-07-01 2023-06-30",
		"k ytd":            "2023-07-01 2024-02-29, 2022-07-01 2023-02-28",
		"k qtd":            "2024-01-01 2024-02-29, 2023-10-01 2023-11-30",
		"k this_month":     days(month, month.AddDate(0, 1, -1)) + ", " + days(month.AddDate(0, -1, 0), month.AddDate(0, 0, -1)),
		"k last_month":     days(month.AddDate(0, -1, 0), month.AddDate(0, 0, -1)) + ", " + days(month.AddDate(0, -2, 0), month.AddDate(0, -1, -1)),
		"both mtd":         "2023-11-01 2023-11-30, 2023-10-01 2023-10-31", // the costs end first, and each of their dates is a month
	} {
		name, period, _ := strings.Cut(request, " ")
		r := d.compute(kpi.Request{Name: name, Period: period, Compare: "previous"})
		if got := fmt.Sprintf("%s %s, %s %s", r.Range.From, r.Range.To, r.Compared.From, r.Compared.To); got != want {
			t.Errorf("%s is %s, want %s", request, got, want)
		}
	}
}

func TestTheFutureIsNotKnown(t *testing.T) {
	date := func(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) }
	d := folder{
		"staff.csv":   fmt.Sprintf("hired,gone\n2020-01-15,\n2020-01-20,%s\n%s,\n", date(40), date(400)),
		"reckon.yaml": "kpis: {hires: {from: staff, value: count(*), time: hired}, heads: {from: staff, value: count(*), open: {from: hired, until: gone}}}",
	}.open(t)
	if got := d.compute(kpi.Request{Name: "hires", Period: "ytd"}).Range.To; got != date(0) {
		t.Errorf("ytd ends on %s, want today", got)
	}
	for _, c := range []struct{ from, to, want string }{{"", "", "2"}, {date(-3), date(90), "2"}, {date(2), date(90), "-"}} {
		if got := printed(d.compute(kpi.Request{Name: "heads", From: c.from, To: c.to}).Total); got != c.want {
			t.Errorf("the headcount from %s to %s is %s, want %s", c.from, c.to, got, c.want)
		}
	}
}
