package main

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const checkout = "../.."

// A page is one Markdown file of the manual.
type page struct {
	path   string
	source []byte
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	source, err := os.ReadFile(path)
	must(t, err)
	return page{path, []byte(strings.ReplaceAll(string(source), "\r\n", "\n"))}
}

// wantOnPage checks an example that needs more than reckon, and so has a test of its own.
func wantOnPage(t *testing.T, name, example string) {
	t.Helper()
	if !strings.Contains(string(readPage(t, filepath.Join(checkout, "docs", name)).source), example) {
		t.Errorf("docs/%s should show:\n%s", name, example)
	}
}

// manual returns the README and the pages under docs.
func manual(t *testing.T) (pages []page) {
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, err := filepath.Glob(filepath.Join(checkout, pattern))
		must(t, err)
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

// nodesOf returns the page's nodes of one type, from top to bottom.
func nodesOf[Node ast.Node](p page) (nodes []Node) {
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(p.source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if node, ok := n.(Node); ok && entering {
			nodes = append(nodes, node)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

// TestDocsExamples follows each page in a new folder, which the pages call /home/me.
//
// A fenced block marked file=PATH writes that file, and one marked append=PATH adds to it.
// In a console block, each "$ reckon" command is followed by its stdout and then its stderr.
// A line of "..." stands for any lines. Other blocks are not run.
func TestDocsExamples(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples show paths with slashes")
	}
	for _, p := range manual(t) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			for _, block := range nodesOf[*ast.FencedCodeBlock](p) {
				if block.Info != nil {
					u.follow(string(block.Info.Value(p.source)), string(block.Lines().Value(p.source)))
				}
			}
		})
	}
}

func (u user) follow(info, content string) {
	for word := range strings.FieldsSeq(info) {
		switch kind, path, _ := strings.Cut(word, "="); kind {
		case "file":
			u.write(path, content)
		case "append":
			u.write(path, u.read(path)+content)
		case "console":
			examples := strings.Split("\n"+content, "\n$ ")
			if examples[0] != "" {
				u.Errorf("a console block must start with \"$ \":\n%s", content)
			}
			for _, example := range examples[1:] {
				u.try(example)
			}
		}
	}
}

var exampleCommand = regexp.MustCompile(`^(reckon|go run \./cmd/reckon)(\s|$)`)

// try runs the command at the top of an example, and compares what it prints with the rest.
func (u user) try(example string) {
	lines := strings.Split(strings.TrimRight(example, "\n"), "\n")
	for n := 1; n <= len(lines) && exampleCommand.MatchString(example); n++ {
		command, want := strings.Join(lines[:n], "\n"), strings.Join(lines[n:], "\n")
		args, err := shellquote.Split(exampleCommand.ReplaceAllString(command, ""))
		if err != nil { // a quote or a backslash carries the command on
			continue
		}
		o := u.run(args...)
		got := strings.NewReplacer(u.home, "/home/me", binary, "/home/me/go/bin/reckon").Replace(o.stdout + o.stderr)
		if !printedAs(want, got) {
			u.Errorf("$ %s\n--- the page says:\n%s\n--- but it prints:\n%s", command, want, got)
		}
		return
	}
	u.Errorf("not a whole reckon command; put others in a sh block:\n$ %s", example)
}

func printedAs(want, got string) bool {
	var pattern strings.Builder
	for line := range strings.SplitSeq(want, "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line) + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(strings.TrimRight(got, "\n") + "\n")
}

func TestDocsLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for _, link := range nodesOf[*ast.Link](p) {
			p.checkLink(t, string(link.Destination))
		}
		for _, image := range nodesOf[*ast.Image](p) {
			p.checkLink(t, string(image.Destination))
		}
	}
}

func (p page) checkLink(t *testing.T, destination string) {
	link, err := url.Parse(destination)
	must(t, err)
	if link.IsAbs() {
		return
	}
	target := p.path
	if link.Path != "" {
		target = filepath.Join(filepath.Dir(p.path), link.Path)
	}
	if _, err := os.Stat(target); err != nil {
		t.Errorf("%s links to %s, which does not exist", p.path, destination)
	} else if link.Fragment != "" && !slices.Contains(readPage(t, target).anchors(), link.Fragment) {
		t.Errorf("%s links to %s, but that page has no such heading", p.path, destination)
	}
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// anchors returns the names that GitHub gives to the page's headings.
func (p page) anchors() (names []string) {
	for _, heading := range nodesOf[*ast.Heading](p) {
		words := notInAnchor.ReplaceAllString(string(heading.Lines().Value(p.source)), "")
		names = append(names, strings.ToLower(strings.ReplaceAll(words, " ", "-")))
	}
	return names
}
