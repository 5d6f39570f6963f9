package main

import (
	"strings"

	"github.com/spf13/cobra"

	"reckon/seed"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo DIR",
		Short: "Write the demo's files and its reckon.yaml into a folder",
		Example: `  reckon demo ./data
  reckon demo ./big --rows 1000000`,
		Args: needs("a folder to write to"),
	}
	orders := cmd.Flags().Int("rows", seed.Orders, "write `N` orders")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 || *orders < 1 {
			return usagef("reckon demo takes one folder, and --rows of 1 or more.")
		}
		if err := seed.Write(args[0], *orders); err != nil {
			return err
		}
		typed := args[0]
		if strings.Contains(typed, " ") {
			typed = `"` + typed + `"`
		}
		cmd.PrintErrf("Wrote the demo to %s. Try: reckon describe %[1]s\n", typed)
		return nil
	}
	return cmd
}
