package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const creditsPage = "docs/output.md"

var (
	creditsSection = regexp.MustCompile(`(?s)\n## Credits\s+(.+?)(\n## |$)`)
	licenceName    = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)
)

// credits returns the docs' credits, and then the licences of the modules in the binary.
// Most of them, and the font's, ask that their text goes with every copy.
func (b bundle) credits() ([]byte, error) {
	page, err := os.ReadFile(creditsPage)
	if err != nil {
		return nil, err
	}
	section := creditsSection.FindSubmatch(page)
	if section == nil {
		return nil, fmt.Errorf("%s has no section named Credits.", creditsPage)
	}
	const pathAndFolder = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	listed, err := b.goCommand("list", "-deps", "-f", pathAndFolder, "./cmd/reckon").Output()
	if err != nil {
		return nil, fmt.Errorf("listing the modules in reckon: %w", err)
	}
	credits := bytes.NewBuffer(section[1])
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listed)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		files, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if file.IsDir() || !licenceName.MatchString(file.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(dir, file.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(credits, "\n\n==== %s: %s ====\n\n%s", module, file.Name(), licence)
		}
	}
	return credits.Bytes(), nil
}
