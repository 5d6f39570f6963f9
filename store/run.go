package store

import (
	"context"
	"errors"
	"slices"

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

// answer gives a plan's rows, Truncated, Matched and Total, by the engine's shortcut or else as SQL.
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
	if p.WithTotal && result.Total == nil {
		whole, err := s.answer(ctx, plan.Plan{Dataset: p.Dataset, Where: p.Where, Measures: p.Measures, Limit: 1})
		if err != nil {
			return nil, err
		}
		result.Total = whole.Rows[0]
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
