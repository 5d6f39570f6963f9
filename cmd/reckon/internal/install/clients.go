package install

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// A client is a program that starts MCP servers listed in a JSON file.
type client struct {
	config    func(machine) (string, error)
	key       string // the member that holds the servers
	transport string // the entry's "type", where the client needs one
	comments  bool   // the file may have comments and trailing commas
	caution   string // what could undo the change, or ""
	next      string // what the user does afterwards
}

func findClient(name string) (client, error) {
	switch name {
	case "claude-desktop":
		return client{config: machine.desktopConfig, key: "mcpServers",
			caution: "Quit Claude Desktop fully first, from its menu or tray icon: " +
				"closing its window is not enough.\n" +
				"While it runs, it may overwrite the entry. If it is running now, quit it and run this command again.",
			next: "Then start Claude Desktop."}, nil
	case "claude-code":
		return client{config: inProject(".mcp.json"), key: "mcpServers",
			next: "Start Claude Code in this folder, and approve reckon when it asks."}, nil
	case "cursor":
		return client{config: inProject(".cursor/mcp.json"), key: "mcpServers",
			next: "Open this folder in Cursor, and turn reckon on in its MCP settings."}, nil
	case "vscode":
		return client{config: inProject(".vscode/mcp.json"), key: "servers", transport: "stdio", comments: true,
			next: `Open this folder in VS Code, and start reckon from "MCP: List Servers".`}, nil
	}
	return client{}, fmt.Errorf("Unknown client %q. Clients: %s.", name, strings.Join(Clients, ", "))
}

// A machine is all that an installation depends on, apart from the files.
type machine struct {
	system   string // as in GOOS
	program  string // the absolute path of reckon
	folder   string // the working folder
	variable func(name string) string
}

func thisMachine() (machine, error) {
	program, err := os.Executable()
	if err != nil {
		return machine{}, fmt.Errorf("finding this program's own file: %w", err)
	}
	folder, err := os.Getwd()
	if err != nil {
		return machine{}, fmt.Errorf("finding the working folder: %w", err)
	}
	program = asStarted(program, os.Args[0])
	return machine{system: runtime.GOOS, program: program, folder: folder, variable: os.Getenv}, nil
}

// asStarted prefers the path that program was started by. Where that is a link,
// it is the link that a package manager keeps working across upgrades.
func asStarted(program, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return program
	}
	path, _ = filepath.Abs(path)
	started, _ := os.Stat(path)
	running, _ := os.Stat(program)
	if os.SameFile(started, running) {
		return path
	}
	return program
}

// goRun matches where "go run" puts a program: in its work folder the first
// time, and in the build cache, wherever that is, from then on.
var goRun = regexp.MustCompile(`[/\\](go-build\d+[/\\]b\d+[/\\]exe|[0-9a-f]{2}[/\\][0-9a-f]{64}-d)[/\\][^/\\]+$`)

func (m machine) programIsTemporary() bool { return goRun.MatchString(m.program) }

func inProject(name string) func(machine) (string, error) {
	return func(m machine) (string, error) { return filepath.Join(m.folder, name), nil }
}

const desktopFile = "Claude/claude_desktop_config.json"

func (m machine) desktopConfig() (string, error) {
	switch {
	case m.system == "windows":
		return m.windowsDesktopConfig()
	case m.system == "darwin":
		return m.under("HOME", "Library/Application Support", desktopFile)
	case filepath.IsAbs(m.variable("XDG_CONFIG_HOME")):
		return m.under("XDG_CONFIG_HOME", desktopFile)
	}
	return m.under("HOME", ".config", desktopFile)
}

// windowsDesktopConfig allows for an app from the Microsoft Store, which has a private APPDATA whose files hide
// those of the real one. A new private file would hide the user's entries,
// so one is made only where there is no config at all.
func (m machine) windowsDesktopConfig() (string, error) {
	shared, sharedErr := m.under("APPDATA", desktopFile)
	packages, err := m.under("LOCALAPPDATA", "Packages")
	if err != nil {
		return shared, sharedErr
	}
	apps, _ := fs.Glob(os.DirFS(packages), "Claude_*") // the pattern is valid
	private := ""
	for _, app := range apps {
		private = filepath.Join(packages, app, "LocalCache/Roaming", desktopFile)
		if exists(private) {
			return private, nil
		}
	}
	if private == "" || exists(shared) {
		return shared, sharedErr
	}
	return private, nil
}

// under returns a path in the folder that an environment variable names.
func (m machine) under(variable string, path ...string) (string, error) {
	folder := m.variable(variable)
	if !filepath.IsAbs(folder) {
		return "", fmt.Errorf("The config file cannot be found, because %s is not set to a folder.", variable)
	}
	return filepath.Join(folder, filepath.Join(path...)), nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
