package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"reckon/store"
	"reckon/tools"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [PATH...]",
		Short: "Serve the data to an MCP client, over stdio or HTTP",
		Example: `  reckon serve ./data
  reckon serve --http ./data --port 8080
  RECKON_TOKEN=secret reckon serve --http --host 0.0.0.0 --allow-host data.example.com ./data`,
		Args: cobra.ArbitraryArgs,
	}
	data := addDataFlags(cmd)
	var overHTTP, allowDefine bool
	var o tools.HTTPOptions
	var port string
	cmd.Flags().BoolVar(&overHTTP, "http", false, "serve over HTTP; RECKON_TOKEN sets a bearer token")
	cmd.Flags().StringVar(&o.Host, "host", "", "the `ADDRESS` to listen on (default: HOST, or 127.0.0.1)")
	cmd.Flags().StringVar(&port, "port", "", "the `PORT` to listen on (default: PORT, or 3000)")
	cmd.Flags().StringSliceVar(&o.AllowHosts, "allow-host", nil, "another `NAME` that clients reach this server by")
	cmd.Flags().BoolVar(&allowDefine, "allow-define", false, "let every HTTP client save definitions")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := checkNeeded(cmd, "http", overHTTP, "host", "port", "allow-host", "allow-define"); err != nil {
			return err
		}
		if allowDefine && data.readOnly {
			return usagef("--allow-define cannot go with --read-only.")
		}
		data.define = allowDefine || !overHTTP
		data.options.AllowMissing = true
		if len(paths) > 0 && !cmd.HasParent() && isMissing(paths[0]) {
			data.options.AllowMissing = filepath.Base(paths[0]) != paths[0] // a bare word may be a mistyped command
			data.hint = "If you meant a command, reckon --help lists them."
			if near := cmd.SuggestionsFor(paths[0]); len(near) > 0 {
				data.hint = fmt.Sprintf("Did you mean the command %q?", near[0])
			}
		}
		return data.serving(cmd, paths, func(opened *store.Store, server *tools.Server) error {
			go collectSooner(opened)
			if overHTTP {
				return serveHTTP(cmd, server, o, cmp.Or(port, os.Getenv("PORT"), "3000"))
			}
			if isTerminal(cmd.InOrStdin()) {
				cmd.PrintErrln(`reckon is waiting for an MCP client to speak on standard input. Press Ctrl-C to stop.
To connect a client, run "reckon install claude-desktop PATH". To look at the data here, run "reckon describe PATH".`)
			}
			return server.RunStdio(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		})
	}
	return cmd
}

// collectSooner has the heap grow by half between collections, and not double, once the import is over.
// Nearly all of it is then data without pointers, so that costs little.
func collectSooner(data *store.Store) {
	for importing := true; importing; _, _, importing = data.Progress() {
		time.Sleep(20 * time.Millisecond)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

func serveHTTP(cmd *cobra.Command, server *tools.Server, o tools.HTTPOptions, port string) error {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return usagef("The port must be a number up to 65535, not %q.", port)
	}
	o.Host, o.Port, o.Token = cmp.Or(o.Host, os.Getenv("HOST")), int(number), os.Getenv("RECKON_TOKEN")
	o.Listening = func(url string) { cmd.PrintErrln("reckon is serving MCP at", url) }
	return server.RunHTTP(cmd.Context(), o)
}
