package chart

import (
	"bytes"
	"flag"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"reckon/store/table"
)

var (
	update   = flag.Bool("update", false, "write docs/chart.png")
	pictures = flag.String("pictures", "", "write the gallery into this `folder`, to look at")
)

func mustCompose(t *testing.T, r *table.Result, spec Spec) *page {
	t.Helper()
	p, err := compose(r, spec, pictureFrame)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func mustDraw(t *testing.T, r *table.Result, spec Spec) Picture {
	t.Helper()
	picture, err := Draw(r, spec)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestChoiceOfColumns(t *testing.T) {
	tests := []struct {
		name   string
		result *table.Result
		spec   Spec
		want   string
	}{
		{"a label and a number", result("region,revenue", "N,1", "S,2"), Spec{}, "Revenue by region"},
		{"the number first", result("count(*),region", "1990,N", "2010,S"), Spec{}, "Count(*) by region"},
		{"long format", result("region,product,revenue", "N,a,1", "N,b,2", "S,a,3"), Spec{}, "Revenue by region and product"},
		{"time is x wherever it stands", result("region,month,revenue", "N,2026-01,1", "N,2026-02,2", "S,2026-01,3"), Spec{}, "Revenue by month and region"},
		{"two labels make the series", result("m,a,b,n", "2026-01,x,p,1", "2026-01,x,q,1", "2026-01,y,p,1", "2026-02,x,p,1"),
			Spec{Kind: Line}, "N by m, a and b"},
		{"wide format", result("month,cost,sales", "2026-01,4,9", "2026-02,5,7"), Spec{Kind: Line}, "Cost and sales by month"},
		{"a ratio beside amounts", result("region,revenue,target,attainment", "N,68572,40000,1.7", "S,9,30000,0"), Spec{}, "Revenue and target by region"},
		{"a year", result("sales,year", "2001,2024", "2050,2025"), Spec{Kind: Line}, "Sales by year"},
		{"a year under another name", result("season,n,goals", "2024,1000,1500", "2025,1100,1400"), Spec{}, "N and goals by season"},
		{"years as series", result("year,month,n", "2025,1,5", "2025,2,6", "2026,1,7"), Spec{Kind: Line}, "N by month and year"},
		{"an id is not y", result("worker_id,name,visits", "7,Ann,8", "9,Bo,6"), Spec{}, "Visits by name"},
		{"an id is x at need", result("visits,CustomerID", "8,7", "6,9"), Spec{}, "Visits by CustomerID"},
		{"a count of ids is y", result("region,count_order_id", "N,8", "S,6"), Spec{}, "Count order id by region"},
		{"no is not a number's name", result("question,yes,no", "a,8,4", "b,6,5"), Spec{}, "Yes and no by question"},
		{"a constant is not x", result("period,region,n", "2026-09,N,8", "2026-09,S,6"), Spec{Kind: Line}, "N by region"},
		{"a number that rows are grouped by", result("cylinders,origin,n", "4,EU,66", "4,US,72", "6,EU,4", "8,US,108"), Spec{}, "N by cylinders and origin"},
		{"only numbers", result("units,orders", "1,8", "2,6"), Spec{}, "Orders by units"},
		{"one row of numbers", result("cost,sales", "4,9"), Spec{}, "Cost and sales"},
		{"scatter", result("order_id,product,units,revenue", "1,a,2,58", "2,b,3,237"), Spec{Kind: Scatter}, "Revenue by units and product"},
		{"named, in any case", result("a,b,c", "1,2,3000", "4,5,6000"), Spec{X: "B", Y: []string{"C", "a", "A"}}, "C and a by b"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := mustCompose(t, test.result, test.spec).about; got != test.want {
				t.Errorf("drew %q, want %q", got, test.want)
			}
		})
	}
}

func TestMistakesNameTheWayOut(t *testing.T) {
	small := result("region,revenue", "N,1")
	numbered := func(i int) string { return fmt.Sprintf("name %d,%d", i, i) }
	for want, e := range map[string]example{
		`Unknown kind "pie"`:        {result: small, spec: Spec{Kind: "pie"}},
		`Did you mean "revenue"?`:   {result: small, spec: Spec{Y: []string{"revenu"}}},
		`Unknown column "x"`:        {result: small, spec: Spec{X: "x", Series: "region"}},
		`"region" is text`:          {result: small, spec: Spec{Y: []string{"region"}}},
		"no column of amounts":      {result: result("region,order_id", "N,1", "S,2")},
		"no room to name 900":       {result: generate("a,n", 900, numbered)},
		"a chart holds 50000":       {result: generate("a,n", 50_001, numbered)},
		"have 21 series, and 20 is": {result: generate("a,n", 21, numbered), spec: Spec{Kind: Line, Series: "a"}},
	} {
		if _, err := Draw(e.result, e.spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q in it", err, want)
		}
	}
}

func TestNotices(t *testing.T) {
	for want, r := range map[string]*table.Result{
		"shows revenue, and leaves out share": result("region,revenue,share", "N,900,0.9", "S,100,0.1"),
		"Several rows have the same region":   result("region,revenue", "N,1", "N,2"),
		"2 infinite values":                   result("a,n", "x,Inf", "y,-Inf", "z,1"),
		"1 row with no month":                 result("month,n", "2026-01,1", "2026-02,1", ",1"),
		`2 labels: "東京", "חיפה"`:              result("city,n", "東京,1", "Việt,2", "חיפה,3"),
		"too long":                            result("a,n", strings.Repeat("x", 200)+",1"),
		"no values":                           result("a,n", "x,"),
		"not spaced":                          result("day,n", "2001-01-01,1", "2001-01-02,1", "2026-01-01,1"),
	} {
		if got := mustDraw(t, r, Spec{}).Notices; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("notices = %q, want one with %q", got, want)
		}
	}
	if got := mustDraw(t, demoRevenue(t), Spec{}).Notices; got != nil {
		t.Errorf("a plain chart has notices: %q", got)
	}
}

