// Command reckon serves a folder of data files to an MCP client, and answers
// the same questions in a terminal. It owns flags, exit statuses and what is printed.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by a release build.
var version string

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// A usageError is a mistake in the command line, and gives exit status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand(stdout)
	root.SetArgs(withCommentsKept(args))
	root.SetIn(stdin)
	root.SetErr(safeWriter{stderr})
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	root.PrintErrln(err)
	if _, usage := errors.AsType[usageError](err); usage {
		root.PrintErrf("Usage: %s\nSee %s --help for examples.\n", cmd.UseLine(), cmd.CommandPath())
		return 2
	}
	return 1
}

func rootCommand(stdout io.Writer) *cobra.Command {
	root := serveCommand()
	root.SetOut(stdout)
	root.Use, root.Version = "reckon [PATH...]", buildVersion()
	root.Short = "Ask a model about your own data, and trust the number that comes back"
	root.Long = root.Short + `.

A PATH is a folder of CSV, TSV, xlsx, Parquet or JSON files, one such file, or a
trino://user@host:port/catalog/schema URL. With no PATH, the built-in demo is used.
With no command, reckon serves.`
	root.Example = `  reckon kpi target_attainment            an answer from the demo
  reckon describe ./data                  what reckon makes of your files
  reckon install claude-desktop ./data    connect them to Claude Desktop`
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.AddCommand(
		serveCommand(), describeCommand(), sqlCommand(), kpiCommand(), explainCommand(), reportCommand(),
		askCommand(), installCommand(), demoCommand(), schemaCommand(),
	)
	root.SuggestionsMinimumDistance = 2
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args, completion.RunE = cobra.ArbitraryArgs, func(*cobra.Command, []string) error {
		return usagef("reckon completion needs a shell: bash, zsh, fish or powershell.")
	}
	for _, shell := range completion.Commands() {
		shell.Args = needsNothing
	}
	return root
}

var commentFirst = regexp.MustCompile(`^--[\w-]*(\n|[^\w=-].*\n)`)

// withCommentsKept puts a space before SQL that starts with a comment, which would be read as a flag.
func withCommentsKept(args []string) []string {
	kept := make([]string, len(args))
	for i, arg := range args {
		kept[i] = commentFirst.ReplaceAllString(arg, " $0")
	}
	return kept
}

// needs checks that a command got its first argument.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || args[0] == "" {
			return usagef("%s needs %s.", cmd.CommandPath(), what)
		}
		return nil
	}
}

func needsNothing(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usagef("%s takes no arguments.", cmd.CommandPath())
	}
	return nil
}
