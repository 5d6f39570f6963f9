package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reckon/store/plan"
	"reckon/store/table"
	"reckon/tools"
)

// kpiArgs are the arguments of get_kpi.
type kpiArgs struct {
	Name    string                 `json:"name"`
	Period  string                 `json:"period"`
	From    string                 `json:"from"`
	To      string                 `json:"to"`
	By      []string               `json:"by"`
	Grain   string                 `json:"grain"`
	Filters []json.RawMessage      `json:"filters"`
	Compare string                 `json:"compare"`
	Params  map[string]table.Value `json:"params"`
}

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
	var args kpiArgs
	flags := cmd.Flags()
	flags.StringVar(&args.Period, "period", "", "a `PERIOD`: 2026, 2026-Q3 or 2026-09")
	flags.StringVar(&args.From, "from", "", "the first `DAY`")
	flags.StringVar(&args.To, "to", "", "the last `DAY`")
	flags.StringVar(&args.Grain, "grain", "", "a row for each `GRAIN`: day, week, month, quarter or year")
	flags.StringVar(&args.Compare, "compare", "", "compare `WITH` previous or year_ago")
	flags.Func("by", "the `COLUMNS` to group by, in place of the KPI's own; \"\" gives one row", args.addBy)
	flags.Func("filters", "a `FILTER` such as region=North (also != > >= < <= and ~ for contains), or the tool's JSON", args.addFilters)
	flags.Func("params", "a `NAME=VALUE` for a sql KPI, or the tool's JSON", args.addParams)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(map[string]string{"filter": "filters", "param": "params"}[name], name))
	})

	cmd.ValidArgsFunction = func(cmd *cobra.Command, given []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(given) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return data.completeNames(cmd, pathsBeforeTyped(data), listing.kpiNames)
	}
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		args.Name = given[0]
		return data.serving(cmd, given[1:], func(server *tools.Server) error {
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

func (a *kpiArgs) addBy(text string) error {
	var columns []string
	if json.Unmarshal([]byte(text), &columns) != nil {
		for column := range strings.SplitSeq(text, ",") {
			if column = strings.TrimSpace(column); column != "" {
				columns = append(columns, column)
			}
		}
	}
	a.By = append(append([]string{}, a.By...), columns...) // not nil, even for no columns
	return nil
}

var (
	filterPattern = regexp.MustCompile(`(?s)^(.+?)\s*(!=|>=|<=|=|>|<|~)\s*(.*)$`)
	filterOps     = map[string]string{"=": "eq", "!=": "neq", ">": "gt", ">=": "gte", "<": "lt", "<=": "lte", "~": "contains"}
)

func (a *kpiArgs) addFilters(text string) error {
	var list []json.RawMessage
	switch match := filterPattern.FindStringSubmatch(text); {
	case json.Unmarshal([]byte(text), &list) == nil:
		a.Filters = append(a.Filters, list...)
	case json.Valid([]byte(text)):
		a.Filters = append(a.Filters, json.RawMessage(text))
	case match == nil:
		return usagef("write a filter as COLUMN=VALUE")
	default:
		filter, err := json.Marshal(plan.Filter{Column: match[1], Op: filterOps[match[2]], Value: table.Text(match[3])})
		a.Filters = append(a.Filters, filter)
		return err
	}
	return nil
}

func (a *kpiArgs) addParams(text string) error {
	if strings.HasPrefix(text, "{") {
		return json.Unmarshal([]byte(text), &a.Params)
	}
	name, value, found := strings.Cut(text, "=")
	if !found {
		return usagef("write a parameter as NAME=VALUE")
	}
	if a.Params == nil {
		a.Params = map[string]table.Value{}
	}
	a.Params[name] = table.Text(value)
	return nil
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
			g.footer[i] = spell(i, r.Total[r.Columns[i]])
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
