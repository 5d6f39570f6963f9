package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/table"
)

const (
	maxListedColumns = 300   // of one dataset
	maxListedSplits  = 12    // of one KPI
	maxAbout         = 4_000 // characters
)

type listArgs struct {
	Filter string `json:"filter,omitempty" jsonschema:"Only datasets whose name contains this"`
}

type listing struct {
	About      string          `json:"about,omitempty"`
	AboutSaved bool            `json:"about_saved,omitempty"`
	Datasets   []listedDataset `json:"datasets"`
	More       []string        `json:"more,omitempty" jsonschema:"Datasets that did not fit"`
	KPIs       []listedKPI     `json:"kpis"`
	Problems   []table.Problem `json:"problems"`
	Truncated  bool            `json:"truncated,omitempty"`
	Notices    []string        `json:"notices,omitempty"`
}

type listedKPI struct {
	kpi.Summary
	SplitBy []string `json:"split_by,omitempty"`
}

type listedDataset struct {
	Name    string      `json:"name"`
	Rows    table.Value `json:"rows"`
	Columns []string    `json:"columns"`
	About   string      `json:"about,omitempty"`
	Saved   bool        `json:"saved,omitempty"`
}

func listDatasets() *tool {
	return spec[listArgs, listing]{
		name:  "list_datasets",
		title: "List datasets",
		description: "List the user's datasets with their columns, the named KPIs, " +
			"and any files or definitions that could not be used. Call this first.",
		handle: func(ctx context.Context, c call, args listArgs) (listing, error) {
			kpis, problems := kpi.List(ctx, c.Snapshot)
			l := newListing(withSplits(ctx, c.Snapshot, kpis), append(c.Problems(ctx), problems...))
			l.About, l.AboutSaved = c.About()
			l.About = cut(l.About, maxAbout)
			l.addNotices(c.Notices())
			l.addDatasets(c.Datasets(), args.Filter)
			c.record.Rows = int64(len(l.Datasets))
			return l, context.Cause(ctx) // a check that was cut short is not a problem of the data
		},
		unavailable: func(e *store.UnavailableError) listing {
			l := newListing(nil, e.Problems)
			reason, _, _ := strings.Cut(e.Error(), "\n")
			l.Notices = append(l.Notices, cut(reason, maxCell))
			return l
		},
	}.build()
}

func withSplits(ctx context.Context, s *store.Snapshot, kpis []kpi.Summary) []listedKPI {
	const mostWithSplits = 300 // a longer list has no room for them
	listed := make([]listedKPI, len(kpis))
	for i, k := range kpis {
		listed[i].Summary = k
		if len(kpis) <= mostWithSplits {
			listed[i].SplitBy, _ = kpi.Splits(ctx, s, k.Name) // a listed KPI has no mistake
		}
	}
	return listed
}

func newListing(kpis []listedKPI, problems []table.Problem) listing {
	for i := range kpis {
		kpis[i].Description = cut(kpis[i].Description, maxCell/4)
		if more := len(kpis[i].SplitBy) - maxListedSplits; more > 1 {
			kpis[i].SplitBy = append(slices.Clone(kpis[i].SplitBy[:maxListedSplits]), fmt.Sprintf("(%d more)", more))
		}
	}
	if len(fitting(kpis, maxCharacters/3)) < len(kpis) { // drop the splits, to make room for more KPIs
		for i := range kpis {
			kpis[i].SplitBy = nil
		}
	}
	for i := range problems {
		problems[i].Reason = cut(problems[i].Reason+hintFor(problems[i].Err), maxCell)
	}
	l := listing{
		Datasets: []listedDataset{},
		KPIs:     fitting(kpis, maxCharacters/3),
		Problems: fitting(problems, maxCharacters/5),
	}
	if len(l.KPIs) < len(kpis) || len(l.Problems) < len(problems) {
		l.noteCut("Only %d of %d KPIs and %d of %d problems fit in the result.",
			len(l.KPIs), len(kpis), len(l.Problems), len(problems))
	}
	return l
}

// rowCount is NULL where the rows were not counted.
func rowCount(rows int64) table.Value {
	if rows < 0 {
		return table.Value{}
	}
	return table.Int(rows)
}

// noteCut marks the listing as truncated, with a notice that says what is missing.
func (l *listing) noteCut(format string, args ...any) {
	l.Truncated, l.Notices = true, append(l.Notices, fmt.Sprintf(format, args...))
}

func (l *listing) addNotices(notices []table.Notice) {
	var texts []string
	for _, n := range notices {
		texts = append(texts, cut(n.Text, maxCell)+hintFor(n.Cause))
	}
	kept := fitting(texts, maxNotices/2)
	l.Notices = append(l.Notices, kept...)
	if left := len(texts) - len(kept); left > 0 {
		l.noteCut("%d more notices on the files are left out.", left)
	}
}

func (l *listing) addDatasets(datasets table.Datasets, filter string) {
	var all []listedDataset
	var names, doubted []string
	for _, d := range datasets {
		if !strings.Contains(strings.ToLower(d.Name), strings.ToLower(filter)) {
			continue
		}
		listed := listedDataset{
			Name: d.Name, Rows: rowCount(d.Rows), Columns: d.ColumnNames(),
			About: cut(d.About, maxCell), Saved: d.Saved,
		}
		for i, name := range listed.Columns {
			listed.Columns[i] = cut(name, maxCell)
		}
		if len(d.Notices)+len(doubtsOf(d)) > 0 {
			doubted = append(doubted, d.Name)
		}
		all, names = append(all, listed), append(names, d.Name)
	}
	if doubted != nil {
		l.Notices = append(l.Notices, "Reading these gave notices, which describing each shows: "+
			cut(strings.Join(doubted, ", "), maxCell)+".")
	}
	switch {
	case len(datasets) == 0:
		l.Notices = append(l.Notices,
			"There are no datasets. Put CSV, TSV, xlsx, Parquet or JSON files in the folder, and see problems.")
	case len(all) == 0:
		l.Notices = append(l.Notices, fmt.Sprintf(
			"No dataset's name contains %.60q. Leave the filter out to see all %d.", filter, len(datasets)))
	}
	l.Datasets = fitting(all, room(l))
	if len(l.Datasets) == len(all) {
		return
	}

	// Not all of them fit. Their names matter most, so they get up to half of the room.
	for i := range all {
		all[i].Columns = all[i].Columns[:min(len(all[i].Columns), maxListedColumns)]
	}
	l.Datasets = nil
	l.Datasets = fitting(all, room(l)-min(room(l)/2, size(encode(names))))
	l.More = fitting(names[len(l.Datasets):], room(l))
	l.noteCut("Only %d of %d datasets are shown, with at most %d columns each, within %s. "+
		"%d others are named under more. Use filter to see any of them.",
		len(l.Datasets), len(all), maxListedColumns, sizeLimit, len(l.More))
}
