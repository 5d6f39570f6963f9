package main

import (
	"fmt"
	"regexp"
)

// A manifest is a bundle's manifest.json, in version 0.3 of that format.
type manifest struct {
	Format      string `json:"manifest_version"`
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      struct {
		Name string `json:"name"`
	} `json:"author"`
	License string `json:"license"`
	Server  struct {
		Type       string `json:"type"`
		EntryPoint string `json:"entry_point"`
		Start      start  `json:"mcp_config"`
	} `json:"server"`
	ToolsGenerated bool `json:"tools_generated"`
	Compatibility  struct {
		Platforms []string `json:"platforms"`
	} `json:"compatibility"`
	Settings map[string]setting `json:"user_config"`
}

type start struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// A setting is something that Claude Desktop asks the user for.
type setting struct {
	Type        string `json:"type"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Multiple    bool   `json:"multiple"`
	Required    bool   `json:"required"`
}

var (
	platforms = map[string]string{"darwin": "darwin", "linux": "linux", "windows": "win32"}
	semantic  = regexp.MustCompile(`^\d+\.\d+\.\d+([-+][\w.+-]+)?$`)
)

// launcher runs its first argument with the rest. Unpacking may have dropped the execute bit.
const launcher = `test -x "$0" || chmod +x "$0"; exec "$0" "$@"`

func (b bundle) manifest() (manifest, error) {
	if platforms[b.system] == "" {
		return manifest{}, fmt.Errorf("There is no bundle for %q. Systems: darwin, linux, windows.", b.system)
	}
	if !semantic.MatchString(b.version) {
		return manifest{}, fmt.Errorf("The version %q must be three numbers, such as 1.2.0.", b.version)
	}
	m := manifest{
		Format:  "0.3",
		Name:    "reckon",
		Version: b.version,
		Description: "Ask questions about your own CSV, Excel and Parquet files. " +
			"reckon computes the numbers and never changes the files.",
		License:        "MIT",
		ToolsGenerated: true,
		Settings: map[string]setting{"folders": {
			Type:  "directory",
			Title: "Data folders",
			Description: "The folders that hold your data files. " +
				"Reports are saved in a folder named reports, beside the first.",
			Multiple: true,
			// If it were optional and left unset, reckon would be given the placeholder as a path.
			Required: true,
		}},
	}
	m.Author.Name = "The reckon authors"
	m.Compatibility.Platforms = []string{platforms[b.system]}
	m.Server.Type = "binary"
	serve := []string{"serve", "${user_config.folders}"}
	if b.system == "windows" {
		m.Server.EntryPoint = "server/reckon.exe"
		m.Server.Start = start{Command: "${__dirname}/server/reckon.exe", Args: serve}
	} else {
		m.Server.EntryPoint = "server/reckon"
		args := append([]string{"-c", launcher, "${__dirname}/server/reckon"}, serve...)
		m.Server.Start = start{Command: "/bin/sh", Args: args}
	}
	return m, nil
}
