package tools

import (
	"context"
	"strings"

	"reckon/tools/internal/newfile"
	"reckon/tools/internal/report"
	"reckon/tools/internal/review"
)

// A Review says what a report with no model covers. The zero Review is of all KPIs in the latest month.
type Review struct {
	Title   string
	Period  string // as get_kpi takes it
	Compare string // previous, which is the default, or year_ago
	KPIs    []string
}

// ReviewTo saves each KPI's headline, trend, breakdown and drivers as a new .html, .xlsx or .md file.
// It returns notices on what the review leaves out.
func (s *Server) ReviewTo(ctx context.Context, path string, what Review) (notices []string, err error) {
	if _, err := report.FormatOf(path); err != nil {
		return nil, err
	}
	if err := newfile.CheckFree(path); err != nil {
		return nil, err
	}
	var r report.Report
	err = s.runCommand(ctx, "report", func(ctx context.Context, c call) error {
		r, notices, err = review.Build(ctx, c.Snapshot, review.Options(what))
		if err != nil {
			return err
		}
		c.record.add(strings.Join(r.Statements(), ";\n"), 0)
		r.Sources, err = c.sources(ctx, r.Statements())
		return err
	})
	if err != nil {
		return nil, err
	}
	saved, err := report.SaveAs(path, r)
	return append(notices, saved.Notices...), err
}
