package review

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store"
	"reckon/tools/internal/report"
)

var files = fstest.MapFS{
	"sales.csv": {Data: []byte("date,shop,amount\n2024-06-01,A,1\n2026-02-10,A,10\n2026-02-11,B,10\n2026-03-31,B,25\n")},
	"staff.csv": {Data: []byte("team,pay\nX,5\nX,6\nY,7\n")},
	"reckon.yaml": {Data: []byte(`kpis:
  sold: {from: sales, value: sum(amount), by: [shop]}
  refund: {from: sales, value: avg(amount), where: amount < 0}
  wages: {from: staff, value: sum(pay), by: [team]}
  shops: {sql: SELECT DISTINCT shop FROM sales}`)},
}

func build(t *testing.T, o Options) (r report.Report) {
	t.Helper()
	data, err := store.OpenFS(files, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(ctx context.Context, s *store.Snapshot) (err error) {
		r, _, err = Build(ctx, s, o)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheFiguresOfEachKindOfKPI(t *testing.T) {
	for _, test := range []struct{ name, kpi, period, want string }{
		{"a sum has all parts", "sold", "", "Sold by month; Sold by shop; Change in sold, by shop"},
		{"a day has a trend of days", "sold", "2026-02-11", "Sold by day; Sold by shop; Change in sold, by shop"},
		{"a period before the data has nothing to show", "sold", "2020", ""},
		{"nor has a KPI with no value", "refund", "", ""},
		{"a KPI with no dates has only its breakdown", "wages", "", "Wages by team"},
		{"a sql KPI is its table", "shops", "", "Shops"},
	} {
		var titles []string
		for _, f := range build(t, Options{KPIs: []string{test.kpi}, Period: test.period}).Sections[0].Figures {
			titles = append(titles, f.Title)
		}
		if got := strings.Join(titles, "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestTheLatestMonthHasAFindingAndThirteenMonthsOfTrend(t *testing.T) {
	r := build(t, Options{KPIs: []string{"sold"}})
	const finding = "Sold came to 25 in March 2026, up 25.00% from 20 in February 2026. " +
		"By shop, B raised it most (+15), and A lowered it most (-10)."
	if got := r.Sections[0].Finding; got != finding || r.Subtitle != "March 2026, against February 2026" {
		t.Errorf("got %q under %q, want %q", got, r.Subtitle, finding)
	}
	trend := r.Sections[0].Figures[0]
	if total := trend.Table.Total[1].Text(); trend.Scope != "March 2025 to March 2026" || total != "45" {
		t.Errorf("the trend covers %s, with a total of %s", trend.Scope, total)
	}
}
