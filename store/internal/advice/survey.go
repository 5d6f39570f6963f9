package advice

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/bind"
	"reckon/store/internal/doubt"
	"reckon/store/plan"
	"reckon/store/table"
)

// maxSurveyed is how many number columns of a dataset a survey tries.
const maxSurveyed = 40

// Survey returns all doubts about some columns of a dataset and about its joins,
// as the plainest queries over them would get them.
// Each that reckon.yaml can silence ends with the line for that.
func (a Advisor) Survey(ctx context.Context, d *table.Dataset, columns []*table.Column) []doubt.Doubt {
	doubts := slices.Clone(a.Doubts.OfDataset(d))
	totals := plan.Plan{Dataset: d, Measures: []plan.Output{{Expr: plan.Aggregate{Func: plan.Count}}}}
	texts := plan.Plan{Dataset: d}
	measure := func(f plan.Function, of plan.Field) plan.Output {
		return plan.Output{Expr: plan.Aggregate{Func: f, Of: of}}
	}
	for _, c := range columns {
		doubts = append(doubts, a.Doubts.OfColumn(d, c)...)
		if c.Type == table.Number && len(totals.Measures) <= maxSurveyed {
			totals.Measures = append(totals.Measures, measure(plan.Sum, plan.Field{Column: c}))
		} else if c.Type == table.String {
			texts.Measures = append(texts.Measures, measure(plan.CountDistinct, plan.Field{Column: c}))
		}
	}
	if !d.Remote {
		joined := totals
		for _, path := range (plan.Scope{Datasets: a.Datasets, Dataset: d}).Paths() {
			if len(path) == 1 {
				joined.Measures = append(joined.Measures, measure(plan.Max, plan.Field{Via: path, Column: path[0].Key}))
			}
		}
		r, stop := a.newReview(ctx, bind.Plan(joined))
		defer stop()
		r.exact, r.surveying = true, true
		found := r.apply(unmatchedRows, emptyPeriods)
		r.setTree(bind.Plan(totals)) // without the joins, which may repeat rows
		found = append(found, r.apply(nonAdditive, includedMembers)...)
		r.setTree(bind.Plan(texts))
		found = append(found, r.apply(splitGroups)...)
		isAboutAnother := func(one doubt.Doubt) bool { return one.Dataset != d.Name && one.Kind != doubt.Skipped }
		doubts = append(doubts, slices.DeleteFunc(r.finish(found), isAboutAnother)...)
	}
	doubts = doubt.Distinct(doubts)
	for i, one := range doubts {
		if slices.Contains(doubt.Acceptable, one.Kind) {
			doubts[i].Remedy = strings.TrimSpace(one.Remedy + " If you have checked that all is right: " +
				a.acceptLine(one))
		}
	}
	return doubts
}

// acceptLine returns the YAML that silences a doubt, and keeps what is accepted already.
func (a Advisor) acceptLine(d doubt.Doubt) string {
	t := a.Config.Table(d.Dataset)
	line := func(accepted []string) string {
		return "{accept: [" + strings.Join(append(slices.Clip(accepted), string(d.Kind)), ", ") + "]}"
	}
	column := d.Column
	if d.Beside != "" && d.Fault == fault(d.Kind, d.Dataset, d.Beside) { // it is about all amounts beside that column
		column = d.Beside
	}
	if column == "" {
		return fmt.Sprintf("tables: {%s: %s}", table.YAMLText(d.Dataset), line(t.Accept))
	}
	return fmt.Sprintf("tables: {%s: {columns: {%s: %s}}}",
		table.YAMLText(d.Dataset), table.YAMLText(column), line(t.Column(column).Accept))
}
