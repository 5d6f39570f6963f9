package kpi

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"reckon/store/plan"
)

// An account is how one column shares out a change among all of its members.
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
		columns, err = q.columnsToTry(ctx)
		if err != nil {
			return err
		}
	}
	if len(columns) == 0 {
		q.notice("%s has no text column with 2 to %d values to share the change out by.\nName a column in by.",
			q.Name, mostMembers)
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
		e.Drivers = append(e.Drivers, a.driver(cmp.Or(r.Top, usualTop), e.Difference.Float()))
		e.SQL = append(e.SQL, a.sql)
	}
	return nil
}

// columnsToTry returns the text columns that the KPI can be split by, and that have neither one value nor very many.
func (q *question) columnsToTry(ctx context.Context) (columns []string, err error) {
	names, first := q.splits(ctx, q.snapshot), q.sources[0]
	counts := plan.Plan{Dataset: first.Dataset, Limit: 1}
	for _, name := range names {
		f, _ := first.Field(name) // splits gave it
		counts.Measures = append(counts.Measures,
			plan.Output{Name: name, Expr: plan.Aggregate{Func: plan.CountDistinct, Of: f}})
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
	a.merge, err = q.merge(view{periods: []period{q.whole()}, split: true, limit: maxGroups})
	if err != nil {
		return a, err
	}
	found, err := q.inquiry.LookMerge(ctx, a.merge)
	if err != nil {
		return a, err
	}
	if found.Truncated {
		return a, fmt.Errorf("%q has more than %d values in these periods, which is too many to share a change "+
			"among. Filter, or choose another column.", column, maxGroups)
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
	return slices.EqualFunc(a.effects, other.effects, func(x, y Effect) bool {
		return x.Value == y.Value && x.Previous == y.Previous
	})
}

func (a account) driver(top int, difference float64) Driver {
	d := Driver{Column: a.column, Members: append([]Effect{}, a.effects[:min(len(a.effects), top)]...),
		Rest: difference}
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
