package profile_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

const trips = `id,town,fare,day
1,Lyon,5,2026-01-03
2,Évry,7.5,2026-01-01
3,Lyon,,2026-01-02
4,,5,2026-01-05
5,East Lyon,12,2026-01-04
`

// view calls check with a snapshot of the trips.
func view(t *testing.T, check func(ctx context.Context, s *store.Snapshot, trips *table.Dataset) error) {
	t.Helper()
	data, err := store.OpenFS(fstest.MapFS{"trips.csv": {Data: []byte(trips)}}, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	err = data.View(t.Context(), func(ctx context.Context, s *store.Snapshot) error { return check(ctx, s, s.Datasets()[0]) })
	if err != nil {
		t.Fatal(err)
	}
}

func TestProfile(t *testing.T) {
	view(t, func(ctx context.Context, s *store.Snapshot, d *table.Dataset) error {
		p, err := s.Profile(ctx, d, []*table.Column{&d.Columns[1], &d.Columns[2], &d.Columns[3]})
		if err != nil {
			return err
		}
		for i, want := range []string{
			"1 empty, 3 distinct, from  to , [{Lyon 2} {East Lyon 1} {Évry 1}]",
			"1 empty, 3 distinct, from 5 to 12, [{5 2} {7.5 1} {12 1}]",
			"0 empty, 5 distinct, from 2026-01-01 to 2026-01-05, []", // no date repeats, so the range says enough
		} {
			c := p.Columns[i]
			if got := fmt.Sprintf("%d empty, %d distinct, from %v to %v, %v", c.Nulls, c.Distinct, c.Min, c.Max, c.Top); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
		if got := fmt.Sprint(p.Rows, p.Sample); got != "5 [[Lyon 5 2026-01-03] [Évry 7.5 2026-01-01] [Lyon  2026-01-02]]" {
			t.Errorf("the rows and the sample are %s", got)
		}
		return nil
	})
}

func TestFind(t *testing.T) {
	view(t, func(ctx context.Context, s *store.Snapshot, _ *table.Dataset) error {
		for text, want := range map[string]string{
			"lyon":       "[{trips town Lyon 2} {trips town East Lyon 1}]",
			"EVRY":       "[{trips town Évry 1}]",
			"5":          "[{trips fare 5 2} {trips id 5 1}]",
			"2026-01-04": "[{trips day 2026-01-04 1}]",
			"Paris":      "[]",
		} {
			matches, _, err := s.Find(ctx, text, s.Datasets(), 10)
			if got := fmt.Sprint(matches); err != nil || got != want {
				t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
			}
		}
		return nil
	})
}

func TestAKeyMustNotRepeat(t *testing.T) {
	view(t, func(ctx context.Context, s *store.Snapshot, d *table.Dataset) error {
		joinOn := func(key *table.Column) error {
			field := plan.Field{Via: plan.Path{{From: key, To: d, Key: key}}, Column: key}
			return s.CheckJoins(ctx, plan.Plan{Dataset: d, Keys: []plan.Output{{Expr: field}}})
		}
		if err := joinOn(&d.Columns[1]); err == nil || !strings.Contains(err.Error(), "Lyon") {
			t.Errorf("a join on the town gave %v", err)
		}
		return joinOn(&d.Columns[0])
	})
}
