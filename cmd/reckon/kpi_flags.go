package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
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
	flags.StringVar(&args.Window, "window", "", "the `SPAN` that each row covers: year_to_date, quarter_to_date, month_to_date, or a length such as \"12 months\"")
	flags.Func("by", "the `COLUMNS` to group by, in place of the KPI's own; \"\" gives one row", listOf(&args.By))
	flags.Func("also", "more `KPIS`, as more columns", listOf(&args.Also))
	flags.Func("add", "more `COLUMNS`: share, variance or difference", listOf(&args.Add))
	flags.Func("sort", "result `COLUMNS` to sort by, each with :desc for the highest first, or the tool's JSON", args.addSort)
	flags.IntVar(&args.Top, "top", 0, "keep the first `N` members, and put the others in one row")
	flags.Func("params", "a `NAME=VALUE` for a sql KPI, or the tool's JSON", args.addParams)
	return args
}

// addRangeFlags adds the flags that say which rows count, and what they are compared with.
func addRangeFlags(cmd *cobra.Command) *kpiArgs {
	args, flags := &kpiArgs{}, cmd.Flags()
	flags.StringVar(&args.Period, "period", "", "a `PERIOD`, such as 2026-09, 2026-Q3, FY2026, last_month, latest_quarter or ytd")
	flags.StringVar(&args.From, "from", "", "the first `DAY`")
	flags.StringVar(&args.To, "to", "", "the last `DAY`")
	addChoice(cmd, &args.Compare, "compare", "the period to compare with", "previous", "year_ago")
	flags.Func("filters", "a `FILTER` such as region=North (also != > >= < <= and ~ for contains), or the tool's JSON", args.Filters.add)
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
		*list = append(append([]string{}, *list...), names...) // not nil, even for no names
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

// filters are those given as COLUMN=VALUE, and those given as the tool's JSON, which the tool reads.
type filters struct {
	short []plan.Filter
	raw   []json.RawMessage
}

var (
	filterPattern = regexp.MustCompile(`(?s)^\s*(.+?)\s*(==|!=|<>|>=|<=|=|>|<|~)\s*(.*)$`)
	filterOps     = map[string]string{"=": "eq", "==": "eq", "!=": "neq", "<>": "neq", ">": "gt", ">=": "gte", "<": "lt", "<=": "lte", "~": "contains"}
	// An empty cell is NULL, which no comparison matches.
	emptyOps = map[string]string{"eq": "is_null", "neq": "not_null"}
)

func (f *filters) add(text string) error {
	var list []json.RawMessage
	switch match := filterPattern.FindStringSubmatch(text); {
	case json.Unmarshal([]byte(text), &list) == nil:
		f.raw = append(f.raw, list...)
	case strings.HasPrefix(text, "{") && json.Valid([]byte(text)):
		f.raw = append(f.raw, json.RawMessage(text))
	case match == nil:
		return errors.New("write a filter as COLUMN=VALUE, or as valid JSON")
	default:
		return f.addShort(match[1], filterOps[match[2]], match[3])
	}
	return nil
}

// addShort reads a second = on a column as "or", since no row could match both.
func (f *filters) addShort(column, op, value string) error {
	filter := plan.Filter{Column: column, Op: op, Value: table.Text(value)}
	if value == "" && emptyOps[op] != "" {
		filter = plan.Filter{Column: column, Op: emptyOps[op]}
	} else if op == "eq" {
		filter = plan.Filter{Column: column, Op: "in", Values: []table.Value{filter.Value}}
	}
	earlier := slices.IndexFunc(f.short, func(e plan.Filter) bool {
		return strings.EqualFold(e.Column, column) && (e.Op == "in" || e.Op == "is_null")
	})
	switch {
	case op != "eq" || earlier < 0:
		f.short = append(f.short, filter)
	case f.short[earlier].Op != filter.Op:
		return errors.New("ask for the empty cells and for a value in two commands")
	default:
		f.short[earlier].Values = append(f.short[earlier].Values, filter.Values...)
	}
	return nil
}

func (f filters) MarshalJSON() ([]byte, error) {
	all := slices.Clone(f.raw)
	for _, filter := range f.short {
		encoded, err := json.Marshal(filter)
		if err != nil {
			return nil, err
		}
		all = append(all, encoded)
	}
	return json.Marshal(all)
}
