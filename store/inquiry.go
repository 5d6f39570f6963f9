package store

import (
	"cmp"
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
	inquiry := &Inquiry{snapshot: s}
	result, err := inquiry.Run(ctx, p)
	if err != nil {
		return nil, err
	}
	result.Notices, result.Caveats = inquiry.Notices(nil)
	return result, nil
}

// An Inquiry answers one question with several plans. It gathers their doubts, so that each fault gives one notice.
// Its results have no notices of their own. It is not safe for concurrent use.
type Inquiry struct {
	snapshot *Snapshot
	doubts   []doubt.Doubt
	remarks  []doubt.Doubt
	caveats  []doubt.Doubt // the remarks, for someone who only reads the answer
	isSplit  bool          // it has run a plan with groups
	isForKPI bool
}

// Inquire starts an inquiry for a KPI.
func (s *Snapshot) Inquire() *Inquiry { return &Inquiry{snapshot: s, isForKPI: true} }

// Remark adds a notice of the caller's own, which follows the doubts.
// caveat is the same for someone who only reads the answer, or "" if they need not see it.
func (q *Inquiry) Remark(notice, caveat string) {
	q.remarks = append(q.remarks, doubt.Doubt{Fact: notice})
	if caveat != "" {
		q.caveats = append(q.caveats, doubt.Doubt{Fact: caveat})
	}
}

// Notices returns the notices on the whole answer, and the same points worded for someone who only reads it.
// dated are the datasets whose time settings decide its periods.
func (q *Inquiry) Notices(dated table.Datasets) (notices, caveats []string) {
	doubts, saved := doubt.OnResult(q.doubts), q.snapshot.config.SavedTimes(dated)
	notices = doubt.Notices(slices.Concat(doubts, q.remarks, saved))
	caveats = doubt.Caveats(slices.Concat(doubts, q.caveats, saved))
	return notices, caveats
}

// Look runs a plan whose numbers are no part of the answer, and so gathers no doubts.
func (q *Inquiry) Look(ctx context.Context, p plan.Plan) (*table.Result, error) {
	result, _, err := q.runPlan(ctx, p)
	return result, err
}

// Fact is like Look for a plan that tells what whole columns hold, such as all of their dates.
// On files, its rows are kept with the snapshot. They must not be changed.
func (q *Inquiry) Fact(ctx context.Context, p plan.Plan) ([][]table.Value, error) {
	s := q.snapshot
	key, _ := compile.Query(s.executor.Dialect, bind.Plan(p)) // each dialect can print any plan
	if rows, known := s.facts.Load(key); known {
		return rows.([][]table.Value), nil
	}
	found, err := q.Look(ctx, p)
	if err != nil {
		return nil, err
	}
	if !p.Dataset.Remote {
		s.facts.Store(key, found.Rows)
	}
	return found.Rows, nil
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
	q.review(ctx, tree, len(tree.GroupBy) > 0)
	if slices.ContainsFunc(p.Keys, goesByCalendar) {
		q.doubts = append(q.doubts, q.snapshot.config.SavedCalendar()...)
	}
	if p.WithTotal {
		q.review(ctx, bind.Plan(plan.Plan{Dataset: p.Dataset, Where: p.Where, Measures: p.Measures}), false)
	}
	return result, nil
}

func goesByCalendar(key plan.Output) bool {
	b, isPeriod := key.Expr.(plan.Bucket)
	return isPeriod && b.Grain != plan.Day && b.Grain != plan.Month
}

