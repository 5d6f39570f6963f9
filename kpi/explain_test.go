package kpi_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"reckon/kpi"
	"reckon/store"
)

func (d data) explain(r kpi.ChangeRequest) (e *kpi.Explanation) {
	d.t.Helper()
	err := d.View(d.t.Context(), func(ctx context.Context, s *store.Snapshot) (err error) {
		e, err = kpi.Explain(ctx, s, r)
		return err
	})
	if err != nil {
		d.t.Fatalf("%+v: %v", r, err)
	}
	return e
}

// In January the ratio is 40/200 and in February 90/200, so its mean is 0.325.
func TestMixAndRate(t *testing.T) {
	rows := "day,who,n,d\n2026-01-01,both,10,100\n2026-01-31,gone,30,100\n2026-02-01,both,30,150\n2026-02-02,new,40,50\n2026-02-28,odd,20,0\n"
	for value, scale := range map[string]float64{"sum(n) / sum(d)": 1, "100 * sum(n) / nullif(sum(d), 0)": 100, "1 - sum(n) / sum(d)": -1,
		"-(a / b) / 2": -0.5} {
		d := folder{"t.csv": rows,
			"reckon.yaml": fmt.Sprintf("kpis: {k: {from: t, value: %q}, a: {from: t, value: sum(n), time: day}, b: {from: t, value: sum(d)}}", value)}.open(t)
		driver := d.explain(kpi.ChangeRequest{Name: "k", Period: "2026-02"}).Drivers[0]
		var got []string
		for _, m := range driver.Members {
			text := fmt.Sprintf("%s %.6g", m.Member, m.Effect/scale)
			if m.Mix != nil {
				text += fmt.Sprintf(" = %.6g + %.6g", *m.Mix/scale, *m.Rate/scale+0)
			}
			got = append(got, text)
		}
		want := "new 0.11875 = 0.11875 + 0; odd 0.1; both 0.01875 = -0.04375 + 0.0625; gone 0.0125 = 0.0125 + 0"
		if strings.Join(got, "; ") != want || driver.Rest != 0 {
			t.Errorf("%s: got %q and the rest %v\nwant %s", value, got, driver.Rest, want)
		}
	}
}

// One member of one column loses most of its amounts, among noise. That column is to come first, whatever its number of members.
func TestThePlantedCauseComesFirst(t *testing.T) {
	sizes := []int{2, 5, 12, 40}
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		cause := int(seed) % len(sizes)
		var rows strings.Builder
		for i := range 8000 {
			amount, month := 80+r.IntN(40), 1+i%2
			for column, size := range sizes {
				member := r.IntN(size)
				if column == cause && member == 0 && month == 2 {
					amount /= 4
				}
				fmt.Fprintf(&rows, "m%d,", member)
			}
			fmt.Fprintf(&rows, "2026-%02d-%02d,%d\n", month, 1+r.IntN(28), amount)
		}
		d := folder{
			"t.csv":       "c0,c1,c2,c3,day,amount\n" + rows.String(),
			"reckon.yaml": "kpis: {k: {from: t, value: avg(amount)}}",
		}.open(t)
		best := d.explain(kpi.ChangeRequest{Name: "k", Period: "2026-02"}).Drivers[0]
		if best.Column != fmt.Sprint("c", cause) || best.Members[0].Member.String() != "m0" {
			t.Errorf("seed %d: the cause is m0 of c%d, but %s of %s comes first", seed, cause, best.Members[0].Member, best.Column)
		}
	}
}
