package report

import (
	"regexp"
	"strings"
)

var (
	// firstHeading matches "# Text" or "Text" over a line of "=" or "-" at the start of a document.
	firstHeading = regexp.MustCompile(`^\s*(?:#{1,6}[ \t]+(.*)|(.+)\n(?:=+|-+)[ \t]*)(?:\n|$)`)
	// fenceLine matches a line that opens or closes a code block: its indent or list marker, the fence and the rest.
	fenceLine = regexp.MustCompile("(?m)^( *(?:[-*+] +|\\d+[.)] +)?)(```+|~~~+)([^`\n]*)$")
)

// body returns the author's Markdown, ready to stand between the title and the figures.
func body(markdown, title string) string {
	markdown = visible(markdown)
	if m := firstHeading.FindStringSubmatch(markdown); m != nil && strings.EqualFold(bare(m[1]+m[2]), bare(title)) {
		markdown = markdown[len(m[0]):]
	}
	markdown = trimLines(markdown)
	if open := openFence(markdown); open != "" {
		markdown += "\n" + open
	}
	return markdown
}

// trimLines drops the empty lines around a text, and keeps the indent of its first.
func trimLines(text string) string { return strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n") }

// bare returns a heading's text without the marks around it.
func bare(heading string) string { return strings.Trim(oneLine(heading), "#*_ ") }

// openFence returns the fence of a code block that markdown leaves open, which
// would swallow the figures. A block inside a list needs none: it ends with the list.
func openFence(markdown string) string {
	var indent, open string
	for _, m := range fenceLine.FindAllStringSubmatch(markdown, -1) {
		switch {
		case open == "":
			indent, open = m[1], m[2]
		case strings.HasPrefix(m[2], open) && len(m[1]) <= len(indent)+3 && strings.TrimSpace(m[1]+m[3]) == "":
			open = ""
		}
	}
	if indent != "" {
		return ""
	}
	return open
}
