package store_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// flagOrTool finds the name of a flag or of a tool. Query, chart and export are also plain words,
// so they count only where they are used as names.
var flagOrTool = regexp.MustCompile(`--[a-z]{2}|` +
	`\b(run_select|list_datasets|describe_dataset|find_values|get_kpi|save_report)\b|` +
	`\b(?i:use|call|with|in) (query|chart|export)\b|\b(query|chart|export) tool`)

func TestNoSentenceNamesAFlagOrATool(t *testing.T) {
	positions := token.NewFileSet()
	literals := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			literal, ok := node.(*ast.BasicLit)
			if !ok {
				continue
			}
			literals++
			if name := flagOrTool.FindString(literal.Value); name != "" {
				t.Errorf("%s has %q. Reword it, or give the error a cause that tools/hints.go knows.",
					positions.Position(literal.Pos()), name)
			}
		}
		return nil
	})
	if err != nil || literals == 0 {
		t.Fatalf("read %d literals, with the error %v", literals, err)
	}
}
