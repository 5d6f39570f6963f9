package store

import (
	"context"
	"slices"

	"reckon/store/internal/bind"
	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// Run answers a plan. The plan's Limit applies in place of the row cap.
func (s *Snapshot) Run(ctx context.Context, p plan.Plan) (*table.Result, error) {
	inquiry := s.Inquire()
	result, err := inquiry.Run(ctx, p)
	if err != nil {
		return nil, err
	}
	result.Notices = inquiry.Notices(nil, nil)
	return result, nil
}

// An Inquiry answers one question with several plans. It gathers their doubts, so that each fault gives one notice.
// Its results have no notices of their own. It is not safe for concurrent use.
type Inquiry struct {
	snapshot *Snapshot
	doubts   []doubt.Doubt
	isSplit  bool // it has run a plan with groups
}

// Inquire starts an inquiry.
func (s *Snapshot) Inquire() *Inquiry { return &Inquiry{snapshot: s} }

// Notices returns those of the whole answer: its doubts, and then the caller's remarks.
// dated are the datasets whose time settings decide its periods.
func (q *Inquiry) Notices(remarks []string, dated table.Datasets) []string {
	return q.snapshot.JoinNotices(slices.Concat(doubt.Notices(doubt.OnResult(q.doubts)), remarks), dated)
}

// Look runs a plan whose numbers are no part of the answer, and so gathers no doubts.
func (q *Inquiry) Look(ctx context.Context, p plan.Plan) (*table.Result, error) {
	result, _, err := q.runPlan(ctx, p)
	return result, err
}

// Run runs a plan. The plan's Limit applies in place of the row cap.
func (q *Inquiry) Run(ctx context.Context, p plan.Plan) (*table.Result, error) {
	result, tree, err := q.runPlan(ctx, p)
	if err != nil {
		return nil, err
	}
	// The rules see the order and the limit that were asked for, not what breaks ties or caps the rows.
	if len(p.Sort) > 0 {
		tree.OrderBy = tree.OrderBy[:min(len(p.Sort), len(tree.OrderBy))]
	}
	if len(p.Sort) == 0 || !result.Truncated || p.Limit >= q.snapshot.maxRows {
		tree.Limit = nil
	}
	q.review(ctx, tree)
	if slices.ContainsFunc(p.Keys, goesByCalendar) {
		q.doubts = append(q.doubts, q.snapshot.config.SavedCalendar()...)
	}
	if p.WithTotal {
		q.review(ctx, bind.Plan(plan.Plan{Dataset: p.Dataset, Where: p.Where, Measures: p.Measures}))
	}
	return result, nil
}

func goesByCalendar(key plan.Output) bool {
	b, isPeriod := key.Expr.(plan.Bucket)
	return isPeriod && b.Grain != plan.Day && b.Grain != plan.Month
}

// review gathers the doubts about a tree. Those that only the total of a split result has say so.
func (q *Inquiry) review(ctx context.Context, tree *rel.Query) {
	for _, d := range q.snapshot.advisor.Review(ctx, tree) {
		isNew := !slices.ContainsFunc(q.doubts, func(known doubt.Doubt) bool { return known.Fault == d.Fault })
		if q.isSplit && len(tree.GroupBy) == 0 && d.Fault != "" && isNew {
			d.Fact = "In the total: " + d.Fact
		}
		q.doubts = append(q.doubts, d)
	}
	q.isSplit = q.isSplit || len(tree.GroupBy) > 0
}

func (q *Inquiry) runPlan(ctx context.Context, p plan.Plan) (*table.Result, *rel.Query, error) {
	s := q.snapshot
	if err := s.CheckJoins(ctx, p); err != nil {
		return nil, nil, err
	}
	tree := bind.Plan(p)
	result, err := s.answer(tree, func() (*table.Result, error) { return s.executor.Bound(ctx, p, tree) })
	return result, tree, err
}

// RunMerge runs several plans as one result, up to the row cap. Its SQL gives all the rows.
func (q *Inquiry) RunMerge(ctx context.Context, m plan.Merge) (*table.Result, error) {
	s := q.snapshot
	for _, part := range m.Parts {
		if err := s.CheckJoins(ctx, part.Plan); err != nil {
			return nil, err
		}
	}
	merged := bind.Merge(m)
	result, err := s.answer(merged.Query, func() (*table.Result, error) {
		merged.Cap(s.maxRows + 1) // the row past the cap tells that there are more
		return s.executor.Tree(ctx, merged.Query, s.maxRows)
	})
	if err != nil {
		return nil, err
	}
	// What merges the parts is reckon's own, so only they can be in doubt.
	for _, part := range m.Parts {
		if part.Moves == nil || len(part.Moves) > 0 {
			tree := bind.Plan(part.Plan)
			tree.OrderBy, tree.Limit = nil, nil
			q.review(ctx, tree)
		}
	}
	return result, nil
}

// SpellMerge returns the SQL of RunMerge's result, without running it.
func (s *Snapshot) SpellMerge(m plan.Merge) string {
	sql, _ := compile.Query(s.executor.Dialect, bind.Merge(m).Query) // each dialect can print any plan
	return sql
}

// answer runs a tree, and gives its result the tree's SQL.
func (s *Snapshot) answer(tree *rel.Query, run func() (*table.Result, error)) (*table.Result, error) {
	sql, err := compile.Query(s.executor.Dialect, tree)
	if err != nil {
		return nil, err
	}
	result, err := run()
	if err != nil {
		return nil, s.advisor.Explain(sql, err)
	}
	result.Columns, result.SQL = (&rel.Source{Query: tree}).ColumnNames(), sql
	return result, nil
}
