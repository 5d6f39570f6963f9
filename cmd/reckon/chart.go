package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"reckon/store/table"
	"reckon/tools"
)

// chartFlags are the flags that draw a result.
type chartFlags struct {
	path string
	tools.Chart
}

func addChartFlags(cmd *cobra.Command) *chartFlags {
	c, flags := &chartFlags{}, cmd.Flags()
	flags.StringVar(&c.path, "chart", "", "also draw the result into a new `FILE.png`")
	addChoice(cmd, &c.Kind, "kind", "the kind of chart", "bar", "line", "scatter", "stacked", "waterfall", "heatmap")
	flags.StringVar(&c.Title, "title", "", "the chart's `TITLE`")
	flags.StringVar(&c.X, "x", "", "the `COLUMN` along the chart's x axis")
	flags.StringArrayVar(&c.Y, "y", nil, "a `COLUMN` of numbers to draw; may be repeated")
	flags.StringVar(&c.Series, "series", "", "the `COLUMN` whose values each get a colour")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		return checkNeeded(cmd, "chart", c.path != "", "kind", "title", "x", "y", "series")
	}
	return c
}

func (c *chartFlags) save(cmd *cobra.Command, result *table.Result) error {
	if c.path == "" {
		return nil
	}
	notices, err := c.Save(c.path, result)
	if result.Truncated {
		notices = append(notices, "The chart has only the rows above. To draw more, raise --max-rows.")
	}
	return printSaved(cmd, c.path, notices, err)
}

func (c *chartFlags) saveKPI(cmd *cobra.Command, server *tools.Server, args *kpiArgs) error {
	if c.path == "" {
		return nil
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return err
	}
	notices, err := server.ChartKPI(cmd.Context(), c.path, encoded, c.Chart)
	return printSaved(cmd, c.path, notices, err)
}
