package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"reckon/kpi"
	"reckon/store/table"
	"reckon/tools"
)

// explainArgs are the arguments of explain_change.
type explainArgs struct {
	Name    string   `json:"name"`
	Period  string   `json:"period"`
	From    string   `json:"from"`
	To      string   `json:"to"`
	Compare string   `json:"compare"`
	Filters filters  `json:"filters"`
	By      []string `json:"by"`
	Top     int      `json:"top"`
}

// explanation is the result of explain_change.
type explanation struct {
	KPI                         string
	Range, Compared             kpi.Span
	Value, Previous, Difference table.Value
	Format                      table.Format
	Drivers                     []kpi.Driver
	Notices                     []string
}

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain NAME [PATH...]",
		Short: "Say why a KPI changed, as the explain_change tool does",
		Example: `  reckon explain revenue_by_region --period 2026-09
  reckon explain margin ./data --period latest_quarter --compare year_ago --by products.category --top 3`,
		Args: needs("a KPI's name; reckon describe lists them"),
	}
	data, format, a := addDataFlags(cmd), addFormatFlag(cmd), addRangeFlags(cmd)
	cmd.Flags().Func("by", "the `COLUMNS` to try, each alone; by default, the five that explain most", listOf(&a.By))
	cmd.Flags().IntVar(&a.Top, "top", 0, "show `N` members of each column (default 5)")
	cmd.ValidArgsFunction = completeKPIName(data)
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		args := explainArgs{given[0], a.Period, a.From, a.To, a.Compare, a.Filters, a.By, a.Top}
		return data.answering(cmd, given[1:], func(server *tools.Server) error {
			e, sent, err := callTool[explanation](cmd, server, "explain_change", args)
			if err != nil {
				return err
			}
			all := &table.Result{
				Columns: []string{"column", "member", "value", "previous", "effect", "mix", "rate"},
				Notices: e.Notices,
			}
			for _, d := range e.Drivers {
				for _, row := range rowsOf(d) {
					all.Rows = append(all.Rows, append([]table.Value{table.Text(d.Column)}, row...))
				}
			}
			return format.print(cmd, sent, all, e.text())
		})
	}
	return cmd
}

// rowsOf returns each member with its value, previous, effect, mix and rate, and then the effect of any others.
func rowsOf(d kpi.Driver) (rows [][]table.Value) {
	for _, m := range d.Members {
		row := []table.Value{m.Member, m.Value, m.Previous, table.Real(m.Effect), {}, {}}
		if m.Mix != nil {
			row[4], row[5] = table.Real(*m.Mix), table.Real(*m.Rate)
		}
		rows = append(rows, row)
	}
	if d.Rest != 0 {
		rows = append(rows, []table.Value{table.Text("(other)"), {}, {}, table.Real(d.Rest), {}, {}})
	}
	return rows
}

// text returns a line on the whole change, and a table for each driver.
func (e explanation) text() string {
	values := []table.Value{e.Value, e.Previous}
	for _, d := range e.Drivers {
		for _, m := range d.Members {
			values = append(values, m.Value, m.Previous)
		}
	}
	level := e.Format.For(values)
	effect := level
	effect.Percent, effect.Points = false, level.Percent

	var b strings.Builder
	whole := fmt.Sprintf("%s is %s for %s to %s, against %s for %s to %s. The difference is %s.", e.KPI,
		level.Text(e.Value), e.Range.From, e.Range.To,
		level.Text(e.Previous), e.Compared.From, e.Compared.To, effect.Text(e.Difference))
	b.WriteString(visible(whole, "") + "\n")
	for _, d := range e.Drivers {
		result := &table.Result{Columns: []string{d.Column, "value", "previous", "effect", "mix", "rate"}}
		if !slices.ContainsFunc(d.Members, func(m kpi.Effect) bool { return m.Mix != nil }) {
			result.Columns = result.Columns[:4]
		}
		for _, row := range rowsOf(d) {
			result.Rows = append(result.Rows, row[:len(result.Columns)])
		}
		b.WriteString("\n" + gridOf(result, func(column int, v table.Value) string {
			switch {
			case column == 0:
				return plain(column, v)
			case column <= 2:
				return level.Text(v)
			default:
				return effect.Text(v)
			}
		}).String())
	}
	return b.String()
}
