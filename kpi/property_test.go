package kpi_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"reckon/kpi"
)

// A world is random sales and targets, from which the right figures are worked out day by day.
type world struct {
	sales   []sale
	months  int                    // in the period that one target is for
	dated   bool                   // each period has its own target
	targets map[string]map[int]int // by shop and then by the number of the period, which is 0 unless dated
}

type sale struct {
	at     time.Time
	shop   string
	amount int
}

var (
	firstDay = time.Date(2023, 11, 1, 0, 0, 0, 0, time.UTC) // the days from here hold a new year and a leap day
	areas    = map[string]string{"a": "east", "b": "east", "c": "west", "d": "west", "idle": "north"}
)

const worldDays = 300

func randomDay(r *rand.Rand) time.Time { return firstDay.AddDate(0, 0, r.IntN(worldDays)) }

func newWorld(r *rand.Rand) *world {
	w := &world{months: []int{1, 3, 12}[r.IntN(3)], dated: r.IntN(2) == 0, targets: map[string]map[int]int{}}
	timed := r.IntN(2)
	for range 20 + r.IntN(80) {
		at := randomDay(r).Add(time.Duration(timed*[]int{0, 86399, r.IntN(86400)}[r.IntN(3)]) * time.Second)
		w.sales = append(w.sales, sale{at, string(rune('a' + r.IntN(4))), r.IntN(1000) - 100})
	}
	for _, shop := range []string{"a", "b", "c"} { // d has no target
		w.setTargets(shop, r)
	}
	return w
}

func (w *world) setTargets(shop string, r *rand.Rand) {
	w.targets[shop] = map[int]int{}
	for day := range worldDays {
		w.targets[shop][w.period(firstDay.AddDate(0, 0, day))] = 1 + r.IntN(5000)
	}
}

func (w *world) period(day time.Time) int {
	if !w.dated {
		return 0
	}
	return (12*day.Year() + int(day.Month()) - 1) / w.months
}

func (w *world) open(t *testing.T) data {
	var sales, shops, goals strings.Builder
	for _, s := range w.sales {
		fmt.Fprintf(&sales, "%s,%s,%d\n", strings.TrimSuffix(s.at.Format(time.DateTime), " 00:00:00"), s.shop, s.amount)
	}
	for shop, area := range areas {
		fmt.Fprintf(&shops, "%s,%s\n", shop, area)
	}
	for shop, targets := range w.targets {
		for period, amount := range targets {
			start := time.Date(0, time.Month(period*w.months+1), 1, 0, 0, 0, 0, time.UTC)
			if !w.dated {
				start = firstDay
			}
			fmt.Fprintf(&goals, "%s,%s,%d\n", shop, start.Format(time.DateOnly), amount)
		}
	}
	return folder{
		"sales.csv": "at,shop,amount\n" + sales.String(),
		"shops.csv": "shop,area\n" + shops.String(),
		"goals.csv": "shop,start,goal\n" + goals.String(),
		"reckon.yaml": fmt.Sprintf(`
tables:
  sales: {joins: {shop: shops.shop}}
  goals: {joins: {shop: shops.shop}, time: %s}
kpis:
  k: {from: sales, value: sum(amount), target: {column: goals.goal, per: %s}}
`, map[bool]string{true: "start", false: "none"}[w.dated], map[int]string{1: "month", 3: "quarter", 12: "year"}[w.months]),
	}.open(t)
}

// figures adds up, one day at a time, the sales and the targets of the shops and days that count.
func (w *world) figures(from, to time.Time, counts func(shop string, day time.Time) bool) (actual, target float64) {
	for day := from; !day.After(to); day = day.AddDate(0, 0, 1) {
		for _, s := range w.sales {
			if s.at.Truncate(24*time.Hour).Equal(day) && counts(s.shop, day) {
				actual += float64(s.amount)
			}
		}
		daysInMonth := time.Date(day.Year(), day.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
		for shop, targets := range w.targets {
			if counts(shop, day) {
				target += float64(targets[w.period(day)]) / float64(w.months*daysInMonth)
			}
		}
	}
	return actual, target
}

func label(day time.Time, grain string) string {
	switch grain {
	case "week":
		for day.Weekday() != time.Monday {
			day = day.AddDate(0, 0, -1)
		}
	case "month":
		return day.Format("2006-01")
	case "quarter":
		return fmt.Sprintf("%d-Q%d", day.Year(), (day.Month()-1)/3+1)
	case "year":
		return day.Format("2006")
	}
	return day.Format(time.DateOnly)
}

func request(from, to time.Time) kpi.Request {
	return kpi.Request{Name: "k", From: from.Format(time.DateOnly), To: to.Format(time.DateOnly)}
}

func eachWorld(t *testing.T, check func(t *testing.T, w *world, r *rand.Rand, from, to time.Time)) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			days := []time.Time{randomDay(r), randomDay(r)}
			slices.SortFunc(days, time.Time.Compare)
			check(t, newWorld(r), r, days[0], days[1].AddDate(0, 0, 1))
		})
	}
}

