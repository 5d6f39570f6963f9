package main

import (
	"github.com/spf13/cobra"

	"reckon/tools"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [PATH...] --output FILE",
		Short: "Write a review of the KPIs, with no model",
		Example: `  reckon report --output review.html
  reckon report ./data --period 2026-Q3 --compare year_ago --kpis revenue,margin --output q3.xlsx`,
	}
	data, flags := addDataFlags(cmd), cmd.Flags()
	var review tools.Review
	output := flags.String("output", "", "the new .html, .xlsx or .md `FILE`")
	flags.StringVar(&review.Period, "period", "latest_month", "the `PERIOD` to review, as for reckon kpi")
	flags.StringSliceVar(&review.KPIs, "kpis", nil, "the `NAMES` of the KPIs, in order (default all)")
	addChoice(cmd, &review.Compare, "compare", "the period to compare with", "previous", "year_ago")
	flags.StringVar(&review.Title, "title", "", "the review's `TITLE`")
	data.completeFlag(cmd, "kpis", listing.kpiNames)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		switch {
		case *output == "":
			return usagef("reckon report needs --output, with a name such as review.html or review.xlsx.")
		case data.readOnly:
			return usagef("reckon report writes a file, which --read-only forbids. Leave that out.")
		}
		return data.answering(cmd, paths, func(server *tools.Server) error {
			notices, err := server.ReviewTo(cmd.Context(), *output, review)
			return printSaved(cmd, *output, notices, err)
		})
	}
	return cmd
}
