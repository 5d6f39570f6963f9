package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reckon/store/plan"
	"reckon/store/table"
)

// kpiArgs are the arguments of get_kpi.
type kpiArgs struct {
	Name    string                 `json:"name"`
	Period  string                 `json:"period"`
	From    string                 `json:"from"`
	To      string                 `json:"to"`
	By      []string               `json:"by"`
	Grain   string                 `json:"grain"`
	Filters filters                `json:"filters"`
	Compare string                 `json:"compare"`
	Params  map[string]table.Value `json:"params"`
	Window  string                 `json:"window"`
	Also    []string               `json:"also"`
	Add     []string               `json:"add"`
	Sort    []plan.Sort            `json:"sort"`
	Top     int                    `json:"top"`
}

func addKPIFlags(cmd *cobra.Command) *kpiArgs {
	args, flags := addRangeFlags(cmd), cmd.Flags()
	addChoice(cmd, &args.Grain, "grain", "give each period a row", "day", "week", "month", "quarter", "year")
	flags.StringVar(&args.Window, "window", "", "the `SPAN` that each row covers: "+
		"year_to_date, quarter_to_date, month_to_date, or a length such as \"12 months\"")
	flags.Func("by", "the `COLUMNS` to group by, in place of the KPI's own; \"\" gives one row", listOf(&args.By))
	flags.Func("also", "more `KPIS`, as more columns", listOf(&args.Also))
	flags.Func("add", "more `COLUMNS`: share, variance or difference", listOf(&args.Add))
	flags.Func("sort", "result `COLUMNS` to sort by, each with :desc for the highest first, or the tool's JSON",
		args.addSort)
	flags.IntVar(&args.Top, "top", 0, "keep the first `N` members, and put the others in one row")
	flags.Func("params", "a `NAME=VALUE` for a sql KPI, or the tool's JSON", args.addParams)
	return args
}

// addRangeFlags adds the flags that say which rows count, and what they are compared with.
func addRangeFlags(cmd *cobra.Command) *kpiArgs {
	args, flags := &kpiArgs{}, cmd.Flags()
	flags.StringVar(&args.Period, "period", "",
		"a `PERIOD`, such as 2026-09, 2026-Q3, FY2026, last_month, latest_quarter or ytd")
	flags.StringVar(&args.From, "from", "", "the first `DAY`")
	flags.StringVar(&args.To, "to", "", "the last `DAY`")
	addChoice(cmd, &args.Compare, "compare", "the period to compare with", "previous", "year_ago")
	flags.Func("filters", "a `FILTER` such as region=North (also != > >= < <= and ~ for contains), or the tool's JSON",
		args.Filters.add)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(map[string]string{"filter": "filters", "param": "params"}[name], name))
	})
	return args
}

// listOf returns the reader of a flag that takes names with commas between them, or a list in JSON.
func listOf(list *[]string) func(string) error {
	return func(text string) error {
		var names []string
		if json.Unmarshal([]byte(text), &names) != nil {
			for name := range strings.SplitSeq(text, ",") {
				if name := strings.TrimSpace(name); name != "" {
					names = append(names, name)
				}
			}
		}
		*list = append(append([]string{}, *list...), names...) // --by "" must send [], since null is the KPI's own
		return nil
	}
}

var sortPattern = regexp.MustCompile(`(?is)^(.+?)(?:[: ](asc|desc))?$`)

func (a *kpiArgs) addSort(text string) error {
	if strings.HasPrefix(text, "{") {
		text = "[" + text + "]"
	}
	var terms []plan.Sort
	var names []string
	if json.Unmarshal([]byte(text), &terms) == nil {
		a.Sort = append(a.Sort, terms...)
		return nil
	}
	err := listOf(&names)(text)
	for _, name := range names {
		if match := sortPattern.FindStringSubmatch(name); match != nil {
			a.Sort = append(a.Sort, plan.Sort{Column: match[1], Direction: strings.ToLower(match[2])})
		}
	}
	return err
}

func (a *kpiArgs) addParams(text string) error {
	if strings.HasPrefix(text, "{") {
		return json.Unmarshal([]byte(text), &a.Params)
	}
	name, value, found := strings.Cut(text, "=")
	if !found {
		return errors.New("write a parameter as NAME=VALUE")
	}
	if a.Params == nil {
		a.Params = map[string]table.Value{}
	}
	a.Params[strings.TrimSpace(name)] = table.Text(strings.TrimSpace(value))
	return nil
}
