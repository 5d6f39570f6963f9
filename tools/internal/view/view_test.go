package view

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/kpi"
	"reckon/store"
)

// draw draws a KPI of 25 shops, of which s25 sells 25, s24 sells 24, and so on. Only s25 has a town.
func draw(t *testing.T, r kpi.Request) (d Drawing) {
	t.Helper()
	rows := []byte("date,shop,town,amount\n2026-01-31,s25,Leith,25\n")
	for n := 1; n < 25; n++ {
		rows = fmt.Appendf(rows, "2026-01-01,s%d,,%d\n", n, n)
	}
	data, err := store.OpenFS(fstest.MapFS{
		"sales.csv": {Data: rows},
		"reckon.yaml": {Data: []byte(`kpis:
  sold: {from: sales, value: sum(amount), by: [shop]}
  fixed: {sql: SELECT sum(amount) AS n FROM sales}`)},
	}, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(ctx context.Context, s *store.Snapshot) (err error) {
		d, err = Draw(ctx, s, r, 600)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheFilterThatEachMemberStandsFor(t *testing.T) {
	const noTown, leith = `{"column":"town","op":"is_null"}`, `{"column":"town","op":"eq","value":"Leith"}`
	for _, test := range []struct {
		name    string
		request kpi.Request
		want    string
	}{
		{"an empty member is NULL", kpi.Request{By: []string{"town"}}, "[[" + noTown + "],[" + leith + "]]"},
		{"a column may be named twice", kpi.Request{By: []string{"town", "Town"}}, "[[" + noTown + "],[" + leith + "]]"},
		{"two paths to one column give none", kpi.Request{By: []string{"town", "sales.town"}}, "[[null],[null]]"},
		{"the others are no member", kpi.Request{Top: 1}, `[[{"column":"shop","op":"eq","value":"s25"}],[null]]`},
		{"nor is a period", kpi.Request{Grain: "month", By: []string{}}, "[[null]]"},
	} {
		test.request.Name = "sold"
		if got, err := json.Marshal(draw(t, test.request).Members); err != nil || string(got) != test.want {
			t.Errorf("%s: got %s, want %s (%v)", test.name, got, test.want, err)
		}
	}
}

func TestTheChartHasTheFirstMembersAndTheTableAll(t *testing.T) {
	html := draw(t, kpi.Request{Name: "sold"}).HTML
	bars, rows := strings.Count(html, `class="mark"`), strings.Count(html, `<td class="short">s`)
	if bars != 20 || rows != 25 || !strings.Contains(html, `<span class="value">325</span>`) {
		t.Errorf("got %d bars and %d rows, want 20 and 25 under the total 325:\n%s", bars, rows, html)
	}
}

func TestASQLKPIIsOnlyATable(t *testing.T) {
	d := draw(t, kpi.Request{Name: "fixed"})
	if !d.Fixed || strings.Contains(d.HTML, "<svg") || !strings.Contains(d.HTML, ">325</td>") {
		t.Errorf("got %+v", d)
	}
}
