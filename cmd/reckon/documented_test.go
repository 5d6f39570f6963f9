package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"
	"github.com/yuin/goldmark/ast"
)

// TestDocsNameEverything looks only at what the pages set as code, so that a
// key such as "from" is not found in just any sentence.
func TestDocsNameEverything(t *testing.T) {
	var code strings.Builder
	for _, p := range manual(t) {
		for _, n := range nodesOf[ast.Node](p) {
			if words, ok := n.(*ast.Text); ok && n.Parent().Kind() == ast.KindCodeSpan {
				code.WriteString(string(words.Value(p.source)) + "\n")
			} else if n.Kind() == ast.KindFencedCodeBlock || n.Kind() == ast.KindCodeBlock {
				code.Write(n.Lines().Value(p.source))
			}
		}
	}
	commands, flags := commandsAndFlags()
	tools, arguments := toolsAndArguments(t)
	for kind, names := range map[string][]string{
		"command":              commands,
		"flag":                 flags,
		"environment variable": variables(t),
		"tool":                 tools,
		"tool argument":        arguments,
		"reckon.yaml key":      keysIn(t, []byte(newUser(t).run("schema").stdout)),
	} {
		if len(names) == 0 {
			t.Errorf("found no %s to look for", kind)
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if !regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(name) + `[^\w-]`).MatchString(code.String()) {
				t.Errorf("no page names the %s `%s`", kind, name)
			}
		}
	}
}

func commandsAndFlags() (commands, flags []string) {
	root := rootCommand(nil)
	root.InitDefaultVersionFlag()
	for _, cmd := range append(root.Commands(), root) {
		commands = append(commands, cmd.CommandPath())
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { flags = append(flags, "--"+flag.Name) })
	}
	return commands, flags
}

// variables returns the environment variables that the source reads by name.
func variables(t *testing.T) (names []string) {
	must(t, filepath.WalkDir(checkout, func(path string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		for _, match := range regexp.MustCompile(`(?:Getenv\(|LookupEnv\(|Variable += )"(\w+)"`).FindAllSubmatch(readPage(t, path).source, -1) {
			names = append(names, string(match[1]))
		}
		return nil
	}))
	return names
}

func toolsAndArguments(t *testing.T) (tools, arguments []string) {
	session := connect(t, &mcp.CommandTransport{Command: newUser(t).command()}, "")
	for tool, err := range session.Tools(t.Context(), nil) {
		must(t, err)
		schema, err := json.Marshal(tool.InputSchema)
		must(t, err)
		tools, arguments = append(tools, tool.Name), append(arguments, keysIn(t, schema)...)
	}
	return tools, arguments
}

// keysIn returns the names of a JSON Schema's properties, at any depth.
func keysIn(t *testing.T, encoded []byte) (keys []string) {
	var root jsonschema.Schema
	must(t, json.Unmarshal(encoded, &root))
	for left := []*jsonschema.Schema{&root}; len(left) > 0; left = left[1:] {
		if s := left[0]; s != nil {
			keys = slices.AppendSeq(keys, maps.Keys(s.Properties))
			left = append(slices.AppendSeq(left, maps.Values(s.Properties)), s.Items, s.AdditionalProperties)
		}
	}
	return keys
}
