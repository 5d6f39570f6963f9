package figure

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// The months sell 10, 20 and 30, and the shops 20, 25 and 15. The costs are 24 in all, so the margin is 60%.
var files = fstest.MapFS{
	"sales.csv": {Data: []byte("date,shop,amount,cost\n2026-01-01,A,10,5\n2026-02-10,A,10,2\n2026-02-11,B,10,6\n" +
		"2026-03-10,B,15,5\n2026-03-31,C,15,6\n")},
	"cash.csv": {Data: []byte("date,bank,balance\n2026-01-31,X,1\n2026-01-31,Y,2\n2026-02-28,X,4\n2026-02-28,Y,8\n")},
	"reckon.yaml": {Data: []byte(`kpis:
  sold: {from: sales, value: sum(amount), by: [shop], unit: "€"}
  margin: {from: sales, value: sum(amount - cost) / sum(amount), by: [shop], format: percent}
  held: {from: cash, value: sum(balance), by: [bank], over_time: last}`)},
}

// withSnapshot calls use with a snapshot of the files, whose results are cut at maxRows.
func withSnapshot(t *testing.T, maxRows int, use func(context.Context, *store.Snapshot)) {
	t.Helper()
	data, err := store.OpenFS(files, store.Options{MaxRows: maxRows})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		use(ctx, s)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func texts(row []Cell) string {
	var all []string
	for _, c := range row {
		all = append(all, c.Text())
	}
	return strings.Join(all, " | ")
}

func TestTheLastRowIsATotalOnlyIfAllRowsAddUpToIt(t *testing.T) {
	for _, maxRows := range []int{2, 200} {
		withSnapshot(t, maxRows, func(ctx context.Context, s *store.Snapshot) {
			for name, want := range map[string]string{"sold": "Total | €60", "margin": "Overall | 60.00%"} {
				f, _, err := Compute(ctx, s, kpi.Request{Name: name}, chart.Spec{})
				if got := texts(f.Table.Total); err != nil || got != want {
					t.Errorf("%s in %d rows ends in %q, want %q (%v)", name, maxRows, got, want, err)
				}
			}
		})
	}
}

func TestOnlyWhatAddsUpIsPutEndToEnd(t *testing.T) {
	withMargin := kpi.Request{Name: "sold", Also: []string{"margin"}, Grain: "month"}
	balances := kpi.Request{Name: "held", Grain: "month"}
	shares := kpi.Request{Name: "sold", Grain: "month", Add: []string{"share"}}
	tests := []struct {
		name    string
		request kpi.Request
		how     chart.Spec
		refused bool
	}{
		{"steps of a sum", withMargin, chart.Spec{Kind: chart.Waterfall}, false},
		{"steps of a ratio", kpi.Request{Name: "margin"}, chart.Spec{Kind: chart.Waterfall}, true},
		{"steps of a ratio beside a sum", withMargin, chart.Spec{Kind: chart.Waterfall, Y: []string{"Margin"}}, true},
		{"a stack of a ratio beside a sum", withMargin, chart.Spec{Kind: chart.Stacked, Y: []string{"margin"}}, true},
		{"a stack of shares in each month", shares, chart.Spec{Kind: chart.Stacked, Y: []string{"share"}}, false},
		{"a stack of balances in each month", balances, chart.Spec{Kind: chart.Stacked}, false},
		{"a stack of balances for each bank", balances, chart.Spec{Kind: chart.Stacked, X: "bank"}, true},
		{"a stack with a colour for each month", balances, chart.Spec{Kind: chart.Stacked, Series: "period"}, true},
		{"steps of balances", balances, chart.Spec{Kind: chart.Waterfall}, true},
	}
	for _, maxRows := range []int{2, 200} {
		withSnapshot(t, maxRows, func(ctx context.Context, s *store.Snapshot) {
			for _, test := range tests {
				_, _, err := Compute(ctx, s, test.request, test.how)
				if (err != nil) != test.refused || err != nil && !strings.Contains(err.Error(), "do not add up") {
					t.Errorf("%s, in %d rows: %v", test.name, maxRows, err)
				}
			}
		})
	}
}

func TestWhatTheChartOfAKPIShows(t *testing.T) {
	tests := []struct {
		name    string
		request kpi.Request
		how     chart.Spec
		want    string
	}{
		{"March is a step, though it equals January and February",
			kpi.Request{Name: "sold", By: []string{}, Grain: "month"}, chart.Spec{Kind: chart.Waterfall}, "Total: €60"},
		{"y replaces the headline of one row",
			kpi.Request{Name: "sold", By: []string{}, Also: []string{"margin"}}, chart.Spec{Kind: chart.Bar, Y: []string{"margin"}}, "60.00%"},
	}
	withSnapshot(t, 200, func(ctx context.Context, s *store.Snapshot) {
		for _, test := range tests {
			f, _, err := Compute(ctx, s, test.request, test.how)
			if err != nil {
				t.Fatal(err)
			}
			picture, err := f.SVG(800)
			if err != nil || !f.HasChart() || !strings.Contains(picture.SVG, "<title>"+test.want+"</title>") {
				t.Errorf("%s: no mark says %q in %s (%v)", test.name, test.want, picture.SVG, err)
			}
		}
	})
}

func TestSentences(t *testing.T) {
	withSnapshot(t, 200, func(ctx context.Context, s *store.Snapshot) {
		for name, want := range map[string]string{
			"sold":   "Sold came to €20 in February 2026, up 100.00% from €10 in January 2026.",
			"margin": "Margin came to 60.00% in February 2026, up 10.00 pt from 50.00% in January 2026.",
		} {
			f, _, err := Compute(ctx, s, kpi.Request{Name: name, Period: "2026-02", Compare: "previous"}, chart.Spec{})
			if err != nil {
				t.Fatal(err)
			}
			if got := f.Headline.Sentence(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}

func TestADriverLeadsFromTheEarlierValueToTheNewOne(t *testing.T) {
	withSnapshot(t, 200, func(ctx context.Context, s *store.Snapshot) {
		why, err := kpi.Explain(ctx, s, kpi.ChangeRequest{Name: "sold", Period: "2026-03", By: []string{"shop"}, Top: 2})
		if err != nil {
			t.Fatal(err)
		}
		const steps = "[[February 2026 20] [C 15] [A -10] [All others 5] [March 2026 30]]"
		if got := fmt.Sprint(OfDriver(s, why, 0, nil).Data.Rows); got != steps {
			t.Errorf("got %s, want %s", got, steps)
		}
		const movers = "By shop, C raised it most (+€15), and A lowered it most (-€10)."
		if got := Movers(s, why, why.Drivers[0]); got != movers {
			t.Errorf("got %q, want %q", got, movers)
		}
	})
}

func TestDays(t *testing.T) {
	for want, span := range map[string]kpi.Span{
		"February 2024":            {From: "2024-02-01", To: "2024-02-29"},
		"1 to 28 February 2024":    {From: "2024-02-01", To: "2024-02-28"},
		"3 March 2026":             {From: "2026-03-03", To: "2026-03-03"},
		"July to September 2026":   {From: "2026-07-01", To: "2026-09-30"},
		"July 2025 to June 2026":   {From: "2025-07-01", To: "2026-06-30"},
		"30 March to 5 April 2026": {From: "2026-03-30", To: "2026-04-05"},
		"2 May 2025 to 1 May 2026": {From: "2025-05-02", To: "2026-05-01"},
	} {
		if got := Days(&span); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScope(t *testing.T) {
	shops := plan.Filter{Column: "shop", Op: "in", Values: []table.Value{table.Text("A"), table.Text(" ")}}
	for want, r := range map[string]kpi.Request{
		"March 2026 · Shop is A or (blank)":                  {Filters: []plan.Filter{shops}},
		"March 2026 · Each value is for the year to date":    {Window: "year_to_date"},
		"March 2026 · Each value is for the quarter to date": {Window: "Quarter to date"},
		"March 2026 · Each value is for the month to date":   {Window: "MTD"},
		"March 2026 · Each value is for a rolling 12 months": {Window: "12 months"},
		"March 2026, each week against the one before":       {Grain: "week", Compare: "previous"},
	} {
		if got := scopeOf(r, &kpi.Span{From: "2026-03-01", To: "2026-03-31"}, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
