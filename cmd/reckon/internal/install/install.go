// Package install adds reckon to the config file of an MCP client. It owns where
// each client keeps that file, and how to change it without losing anything.
package install

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"unicode/utf8"
)

// Clients are the names that a Request may give.
var Clients = []string{"claude-desktop", "claude-code", "cursor", "vscode"}

// A Request asks for an entry that starts this program.
type Request struct {
	Client string
	Args   []string // the entry's whole argument list, with absolute paths
	Print  bool     // only show the entry
}

// Run adds the entry to the client's config file, or updates the one there.
// If the file cannot be changed safely, Run leaves it as it is, prints the
// entry to stdout and returns an error.
func Run(r Request, stdout, stderr io.Writer) error {
	m, err := thisMachine()
	if err != nil {
		return err
	}
	return m.install(r, stdout, stderr)
}

const temporaryProgram = `This copy of reckon was built by "go run", and Go will delete it. ` +
	`Run "go install ./cmd/reckon", and then "reckon install" with that copy.`

func (m machine) install(r Request, stdout, stderr io.Writer) error {
	c, err := findClient(r.Client)
	if err != nil {
		return err
	}
	for _, text := range slices.Concat(r.Args, []string{m.program}) {
		if !utf8.ValidString(text) {
			return fmt.Errorf("The name %q is not UTF-8, so a config file cannot hold it. "+
				"Rename the file or folder.", text)
		}
	}
	e := entry{Type: c.transport, Command: m.program, Args: append([]string{}, r.Args...)}
	if r.Print {
		if m.programIsTemporary() {
			fmt.Fprintln(stderr, temporaryProgram)
		}
		c.warn(stderr)
		return c.print(e, stdout)
	}
	if m.programIsTemporary() {
		return errors.New(temporaryProgram)
	}
	if err := m.update(c, e, stdout); err != nil {
		err = fmt.Errorf("%w\nNothing was changed. Put that right and try again, or add the entry above by hand.", err)
		return errors.Join(err, c.print(e, stdout))
	}
	return nil
}

// update writes e to the client's config file and says what it did.
func (m machine) update(c client, e entry, stdout io.Writer) error {
	path, err := c.config(m)
	if err != nil {
		return err
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("The config file cannot be read: %w.", err)
	}
	change, err := c.edit(old, e)
	if err != nil {
		return fmt.Errorf("%s cannot be understood: %w.", path, err)
	}
	if change.text == nil {
		fmt.Fprintf(stdout, "reckon is already set up in %s\n", path)
		c.warn(stdout)
		return nil
	}
	backup, err := replace(path, old, change.text)
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w.", path, err)
	}
	if change.replaced {
		fmt.Fprintf(stdout, "Replaced the earlier entry for reckon in %s\n", path)
	} else {
		fmt.Fprintf(stdout, "Added reckon to %s\n", path)
	}
	if backup != "" {
		fmt.Fprintf(stdout, "The file as it was is in %s\n", backup)
	}
	c.warn(stdout)
	fmt.Fprintln(stdout, c.next)
	return nil
}

func (c client) warn(out io.Writer) {
	if c.caution != "" {
		fmt.Fprintln(out, c.caution)
	}
}
