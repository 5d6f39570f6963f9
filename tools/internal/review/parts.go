package review

import (
	"context"
	"slices"
	"strings"
	"time"

	"reckon/kpi"
	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
	"reckon/tools/internal/report"
)

const (
	topMembers = 10 // of a breakdown
	mostBars   = 14 // of a trend; a longer one is a line
)

// kpiParts adds the figures of one KPI to its section.
type kpiParts struct {
	*reviewer
	whole   kpi.Request // for its single number
	found   *kpi.Result // of that request
	section *report.Section
}

// addAll splits the KPI by its own columns, or else by the one that explains most of its change.
func (p kpiParts) addAll(ctx context.Context, by []string) error {
	if p.found.Range != nil {
		if err := p.addTrend(ctx); err != nil {
			return err
		}
	}
	why := p.explain(ctx)
	if len(by) == 0 {
		splits, err := kpi.Splits(ctx, p.snapshot, p.whole.Name)
		if err != nil {
			return err
		}
		by = bestSplit(splits, why)
	}
	if len(by) > 0 && !p.found.Total[0].IsNull() {
		p.addBreakdown(ctx, by)
	}
	if why != nil {
		p.section.Finding = strings.TrimSpace(p.section.Finding + " " + figure.Movers(p.snapshot, why, why.Drivers[0]))
		p.add(figure.OfDriver(p.snapshot, why, 0, nil))
	}
	return ctx.Err()
}

// bestSplit returns the split that explains most, or else the first, or none if there are none.
// The best driver may not be a split, since a split must also divide the KPI's target.
func bestSplit(splits []string, why *kpi.Explanation) []string {
	if why != nil {
		for _, driver := range why.Drivers {
			if slices.Contains(splits, driver.Column) {
				return []string{driver.Column}
			}
		}
	}
	return splits[:min(len(splits), 1)]
}

// add appends a figure to the section, unless an earlier KPI has already shown it.
// If its chart cannot be drawn, as when the values are texts, it keeps only its table.
func (p kpiParts) add(f figure.Figure) {
	if p.shown[f.SQL] {
		return
	}
	if _, err := f.SVG(0); err != nil {
		p.notice("%q has no chart. %v", f.Title, err)
		f.Spec.Kind = ""
	}
	p.shown[f.SQL] = true
	p.section.Figures = append(p.section.Figures, f)
}

// addTrend shows the last thirteen months.
// For a period of a week or less, or data from fewer than three months, it shows the last four weeks by day.
func (p kpiParts) addTrend(ctx context.Context) error {
	soFar, err := kpi.Compute(ctx, p.snapshot, kpi.Request{Name: p.whole.Name, To: p.found.Range.To, By: []string{}})
	if err != nil {
		return err
	}
	first := day(soFar.Range.From)
	days := plan.Range{From: day(p.found.Range.From), To: day(p.found.Range.To)}
	trend := kpi.Request{Name: p.whole.Name, To: p.found.Range.To, By: []string{}, Grain: "month"}
	if p.whole.Compare == "year_ago" { // with "previous", each row would only repeat the one above
		trend.Compare = p.whole.Compare
	}
	lastMonth := plan.Month.Period(days.To).From
	from := later(earlier(lastMonth.AddDate(-1, 0, 0), days.From), plan.Month.Period(first).From)
	if isShort := days.Days() <= 7; isShort || from.After(lastMonth.AddDate(0, -2, 0)) {
		from = later(earlier(days.To.AddDate(0, 0, -27), days.From), first)
		trend.Grain, trend.Compare = "day", ""
	}
	trend.From = from.Format(time.DateOnly)
	f, found, err := figure.Compute(ctx, p.snapshot, trend, chart.Spec{Kind: chart.Line})
	if err != nil {
		return err
	}
	if len(found.Rows) <= mostBars && !f.Headline.Value.Format.Percent {
		f.Spec.Kind = chart.Bar
	}
	hasValue := func(row []table.Value) bool { return !row[1].IsNull() } // which follows the period
	if len(found.Rows) > 1 && slices.ContainsFunc(found.Rows, hasValue) {
		p.add(f)
	}
	return nil
}

func day(text string) time.Time {
	t, _ := plan.DayOf(text)
	return t
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

func (p kpiParts) addBreakdown(ctx context.Context, by []string) {
	split := p.whole
	split.By, split.Top = by, topMembers
	f, found, err := figure.Compute(ctx, p.snapshot, split, chart.Spec{Kind: chart.Bar})
	if err != nil {
		p.notice("%s has no breakdown. %v", p.whole.Name, err)
		return
	}
	if len(found.Rows) > 0 {
		f.LeaveOutOthers(split)
		p.add(f)
	}
}

// explain returns nil where there is no change, or no way to share it out.
func (p kpiParts) explain(ctx context.Context) *kpi.Explanation {
	headline := p.section.Summary.Headline
	if headline.Previous.Value.IsNull() || headline.Value.Value.IsNull() {
		return nil
	}
	request := kpi.ChangeRequest{Name: p.whole.Name, Period: p.whole.Period, Compare: p.whole.Compare}
	why, err := kpi.Explain(ctx, p.snapshot, request)
	if err != nil {
		p.notice("%s has no drivers. %v", p.whole.Name, err)
		return nil
	}
	if len(why.Drivers) == 0 || figure.Movers(p.snapshot, why, why.Drivers[0]) == "" {
		return nil
	}
	return why
}
