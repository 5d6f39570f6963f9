package main

import (
	"github.com/spf13/cobra"

	"reckon/store/config"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of reckon.yaml, for editors",
		Example: "  reckon schema > reckon.schema.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("reckon schema takes no arguments.")
			}
			schema, err := config.Schema()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(schema)
			}
			return err
		},
	}
}
