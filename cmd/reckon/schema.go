package main

import (
	"github.com/spf13/cobra"

	"reckon/store"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of reckon.yaml, for editors",
		Example: "  reckon schema > reckon.schema.json",
		Args:    needsNothing,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, err := store.ConfigSchema()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(schema)
			}
			return err
		},
	}
}
