package kpi

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// The columns that a request can add to a KPI's own.
const (
	periodColumn     = "period"
	targetColumn     = "target"
	attainmentColumn = "attainment"
	previousColumn   = "previous"
	changeColumn     = "change"
)

// A question is a request with its names and dates resolved.
type question struct {
	*definition
	snapshot *store.Snapshot
	inquiry  *store.Inquiry
	by       []plan.Output
	filters  plan.All
	grain    plan.Grain // or ""
	compare  string     // or ""
	columns  []string   // of the measures

	// Where a range applies.
	time    *plan.Field
	days    plan.Range
	data    plan.Range // from the dataset's first date to its last
	members *members   // of the target

	notices []string
}

func newQuestion(ctx context.Context, s *store.Snapshot, d *definition, r Request) (q *question, err error) {
	q = &question{definition: d, snapshot: s, inquiry: s.Inquire(), compare: r.Compare, columns: plan.Plan{Measures: d.measures}.Names()}
	if len(r.Params) > 0 {
		return nil, fmt.Errorf("%s takes no params. Slice it with period, by and filters.", d.Name)
	}
	if d.target != nil {
		q.columns = append(q.columns, targetColumn, attainmentColumn)
	}
	switch r.Compare {
	case "":
	case comparePrevious, compareYearAgo:
		q.columns = append(q.columns, previousColumn, changeColumn)
	default:
		return nil, fmt.Errorf("compare is %s or %s, not %.40q.", comparePrevious, compareYearAgo, r.Compare)
	}
	taken := slices.Clone(q.columns)
	if r.Grain != "" {
		if q.grain, err = plan.ParseGrain(r.Grain); err != nil {
			return nil, err
		}
		taken = append(taken, periodColumn)
	}
	for i, name := range taken {
		if slices.ContainsFunc(taken[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return nil, d.Wrap("label", fmt.Errorf("Two columns of the result would be called %q. Give the KPI another label.", name))
		}
	}
	if r.By == nil {
		r.By = d.By
	}
	if q.by, err = d.scope.Columns(r.By, taken); err != nil {
		return nil, err
	}
	if q.filters, err = d.scope.Where(r.Filters); err != nil {
		return nil, err
	}
	if d.target != nil {
		if q.members, err = d.target.members(ctx, s); err != nil {
			return nil, d.Wrap("target", err)
		}
	}
	return q, q.settleRange(ctx, r)
}

func (q *question) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(q.notices, text) {
		q.notices = append(q.notices, text)
	}
}

// over returns the plan for the KPI's dataset with the filters and, if a range applies, these days.
func (q *question) over(days plan.Range) plan.Plan {
	p := plan.Plan{Dataset: q.scope.Dataset, Where: q.filters, Limit: maxGroups}
	if q.time != nil {
		p.Where = append(slices.Clip(p.Where), q.time.During(days))
	}
	return p
}

func (q *question) answer(ctx context.Context) (*Result, error) {
	rows, err := q.slice(ctx, q.by, q.grain)
	if err != nil {
		return nil, err
	}
	if len(q.by) == 0 && q.grain == "" {
		rows.Total = slices.Clone(rows.Rows[0])
	} else if rows.Total == nil {
		whole, err := q.slice(ctx, nil, "")
		if err != nil {
			return nil, err
		}
		rows.Total = whole.Rows[0]
	}
	if q.target != nil {
		q.noticeTarget()
		if err := q.noticeLacking(ctx); err != nil {
			return nil, err
		}
	}
	if rows.Truncated {
		q.notice("The result has more than %d rows and is cut, but total covers all. Narrow the range, filter, or use a longer grain.", len(rows.Rows))
	}
	rows.Notices = q.inquiry.Notices(q.notices, q.dated())

	result := &Result{Summary: q.summary(), Result: *rows, Fractions: slices.Clone(q.fractions)}
	for _, name := range q.columns[len(q.measures):] {
		if name == attainmentColumn || name == changeColumn || q.Format == "percent" {
			result.Fractions = append(result.Fractions, name)
		}
	}
	return result, nil
}

// dated returns the datasets whose time settings the answer depends on.
func (q *question) dated() table.Datasets {
	switch {
	case q.target != nil:
		return table.Datasets{q.scope.Dataset, q.target.scope.Dataset}
	case q.time != nil:
		return table.Datasets{q.scope.Dataset}
	default:
		return nil
	}
}
