package chart

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"reckon/store/table"
)

// result reads a header and rows whose cells are split by commas.
// An empty cell is NULL, and an apostrophe makes what follows text.
func result(header string, rows ...string) *table.Result {
	r := &table.Result{Columns: strings.Split(header, ",")}
	for _, line := range rows {
		var row []table.Value
		for cell := range strings.SplitSeq(line, ",") {
			v := table.Text(strings.TrimPrefix(cell, "'"))
			if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
				v = table.Int(n)
			} else if f, err := strconv.ParseFloat(cell, 64); err == nil {
				v = table.Real(f)
			} else if cell == "" {
				v = table.Value{}
			}
			row = append(row, v)
		}
		r.Rows = append(r.Rows, row)
	}
	return r
}

func generate(header string, n int, row func(i int) string) *table.Result {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = row(i)
	}
	return result(header, rows...)
}

func demoOrders(t testing.TB) [][]string {
	t.Helper()
	content, err := os.ReadFile("../../../testdata/demo/orders.csv")
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records[1:]
}

// demoRevenue is the demo's revenue by month and region, ordered by both.
func demoRevenue(t testing.TB) *table.Result {
	sums := map[string]int{}
	for _, order := range demoOrders(t) {
		revenue, _ := strconv.Atoi(order[5])
		sums[order[1][:7]+","+order[2]] += revenue
	}
	return generate("month,region,revenue", 12, func(i int) string {
		group := fmt.Sprintf("2026-%02d,%s", 7+i/4, []string{"East", "North", "South", "West"}[i%4])
		return fmt.Sprint(group, ",", sums[group])
	})
}

// cohorts is a triangle, with the latest cohort first.
func cohorts() *table.Result {
	var rows []string
	for cohort := 6; cohort > 0; cohort-- {
		for age := range 7 - cohort {
			rows = append(rows, fmt.Sprintf("2026-%02d,%d,%d", cohort, age, 100/(1+age)))
		}
	}
	return result("cohort,age,active", rows...)
}

type example struct {
	name   string
	result *table.Result
	spec   Spec
}

// gallery holds results that are hard to lay out.
func gallery(t testing.TB) []example {
	orders := demoOrders(t)
	rawOrders := generate("order_id,date,region,product,units,revenue", len(orders), func(i int) string { return strings.Join(orders[i], ",") })
	wave := func(i int) int { return int(5000 + 3000*math.Sin(float64(i)/9) + 900*math.Sin(float64(i*i))) }
	after := func(layout string, step time.Duration) func(int) string {
		return func(i int) string {
			return fmt.Sprint(time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC).Add(time.Duration(i)*step).Format(layout), ",", wave(i))
		}
	}
	days := generate("day,visits", 200, after(time.DateOnly, 24*time.Hour))
	days.Truncated = true
	names := generate("customer,revenue", 200, func(i int) string { return fmt.Sprintf("Customer %d,%d", i, 90000/(i+3)) })
	manySeries := generate("month,store,sales", 168, func(i int) string {
		return fmt.Sprintf("2026-%02d,Store number %d,%d", 1+i%12, i/12, wave(i)/4+i/12*700)
	})
	return []example{
		{"demo", demoRevenue(t), Spec{}},
		{"demo-line", demoRevenue(t), Spec{Kind: Line, Title: "North led the quarter"}},
		{"targets", result("region,revenue,target,attainment",
			"North,68572,40000,1.7143", "South,35210,30000,1.17", "East,28400,35000,0.81", "West,31000,,"), Spec{}},
		{"long-labels", result("programme,change",
			"Maternal and newborn health outreach in the northern highlands,1250000",
			"Vaccination,-430000", "Água e saneamento – Việt Nam,88000.5", "Nutrition,0", "Unknown,",
			strings.Repeat("W", 400)+"end,-1200000"), Spec{Title: strings.Repeat("A long title that goes on ", 5)}},
		{"negatives", result("quarter,profit", "2026-Q3,-0.2", "2025-Q4,0.125", "2026-Q1,0.31", "2026-Q4,Inf", ",0.1"), Spec{}},
		{"one-bar", result("total", "163182"), Spec{}},
		{"one-point", result("month,revenue", "2026-09,48869"), Spec{Kind: Line}},
		{"no-rows", result("region,revenue"), Spec{}},
		{"days-line", days, Spec{Kind: Line}},
		{"days-bar", days, Spec{}},
		{"hours", generate("at,load", 60, after(time.DateTime, time.Hour)), Spec{Kind: Line}},
		{"gaps", result("month,a,b", "2026-01,5,3", "2026-02,6,", "2026-03,7,4", "2026-04,,5", "2026-05,6,4", "2026-08,9,6", "2026-09,8,7"), Spec{Kind: Line}},
		{"names-bar", names, Spec{}},
		{"names-line", names, Spec{Kind: Line}},
		{"weeks", generate("week,orders", 26, func(i int) string { return fmt.Sprintf("2026-W%02d,%d", i+1, wave(i)) }), Spec{Kind: Line}},
		{"mondays", generate("period,orders", 14, after(time.DateOnly, 7*24*time.Hour)), Spec{}},
		{"series-line", manySeries, Spec{Kind: Line}},
		{"series-bar", manySeries, Spec{}},
		{"scatter", rawOrders, Spec{Kind: Scatter, Series: "product"}},
		{"repeats", rawOrders, Spec{Kind: Line, Y: []string{"revenue"}}},
		{"histogram", generate("units,orders", 18, func(i int) string { return fmt.Sprint(1+i+i/9*2, ",", wave(i)/900) }), Spec{}},
		{"scripts", result("city,people", "東京,37400000", "Москва,12600000", "Αθήνα,3150000"), Spec{}},
		{"stacked", demoRevenue(t), Spec{Kind: Stacked}},
		{"stacked-losses", result("unit,goods,services", "A,500,-200", "B,-100,-300", "C,250,400"), Spec{Kind: Stacked}},
		{"steps", result("line,amount", "Sales,900", "Goods,-400", "Wages,-650", "Grants,80"), Spec{Kind: Waterfall}},
		{"bridge", result("step,margin", "August,0.412", "North,0.004", "South,-0.011", "Others,0.001", "September,0.406"),
			Spec{Kind: Waterfall, Rows: Bridge, Formats: map[string]table.Format{"margin": {Percent: true}}}},
		{"cohorts", cohorts(), Spec{Kind: Heatmap}},
		{"grid", result("unit,q1,q2,q3", "A,5,-2,7", "B,1,,3"), Spec{Kind: Heatmap}},
		{"marks", result("region,revenue,target", "North,68572,40000", "South,29210,30000", "East,8400,35000", "West,,9000"),
			Spec{Y: []string{"revenue"}, Target: "target", Formats: map[string]table.Format{"revenue": {Unit: "€"}, "target": {}}}},
		{"headline", result("revenue", "1"), Spec{Title: "Revenue", Scope: "September 2026", Headline: &Headline{
			Value: "€48,869", Change: "▼ 5.28% from €51,591", Mood: Bad, Target: "108.60% of the target of €45,000", Reached: 1.086,
		}}},
		{"extremes", result("a,b", "1e299,1e-200", "-1e299,3e-200", "1e308,0"), Spec{Kind: Scatter}},
	}
}