func TestDatesAreInOrderAndSpacedByTime(t *testing.T) {
	for _, dates := range [][3]string{
		{"2026-09-01", "2026-09-02", "2026-09-05"},
		{"2026-09-01 10:00:00", "2026-09-01 11:00:00", "2026-09-01 14:00:00"},
		{"2026-09-01", "2026-09-01 06:00:00", "2026-09-02"},
		{"2026-09", "2026-10", "2027-01"},
		{"2026-Q3", "2026-Q4", "2027-Q3"},
		{"FY2026-Q4", "FY2027-Q1", "FY2027-Q4"},
		{"FY2026", "FY2027", "FY2030"},
		{"2026", "2027", "2030"},
		{"'2026", "'2027", "'2030"},
	} {
		for _, kind := range []Kind{Bar, Line, Scatter} {
			p := mustCompose(t, result("when,n", dates[2]+",3", dates[0]+",1", dates[1]+",2"), Spec{Kind: kind})
			s := p.series[0].points
			ratio := float64((p.along.at(s[2].x) - p.along.at(s[1].x)) / (p.along.at(s[1].x) - p.along.at(s[0].x)))
			if s[0].y != 1 || s[1].y != 2 || math.Abs(ratio-3) > 0.1 {
				t.Errorf("%s of %v: points %v; the second step is %.2f of the first, want 3", kind, dates, s, ratio)
			}
		}
	}
}

func TestCodesAndSubtotalsAreNotDates(t *testing.T) {
	for _, names := range [][]string{{"8001", "1010"}, {"2026-09", "Total"}, {"2026-09", "2026"}, {"2026-13", "2026-01"}, {"FY2026", "2025"}} {
		if got := mustCompose(t, result("a,n", "'"+names[0]+",1", "'"+names[1]+",2"), Spec{}).categories; !slices.Equal(got, names) {
			t.Errorf("categories = %q, want %q", got, names)
		}
	}
}

