package main

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"reckon/kpi"
	"reckon/store/table"
	"reckon/tools"
)

// cellWidth is where a list in a cell of the terminal's table is cut.
const cellWidth = 70

// listing is the result of list_datasets.
type listing struct {
	About    string
	Datasets []struct {
		Name    string
		Rows    table.Value
		Columns []string
	}
	More []string
	KPIs []struct {
		kpi.Summary
		SplitBy []string `json:"split_by"`
	}
	Problems []table.Problem
	Notices  []string
}

// describeArgs are the arguments of describe_dataset.
type describeArgs struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

// description is the result of describe_dataset.
type description struct {
	Name, About string
	Rows        *int64 // unknown for a large remote table
	Columns     []struct {
		Name, Type, Unit string
		Nulls, Distinct  int64
		Min, Max         table.Value
		Top              []table.Count
	}
	More  []string
	Files []table.FileRows
	Joins []struct {
		Column, To string
		Matched    *int64 // unknown for a remote table
	}
	Notices []string
}

func (l listing) datasetNames() (names []string) {
	for _, d := range l.Datasets {
		names = append(names, d.Name)
	}
	return append(names, l.More...)
}

func (l listing) kpiNames() (names []string) {
	for _, k := range l.KPIs {
		names = append(names, k.Name)
	}
	return names
}

func describeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "describe [PATH...]",
		Short: "Show the datasets, KPIs and problems, or profile one dataset",
		Example: `  reckon describe ./data
  reckon describe ./data --table orders`,
	}
	data, format := addDataFlags(cmd), addFormatFlag(cmd)
	name := cmd.Flags().String("table", "", "profile the dataset of this `NAME`")
	columns := cmd.Flags().StringSlice("columns", nil, "with --table, profile only these `COLUMNS`")
	filter := cmd.Flags().String("filter", "", "list only the datasets whose name holds this `TEXT`")
	data.hint = "To profile a dataset, write --table before its name."
	data.completeFlag(cmd, "table", listing.datasetNames)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := checkNeeded(cmd, "table", *name != "", "columns"); err != nil {
			return err
		}
		if *name != "" && *filter != "" {
			return usagef("--filter narrows the list, and --table profiles one dataset. Leave out one of them.")
		}
		return data.answering(cmd, paths, func(server *tools.Server) error {
			if *name != "" {
				return printProfile(cmd, server, *format, describeArgs{*name, *columns})
			}
			return printListing(cmd, server, *format, *filter)
		})
	}
	return cmd
}

func shortened(_ int, v table.Value) string { return runewidth.Truncate(v.String(), cellWidth, "…") }

// andMore names what did not fit in a table.
func andMore(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "and " + strings.Join(names, ", ") + "\n"
}

func printListing(cmd *cobra.Command, server *tools.Server, f format, filter string) error {
	l, sent, err := callTool[listing](cmd, server, "list_datasets", map[string]string{"filter": filter})
	if err != nil {
		return err
	}
	datasets := &table.Result{Columns: []string{"dataset", "rows", "columns"}, Notices: l.Notices}
	for _, d := range l.Datasets {
		datasets.Rows = append(datasets.Rows, []table.Value{
			table.Text(d.Name), d.Rows, table.Text(strings.Join(d.Columns, ", ")),
		})
	}
	text := gridOf(datasets, shortened).String() + andMore(l.More)
	if l.About != "" {
		text = strings.TrimSpace(l.About) + "\n\n" + text
	}
	kpis := grid{header: []string{"KPI", "description"}}
	for _, k := range l.KPIs {
		kpis.rows = append(kpis.rows, []string{k.Name, k.Description})
		if k.SplitBy != nil {
			kpis.rows = append(kpis.rows, []string{"", "  split by: " + strings.Join(k.SplitBy, ", ")})
		}
	}
	if kpis.rows != nil {
		text += "\n" + kpis.String()
	}
	var problems []string
	for _, p := range l.Problems {
		if !strings.Contains(p.Reason, p.File) {
			p.Reason = p.File + ": " + p.Reason
		}
		problems = append(problems, visible(p.Reason, ""))
	}
	if problems != nil {
		text += "\nProblems\n- " + strings.Join(problems, "\n- ") + "\n"
	}
	if f == formatCSV { // which has no place for them
		datasets.Notices = append(datasets.Notices, problems...)
	}
	return f.print(cmd, sent, datasets, text)
}

func printProfile(cmd *cobra.Command, server *tools.Server, f format, args describeArgs) error {
	d, sent, err := callTool[description](cmd, server, "describe_dataset", args)
	if err != nil {
		return err
	}
	columns := &table.Result{
		Columns: []string{"column", "type", "nulls", "distinct", "min", "max", "most common"},
		Notices: d.Notices,
	}
	for _, c := range d.Columns {
		var top []string
		for _, count := range c.Top {
			top = append(top, fmt.Sprintf("%s (%d)", count.Value, count.Rows))
		}
		if c.Unit != "" {
			c.Type += " (" + c.Unit + ")"
		}
		columns.Rows = append(columns.Rows, []table.Value{
			table.Text(c.Name), table.Text(c.Type), table.Int(c.Nulls), table.Int(c.Distinct),
			c.Min, c.Max, table.Text(strings.Join(top, ", ")),
		})
	}
	size := "rows not counted"
	if d.Rows != nil {
		size = humanize.Comma(*d.Rows) + " rows"
	}
	heading := []string{strings.TrimSpace(fmt.Sprintf("%s: %s. %s", d.Name, size, d.About))}
	for _, j := range d.Joins {
		line := j.Column + " joins " + j.To
		if j.Matched != nil {
			line += fmt.Sprintf(": %s of %s match", humanize.Comma(*j.Matched), size)
		}
		heading = append(heading, line)
	}
	text := strings.Join(heading, "\n") + "\n\n" + gridOf(columns, shortened).String() + andMore(d.More)
	if d.Files != nil {
		files := &table.Result{Columns: []string{"file", "rows"}}
		for _, file := range d.Files {
			files.Rows = append(files.Rows, []table.Value{table.Text(file.File), table.Int(file.Rows)})
		}
		text += "\n" + gridOf(files, func(_ int, v table.Value) string { return v.String() }).String()
	}
	return f.print(cmd, sent, columns, text)
}
