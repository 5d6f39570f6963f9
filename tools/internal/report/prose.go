package report

import (
	"html"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// prose reads an author's Markdown. goldmark's two HTML parsers are left out, so HTML is read as plain text.
var prose = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(extension.Table, extension.Strikethrough),
)

func without[Parser comparable](parsers []util.PrioritizedValue, unwanted Parser) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
}

// proseHTML renders Markdown so that it can run nothing and fetch nothing.
// An image, and a link to anything but a web or mail address, leave only their words.
func proseHTML(markdown string) (template.HTML, error) {
	source := []byte(markdown)
	root := prose.Parser().Parse(text.NewReader(source))
	for _, n := range descendants(root) {
		switch n := n.(type) {
		case *ast.Heading:
			n.Level = max(n.Level, 2) // the first level is the title's
		case *ast.Image:
			unwrap(n)
		case *ast.Link:
			if !isSafeLink(string(n.Destination)) {
				unwrap(n)
			}
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL && !isSafeLink(string(n.URL(source))) {
				n.Parent().ReplaceChild(n.Parent(), n, ast.NewString(n.Label(source)))
			}
		}
	}
	var out strings.Builder
	err := prose.Renderer().Render(&out, source, root)
	return template.HTML(out.String()), err
}

func isSafeLink(destination string) bool {
	link, err := url.Parse(destination)
	return err == nil && slices.Contains([]string{"http", "https", "mailto"}, link.Scheme)
}

func descendants(root ast.Node) (nodes []ast.Node) {
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // only this function could fail
		if entering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

// unwrap puts a node's children in its place.
func unwrap(n ast.Node) {
	parent := n.Parent()
	for n.HasChildren() {
		parent.InsertBefore(parent, n, n.FirstChild())
	}
	parent.RemoveChild(parent, n)
}

// A proseLine is a heading, a paragraph, a line of code or a table's row, without its marks.
type proseLine struct {
	text    string
	heading bool
}

// proseLines returns Markdown as plain text.
func proseLines(markdown string) (lines []proseLine) {
	source := []byte(markdown)
	for _, n := range descendants(prose.Parser().Parse(text.NewReader(source))) {
		switch n.Kind() {
		case ast.KindHeading, ast.KindParagraph, ast.KindTextBlock:
			lines = append(lines, proseLine{itemMarker(n) + plainText(n, source), n.Kind() == ast.KindHeading})
		case ast.KindCodeBlock, ast.KindFencedCodeBlock:
			for line := range strings.Lines(string(n.Lines().Value(source))) {
				lines = append(lines, proseLine{text: strings.TrimSuffix(line, "\n")})
			}
		case east.KindTableHeader, east.KindTableRow:
			var cells []string
			for cell := n.FirstChild(); cell != nil; cell = cell.NextSibling() {
				cells = append(cells, plainText(cell, source))
			}
			lines = append(lines, proseLine{text: strings.Join(cells, " | ")})
		}
	}
	return lines
}

// itemMarker returns the bullet or the number of the list item that a block opens, or "".
func itemMarker(block ast.Node) string {
	item := block.Parent()
	list, inList := item.Parent().(*ast.List)
	switch {
	case !inList || block.PreviousSibling() != nil:
		return ""
	case !list.IsOrdered():
		return "• "
	}
	number := list.Start
	for before := item.PreviousSibling(); before != nil; before = before.PreviousSibling() {
		number++
	}
	return strconv.Itoa(number) + ". "
}

func plainText(block ast.Node, source []byte) string {
	var b strings.Builder
	for _, n := range descendants(block) {
		switch n := n.(type) {
		case *ast.AutoLink:
			b.Write(n.Label(source))
		case *ast.Text:
			if n.IsRaw() {
				b.Write(n.Value(source))
			} else {
				b.WriteString(html.UnescapeString(string(util.UnescapePunctuations(n.Value(source)))))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.WriteByte(' ')
			}
		}
	}
	return b.String()
}
