package store

import (
	"context"

	"reckon/store/internal/bind"
	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// Run answers a plan. The plan's Limit applies in place of the row cap.
func (s *Snapshot) Run(ctx context.Context, p plan.Plan) (*table.Result, error) {
	if err := s.CheckJoins(ctx, p); err != nil {
		return nil, err
	}
	tree := bind.Plan(p)
	return s.answer(ctx, tree, func() (*table.Result, error) { return s.executor.Bound(ctx, p, tree) })
}

// RunMerge answers several plans as one result, up to the row cap. Its SQL gives all the rows.
func (s *Snapshot) RunMerge(ctx context.Context, m plan.Merge) (*table.Result, error) {
	for _, part := range m.Parts {
		if err := s.CheckJoins(ctx, part.Plan); err != nil {
			return nil, err
		}
	}
	merged := bind.Merge(m)
	return s.answer(ctx, merged.Query, func() (*table.Result, error) {
		merged.Cap(s.maxRows + 1) // the row past the cap tells that there are more
		return s.executor.Tree(ctx, merged.Query, s.maxRows)
	})
}

// SpellMerge returns the SQL of RunMerge's result, without running it.
func (s *Snapshot) SpellMerge(m plan.Merge) string {
	sql, _ := compile.Query(s.executor.Dialect, bind.Merge(m).Query) // each dialect can print any plan
	return sql
}

// answer runs a tree, and gives its result the tree's SQL and its notices.
func (s *Snapshot) answer(ctx context.Context, tree *rel.Query, run func() (*table.Result, error)) (*table.Result, error) {
	sql, err := compile.Query(s.executor.Dialect, tree)
	if err != nil {
		return nil, err
	}
	result, err := run()
	if err != nil {
		return nil, s.advisor.Explain(sql, err)
	}
	result.Columns = (&rel.Source{Query: tree}).ColumnNames()
	result.SQL, result.Notices = sql, doubt.Notices(s.advisor.Review(ctx, tree))
	return result, nil
}
