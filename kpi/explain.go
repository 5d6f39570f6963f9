package kpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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
)

// Explain answers the request.
func Explain(ctx context.Context, s *store.Snapshot, r ChangeRequest) (*Explanation, error) {
	switch {
	case r.Period+r.From+r.To == "":
		return nil, errors.New("Say which change to explain: give a period such as 2026-09 or latest_month, or from and to.")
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
		return nil, fmt.Errorf("%s has no value for %s, so there is no change to explain. Choose a period that the data covers, "+
			"as it does the one compared with.", q.Name, days)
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
		return nil, fmt.Errorf("%s is a fixed SELECT, so its change cannot be explained. That takes a KPI with from and value.", d.Name)
	}
	value := d.value()
	d.target, d.measures = nil, d.measures[:1]
	switch {
	case value.AddsUp:
	case value.Numerator != nil:
		d.measures = append(d.measures, measure{Measure: *value.Numerator, name: numeratorColumn}, measure{Measure: *value.Denominator, name: denominatorColumn})
	default:
		return nil, fmt.Errorf("%s %s, so its change cannot be shared out among members: theirs would not add up to it. "+
			"That takes a sum, a count, an average, or a ratio of sums and counts. To see each member's own change, use by and compare on the KPI.",
			d.Name, whyNotShared(value))
	}
	q, err := newQuestion(ctx, s, d, Request{
		Period: r.Period, From: r.From, To: r.To, Compare: cmp.Or(r.Compare, comparePrevious), Filters: r.Filters, By: []string{},
	})
	if err != nil {
		return nil, err
	}
	for _, m := range d.measures[1:] {
		q.compared = append(q.compared, m.named(m.name+" before"))
		q.columns = append(q.columns, column{name: m.name + " before"})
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
	return change{
		member: member,
		now:    figures{measures[0], of(numeratorColumn).Float(), of(denominatorColumn).Float()},
		before: figures{of(previousColumn), of(numeratorColumn + " before").Float(), of(denominatorColumn + " before").Float()},
	}
}

// An account is one column's, with all of its members.
type account struct {
	column  string
	merge   plan.Merge
	sql     string
	effects []Effect // the largest first
	score   float64
}

// addDrivers tries each column, and adds those that explain most.
func (q *question) addDrivers(ctx context.Context, e *Explanation, r ChangeRequest, whole change) (err error) {
	columns, given := slices.Compact(slices.Clone(r.By)), len(r.By)
	if given == 0 {
		given = usualDrivers
		if columns, err = q.columnsToTry(ctx); err != nil {
			return err
		}
	}
	if len(columns) == 0 {
		q.notice("%s has no text column with 2 to %d values to share the change out by.\nName a column in by.", q.Name, mostMembers)
	}
	var accounts []account
	for _, column := range columns {
		a, err := q.accountOf(ctx, column, whole)
		if err != nil {
			return err
		}
		// A column that only renames another's members, as a manager does a region, explains nothing more.
		if slices.ContainsFunc(accounts, a.repeats) {
			a.score = -1
		}
		if len(a.effects) > 1 || len(r.By) > 0 { // a filter may have left it one member
			accounts = append(accounts, a)
		}
	}
	slices.SortStableFunc(accounts, func(a, b account) int { return cmp.Compare(b.score, a.score) })
	for _, a := range accounts[:min(len(accounts), given)] {
		q.inquiry.ReviewMerge(ctx, a.merge)
		e.Drivers, e.SQL = append(e.Drivers, a.driver(cmp.Or(r.Top, usualTop), e.Difference.Float())), append(e.SQL, a.sql)
	}
	return nil
}

// columnsToTry returns the text columns that the KPI can be split by, and that have neither one value nor very many.
func (q *question) columnsToTry(ctx context.Context) (columns []string, err error) {
	names, first := q.splits(ctx, q.snapshot), q.sources[0]
	counts := plan.Plan{Dataset: first.Dataset, Limit: 1}
	for _, name := range names {
		f, _ := first.Field(name) // splits gave it
		counts.Measures = append(counts.Measures, plan.Output{Name: name, Expr: plan.Aggregate{Func: plan.CountDistinct, Of: f}})
	}
	if names == nil {
		return nil, nil
	}
	found, err := q.inquiry.Fact(ctx, counts)
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		if values := found[0][i].Int(); values >= 2 && values <= mostMembers {
			columns = append(columns, name)
		}
	}
	return columns, nil
}

func (q *question) accountOf(ctx context.Context, column string, whole change) (a account, err error) {
	if err := q.splitBy([]string{column}); err != nil {
		return a, err
	}
	a.column = column
	if a.merge, err = q.merge(view{periods: []period{q.whole()}, split: true, limit: maxGroups}); err != nil {
		return a, err
	}
	found, err := q.inquiry.LookMerge(ctx, a.merge)
	if err != nil {
		return a, err
	}
	if found.Truncated {
		return a, fmt.Errorf("%q has more than %d values in these periods, which is too many to share a change among. Filter, or choose another column.", column, maxGroups)
	}
	var members []change
	for _, row := range found.Rows {
		members = append(members, q.changeOf(row[0], row[1:]))
	}
	a.sql = found.SQL
	a.effects, a.score = shareOut(whole, members, q.value().AddsUp)
	return a, nil
}

func (a account) repeats(other account) bool {
	return slices.EqualFunc(a.effects, other.effects, func(x, y Effect) bool { return x.Value == y.Value && x.Previous == y.Previous })
}

func (a account) driver(top int, difference float64) Driver {
	d := Driver{Column: a.column, Members: append([]Effect{}, a.effects[:min(len(a.effects), top)]...), Rest: difference}
	size := 0.0
	for _, member := range d.Members {
		d.Rest -= member.Effect
		size += math.Abs(member.Effect) + math.Abs(member.Value.Float())
	}
	if len(d.Members) == len(a.effects) && math.Abs(d.Rest) < 1e-12*size { // only what the arithmetic has rounded away
		d.Rest = 0
	}
	return d
}