func TestMissingValuesBreakTheLine(t *testing.T) {
	// March is NULL for a; b has no row for February; nobody has one for June.
	p := mustCompose(t, result("month,s,n",
		"2026-01,a,1", "2026-02,a,2", "2026-03,a,", "2026-04,a,4", "2026-05,a,5", "2026-07,a,7",
		"2026-01,b,1", "2026-03,b,3", "2026-04,b,4"), Spec{Kind: Line})
	for i, want := range []string{"|12|45:7", "|1:34"} {
		var got strings.Builder
		for _, r := range runs(p.series[i].points, longestStep(p.places)) {
			got.WriteString(map[bool]string{true: "|", false: ":"}[r.from == nil])
			for _, at := range r.points {
				fmt.Fprint(&got, at.y)
			}
		}
		if got.String() != want {
			t.Errorf("series %d runs as %s, want %s", i, &got, want)
		}
	}
}

func TestRepeatedRowsAreAllDrawn(t *testing.T) {
	for _, kind := range []Kind{Bar, Line, Scatter} {
		got := mustCompose(t, result("day,n", "2026-01-01,1", "2026-01-01,2", "2026-01-02,4"), Spec{Kind: kind}).values()
		if !slices.Equal(got, []float64{1, 2, 4}) {
			t.Errorf("%s draws %v", kind, got)
		}
	}
}

func TestValueLabels(t *testing.T) {
	for _, test := range []struct {
		v, largest float64
		want       string
	}{
		{0, 1, "0"}, {100, 100, "100"}, {2.0 / 3, 1, "0.6667"}, {-1234.56, 2000, "−1,235"},
		{3_150_000, 9e6, "3,150,000"}, {3_150_000, 4e7, "3.15M"}, {2e9, 2e9, "2B"}, {1e-9, 1, "1e-09"},
	} {
		if got := formatValue(test.v, test.largest); got != test.want {
			t.Errorf("formatValue(%v, %v) = %q, want %q", test.v, test.largest, got, test.want)
		}
	}
}

// The bars of the real picture are measured in pixels.
func TestBarsStartAtZero(t *testing.T) {
	picture, err := png.Decode(bytes.NewReader(mustDraw(t, result("a,n", "x,1000", "y,800"), Spec{}).PNG))
	if err != nil {
		t.Fatal(err)
	}
	var heights []float64
	for x := range picture.Bounds().Dx() {
		height := 0.0
		for y := range picture.Bounds().Dy() {
			if color.NRGBAModel.Convert(picture.At(x, y)) == palette[0].NRGBA {
				height++
			}
		}
		if height > 0 && !slices.Contains(heights, height) {
			heights = append(heights, height)
		}
	}
	if len(heights) != 2 || math.Abs(heights[1]/heights[0]-0.8) > 0.01 {
		t.Errorf("bars are %v pixels high, want two as 10 to 8", heights)
	}
}

func TestTheChartInTheDocsIsCurrent(t *testing.T) {
	const path = "../../../docs/chart.png"
	drawn := mustDraw(t, demoRevenue(t), Spec{}).PNG
	if *update {
		if err := os.WriteFile(path, drawn, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, wantErr := png.Decode(bytes.NewReader(drawn))
	got, gotErr := png.Decode(bytes.NewReader(saved))
	if wantErr != nil || gotErr != nil {
		t.Fatal(wantErr, gotErr)
	}
	// Processors round the edges of shapes differently, so a few pixels may differ.
	differing := 0
	for y := 0; y < want.Bounds().Dy(); y += 2 {
		for x := 0; x < want.Bounds().Dx(); x += 2 {
			a, _, _, _ := want.At(x, y).RGBA()
			if b, _, _, _ := got.At(x, y).RGBA(); max(a, b)-min(a, b) > 0x4000 {
				differing++
			}
		}
	}
	if differing > 200 {
		t.Errorf("%d pixels differ from docs/chart.png; run this test with -update", differing)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, e := range gallery(b) {
		b.Run(e.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Draw(e.result, e.spec); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
