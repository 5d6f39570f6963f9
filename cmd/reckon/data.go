package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	define   bool // the server may offer the tool of that name
	// hint is what the user may have meant by a PATH that does not exist.
	hint string
}

func addDataFlags(cmd *cobra.Command) *dataFlags {
	f := &dataFlags{FlagSet: pflag.NewFlagSet("data", pflag.ContinueOnError)}
	f.options = store.Options{
		Timeout: store.DefaultTimeout, MaxMemory: store.DefaultMaxMemory, MaxData: store.DefaultMaxData,
	}
	f.IntVar(&f.options.MaxRows, "max-rows", store.DefaultMaxRows, "show at most `N` rows of a result")
	f.Var((*timeLimit)(&f.options.Timeout), "timeout", "the time limit for a call")
	f.Var((*byteSize)(&f.options.MaxMemory), "max-memory", "the working memory of queries")
	f.Var((*byteSize)(&f.options.MaxData), "max-data", "the largest dataset, after unpacking")
	f.StringVar(&f.options.Config, "config", "", "the reckon.yaml `FILE` to use, in place of the one beside the data")
	f.StringVar(&f.options.Encoding, "encoding", "", "read every text file without a byte order mark "+
		"in the encoding `NAME`, such as windows-1252, even one that is UTF-8")
	f.BoolVar(&f.options.Recursive, "recursive", false, "read subfolders too")
	f.StringVar(&f.reports, "reports", "", "the `DIR` for reports and exports (default: reports beside the first PATH)")
	f.BoolVar(&f.readOnly, "read-only", false, "offer no tool that writes a file")
	f.StringVar(&f.audit, "audit", "", "add a JSON line for each call to `FILE`")
	cmd.Flags().AddFlagSet(f.FlagSet)
	return f
}

const minMemory = 8 << 20

func isURL(path string) bool { return strings.Contains(path, "://") }

func (f *dataFlags) openStore(cmd *cobra.Command, paths []string) (*store.Store, error) {
	switch {
	case f.options.MaxRows < 1:
		return nil, usagef("--max-rows must be 1 or more.")
	case f.options.MaxMemory < minMemory:
		return nil, usagef("--max-memory must be %s or more.", new(byteSize(minMemory)))
	case slices.Contains(paths, ""):
		return nil, usagef("A PATH is empty. Give a folder of data files or one file, or no PATH for the demo.")
	}
	reports, err := f.reportsDir(paths)
	if err != nil {
		return nil, err
	}
	f.options.Reports = reports
	if len(paths) == 0 {
		// Without this, a user could take the demo's orders for those in the working folder.
		if isTerminal(cmd.ErrOrStderr()) {
			cmd.PrintErrln("No PATH was given, so this is the built-in demo.")
		}
		return store.OpenFS(seed.FS(), f.options)
	}
	data, err := store.Open(paths, f.options)
	err = tools.WithHint(err)
	if err != nil && f.hint != "" && slices.ContainsFunc(paths, isMissing) {
		err = fmt.Errorf("%w\n%s", err, f.hint)
	}
	return data, err
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return !isURL(path) && errors.Is(err, fs.ErrNotExist)
}

// serving opens the data, and calls use with a server for it while the import runs.
func (f *dataFlags) serving(cmd *cobra.Command, paths []string, use func(*store.Store, *tools.Server) error) error {
	data, err := f.openStore(cmd, paths)
	if err != nil {
		return err
	}
	defer data.Close()
	options := tools.Options{Version: buildVersion()}
	if !f.readOnly {
		options.Reports, options.Define = f.options.Reports, f.define
	}
	if f.audit != "" {
		log, err := os.OpenFile(f.audit, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return fmt.Errorf("Cannot open the audit log: %w", err)
		}
		defer log.Close()
		options.Audit = log
	}
	return use(data, tools.NewServer(data, options))
}

// answering is like serving for a command that waits for the import.
func (f *dataFlags) answering(cmd *cobra.Command, paths []string, use func(*tools.Server) error) error {
	return f.serving(cmd, paths, func(data *store.Store, server *tools.Server) error {
		if stderr, ok := cmd.ErrOrStderr().(safeWriter); ok && isTerminal(stderr) {
			showImport(cmd.Context(), stderr.out, data)
		}
		err := use(server)
		if err != nil && cmd.Context().Err() != nil {
			return errors.New("Stopped before there was an answer.")
		}
		return err
	})
}

// showImport keeps a line of progress in the terminal until the import ends. A quick one shows nothing.
func showImport(ctx context.Context, terminal io.Writer, data *store.Store) {
	const patience = 500 * time.Millisecond
	line := ""
	for start := time.Now(); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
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
		// A missing path may be an unplugged drive, which would hide a folder made there once it is mounted again.
		first := max(0, slices.IndexFunc(paths, func(path string) bool { return !isMissing(path) }))
		dir = filepath.Join(paths[first], "..", "reports")
	}
	for slices.ContainsFunc(paths, func(path string) bool { return sameFile(path, dir) }) {
		dir = filepath.Join(dir, "reports")
	}
	return filepath.Abs(dir)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// serveArgs returns the arguments of a `reckon serve` with these flags and paths, for any working folder.
func (f *dataFlags) serveArgs(cmd *cobra.Command, paths []string) (args []string, err error) {
	data, err := f.openStore(cmd, paths) // so that a wrong path is reported here, not in a client's log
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
func callTool[Result, Args any](
	cmd *cobra.Command, server *tools.Server, tool string, args Args,
) (result Result, sent string, err error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return result, "", err
	}
	sent, err = server.Call(cmd.Context(), tool, encoded)
	if err != nil {
		return result, "", err
	}
	return result, sent, json.Unmarshal([]byte(sent), &result)
}
