package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"reckon/store"
	"reckon/tools"
)

// completeFlag has the shell complete a flag with names from the listing of the data.
func (f *dataFlags) completeFlag(cmd *cobra.Command, flag string, names func(listing) []string) {
	complete := func(cmd *cobra.Command, paths []string, _ string) ([]string, cobra.ShellCompDirective) {
		return f.completeNames(cmd, paths, names)
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}

// completeNames offers names from the listing of the data on the command line.
func (f *dataFlags) completeNames(
	cmd *cobra.Command, paths []string, names func(listing) []string,
) (offered []string, _ cobra.ShellCompDirective) {
	f.audit = ""
	_ = f.serving(cmd, paths, func(_ *store.Store, server *tools.Server) error { // with no data, nothing is offered
		l, _, err := callTool[listing](cmd, server, "list_datasets", struct{}{})
		offered = names(l)
		return err
	})
	return offered, cobra.ShellCompDirectiveNoFileComp
}

func completeKPIName(data *dataFlags) cobra.CompletionFunc {
	return beforePaths(func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return data.completeNames(cmd, pathsBeforeTyped(data), listing.kpiNames)
	})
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

// beforePaths completes a command's first argument with first, and the rest as paths.
func beforePaths(first cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(given) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return first(cmd, given, typed)
	}
}
