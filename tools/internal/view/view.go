// Package view owns the page that an MCP Apps host shows for a KPI, and what that page asks the server to draw.
// The page holds no logic about numbers: it sends a request, and puts the HTML that comes back in place.
package view

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools/internal/chart"
	"reckon/tools/internal/figure"
	"reckon/tools/internal/report"
)

var (
	//go:embed view.html
	markup string
	//go:embed view.css
	style string
	//go:embed host.js
	hostScript string
	//go:embed view.js
	viewScript string
)

// Page returns the view as one HTML document.
var Page = sync.OnceValue(func() string {
	return strings.NewReplacer(
		"/* style */", report.FigureStyle("@media all", ":root.dark")+style,
		"/* script */", hostScript+viewScript,
	).Replace(markup)
})

// URI names the page. It changes with the content, since hosts keep a page under its name.
func URI() string {
	sum := sha256.Sum256([]byte(Page()))
	return fmt.Sprintf("ui://reckon/kpi-%x.html", sum[:6])
}

// The most members in a chart. The table has all of them.
const mostLines, mostBars = 8, 20

// A Drawing is the answer to one request of the page.
type Drawing struct {
	Title string `json:"title"`
	Scope string `json:"scope"`
	HTML  string `json:"html"`

	Fixed   bool      `json:"fixed"` // a KPI with sql, which cannot be sliced
	Range   *kpi.Span `json:"range"`
	By      []string  `json:"by"`      // the columns that it is split by
	Splits  []Split   `json:"splits"`  // the columns that it could be split by
	Filters []string  `json:"filters"` // those of the request, in words
	// Sorts has, for each column of the table, the name to sort by.
	Sorts []string `json:"sorts"`
	// Members has, for each cell of the table that names a member, the filter that keeps only that member.
	Members [][]*plan.Filter `json:"members"`

	SQL  string `json:"-"`
	Rows int    `json:"-"`
}

// A Split is a column as by takes it, and in words.
type Split struct {
	Column string `json:"column"`
	Words  string `json:"words"`
}

// Draw computes a KPI, and draws it for that many pixels of width.
func Draw(ctx context.Context, s *store.Snapshot, r kpi.Request, width int) (Drawing, error) {
	definition := figure.Definition(s, r.Name)
	if r.By == nil {
		r.By = definition.By
	}
	r.By = withoutRepeats(r.By)
	// A percentage's change is shown in points. To sort by what is shown, the result needs that as a column.
	inPoints := definition.Format == "percent" && r.Compare != ""
	if inPoints && !slices.Contains(r.Add, figure.DifferenceColumn) {
		r.Add = append(slices.Clip(r.Add), figure.DifferenceColumn)
	}
	f, found, err := figure.Compute(ctx, s, r, chart.Spec{Kind: figure.Usual})
	if err != nil {
		return Drawing{}, err
	}
	d := Drawing{
		Title: chart.Heading(found.Name), Scope: f.Scope, Fixed: definition.SQL != "", Range: found.Range, By: r.By,
		SQL: found.SQL, Rows: len(found.Rows),
	}
	var svg string
	if !d.Fixed {
		if err := d.addChoices(ctx, s, r, f, found); err != nil {
			return d, err
		}
		svg, err = drawChart(ctx, s, r, f, width)
		if err != nil {
			f.Notes = append(slices.Clip(f.Notes), "There is no chart. "+err.Error())
		}
	}
	d.HTML, err = report.FigureHTML(f, svg)
	return d, err
}

// withoutRepeats keeps the first of the names that differ only in case.
func withoutRepeats(names []string) []string {
	kept := []string{} // nil would ask for the KPI's own columns
	for _, name := range names {
		if !slices.ContainsFunc(kept, func(other string) bool { return strings.EqualFold(other, name) }) {
			kept = append(kept, name)
		}
	}
	return kept
}

// memberColumns returns where the columns that name a member start and end in the table of a KPI.
func memberColumns(r kpi.Request, f figure.Figure) (start, end int) {
	if r.Grain != "" {
		start = 1
	}
	return start, slices.IndexFunc(f.Table.Columns, func(c figure.Column) bool { return c.Numeric })
}

func (d *Drawing) addChoices(
	ctx context.Context, s *store.Snapshot, r kpi.Request, f figure.Figure, found *kpi.Result,
) error {
	splits, err := kpi.Splits(ctx, s, r.Name)
	for _, column := range splits {
		d.Splits = append(d.Splits, Split{column, chart.Heading(figure.ColumnWords(column))})
	}
	for _, filter := range r.Filters {
		d.Filters = append(d.Filters, figure.Condition(filter))
	}
	for _, column := range f.Table.Columns {
		d.Sorts = append(d.Sorts, column.Name)
	}
	start, keys := memberColumns(r, f)
	by := r.By
	if len(by) != keys-start { // two of them are paths to one column, so a cell's column is not known
		by = nil
	}
	for _, row := range found.Rows {
		filters := make([]*plan.Filter, keys)
		for i, column := range by {
			at := start + i
			switch member := row[at]; {
			case member.IsNull():
				filters[at] = &plan.Filter{Column: column, Op: "is_null"}
			case r.Top == 0 || member != table.Text(figure.Others):
				filters[at] = &plan.Filter{Column: column, Op: "eq", Value: member}
			}
		}
		d.Members = append(d.Members, filters)
	}
	return err
}

// drawChart returns "" for a figure that has no chart. It leaves out the members that would crowd it.
func drawChart(ctx context.Context, s *store.Snapshot, r kpi.Request, f figure.Figure, width int) (string, error) {
	if !f.HasChart() {
		return "", nil
	}
	most := mostBars
	if r.Grain != "" {
		most = mostLines
	}
	start, end := memberColumns(r, f)
	members := map[string]bool{}
	for _, row := range f.Data.Rows {
		members[fmt.Sprintf("%q", row[start:end])] = true
	}
	if len(members) > most {
		r.Top = most
		var err error
		f, _, err = figure.Compute(ctx, s, r, chart.Spec{Kind: f.Spec.Kind})
		if err != nil {
			return "", err
		}
		f.LeaveOutOthers(r)
	}
	picture, err := f.SVG(width)
	return picture.SVG, err
}
