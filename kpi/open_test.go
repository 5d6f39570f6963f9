package kpi_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/table"
)

// A folder is the content of files, by name.
type folder map[string]string

func (f folder) with(name, content string) folder {
	changed := folder{name: content}
	for other, text := range f {
		if other != name {
			changed[other] = text
		}
	}
	return changed
}

// data is an open folder.
type data struct {
	*store.Store
	t *testing.T
}

func (f folder) open(t *testing.T) data {
	t.Helper()
	files := fstest.MapFS{}
	for name, content := range f {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	opened, err := store.OpenFS(files, store.Options{MaxRows: 5000})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(opened.Close)
	return data{opened, t}
}

// try computes a KPI, and checks that the SQL that comes with it gives the same numbers.
func (d data) try(r kpi.Request) (result *kpi.Result, err error) {
	d.t.Helper()
	err = d.View(d.t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		result, err = kpi.Compute(ctx, s, r)
		if err != nil {
			return err
		}
		again, err := s.Select(ctx, store.Statement{SQL: result.SQL})
		if err != nil {
			d.t.Fatalf("%+v: its SQL fails: %v\n%s", r, err, result.SQL)
		}
		checkSameNumbers(d.t, result, again)
		return nil
	})
	return result, err
}

func (d data) compute(r kpi.Request) *kpi.Result {
	d.t.Helper()
	result, err := d.try(r)
	if err != nil {
		d.t.Fatalf("%+v: %v", r, err)
	}
	return result
}

func (d data) problems() (reasons []string) {
	d.t.Helper()
	err := d.View(d.t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		_, problems := kpi.List(ctx, s)
		for _, p := range append(problems, s.Problems(ctx)...) {
			reasons = append(reasons, p.Reason)
		}
		return nil
	})
	if err != nil {
		d.t.Fatal(err)
	}
	return reasons
}

// checkSameNumbers wants the SQL to give the result's rows, in their order.
func checkSameNumbers(t *testing.T, result *kpi.Result, again *table.Result) {
	t.Helper()
	if !slices.Equal(result.Columns, again.Columns) {
		t.Fatalf("columns are %q, but those of the SQL %q", result.Columns, again.Columns)
	}
	if !slices.EqualFunc(result.Rows, again.Rows, slices.Equal) {
		t.Fatalf("the rows are %v, but those of the SQL %v\n%s", result.Rows, again.Rows, result.SQL)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

// printed writes rows as "North 100 0.5; South - -", with six digits and a dash for NULL.
func printed(rows ...[]table.Value) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, v := range row {
			switch {
			case v.IsNull():
				cells = append(cells, "-")
			case v.IsNumber():
				cells = append(cells, fmt.Sprintf("%.6g", v.Float()))
			default:
				cells = append(cells, v.String())
			}
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "; ")
}

// An example is a request, as the JSON of get_kpi, and what it must give.
type example struct {
	name, request       string
	rows, total         string
	notice, noticeNever string
	fails               string
}

func (f folder) check(t *testing.T, examples []example) {
	t.Helper()
	opened := f.open(t)
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			var r kpi.Request
			if err := json.Unmarshal([]byte(e.request), &r); err != nil {
				t.Fatal(err)
			}
			result, err := data{opened.Store, t}.try(r)
			if err != nil || e.fails != "" {
				if err == nil || e.fails == "" || !strings.Contains(err.Error(), e.fails) {
					t.Fatalf("want the error %q, got %v", e.fails, err)
				}
				return
			}
			if got := printed(result.Rows...); got != e.rows {
				t.Errorf("rows\n got %s\nwant %s", got, e.rows)
			}
			if got := printed(result.Total); e.total != "" && got != e.total {
				t.Errorf("total is %s, want %s", got, e.total)
			}
			notices := strings.Join(result.Notices, "\n")
			if !strings.Contains(notices, e.notice) || e.noticeNever != "" && strings.Contains(notices, e.noticeNever) {
				t.Errorf("want a notice with %q and none with %q, got %q", e.notice, e.noticeNever, result.Notices)
			}
		})
	}
}
