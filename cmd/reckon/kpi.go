package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"reckon/kpi"
	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools"
)

type kpiResult struct {
	table.Result
	Total                   map[string]table.Value
	Fractions               []string
	Range, Window, Compared *kpi.Span
	Formats                 map[string]table.Format
}

func kpiCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kpi NAME [PATH...]",
		Short: "Compute a KPI, as the get_kpi tool does",
		Example: `  reckon kpi target_attainment --period 2026-09
  reckon kpi revenue_by_region --grain month --by "" --compare previous
  reckon kpi revenue_by_region ./data --by product --filters region=North --filters "units>=10"
  reckon kpi revenue_by_region --period latest_month --compare previous --add difference --sort difference --top 2
  reckon kpi large_orders --params minimum=5600`,
		Args: needs("a KPI's name; reckon describe lists them"),
	}
	data, format, chart := addDataFlags(cmd), addFormatFlag(cmd), addChartFlags(cmd)
	args := addKPIFlags(cmd)

	cmd.ValidArgsFunction = completeKPIName(data)
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		args.Name = given[0]
		return data.answering(cmd, given[1:], func(server *tools.Server) error {
			result, sent, err := callTool[kpiResult](cmd, server, "get_kpi", args)
			if err != nil {
				return err
			}
			text := result.heading(args) + result.grid().String()
			if err := format.print(cmd, sent, &result.Result, text); err != nil {
				return err
			}
			return chart.saveKPI(cmd, server, args)
		})
	}
	return cmd
}

// heading gives the days behind the total where the arguments name them only in words, as ytd does. Otherwise it is "".
func (r kpiResult) heading(args *kpiArgs) string {
	if _, isPlain := plan.ParsePeriod(args.Period); r.Window == nil && (isPlain || args.Period == "") {
		return ""
	}
	days := cmp.Or(r.Window, r.Range)
	text := "The total is for " + days.From + " to " + days.To
	if r.Compared != nil {
		text += ", against " + r.Compared.From + " to " + r.Compared.To
	}
	return text + ".\n\n"
}

// grid shows measures with their units and thousands separators, or as percentages, above their total.
func (r kpiResult) grid() grid {
	keys := len(r.Columns) - len(r.Total)
	formats := make([]table.Format, len(r.Columns))
	for i, name := range r.Columns[keys:] {
		format, isGiven := r.Formats[name]
		if !isGiven {
			format.Percent = slices.Contains(r.Fractions, name)
		}
		formats[keys+i] = format
	}
	r = r.withChangeInPoints(keys, formats)
	for i := keys; i < len(r.Columns); i++ {
		values := []table.Value{r.Total[r.Columns[i]]}
		for _, row := range r.Rows {
			values = append(values, row[i])
		}
		formats[i] = formats[i].For(values)
	}
	text := func(i int, v table.Value) string {
		if i < keys || !v.IsNumber() {
			return plain(i, v)
		}
		return formats[i].Text(v)
	}
	g := gridOf(&r.Result, text)
	if keys > 0 && r.Total != nil {
		g.footer = make([]string, len(r.Columns))
		for i := keys; i < len(r.Columns); i++ {
			g.footer[i], g.numeric[i] = text(i, r.Total[r.Columns[i]]), true
		}
		g.footer[0] = "Total"
	}
	return g
}

// withChangeInPoints returns the result with a change in a percentage as a difference, and sets that column's format.
// From 4% to 5% is one point, which people would misread as 25%.
func (r kpiResult) withChangeInPoints(keys int, formats []table.Format) kpiResult {
	change := slices.Index(r.Columns, "change")
	if change <= keys+1 || r.Columns[change-1] != "previous" || !formats[keys].Percent {
		return r
	}
	formats[change] = table.Format{Points: true, Decimals: formats[keys].Decimals}
	difference := func(value, previous table.Value) table.Value {
		if !value.IsNumber() || !previous.IsNumber() {
			return table.Value{}
		}
		return table.Real(value.Float() - previous.Float())
	}
	r.Total, r.Rows = maps.Clone(r.Total), slices.Clone(r.Rows)
	r.Total["change"] = difference(r.Total[r.Columns[keys]], r.Total["previous"])
	for i, row := range r.Rows {
		r.Rows[i] = slices.Clone(row)
		r.Rows[i][change] = difference(row[keys], row[change-1])
	}
	return r
}
