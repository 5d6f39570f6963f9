package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/config"
	"reckon/store/internal/compile"
	"reckon/store/plan"
	"reckon/store/table"
)

// Run answers a plan. The plan's Limit applies in place of the row cap.
func (s *Snapshot) Run(ctx context.Context, p plan.Plan) (*table.Result, error) {
	if err := s.CheckJoins(ctx, p); err != nil {
		return nil, err
	}
	read := table.Datasets{p.Dataset}
	for _, path := range p.Paths() {
		if joined := path[len(path)-1].To; !slices.Contains(read, joined) {
			read = append(read, joined)
		}
	}
	sql := compile.Plan(s.dialect, p)
	result, err := s.answer(ctx, p)
	if err != nil {
		return nil, err
	}
	result.SQL, result.Notices = sql, s.review(ctx, sql, read)
	return result, nil
}

// SpellMerge returns one SELECT that gives the numbers of a result that was merged from several plans.
func (s *Snapshot) SpellMerge(m plan.Merge) string { return compile.Merge(s.dialect, m) }

// answer gives a plan's rows, Truncated and Matched, by the engine's shortcut or else as SQL.
func (s *Snapshot) answer(ctx context.Context, p plan.Plan) (*table.Result, error) {
	limit := p.Limit
	p.Limit++ // the row past the limit tells that there are more
	result, err := s.engine.Shortcut(ctx, p)
	if result == nil && err == nil {
		result, err = s.answerInSQL(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	if len(result.Rows) > limit {
		result.Rows, result.Truncated = result.Rows[:limit], true
	}
	return result, nil
}

func (s *Snapshot) answerInSQL(ctx context.Context, p plan.Plan) (*table.Result, error) {
	rows, err := s.collect(ctx, compile.Plan(s.dialect, p), p.Limit)
	if err != nil || !p.CountMatched {
		return rows, err
	}
	matched, err := s.collect(ctx, compile.Matched(s.dialect, p), 1)
	if err != nil {
		return nil, err
	}
	rows.Matched = matched.Rows[0][0].Int()
	return rows, nil
}

func (s *Snapshot) collect(ctx context.Context, sql string, limit int) (*table.Result, error) {
	st, rows := Statement{SQL: sql}, &collector{limit: limit}
	checked, err := s.guard(st)
	if err != nil {
		return nil, err
	}
	if err := s.engine.Select(ctx, checked, nil, rows); err != nil && !errors.Is(err, errEnough) {
		return nil, s.explain(st, err)
	}
	return &rows.result, nil
}

// CheckJoins returns an error unless each join that the plan follows is many-to-one.
func (s *Snapshot) CheckJoins(ctx context.Context, p plan.Plan) error {
	for _, path := range p.Paths() {
		if err := s.checkKey(ctx, path[len(path)-1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) checkKey(ctx context.Context, hop plan.Hop) error {
	repeated, known := s.keys.Load(hop.Key)
	if !known {
		key := plan.Field{Column: hop.Key}
		most, err := s.answer(ctx, commonest(hop.To, key, 1))
		if err != nil {
			return err
		}
		if repeated = (table.Value{}); len(most.Rows) > 0 && most.Rows[0][1].Int() > 1 {
			repeated = most.Rows[0][0]
		}
		s.keys.Store(hop.Key, repeated)
	}
	if value := repeated.(table.Value); !value.IsNull() {
		return fmt.Errorf("The join to %s.%s needs a unique key, but %.60q is there more than once, so rows would be counted twice. Remove the repeat from %[1]s, or join on another column.",
			hop.To.Name, hop.Key.Name, value.String())
	}
	return nil
}

// commonest asks for a column's most common values, each with its number of rows.
func commonest(d *table.Dataset, f plan.Field, limit int) plan.Plan {
	return plan.Plan{
		Dataset:  d,
		Where:    plan.All{plan.IsNull{Of: f, Not: true}},
		Keys:     []plan.Output{{Name: "value", Expr: f}},
		Measures: []plan.Output{{Name: "rows", Expr: plan.Aggregate{Func: plan.Count}}},
		Sort:     []plan.Order{{Output: 1, Descending: true}},
		Limit:    limit,
	}
}

// joinProblems reports the declared joins whose key is not unique. A table of
// targets may repeat its key for each period, so that is left to its KPI.
func (s *Snapshot) joinProblems(ctx context.Context) []table.Problem {
	var problems []table.Problem
	for _, d := range s.datasets {
		t := s.config.Table(d.Name)
		for _, path := range (plan.Scope{Datasets: s.datasets, Dataset: d}).Paths() {
			hop := path[0]
			holdsTargets := hop.To.Time != "" && slices.ContainsFunc(s.config.KPIs, func(k config.KPI) bool {
				return k.Target != nil && strings.HasPrefix(strings.ToLower(k.Target.Column), hop.To.Name+".")
			})
			if len(path) > 1 || len(t.Joins) == 0 || holdsTargets || hop.To.Rows < 0 {
				continue
			}
			if err := s.checkKey(ctx, hop); err != nil {
				problems = append(problems, table.Problem{File: t.File, Reason: t.Wrap("joins."+hop.From.Name, err).Error()})
			}
		}
	}
	return problems
}