// review gathers the doubts about a tree.
// If the result is split into groups and only its total has a doubt, the doubt says so.
func (q *Inquiry) review(ctx context.Context, tree *rel.Query, isSplit bool) {
	for _, d := range q.snapshot.advisor.Review(ctx, tree) {
		isNew := !slices.ContainsFunc(q.doubts, func(known doubt.Doubt) bool { return known.Fault == d.Fault })
		if q.isSplit && !isSplit && d.Fault != "" && isNew {
			d.Fact = "In the total: " + d.Fact
		}
		if d.Kind == doubt.Balance && q.isForKPI {
			d.Remedy = "For the closing balance, give the KPI over_time: last. " +
				"If each account is to count with its own latest row, also give it each: [COLUMN]."
		}
		q.doubts = append(q.doubts, d)
	}
	q.isSplit = q.isSplit || isSplit
}

func (q *Inquiry) runPlan(ctx context.Context, p plan.Plan) (*table.Result, *rel.Query, error) {
	s := q.snapshot
	if err := s.CheckJoins(ctx, p); err != nil {
		return nil, nil, err
	}
	tree := bind.Plan(p)
	p.Limit = cmp.Or(p.Limit, s.maxRows)
	result, err := s.answer(tree, func() (*table.Result, error) { return s.executor.Bound(ctx, p, tree) })
	return result, tree, err
}

// LookMerge runs several plans as one result, and gathers no doubts. Its SQL gives all the rows.
func (q *Inquiry) LookMerge(ctx context.Context, m plan.Merge) (*table.Result, error) {
	s := q.snapshot
	for _, part := range m.Parts {
		if err := s.CheckJoins(ctx, rowsAtStake(part)); err != nil {
			return nil, err
		}
	}
	merged, err := bind.Merge(m)
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(m.Limit, s.maxRows)
	return s.answer(merged.Query, func() (*table.Result, error) {
		merged.Cap(limit + 1) // the row past the cap tells that there are more
		result, err := s.executor.Tree(ctx, merged.Query, limit)
		if err == nil {
			merged.RestoreMembers(result.Rows)
		}
		return result, err
	})
}

// ReviewMerge gathers the doubts about a merge.
// Only its parts are reviewed, since reckon itself writes what combines them.
func (q *Inquiry) ReviewMerge(ctx context.Context, m plan.Merge) {
	for _, part := range m.Parts {
		if part.Moves != nil && len(part.Moves) == 0 || part.Spans != nil && len(part.Spans.List) == 0 {
			continue
		}
		tree, known := bind.Plan(rowsAtStake(part)), len(q.doubts)
		tree.OrderBy, tree.Limit = nil, nil
		q.review(ctx, tree, len(part.Plan.Keys) > 0 || len(m.Periods) > 0)
		if part.Spans != nil && (part.Spans.Each != nil || part.Spans.OnceADay) { // it counts one time for each member
			added := slices.DeleteFunc(q.doubts[known:], func(d doubt.Doubt) bool { return d.Kind == doubt.Balance })
			q.doubts = q.doubts[:known+len(added)]
		}
	}
}

// rowsAtStake returns a plan that reads what a part reads, and adds up no rows that the part keeps apart by their date.
func rowsAtStake(part plan.Part) plan.Plan {
	p := part.Plan
	if part.Spans == nil {
		return p
	}
	if part.Spans.Average || part.Spans.Last && part.Spans.Each == nil {
		day := plan.Bucket{Field: *part.Spans.Time, Grain: plan.Day}
		p.Keys = append(slices.Clip(p.Keys), plan.Output{Name: "day", Expr: day})
	}
	for _, f := range part.Spans.Fields() {
		count := plan.Output{Name: f.Column.Name, Expr: plan.Aggregate{Func: plan.Count, Of: f}}
		p.Measures = append(slices.Clip(p.Measures), count)
	}
	return p
}

// SpellMerge returns the SQL of a merge, without running it. It is "" if the merge has too many spans.
//
// Deprecated: Every result has its own SQL, which is printed from what ran. Use that.
func (s *Snapshot) SpellMerge(m plan.Merge) string {
	merged, err := bind.Merge(m)
	if err != nil {
		return ""
	}
	sql, _ := compile.Query(s.executor.Dialect, merged.Query) // each dialect can print any plan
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
