package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"reckon/store/table"
	"reckon/tools"
)

type kpiResult struct {
	table.Result
	Description string
	Total       map[string]table.Value
	Fractions   []string
}

func kpiCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kpi NAME [PATH...]",
		Short: "Compute a KPI, as the get_kpi tool does",
		Example: `  reckon kpi target_attainment --period 2026-09
  reckon kpi revenue_by_region --grain month --by "" --compare previous
  reckon kpi revenue_by_region ./data --by product --filters region=North --filters "units>=10"
  reckon kpi large_orders --params minimum=5600`,
		Args: needs("a KPI's name; reckon describe lists them"),
	}
	data, format, chart := addDataFlags(cmd), addFormatFlag(cmd), addChartFlags(cmd)
	args := addKPIFlags(cmd)

	cmd.ValidArgsFunction = beforePaths(func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return data.completeNames(cmd, pathsBeforeTyped(data), listing.kpiNames)
	})
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		args.Name = given[0]
		return data.answering(cmd, given[1:], func(server *tools.Server) error {
			result, sent, err := callTool[kpiResult](cmd, server, "get_kpi", args)
			if err != nil {
				return err
			}
			if err := format.print(cmd, sent, &result.Result, result.grid().String()); err != nil {
				return err
			}
			if chart.Title = cmp.Or(chart.Title, result.Description); args.Grain != "" {
				chart.Kind = cmp.Or(chart.Kind, "line")
			}
			return chart.save(cmd, &result.Result)
		})
	}
	return cmd
}

// grid shows measures with thousands separators or as percentages, above their total.
func (r kpiResult) grid() grid {
	keys := len(r.Columns) - len(r.Total)
	decimals := make([]int, len(r.Columns))
	for i := keys; i < len(r.Columns); i++ {
		values := []table.Value{r.Total[r.Columns[i]]}
		for _, row := range r.Rows {
			values = append(values, row[i])
		}
		decimals[i] = decimalsFor(values)
	}
	spell := func(i int, v table.Value) string {
		switch {
		case i < keys || !v.IsNumber():
			return plain(i, v)
		case slices.Contains(r.Fractions, r.Columns[i]):
			return withCommas(100*v.Float(), 2) + "%"
		default:
			return withCommas(v.Float(), decimals[i])
		}
	}
	g := gridOf(&r.Result, spell)
	if keys > 0 && r.Total != nil {
		g.footer = make([]string, len(r.Columns))
		for i := keys; i < len(r.Columns); i++ {
			g.footer[i], g.numeric[i] = spell(i, r.Total[r.Columns[i]]), true
		}
		g.footer[0] = "Total"
	}
	return g
}

// pathsBeforeTyped guesses the data while a KPI's name, which comes before any PATH, is
// completed: the folder of --config, else the working folder if it has a reckon.yaml, else the demo.
func pathsBeforeTyped(data *dataFlags) []string {
	settings := cmp.Or(data.options.Config, "reckon.yaml")
	if _, err := os.Stat(settings); err != nil {
		return nil
	}
	return []string{filepath.Dir(settings)}
}
