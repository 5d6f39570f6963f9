package chart

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"reckon/store/table"
)

// spans returns each bar as "base to tip".
func spans(p *page) (all []string) {
	for _, s := range p.series {
		for _, bar := range s.points {
			all = append(all, fmt.Sprint(bar.base, " to ", bar.tip()))
		}
	}
	return all
}

func TestWhereBarsStartAndEnd(t *testing.T) {
	cut := result("step,n", "a,5", "b,-2")
	cut.Truncated = true
	for _, test := range []struct {
		name   string
		result *table.Result
		spec   Spec
		want   string
	}{
		{"losses stack apart from gains", result("x,a,b,c", "one,5,-2,3"), Spec{Kind: Stacked}, "0 to 5, 0 to -2, 5 to 8"},
		{"steps get their total", result("step,n", "a,5", "b,-2"), Spec{Kind: Waterfall}, "0 to 5, 5 to 3, 0 to 3"},
		{"a total is not counted twice", result("step,n", "a,5", "b,-2", "net,3"), Spec{Kind: Waterfall}, "0 to 5, 5 to 3, 0 to 3"},
		{"a step may equal the sum so far", result("step,n", "a,1", "b,2", "c,3"), Spec{Kind: Waterfall, Rows: OnlySteps}, "0 to 1, 1 to 3, 3 to 6, 0 to 6"},
		{"a cut result has no total", cut, Spec{Kind: Waterfall}, "0 to 5, 5 to 3"},
		{"a bridge ends at its last row", result("step,n", "from,5", "to,5"), Spec{Kind: Waterfall, Rows: Bridge}, "0 to 5, 0 to 5"},
	} {
		if got := strings.Join(spans(mustCompose(t, test.result, test.spec)), ", "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestHeatmapRowsAndColumns(t *testing.T) {
	for want, r := range map[string]*table.Result{
		"[2026-01 2026-02] by [0 2 10]": result("cohort,age,n", "2026-02,0,4", "2026-01,10,1", "2026-01,2,3", "2026-01,0,5"),
		"[N S] by [2026-01 2026-02]":    result("month,region,n", "2026-02,N,4", "2026-01,S,1", "2026-01,N,3"),
		"[a b] by [M0 M1]":              result("cohort,m0,m1", "a,9,4", "b,8,"),
	} {
		p := mustCompose(t, r, Spec{Kind: Heatmap})
		var rows []string
		for _, s := range p.series {
			rows = append(rows, s.name)
		}
		if got := fmt.Sprint(rows, " by ", p.categories); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := Draw(result("a,b,n", "x,y,1", "x,y,2"), Spec{Kind: Heatmap}); err == nil {
		t.Error("two rows were drawn in one cell")
	}
}

func TestAxesHaveTheUnitAndReachTheTarget(t *testing.T) {
	for _, test := range []struct {
		format table.Format
		row    string
		want   []string
	}{
		{table.Format{Percent: true}, "N,0.4,0.6", []string{"0%", "60%", "40.00%", "Target"}},
		{table.Format{Unit: "€"}, "N,-4000,2000", []string{"−€4,000", "€2,000"}},
		{table.Format{Unit: "kg"}, "N,45,60", []string{"60 kg", "45"}},
	} {
		spec := Spec{Y: []string{"n"}, Target: "goal", Formats: map[string]table.Format{"n": test.format, "goal": test.format}}
		texts := proofread(t, mustCompose(t, result("region,n,goal", test.row), spec))
		for _, want := range test.want {
			if !slices.Contains(texts, want) {
				t.Errorf("%q lacks %q", texts, want)
			}
		}
	}
}

func TestSVGHasAnyTextAsText(t *testing.T) {
	const name = `東京 <b>&"`
	picture, err := DrawSVG(result("city,people", name+",37400000", "Oslo,700000"), Spec{}, 360)
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Texts []string `xml:"text"`
		Hints []string `xml:"g>title"`
	}
	if err := xml.Unmarshal([]byte(picture.SVG), &svg); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(svg.Texts, name) || !slices.Equal(svg.Hints, []string{name + ": 37,400,000", "Oslo: 700,000"}) {
		t.Errorf("got %+v", svg)
	}
}
