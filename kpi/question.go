package kpi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

const (
	comparePrevious = "previous"
	compareYearAgo  = "year_ago"
)

// A question is a request with its names and dates resolved.
type question struct {
	*definition
	snapshot *store.Snapshot
	inquiry  *store.Inquiry
	calendar plan.Calendar
	sources  sources

	grain   plan.Grain // or ""
	window  *window    // or nil
	compare string     // or ""
	// compared are the measures as they are computed for the earlier range, under other names.
	compared []measure
	columns  []column // after the keys

	ranged        bool // a range applies
	days          plan.Range
	toDate        plan.Grain // of a range that was asked for as ytd, qtd or mtd
	periods       []period   // of the rows
	hasAllPeriods bool       // the range does not have too many
	members       *members   // of the target
}

// newQuestion resolves all of a request but its sort and top.
func newQuestion(ctx context.Context, s *store.Snapshot, d *definition, r Request) (q *question, err error) {
	q = &question{definition: d, snapshot: s, inquiry: s.Inquire(), compare: r.Compare}
	if len(r.Params) > 0 {
		return nil, fmt.Errorf("%s takes no params. Slice it with period, by and filters.", d.Name)
	}
	if err := d.addKPIs(ctx, s, r.Also); err != nil {
		return nil, err
	}
	q.sources = newSources(s, d.measures)
	q.calendar = q.sources[0].Calendar
	switch r.Compare {
	case "":
	case comparePrevious, compareYearAgo:
		q.compared = []measure{d.value().named(previousColumn)}
	default:
		return nil, fmt.Errorf("compare is %s or %s, not %.40q.", comparePrevious, compareYearAgo, r.Compare)
	}
	if r.Grain != "" {
		q.grain, err = plan.ParseGrain(r.Grain)
		if err != nil {
			return nil, err
		}
	}
	q.window, err = readWindow(r.Window, q.calendar)
	if err != nil {
		return nil, err
	}
	if err := q.settleColumns(r.Add); err != nil {
		return nil, err
	}
	if r.By == nil {
		r.By = d.By
	}
	if err := q.splitBy(r.By); err != nil {
		return nil, err
	}
	if err := q.sources.filterBy(r.Filters); err != nil {
		return nil, err
	}
	if d.target != nil {
		q.members, err = d.target.members(ctx, s)
		if err != nil {
			return nil, d.Wrap("target", err)
		}
	}
	return q, q.settleRange(ctx, r)
}

func (m measure) named(name string) measure {
	m.name = name
	return m
}

func (q *question) splitBy(names []string) error {
	taken := q.columnNames()
	if q.grain != "" {
		taken = append(taken, periodColumn)
	}
	for i, name := range taken {
		if slices.ContainsFunc(taken[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return q.Wrap("label", fmt.Errorf("Two columns of the result would be called %q. "+
				"Give the KPI another label.", name))
		}
	}
	return q.sources.splitBy(names, taken)
}

// notice adds one. The format has the fact on its first line, and on a second what to do, which a report leaves out.
func (q *question) notice(format string, args ...any) {
	const mark = "\x00" // which no stored text holds
	fact, remedy, _ := strings.Cut(fmt.Sprintf(strings.Replace(format, "\n", mark, 1), args...), mark)
	q.inquiry.Remark(strings.TrimSpace(fact+" "+remedy), fact)
}

func (q *question) answer(ctx context.Context, r Request) (*Result, error) {
	rows, err := q.rows(ctx, r)
	if err != nil {
		return nil, err
	}
	if len(q.sources[0].by) == 0 && q.grain == "" {
		rows.Total = slices.Clone(rows.Rows[0])
	} else if rows.Total == nil {
		rows.Total, err = q.total(ctx)
		if err != nil {
			return nil, err
		}
	}
	if err := q.noticeRange(ctx); err != nil {
		return nil, err
	}
	if q.target != nil {
		if err := q.noticeTarget(ctx); err != nil {
			return nil, err
		}
	}
	if rows.Truncated {
		q.notice("The result has more than %d rows and is cut, but total covers all.\n"+
			"Narrow the range, filter, use top, or use a longer grain.", len(rows.Rows))
	}
	rows.Notices, rows.Caveats = q.inquiry.Notices(q.dated())

	result := &Result{Summary: q.summary(), Result: *rows, Formats: map[string]table.Format{}}
	for _, c := range q.columns {
		result.Formats[c.name] = c.format
		if c.format.Percent || c.format.Points {
			result.Fractions = append(result.Fractions, c.name)
		}
	}
	if whole := q.whole(); q.ranged {
		result.Range = spanOf(q.days)
		if q.window != nil {
			result.Window = spanOf(whole.days)
		}
		if q.compare != "" {
			result.Compared = spanOf(whole.earlier)
		}
	}
	return result, nil
}

// rows computes the KPI for each period and member.
func (q *question) rows(ctx context.Context, r Request) (*table.Result, error) {
	v := view{grain: q.grain, periods: q.periods, split: true}
	var err error
	v.sort, err = q.resolveSort(r.Sort)
	if err != nil {
		return nil, err
	}
	if r.Top != 0 {
		v.top, err = q.topMembers(ctx, r.Top, v.sort)
		if err != nil {
			return nil, err
		}
	}
	if !q.hasAllPeriods && len(v.sort) > 0 {
		return nil, fmt.Errorf("The range has more than %d %ss, which is too many to sort. "+
			"Narrow it, or use a longer grain.", maxPeriods, q.grain)
	}
	rows, err := q.run(ctx, v)
	switch {
	case err != nil || q.hasAllPeriods:
	case !rows.Truncated:
		err = fmt.Errorf("The range has more %ss than the %d rows that a result can hold, "+
			"and none of the first has data. Start the range later, or use a longer grain.",
			q.grain, q.snapshot.MaxRows())
	default:
		q.notice("The range has more than %d %ss, so only those up to %s were worked out.",
			maxPeriods, q.grain, q.periods[len(q.periods)-1].label)
	}
	return rows, err
}

func (q *question) total(ctx context.Context) ([]table.Value, error) {
	whole, err := q.run(ctx, view{periods: []period{q.whole()}})
	if err != nil {
		return nil, err
	}
	return whole.Rows[0], nil
}

// topMembers ranks the members over the whole range, and returns the first n. The list is not nil.
func (q *question) topMembers(ctx context.Context, n int, sort []plan.Sort) ([][]table.Value, error) {
	keys := len(q.sources[0].by)
	switch {
	case n < 0 || n > q.snapshot.MaxRows():
		return nil, fmt.Errorf("top must be from 1 to %d.", q.snapshot.MaxRows())
	case keys == 0:
		return nil, errors.New("top keeps the first members, so it needs by. For the highest periods, use sort.")
	}
	ranking, err := q.run(ctx, view{periods: []period{q.whole()}, split: true, sort: sort, limit: n, unchecked: true})
	if err != nil {
		return nil, err
	}
	top := [][]table.Value{}
	for _, row := range ranking.Rows {
		top = append(top, row[:keys])
	}
	return top, nil
}

// dated returns the datasets whose time settings the answer depends on.
func (q *question) dated() (datasets table.Datasets) {
	for _, src := range q.sources {
		if src.time != nil || q.target != nil {
			datasets = append(datasets, src.Dataset)
		}
	}
	if q.target != nil {
		datasets = append(datasets, q.target.scope.Dataset)
	}
	return datasets
}
