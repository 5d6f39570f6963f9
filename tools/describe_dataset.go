package tools

import (
	"context"
	"fmt"

	"reckon/store/table"
)

const (
	maxDescribed   = 300 // columns; more never fit in a result
	maxProfileCell = 200
	maxFilesShown  = maxCharacters / 8 // characters
)

type describeArgs struct {
	Name    string   `json:"name" jsonschema:"The dataset"`
	Columns []string `json:"columns,omitempty" jsonschema:"Only these columns"`
}

type description struct {
	Name        string            `json:"name"`
	About       string            `json:"about,omitempty"`
	Rows        table.Value       `json:"rows"`
	Time        string            `json:"time,omitempty" jsonschema:"The column that a KPI's periods apply to"`
	Files       []table.FileRows  `json:"files,omitempty"`
	Columns     []describedColumn `json:"columns"`
	More        []string          `json:"more,omitempty" jsonschema:"Columns that did not fit"`
	Joins       []describedJoin   `json:"joins,omitempty"`
	LikelyJoins []describedJoin   `json:"likely_joins,omitempty" jsonschema:"Not declared, so only for run_select"`
	Sample      []record          `json:"sample"`
	Truncated   bool              `json:"truncated,omitempty"`
	Notices     []string          `json:"notices,omitempty"`
}

type describedColumn struct {
	Name        string        `json:"name"`
	Type        table.Type    `json:"type"`
	Nulls       int64         `json:"nulls"`
	Distinct    int64         `json:"distinct"`
	Min         table.Value   `json:"min,omitzero"`
	Max         table.Value   `json:"max,omitzero"`
	Top         []table.Count `json:"top,omitempty"`
	TopComplete *bool         `json:"top_complete,omitempty" jsonschema:"Whether top lists every value"`
	Unit        string        `json:"unit,omitempty"`
	About       string        `json:"about,omitempty"`
}

type describedJoin struct {
	Column    string `json:"column"`
	To        string `json:"to"`
	Matched   *int64 `json:"matched,omitempty" jsonschema:"Rows that find their row"`
	Unmatched *int64 `json:"unmatched,omitempty" jsonschema:"Rows with a value that finds none"`
}

func describeDataset() *tool {
	return spec[describeArgs, description]{
		name:  "describe_dataset",
		title: "Describe a dataset",
		description: "Profile one dataset: each column's type, nulls, range and most common values, " +
			"its joins, three sample rows, and what was done to the file. Call this before querying it.",
		handle: describe,
	}.build()
}

func describe(ctx context.Context, c call, args describeArgs) (description, error) {
	d, err := c.Dataset(args.Name)
	if err != nil {
		return description{}, err
	}
	if len(args.Columns) == 0 {
		args.Columns = d.ColumnNames()
	}
	columns := make([]*table.Column, min(len(args.Columns), maxDescribed))
	for i := range columns {
		columns[i], err = d.Column(args.Columns[i])
		if err != nil {
			return description{}, err
		}
	}
	profile, err := c.Profile(ctx, d, columns)
	if err != nil {
		return description{}, err
	}

	out := description{
		Name: d.Name, About: cut(d.About, maxCell), Rows: rowCount(profile.Rows), Time: d.Time,
		Joins: describeJoins(d.Joins, profile.Matches), LikelyJoins: describeJoins(profile.Joins, nil),
		Columns: []describedColumn{}, Sample: make([]record, len(profile.Sample)), Notices: fitNotices(profile.Notices),
	}
	out.Files = fitting(d.Files, maxFilesShown)
	if len(out.Files) < len(d.Files) {
		out.Truncated = true
		out.Notices = append(out.Notices, fmt.Sprintf("Only the first %d of %d files are listed. "+
			"To see all, give the dataset a file_column and group by it.",
			len(out.Files), len(d.Files)))
	}
	cells, left := cutter{limit: maxProfileCell}, room(out)
	if len(args.Columns) > maxDescribed/4 { // keep room for the names of those that may not fit
		left -= min(left/3, size(encode(args.Columns)))
	}
	for i, column := range columns {
		described := describeColumn(column, profile.Columns[i], profile.Rows >= 0, &cells)
		left -= itemSize(described)
		for _, row := range profile.Sample {
			left -= size(encode(record{[]string{column.Name}, cells.row(row[i : i+1])}))
		}
		if left < 0 {
			break
		}
		out.Columns = append(out.Columns, described)
		for n, row := range profile.Sample {
			out.Sample[n] = record{append(out.Sample[n].names, column.Name), row[:i+1]}
		}
	}
	if rest := args.Columns[len(out.Columns):]; len(rest) > 0 {
		out.More, out.Truncated = fitting(rest, room(out)), true
		out.Notices = append(out.Notices, fmt.Sprintf("Only the first %d of %d columns fit %s. "+
			"The next %d are named under more. Describe any by giving columns.",
			len(out.Columns), len(args.Columns), sizeLimit, len(out.More)))
	}
	out.Notices = append(out.Notices, cells.notices()...)
	c.record.Rows = int64(len(out.Sample))
	return out, nil
}

func describeColumn(c *table.Column, p table.ColumnProfile, everyRow bool, cells *cutter) describedColumn {
	described := describedColumn{
		Name: c.Name, Type: c.Type, Nulls: p.Nulls, Distinct: p.Distinct, Min: p.Min, Max: p.Max,
		Top: p.Top, Unit: c.Unit, About: cut(c.About, maxCell),
	}
	for i := range p.Top {
		described.Top[i].Value = cells.value(p.Top[i].Value)
	}
	if len(p.Top) > 0 {
		described.TopComplete = new(everyRow && int64(len(p.Top)) == p.Distinct)
	}
	return described
}

func describeJoins(joins []table.Join, matches map[table.Join]table.JoinRows) []describedJoin {
	var described []describedJoin
	for _, j := range joins {
		join := describedJoin{Column: j.Column, To: j.Dataset + "." + j.Key}
		if rows, counted := matches[j]; counted {
			join.Matched, join.Unmatched = &rows.Matched, &rows.Unmatched
		}
		described = append(described, join)
	}
	return described
}
