package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const builtVersion = "1.2.0"

// binary is reckon as a release builds it.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "reckon-test-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(dir string) error {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	binary = filepath.Join(dir, "reckon")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags", "-s -w -X main.version="+builtVersion, "-o", binary, ".").CombinedOutput()
	if err != nil {
		return fmt.Errorf("building reckon: %w\n%s", err, out)
	}
	return nil
}

// A user runs reckon in a new home folder, and with nothing of the test's environment.
type user struct {
	*testing.T
	home string
	env  []string
}

func newUser(t *testing.T, env ...string) user {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return user{t, home, append(env, "HOME="+home, "USERPROFILE="+home, "APPDATA="+home)}
}

// command returns a reckon that is killed if it hangs or outlives the test.
func (u user) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	u.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = u.home, u.env
	return cmd
}

// An outcome is what a command left behind.
type outcome struct {
	stdout, stderr string
	status         int
}

func (u user) run(args ...string) outcome {
	u.Helper()
	return u.finish(u.command(args...))
}

func (u user) finish(cmd *exec.Cmd) outcome {
	u.Helper()
	var stdout, stderr strings.Builder
	cmd.Stderr = &stderr
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(u.T, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (u user) write(name, content string) {
	u.Helper()
	path := filepath.Join(u.home, name)
	must(u.T, os.MkdirAll(filepath.Dir(path), 0o700))
	must(u.T, os.WriteFile(path, []byte(content), 0o600))
}

func (u user) read(name string) string {
	u.Helper()
	content, err := os.ReadFile(filepath.Join(u.home, name))
	must(u.T, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}
