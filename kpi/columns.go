package kpi

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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
	shareColumn      = "share"
	varianceColumn   = "variance"
	differenceColumn = "difference"
)

// A column is one of the result that is not a key.
type column struct {
	name    string
	format  table.Format
	formula plan.Expr // over other columns, or nil
}

func (q *question) columnNames() (names []string) {
	for _, c := range q.columns {
		names = append(names, c.name)
	}
	return names
}

// settleColumns lists the result's measures, with those that add asks for at the end.
func (q *question) settleColumns(add []string) error {
	adds := map[string]bool{}
	for _, name := range add {
		adds[keyword(name)] = true
		if !slices.Contains([]string{shareColumn, varianceColumn, differenceColumn}, keyword(name)) {
			return fmt.Errorf("add takes share, variance and difference, not %.40q.", name)
		}
	}
	switch {
	case adds[shareColumn] && !q.value().AddsUp:
		return fmt.Errorf("%s does not add up over members, as a ratio, an average or a distinct count does not. "+
			"So a member has no share of it.", q.Name)
	case adds[varianceColumn] && q.target == nil:
		return fmt.Errorf("variance is the value less the target, and %s has no target. "+
			"For the value less an earlier one, add difference.", q.Name)
	case adds[differenceColumn] && q.compare == "":
		return errors.New("difference is the value less the previous one, so it needs compare.")
	}

	for _, m := range q.measures {
		q.columns = append(q.columns, column{name: m.name, format: m.format})
	}
	own := q.value().format
	fraction, gap := table.Format{Percent: true, Better: own.Better}, own
	gap.Percent, gap.Points = false, own.Percent
	value, target, previous := plan.Ref(q.value().name), plan.Ref(targetColumn), plan.Ref(previousColumn)
	difference := plan.Arithmetic{Op: '-', Left: value, Right: previous}
	change := plan.Arithmetic{Op: '/', Left: difference, Right: plan.Abs{Of: previous}}
	addIf := func(wanted bool, name string, format table.Format, formula plan.Expr) {
		if wanted {
			q.columns = append(q.columns, column{name, format, formula})
		}
	}
	addIf(q.target != nil, targetColumn, own, nil)
	addIf(q.target != nil, attainmentColumn, fraction, plan.Arithmetic{Op: '/', Left: value, Right: target})
	addIf(q.compare != "", previousColumn, own, nil)
	addIf(q.compare != "", changeColumn, fraction, change)
	addIf(adds[shareColumn], shareColumn, table.Format{Percent: true}, plan.Share{Of: value})
	addIf(adds[varianceColumn], varianceColumn, gap, plan.Arithmetic{Op: '-', Left: value, Right: target})
	addIf(adds[differenceColumn], differenceColumn, gap, difference)
	return nil
}

// resultNames returns the names of all the columns of a view.
func (q *question) resultNames(v view) (names []string) {
	if v.grain != "" {
		names = append(names, periodColumn)
	}
	return slices.Concat(names, plan.Plan{Keys: v.keys(q.sources[0])}.Names(), q.columnNames())
}

// resolveSort returns the terms with the names that their columns have in the result.
func (q *question) resolveSort(terms []plan.Sort) ([]plan.Sort, error) {
	names, by := q.resultNames(view{grain: q.grain, split: true}), q.sources[0].by
	terms = slices.Clone(terms)
	for i, term := range terms {
		if direction := keyword(term.Direction); direction != "" && direction != "asc" && direction != "desc" {
			return nil, fmt.Errorf("A sort's direction is asc or desc, not %.40q.", term.Direction)
		}
		isNamed := func(name string) bool { return strings.EqualFold(name, term.Column) }
		if at := slices.IndexFunc(names, isNamed); at >= 0 {
			terms[i].Column = names[at]
			continue
		}
		fields, err := q.sources.shared(term.Column)
		at := slices.IndexFunc(by, func(key plan.Output) bool {
			return err == nil && fields[0].Equal(key.Expr.(plan.Field))
		})
		switch {
		case at >= 0:
			terms[i].Column = by[at].Name
		case strings.EqualFold(term.Column, q.Name):
			terms[i].Column = q.value().name
		default:
			unknown := &table.UnknownError{Kind: "result column", Name: term.Column, Choices: names}
			return nil, fmt.Errorf("sort takes columns of the result. %w", unknown)
		}
	}
	return terms, nil
}
