package install

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// newMachine returns a machine whose home and working folder are one temporary folder.
func newMachine(t *testing.T, system string) machine {
	home := filepath.Join(t.TempDir(), "Ana [work]")
	variables := map[string]string{"HOME": home, "APPDATA": filepath.Join(home, "Roaming"), "LOCALAPPDATA": filepath.Join(home, "Local")}
	return machine{system: system, program: "/bin/reckon", folder: home, variable: func(name string) string { return variables[name] }}
}

func mustInstall(t *testing.T, m machine, client string, args ...string) string {
	t.Helper()
	var stdout bytes.Buffer
	must(t, m.install(Request{Client: client, Args: args}, &stdout, io.Discard))
	return stdout.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// files returns the text of every file in the machine's home, by its path there.
func files(t *testing.T, m machine) map[string]string {
	t.Helper()
	all := map[string]string{}
	home := os.DirFS(m.folder)
	_ = fs.WalkDir(home, ".", func(path string, _ fs.DirEntry, _ error) error {
		if text, err := fs.ReadFile(home, path); err == nil {
			all[path] = string(text)
		}
		return nil
	})
	return all
}

func TestWhereEachConfigLies(t *testing.T) {
	const (
		shared  = "Roaming/Claude/claude_desktop_config.json"
		app     = "Local/Packages/Claude_abc123/"
		private = app + "LocalCache/" + shared
	)
	for _, c := range []struct {
		system, client string
		present        []string
		want           string
	}{
		{"darwin", "claude-desktop", nil, "Library/Application Support/Claude/claude_desktop_config.json"},
		{"linux", "claude-desktop", nil, ".config/Claude/claude_desktop_config.json"},
		{"windows", "claude-desktop", nil, shared},
		{"windows", "claude-desktop", []string{app + "settings.dat"}, private},
		{"windows", "claude-desktop", []string{app + "settings.dat", shared}, shared},
		{"windows", "claude-desktop", []string{private, shared}, private},
		{"darwin", "claude-code", nil, ".mcp.json"},
		{"windows", "cursor", nil, ".cursor/mcp.json"},
		{"linux", "vscode", nil, ".vscode/mcp.json"},
	} {
		m := newMachine(t, c.system)
		for _, path := range c.present {
			write(t, filepath.Join(m.folder, path), "")
		}
		mustInstall(t, m, c.client, "serve")
		var written []string
		for path, text := range files(t, m) {
			if text != "" {
				written = append(written, path)
			}
		}
		if !slices.Equal(written, []string{c.want}) {
			t.Errorf("%+v: wrote %v", c, written)
		}
	}
}

func TestDesktopConfigFollowsTheEnvironment(t *testing.T) {
	folder := t.TempDir()
	m := machine{system: "linux", variable: func(name string) string { return map[string]string{"XDG_CONFIG_HOME": folder}[name] }}
	if got, err := m.desktopConfig(); got != filepath.Join(folder, "Claude", "claude_desktop_config.json") {
		t.Errorf("got %q, %v", got, err)
	}
	m.system = "darwin"
	if got, err := m.desktopConfig(); err == nil || !strings.Contains(err.Error(), "HOME") {
		t.Errorf("with no home: got %q, %v", got, err)
	}
}

const fresh = `{
  "mcpServers": {
    "reckon": {
      "command": "/bin/reckon",
      "args": [
        "/R&D/données"
      ]
    }
  }
}
`

var configs = map[string]string{"claude-code": ".mcp.json", "vscode": ".vscode/mcp.json"}

func TestEdits(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace
	for _, c := range []struct{ name, client, old, want string }{
		{"an empty file", "claude-code", "", fresh},
		{"only a BOM", "claude-code", "\uFEFF", fresh},
		{"an empty object after a BOM", "claude-code", "\uFEFF{}", fresh},
		{"null servers", "claude-code", "{\n  \"mcpServers\": null\n}\n", fresh},
		{"tabs and CRLF", "claude-code", windows("{\n  \"mcpServers\": {}\n}\n"), windows(fresh)},
		{"an entry for a remote server", "claude-code", "{\n  \"mcpServers\": {\n    \"reckon\": {\"type\": \"http\", \"url\": \"x\"}\n  }\n}\n", fresh},
		{"other entries keep their order and digits", "claude-code", `{
  "zoom": 1.10,
  "mcpServers": {
    "zeta": {"command": "z\u00e9", "id": 12345678901234567890},
    "alpha": {"command": "<a>"}
  },
  "after": 1e3
}
`, `{
  "zoom": 1.10,
  "mcpServers": {
    "zeta": {"command": "z\u00e9", "id": 12345678901234567890},
    "alpha": {"command": "<a>"},
    "reckon": {
      "command": "/bin/reckon",
      "args": [
        "/R&D/données"
      ]
    }
  },
  "after": 1e3
}
`},
		{"an earlier entry keeps its env, and the last of two keys counts", "claude-code", `{
  "mcpServers": {},
  "mcpServers": {
    "reckon": {
      "env": {"TZ": "UTC"},
      "command": "/old/reckon"
    }
  }
}
`, `{
  "mcpServers": {},
  "mcpServers": {
    "reckon": {
      "env": {"TZ": "UTC"},
      "command": "/bin/reckon",
      "args": [
        "/R&D/données"
      ]
    }
  }
}
`},
		{"comments stay where they were", "vscode", `// mine
{
  "servers": {
    /* first */ "a": {"command": "a",}, // about a
  },
} // the end`, `// mine
{
  "servers": {
    /* first */ "a": {"command": "a",}, // about a
    "reckon": {
      "type": "stdio",
      "command": "/bin/reckon",
      "args": [
        "/R&D/données"
      ]
    }
  },
} // the end
`},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, name := newMachine(t, "linux"), configs[c.client]
			write(t, filepath.Join(m.folder, name), c.old)
			want := map[string]string{name: c.want}
			if c.old != "" {
				want[name+".bak"] = c.old
			}
			mustInstall(t, m, c.client, "/R&D/données")
			if said := mustInstall(t, m, c.client, "/R&D/données"); !strings.Contains(said, "already") {
				t.Errorf("the second run said %q", said)
			}
			if diff := cmp.Diff(want, files(t, m)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAFileThatCannotBeUnderstoodIsLeftAlone(t *testing.T) {
	for old, cause := range map[string]string{
		"{\n\"mcpServers\": {]": "line 2",
		`{"a": 1} {"b": 2}`:     "not valid JSON",
		`{"a": `:                "not valid JSON",
		"// mine\n{}":           "comment",
		`{"a": 1,}`:             "comma",
		`[]`:                    "not a JSON object",
		`{"mcpServers": []}`:    `"mcpServers" is not`,
		"\xff\xfe{\x00}\x00":    "UTF-8",
	} {
		m := newMachine(t, "linux")
		write(t, filepath.Join(m.folder, ".mcp.json"), old)
		var stdout bytes.Buffer
		err := m.install(Request{Client: "claude-code", Args: []string{"/R&D/données"}}, &stdout, io.Discard)
		if err == nil || !strings.Contains(err.Error(), cause) || stdout.String() != fresh {
			t.Errorf("%q: got %v, and printed %q", old, err, &stdout)
		}
		if diff := cmp.Diff(map[string]string{".mcp.json": old}, files(t, m)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestNoBackupIsOverwritten(t *testing.T) {
	m := newMachine(t, "linux")
	for _, folder := range []string{"/one", "/two", "/three"} {
		mustInstall(t, m, "claude-code", folder)
	}
	got := files(t, m)
	for name, folder := range map[string]string{".mcp.json.bak": "/one", ".mcp.json.2.bak": "/two", ".mcp.json": "/three"} {
		if !strings.Contains(got[name], folder) {
			t.Errorf("%s holds %q, want %s", name, got[name], folder)
		}
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege, and permissions are not bits")
	}
	m := newMachine(t, "linux")
	link, target := filepath.Join(m.folder, ".mcp.json"), filepath.Join(m.folder, "dotfiles", "mcp.json")
	must(t, os.MkdirAll(m.folder, 0o755))
	must(t, os.Symlink("dotfiles/mcp.json", link))
	mustInstall(t, m, "claude-code", "/first") // the link leads nowhere yet
	must(t, os.Chmod(target, 0o660))
	mustInstall(t, m, "claude-code", "/R&D/données")

	if _, err := os.Readlink(link); err != nil || files(t, m)["dotfiles/mcp.json"] != fresh {
		t.Errorf("the link was not followed: %v, %v", err, files(t, m))
	}
	for _, path := range []string{target, link + ".bak"} {
		info, err := os.Stat(path)
		if must(t, err); info.Mode().Perm() != 0o660 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestPrintWritesOnlyTheEntry(t *testing.T) {
	keys := map[string]string{"claude-desktop": "mcpServers", "claude-code": "mcpServers", "cursor": "mcpServers", "vscode": "servers"}
	for _, client := range Clients {
		var stdout bytes.Buffer
		m := newMachine(t, "windows")
		m.program = `C:\Program Files\reckon.exe`
		must(t, m.install(Request{Client: client, Args: []string{"serve", `C:\data`}, Print: true}, &stdout, io.Discard))
		var got map[string]map[string]entry
		must(t, json.Unmarshal(stdout.Bytes(), &got))
		if e := got[keys[client]]["reckon"]; e.Command != m.program || !slices.Equal(e.Args, []string{"serve", `C:\data`}) || len(files(t, m)) > 0 {
			t.Errorf("%s: printed %s and wrote %v", client, &stdout, files(t, m))
		}
	}
}

func TestATemporaryProgramIsNoticed(t *testing.T) {
	cached := "/cache/3f/3f" + strings.Repeat("0a", 31) + "-d/reckon"
	for program, temporary := range map[string]bool{
		"/tmp/go-build1234/b001/exe/reckon":        true,
		`C:\Temp\go-build1234\b001\exe\reckon.exe`: true,
		cached: true,
		strings.ReplaceAll(cached, "/", `\`) + ".exe": true,
		"/home/ana/go/bin/reckon":                     false,
		"/home/ana/go-build/reckon":                   false,
	} {
		m := newMachine(t, "linux")
		m.program = program
		var stderr bytes.Buffer
		must(t, m.install(Request{Client: "cursor", Print: true}, io.Discard, &stderr))
		err := m.install(Request{Client: "cursor"}, io.Discard, io.Discard)
		warned, refused := strings.Contains(stderr.String(), "go install"), err != nil && len(files(t, m)) == 0
		if warned != temporary || refused != temporary {
			t.Errorf("%s: said %q and %v", program, &stderr, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, r := range map[string]Request{
		"claude-desktop, claude-code, cursor, vscode": {Client: "emacs"},
		"not UTF-8": {Client: "cursor", Args: []string{"/donn\xe9es"}},
	} {
		if err := newMachine(t, "linux").install(r, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", r, err)
		}
	}
}
