package main

import (
	"archive/zip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unpack bundles a script that prints its arguments, and unpacks it without its execute bit.
func unpack(t *testing.T) (folder string, m manifest) {
	t.Chdir("../..")
	scratch := t.TempDir()
	b := bundle{system: runtime.GOOS, arch: runtime.GOARCH, version: "1.2.0", binary: filepath.Join(scratch, "script")}
	must(t, os.WriteFile(b.binary, []byte("#!/bin/sh\nprintf '%s|' \"$@\"\n"), 0o644))
	path, err := b.write(scratch)
	must(t, err)
	if want := "reckon_1.2.0_" + b.system + "_" + b.arch + ".mcpb"; filepath.Base(path) != want {
		t.Errorf("wrote %s, want %s", path, want)
	}
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer archive.Close()
	folder = filepath.Join(scratch, "Claude Extensions")
	must(t, os.CopyFS(folder, archive))
	text, err := os.ReadFile(filepath.Join(folder, "manifest.json"))
	must(t, err)
	must(t, json.Unmarshal(text, &m))
	must(t, os.Chmod(filepath.Join(folder, m.Server.EntryPoint), 0o644))
	return folder, m
}

func TestTheCommandPassesOnTheFolderAsItIs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs /bin/sh")
	}
	const data = `/Ana's "Q3" $HOME; *`
	folder, m := unpack(t)
	fill := strings.NewReplacer("${__dirname}", folder, "${user_config.folders}", data)
	command := exec.Command(m.Server.Start.Command)
	for _, arg := range m.Server.Start.Args {
		command.Args = append(command.Args, fill.Replace(arg))
	}
	command.Env = []string{}
	if got, err := command.CombinedOutput(); string(got) != "serve|"+data+"|" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWindowsStartsTheExe(t *testing.T) {
	m, err := bundle{system: "windows", version: "1.2.0"}.manifest()
	must(t, err)
	if m.Server.Start.Command != "${__dirname}/"+m.Server.EntryPoint || filepath.Ext(m.Server.EntryPoint) != ".exe" || m.Compatibility.Platforms[0] != "win32" {
		t.Errorf("got %+v", m)
	}
}

func TestTheLicenceAndCreditsGoAlong(t *testing.T) {
	folder, _ := unpack(t)
	for name, parts := range map[string][]string{
		"LICENSE":     {"MIT License"},
		"CREDITS.txt": {"Liberation Sans", "The FreeType Project", "SIL OPEN FONT LICENSE Version 1.1", "==== modernc.org/sqlite: LICENSE"},
	} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		must(t, err)
		for _, part := range parts {
			if !strings.Contains(string(text), part) {
				t.Errorf("%s lacks %q", name, part)
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, b := range map[string]bundle{"Systems:": {system: "macos", version: "1.2.0"}, "three numbers": {system: "linux", version: "1.2"}} {
		if _, err := b.write(t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", b, err)
		}
	}
}
