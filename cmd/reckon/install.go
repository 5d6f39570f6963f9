package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"reckon/cmd/reckon/internal/install"
	"reckon/store"
	"reckon/store/table"
)

func installCommand() *cobra.Command {
	clients := oneOf(install.Clients)
	cmd := &cobra.Command{
		Use:   "install CLIENT [PATH...]",
		Short: "Add reckon to an MCP client: " + clients,
		Long: "Add reckon to an MCP client: " + clients + ".\n" +
			"Quit Claude Desktop fully first, since it may overwrite the entry while it runs.",
		Example: `  reckon install claude-desktop ./data
  reckon install vscode ./data --read-only --print`,
		Args:              needs("a client: " + clients),
		ValidArgsFunction: beforePaths(cobra.FixedCompletions(install.Clients, cobra.ShellCompDirectiveNoFileComp)),
	}
	data := addDataFlags(cmd)
	var r install.Request
	cmd.Flags().BoolVar(&r.Print, "print", false, "only show the entry")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		r.Client = args[0]
		if !slices.Contains(install.Clients, r.Client) {
			return usagef("Unknown client %q. Use %s.", r.Client, clients)
		}
		r.Args, err = data.serveArgs(cmd, args[1:])
		if err != nil {
			return err
		}
		if err := install.Run(r, cmd.OutOrStdout(), cmd.ErrOrStderr()); err != nil {
			return err
		}
		warnOfHiddenSheets(cmd, data, args[1:])
		return nil
	}
	return cmd
}

// warnOfHiddenSheets names the sheets that a model will see, though the owner of their workbook may not know of them.
// It takes an import to tell which are served, so it comes after the entry is written.
func warnOfHiddenSheets(cmd *cobra.Command, flags *dataFlags, paths []string) {
	if len(paths) == 0 || isURL(paths[0]) {
		return
	}
	data, err := flags.openStore(cmd, paths)
	if err != nil {
		return // the paths were sound a moment ago, and the server will report what has changed
	}
	defer data.Close()
	// Where there is no data to show, no sheet is served.
	_ = data.View(cmd.Context(), func(_ context.Context, snapshot *store.Snapshot) error {
		for _, notice := range snapshot.Notices() {
			if errors.Is(notice.Cause, table.ErrHiddenSheet) {
				cmd.PrintErrln("Warning: the model will see a hidden sheet.", notice.Text)
			}
		}
		return nil
	})
}
