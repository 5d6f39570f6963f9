package main

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// isControl reports whether a terminal would act on r, or reorder text because of it.
func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// visible replaces each control character of text with its escape, such as \x1b, except those in keep.
func visible(text, keep string) string {
	var b strings.Builder
	for _, r := range text { // a byte that is not UTF-8 becomes U+FFFD
		if isControl(r) && !strings.ContainsRune(keep, r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// A safeWriter lets no control character through but line breaks and tabs.
// Each write must hold whole characters.
type safeWriter struct{ out io.Writer }

func (w safeWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.out, visible(string(p), "\n\t"))
	return len(p), err
}

// isTerminal takes a reader or a writer.
func isTerminal[S any](stream S) bool {
	switch s := any(stream).(type) {
	case safeWriter:
		return isTerminal(s.out)
	case *os.File:
		return term.IsTerminal(int(s.Fd()))
	default:
		return false
	}
}

// A grid is a table of texts for a terminal.
type grid struct {
	header  []string
	rows    [][]string
	footer  []string // or nil
	numeric []bool   // of each column; these line up on the right
}

func (g grid) String() string {
	lines := append([][]string{g.header, nil}, g.rows...) // nil is a rule
	if g.footer != nil && g.rows != nil {
		lines = append(lines, nil)
	}
	if g.footer != nil {
		lines = append(lines, g.footer)
	}
	widths := make([]int, len(g.header))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], runewidth.StringWidth(visible(cell, "")))
		}
	}
	var b strings.Builder
	for _, line := range lines {
		cells := make([]string, len(widths))
		for i, width := range widths {
			switch {
			case line == nil:
				cells[i] = strings.Repeat("-", width)
			case i < len(g.numeric) && g.numeric[i]:
				cells[i] = runewidth.FillLeft(visible(line[i], ""), width)
			default:
				cells[i] = runewidth.FillRight(visible(line[i], ""), width)
			}
		}
		b.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return b.String()
}
