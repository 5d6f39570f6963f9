package kpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// A ChangeRequest asks why a KPI moved.
type ChangeRequest struct {
	Name     string
	Period   string // as in Request
	From, To string
	Compare  string // previous, which is the default, or year_ago
	Filters  []plan.Filter
	By       []string // the columns to try, each alone. By default, the five that explain most
	Top      int      // how many members of each column to give; 5 by default
}

// An Explanation shares out a KPI's change among the members of each of some columns.
type Explanation struct {
	Summary
	Range, Compared             Span
	Value, Previous, Difference table.Value
	Format                      table.Format // of Value and Previous
	Drivers                     []Driver     // the one that explains most comes first
	Notices, Caveats            []string     // as in table.Result
	SQL                         []string     // the statements behind the drivers
}

// A Driver is one column's account of a change. The effects of its members and Rest add up to the difference.
type Driver struct {
	Column  string   `json:"column"`
	Members []Effect `json:"members"`
	Rest    float64  `json:"rest"`
}

// An Effect is one member's part in a change. For a ratio, it is the sum of Mix and Rate.
type Effect struct {
	Member   table.Value `json:"member"`
	Value    table.Value `json:"value"`
	Previous table.Value `json:"previous"`
	Effect   float64     `json:"effect"`
	Mix      *float64    `json:"mix,omitempty"`
	Rate     *float64    `json:"rate,omitempty"`
}

const (
	usualTop     = 5    // members of a driver
	usualDrivers = 5    // columns that are given unless the request names them
	mostMembers  = 1000 // of a column that is tried without being named
	maxDrivers   = 20   // that a request can name
)

// The measures of an explanation, beside the KPI's own.
const (
	numeratorColumn   = "the numerator"
	denominatorColumn = "the denominator"
	earlierSuffix     = " before"
)

// Explain answers the request.
func Explain(ctx context.Context, s *store.Snapshot, r ChangeRequest) (*Explanation, error) {
	switch {
	case r.Period+r.From+r.To == "":
		return nil, errors.New("Say which change to explain: give a period such as 2026-09 or latest_month, " +
			"or from and to.")
	case r.Top < 0 || r.Top > s.MaxRows():
		return nil, fmt.Errorf("top must be from 1 to %d.", s.MaxRows())
	case len(r.By) > maxDrivers:
		return nil, fmt.Errorf("by takes at most %d columns. Leave it out to have all of them tried.", maxDrivers)
	}
	q, err := newChangeQuestion(ctx, s, r)
	if err != nil {
		return nil, err
	}
	total, err := q.total(ctx)
	if err != nil {
		return nil, err
	}
	whole, change := q.whole(), q.changeOf(table.Value{}, total)
	if !change.now.value.IsNumber() || !change.before.value.IsNumber() {
		days := whole.days
		if change.now.value.IsNumber() {
			days = whole.earlier
		}
		return nil, fmt.Errorf("%s has no value for %s, so there is no change to explain. "+
			"Choose a period that the data covers, as it does the one compared with.", q.Name, days)
	}
	e := &Explanation{
		Summary: q.summary(), Range: *spanOf(whole.days), Compared: *spanOf(whole.earlier), Format: q.value().format,
		Value: change.now.value, Previous: change.before.value, Drivers: []Driver{},
		Difference: table.Real(change.now.value.Float() - change.before.value.Float()),
	}
	if err := q.noticeRange(ctx); err != nil {
		return nil, err
	}
	if err := q.addDrivers(ctx, e, r, change); err != nil {
		return nil, err
	}
	e.Notices, e.Caveats = q.inquiry.Notices(q.dated())
	return e, nil
}

// newChangeQuestion asks for the KPI's value alone, and for a ratio's two parts, over both ranges.
func newChangeQuestion(ctx context.Context, s *store.Snapshot, r ChangeRequest) (*question, error) {
	d, err := lookUp(ctx, s, r.Name)
	if err != nil {
		return nil, err
	}
	if d.SQL != "" {
		return nil, fmt.Errorf("%s is a fixed SELECT, so its change cannot be explained. "+
			"That takes a KPI with from and value.", d.Name)
	}
	value := d.value()
	d.target, d.measures = nil, d.measures[:1]
	switch {
	case value.AddsUp:
	case value.Numerator != nil:
		d.measures = append(d.measures, measure{Measure: *value.Numerator, name: numeratorColumn},
			measure{Measure: *value.Denominator, name: denominatorColumn})
	default:
		return nil, fmt.Errorf("%s %s, so its change cannot be shared out among members: "+
			"theirs would not add up to it. That takes a sum, a count, an average, or a ratio of sums and counts. "+
			"To see each member's own change, use by and compare on the KPI.",
			d.Name, whyNotShared(value))
	}
	q, err := newQuestion(ctx, s, d, Request{
		Period: r.Period, From: r.From, To: r.To,
		Compare: cmp.Or(r.Compare, comparePrevious), Filters: r.Filters, By: []string{},
	})
	if err != nil {
		return nil, err
	}
	for _, m := range d.measures[1:] {
		q.compared = append(q.compared, m.named(m.name+earlierSuffix))
		q.columns = append(q.columns, column{name: m.name + earlierSuffix})
	}
	return q, nil
}

func whyNotShared(value measure) string {
	if value.Obstacle != "" {
		return "has " + value.Obstacle + " in it"
	}
	return "is neither a sum nor one ratio of sums"
}

// changeOf reads the measures of a row of the question.
func (q *question) changeOf(member table.Value, measures []table.Value) change {
	names := q.columnNames()
	of := func(name string) table.Value {
		if at := slices.Index(names, name); at >= 0 {
			return measures[at]
		}
		return table.Value{}
	}
	with := func(value table.Value, suffix string) figures {
		return figures{value, of(numeratorColumn + suffix).Float(), of(denominatorColumn + suffix).Float()}
	}
	return change{member: member, now: with(measures[0], ""), before: with(of(previousColumn), earlierSuffix)}
}
