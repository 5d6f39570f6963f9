package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"reckon/store/table"
	"reckon/tools"
)

func sqlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sql QUERY [PATH...]",
		Short: "Run one SELECT, as the run_select tool does",
		Example: `  reckon sql "SELECT region, sum(revenue) FROM orders GROUP BY 1"
  reckon sql "SELECT region, sum(revenue) FROM orders GROUP BY 1" --chart revenue.png
  reckon sql "SELECT * FROM orders" ./data --output orders.xlsx`,
		Args: needs("a query in quotes"),
	}
	data, format, chart := addDataFlags(cmd), addFormatFlag(cmd), addChartFlags(cmd)
	output := cmd.Flags().String("output", "", "save the whole result, with no row cap, as a new .csv or .xlsx `FILE`")
	data.hint = "If that word is part of the query, put the whole query in quotes."

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		matchesFormat := strings.EqualFold(filepath.Ext(*output), "."+string(*format))
		switch {
		case *output != "" && data.readOnly:
			return usagef("--output writes a file, which --read-only forbids. Leave out one of them.")
		case *output != "" && cmd.Flags().Changed("format") && !matchesFormat:
			return usagef("The end of the name given to --output says the file's format. Leave out --format.")
		}
		return data.answering(cmd, args[1:], func(server *tools.Server) error {
			if *output != "" {
				saved, err := server.ExportTo(cmd.Context(), *output, args[0])
				if err != nil {
					return err
				}
				printNotices(cmd, saved.Notices)
				cmd.PrintErrf("Saved %s (rows: %d)\n", saved.Path, saved.Rows)
				if chart.path == "" {
					return nil
				}
			}
			result, sent, err := callTool[table.Result](cmd, server, "run_select", map[string]string{"sql": args[0]})
			if err != nil {
				return err
			}
			if err := format.print(cmd, sent, &result, gridOf(&result, plain).String()); err != nil {
				return err
			}
			if result.Truncated && *output == "" && isTerminal(cmd.ErrOrStderr()) {
				cmd.PrintErrln("To save every row, add --output FILE.csv or --output FILE.xlsx.")
			}
			return chart.save(cmd, &result)
		})
	}
	return cmd
}