func TestEverySliceAgreesWithCountingByDay(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world, _ *rand.Rand, from, to time.Time) {
		d := w.open(t)
		wantActual, wantTarget := w.figures(from, to, func(string, time.Time) bool { return true })
		for _, grain := range []string{"", "week", "month", "quarter", "year"} {
			for _, by := range [][]string{{}, {"shop"}, {"shops.area"}} {
				r := request(from, to)
				r.Grain, r.By = grain, by
				result := d.compute(r)
				var sumActual, sumTarget float64
				for _, row := range result.Rows {
					keys, measures := row[:len(row)-3], row[len(row)-3:]
					actual, target := w.figures(from, to, func(shop string, day time.Time) bool {
						inGroup := len(by) == 0 || slices.Contains([]string{shop, areas[shop]}, keys[len(keys)-1].String())
						return inGroup && (grain == "" || label(day, grain) == keys[0].String())
					})
					if !near(measures[0].Float(), actual) || !near(measures[1].Float(), target) || target > 0 && !near(measures[2].Float(), actual/target) {
						t.Fatalf("%+v gives %v, want %v of %v", r, row, actual, target)
					}
					sumActual, sumTarget = sumActual+actual, sumTarget+target
				}
				if !near(result.Total[0].Float(), wantActual) || !near(result.Total[1].Float(), wantTarget) || !near(sumActual, wantActual) ||
					!near(sumTarget, wantTarget) {
					t.Fatalf("%+v has the total %v and rows that add up to %v of %v, want %v of %v",
						r, result.Total, sumActual, sumTarget, wantActual, wantTarget)
				}
			}
		}
	})
}

func TestSplittingARangeSplitsItsFigures(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world, r *rand.Rand, from, to time.Time) {
		d := w.open(t)
		whole := d.compute(request(from, to)).Total
		for range 5 {
			last := from.AddDate(0, 0, r.IntN(int(to.Sub(from).Hours()/24)))
			a, b := d.compute(request(from, last)).Total, d.compute(request(last.AddDate(0, 0, 1), to)).Total
			if a[0].Int()+b[0].Int() != whole[0].Int() || !near(a[1].Float()+b[1].Float(), whole[1].Float()) {
				t.Fatalf("after %v: %v and %v do not add up to %v", last, a, b, whole)
			}
		}
	})
}

func TestAMemberWithNoRowsChangesOnlyTheTarget(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world, r *rand.Rand, from, to time.Time) {
		asked := request(from, to)
		asked.By = []string{"shop"}
		before := w.open(t).compute(asked)
		w.setTargets("idle", r)
		after := w.open(t).compute(asked)

		_, added := w.figures(from, to, func(shop string, _ time.Time) bool { return shop == "idle" })
		if after.Total[0] != before.Total[0] || !near(after.Total[1].Float(), before.Total[1].Float()+added) {
			t.Errorf("the total went from %v to %v, want only %v more target", before.Total, after.Total, added)
		}
		idle := fmt.Sprintf("idle 0 %.6g 0", added)
		others := slices.DeleteFunc(strings.Split(printed(after.Rows...), "; "), func(row string) bool { return row == idle })
		if len(after.Rows) != len(before.Rows)+1 || strings.Join(others, "; ") != printed(before.Rows...) {
			t.Errorf("the rows went from %s to %s", printed(before.Rows...), printed(after.Rows...))
		}
	})
}

func TestEachPeriodIsComparedWithTheOneBefore(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world, r *rand.Rand, _, _ time.Time) {
		asked := kpi.Request{Name: "k", Compare: "previous", Grain: []string{"week", "month", "quarter"}[r.IntN(3)], From: "2023-07-03", To: "2024-12-29"}
		if asked.Grain != "week" {
			asked.From, asked.To = "2023-07", "2024-12"
		}
		first := slices.MinFunc(w.sales, func(a, b sale) int { return a.at.Compare(b.at) }).at
		last := slices.MaxFunc(w.sales, func(a, b sale) int { return a.at.Compare(b.at) }).at
		rows := w.open(t).compute(asked).Rows
		for i, row := range rows[1:] {
			period, value, previous := rows[i][0].String(), rows[i][1], row[4]
			known := period >= label(first, asked.Grain) && period <= label(last, asked.Grain)
			if known && previous != value || !known && !previous.IsNull() {
				t.Fatalf("%v follows %v", row, rows[i])
			}
		}
	})
}
