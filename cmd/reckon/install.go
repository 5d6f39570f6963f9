package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"reckon/cmd/reckon/internal/install"
)

func installCommand() *cobra.Command {
	clients := strings.Join(install.Clients, ", ")
	cmd := &cobra.Command{
		Use:   "install CLIENT [PATH...]",
		Short: "Add reckon to an MCP client: " + clients,
		Example: `  reckon install claude-desktop ./data
  reckon install vscode ./data --read-only --print`,
		Args: needs("a client: " + clients),
		ValidArgsFunction: func(_ *cobra.Command, given []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(given) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return install.Clients, cobra.ShellCompDirectiveNoFileComp
		},
	}
	data := addDataFlags(cmd)
	var r install.Request
	cmd.Flags().BoolVar(&r.Print, "print", false, "only show the entry")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if r.Client = args[0]; !slices.Contains(install.Clients, r.Client) {
			return usagef("Unknown client %q. Clients: %s.", r.Client, clients)
		}
		if r.Args, err = data.serveArgs(args[1:]); err != nil {
			return err
		}
		return install.Run(r, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	return cmd
}
