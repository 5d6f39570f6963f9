//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// inTerminal starts reckon in a real terminal.
func (u user) inTerminal(args ...string) (cmd *exec.Cmd, terminal *os.File) {
	cmd = u.command(args...)
	terminal, err := pty.Start(cmd)
	if err != nil {
		u.Skipf("no terminal can be opened here: %v", err)
	}
	u.Cleanup(func() { terminal.Close() })
	return cmd, terminal
}

func (u user) shown(args ...string) string {
	cmd, terminal := u.inTerminal(args...)
	screen, _ := io.ReadAll(terminal) // on Linux, the end is an error
	_ = cmd.Wait()
	return string(screen)
}

func TestNoControlCharacterReachesATerminal(t *testing.T) {
	const controls = "\x1b[2J\u009b\u202e\a"
	u := newUser(t)
	u.write("data/t.csv", "name"+controls+",n\nvalue"+controls+",1\n")
	u.write("data/reckon.yaml", `kpis: {k: {from: t, value: sum(n), label: "label\e[2J", about: "about\e[2J"}}`)
	for _, args := range [][]string{{"describe"}, {"describe", "--table", "t"}, {"sql", "SELECT * FROM t"}, {"sql", "SELECT nope FROM t"}, {"kpi", "k"}} {
		for _, format := range []string{"table", "csv", "json"} {
			screen := u.shown(append(args, "data", "--format", format)...)
			if strings.ContainsAny(screen, "\x1b\u009b\u202e\a") || !strings.Contains(screen, "[2J") {
				t.Errorf("%q as %s shows %q", args, format, screen)
			}
		}
	}
}

func TestATerminalIsToldMore(t *testing.T) {
	wantIn(t, newUser(t).shown("sql", "SELECT * FROM orders", "--max-rows", "1"), "this is the built-in demo", "add --output")
}

func TestServeSaysWhatItWaitsForAndStopsOnCtrlC(t *testing.T) {
	cmd, terminal := withSales(t).inTerminal("data")
	screen := bufio.NewReader(terminal)
	line, err := screen.ReadString('\n')
	must(t, err)
	wantIn(t, line, "waiting for an MCP client")
	_, err = terminal.WriteString("\x03")
	must(t, err)
	_, _ = io.Copy(io.Discard, screen)
	must(t, cmd.Wait())
}

func TestCtrlCStopsAQuery(t *testing.T) {
	cmd, terminal := newUser(t).inTerminal("sql", endless)
	screen := bufio.NewReader(terminal)
	_, err := screen.ReadString('\n') // on the demo, so the signal is caught by now
	must(t, err)
	_, err = terminal.WriteString("\x03")
	must(t, err)
	rest, _ := io.ReadAll(screen)
	wantIn(t, string(rest), "Stopped before there was an answer.")
	if cmd.Wait() == nil {
		t.Error("the exit status is 0")
	}
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	u := newUser(t)
	for _, args := range [][]string{{"sql", "SELECT * FROM orders"}, {"serve"}} {
		reader, writer, err := os.Pipe()
		must(t, err)
		must(t, reader.Close())
		cmd := u.command(args...)
		cmd.Stdin, cmd.Stdout = strings.NewReader(handshake), writer
		if o := u.finish(cmd); o.stderr != "" || o.status > 0 {
			t.Errorf("%q: got %+v", args, o)
		}
		must(t, writer.Close())
	}
}
