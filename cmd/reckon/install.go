package main

import (
	"slices"

	"github.com/spf13/cobra"

	"reckon/cmd/reckon/internal/install"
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
		if r.Client = args[0]; !slices.Contains(install.Clients, r.Client) {
			return usagef("Unknown client %q. Use %s.", r.Client, clients)
		}
		if r.Args, err = data.serveArgs(cmd, args[1:]); err != nil {
			return err
		}
		return install.Run(r, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	return cmd
}
