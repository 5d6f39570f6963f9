package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reckon/seed"
	"reckon/store"
	"reckon/tools"
)

// dataFlags are the flags of every command that opens data.
type dataFlags struct {
	*pflag.FlagSet
	options  store.Options
	reports  string
	readOnly bool
	audit    string
}

func addDataFlags(cmd *cobra.Command) *dataFlags {
	f := &dataFlags{FlagSet: pflag.NewFlagSet("data", pflag.ContinueOnError)}
	f.options.MaxMemory, f.options.MaxData = store.DefaultMaxMemory, store.DefaultMaxData
	f.IntVar(&f.options.MaxRows, "max-rows", store.DefaultMaxRows, "the most rows in a result")
	f.DurationVar(&f.options.Timeout, "timeout", store.DefaultTimeout, "the time limit for a call")
	f.Var((*byteSize)(&f.options.MaxMemory), "max-memory", "the working memory of queries")
	f.Var((*byteSize)(&f.options.MaxData), "max-data", "the largest dataset, after unpacking")
	f.StringVar(&f.options.Config, "config", "", "the reckon.yaml `FILE` to use, in place of the one beside the data")
	f.StringVar(&f.options.Encoding, "encoding", "", "the `NAME` of the encoding of files that are not UTF-8, such as windows-1252")
	f.StringVar(&f.reports, "reports", "", "the `DIR` for reports and exports (default: reports beside the first PATH)")
	f.BoolVar(&f.readOnly, "read-only", false, "offer no tool that writes a file")
	f.StringVar(&f.audit, "audit", "", "add a JSON line for each call to `FILE`")
	cmd.Flags().AddFlagSet(f.FlagSet)
	return f
}

// A byteSize is a flag such as 512MiB.
type byteSize int64

func (b *byteSize) Type() string   { return "SIZE" }
func (b *byteSize) String() string { return strings.ReplaceAll(humanize.IBytes(uint64(*b)), " ", "") }

func (b *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > 1<<60 {
		return fmt.Errorf("write a size such as 512MiB or 2GiB")
	}
	*b = byteSize(n)
	return nil
}

const minMemory = 8 << 20

func (f *dataFlags) check() error {
	if f.options.MaxRows < 1 || f.options.Timeout <= 0 || f.options.MaxMemory < minMemory {
		return usagef("--max-rows and --timeout must be above zero, and --max-memory at least 8MiB.")
	}
	return nil
}

func isURL(path string) bool { return strings.Contains(path, "://") }

func (f *dataFlags) openStore(paths []string) (*store.Store, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return store.OpenFS(seed.FS(), f.options)
	}
	return store.Open(paths, f.options)
}

// serving opens the data, and calls use with a server for it while the import runs.
func (f *dataFlags) serving(cmd *cobra.Command, paths []string, use func(*tools.Server) error) error {
	data, err := f.openStore(paths)
	if err != nil {
		return err
	}
	defer data.Close()
	options := tools.Options{Version: buildVersion()}
	if !f.readOnly {
		if options.Reports, err = f.reportsDir(paths); err != nil {
			return err
		}
	}
	if f.audit != "" {
		log, err := os.OpenFile(f.audit, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return fmt.Errorf("Cannot open the audit log: %w", err)
		}
		defer log.Close()
		options.Audit = log
	}
	if isTerminal(cmd.ErrOrStderr()) {
		showImport(cmd, data)
	}
	return use(tools.NewServer(data, options))
}

// showImport keeps a line of progress in the terminal until the import ends. A quick one shows nothing.
func showImport(cmd *cobra.Command, data *store.Store) {
	const patience = 500 * time.Millisecond
	terminal, line := cmd.ErrOrStderr().(safeWriter).out, ""
	for start := time.Now(); cmd.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
		done, total, importing := data.Progress()
		if !importing {
			break
		}
		next := fmt.Sprintf("\rImporting %s: %d%%", humanize.Bytes(uint64(total)), 100*done/max(total, 1))
		if time.Since(start) > patience && total > 0 && next != line {
			line = next
			fmt.Fprint(terminal, line)
		}
	}
	if line != "" {
		fmt.Fprint(terminal, "\r", strings.Repeat(" ", len(line)), "\r")
	}
}

// reportsDir returns the absolute folder for reports. It is never one that data is read from.
func (f *dataFlags) reportsDir(paths []string) (string, error) {
	dir := f.reports
	if dir == "" && (len(paths) == 0 || isURL(paths[0])) {
		home, err := os.UserHomeDir()
		if err != nil { // clients start servers with a bare environment
			home = os.TempDir()
		}
		dir = filepath.Join(home, "reckon", "reports")
	} else if dir == "" {
		dir = filepath.Join(paths[0], "..", "reports")
	}
	for slices.ContainsFunc(paths, func(path string) bool { return sameFile(path, dir) }) {
		dir = filepath.Join(dir, "reports")
	}
	return filepath.Abs(dir)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// serveArgs returns the arguments of a `reckon serve` with these flags and paths, for any working folder.
func (f *dataFlags) serveArgs(paths []string) (args []string, err error) {
	data, err := f.openStore(paths) // so that a wrong path is reported here, not in a client's log
	if err != nil {
		return nil, err
	}
	data.Close()
	absolute := func(path string) string {
		if !isURL(path) && err == nil {
			path, err = filepath.Abs(path)
		}
		return path
	}
	args = []string{"serve"}
	for _, path := range paths {
		args = append(args, absolute(path))
	}
	f.VisitAll(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case !flag.Changed:
		case flag.Value.Type() == "bool":
			args = append(args, "--"+flag.Name+"="+value)
		case flag.Name == "config" || flag.Name == "reports" || flag.Name == "audit":
			args = append(args, "--"+flag.Name, absolute(value))
		default:
			args = append(args, "--"+flag.Name, value)
		}
	})
	return args, err
}

// callTool runs a tool as a client would, and returns its result both decoded and as it was sent.
func callTool[Result, Args any](cmd *cobra.Command, server *tools.Server, tool string, args Args) (result Result, sent string, err error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return result, "", err
	}
	if sent, err = server.Call(cmd.Context(), tool, encoded); err != nil {
		return result, "", err
	}
	return result, sent, json.Unmarshal([]byte(sent), &result)
}

// completeNames offers names from the listing of the data on the command line.
func (f *dataFlags) completeNames(cmd *cobra.Command, paths []string, names func(listing) []string) (offered []string, _ cobra.ShellCompDirective) {
	f.audit = ""
	_ = f.serving(cmd, paths, func(server *tools.Server) error { // with no data, nothing is offered
		l, _, err := callTool[listing](cmd, server, "list_datasets", struct{}{})
		offered = names(l)
		return err
	})
	return offered, cobra.ShellCompDirectiveNoFileComp
}
