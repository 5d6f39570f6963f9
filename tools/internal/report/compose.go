package report

import (
	"fmt"
	"regexp"
	"strconv"

	"reckon/tools/internal/figure"
)

var figureLine = regexp.MustCompile(`(?im)^ {0,3}\[figure (\d{1,3})\][ \t]*$`)

// Compose splits an author's Markdown into sections, and numbers the figures. A line such as [figure 2] is replaced
// by all of figures[1]. Figures that no line names follow the text. A line that names no figure, or one that is
// already placed, stays as text and gets a notice.
func Compose(title, markdown string, figures [][]figure.Figure) (sections []Section, notices []string) {
	for i, parts := range figures {
		for j := range parts {
			parts[j].Number = strconv.Itoa(i + 1)
			if len(parts) > 1 {
				parts[j].Number += "." + strconv.Itoa(j+1)
			}
		}
	}
	text, start, placed := body(markdown, title), 0, make([]bool, len(figures))
	for _, at := range figureLine.FindAllStringSubmatchIndex(text, -1) {
		n, _ := strconv.Atoi(text[at[2]:at[3]])
		switch {
		case openFence(text[start:at[0]]) != "":
		case n < 1 || n > len(figures) || placed[n-1]:
			const stays = "A line [figure %d] stays as text, since there is no such figure or it was already placed."
			notices = append(notices, fmt.Sprintf(stays, n))
		default:
			sections = append(sections, Section{Markdown: trimLines(text[start:at[0]]), Figures: figures[n-1]})
			start, placed[n-1] = at[1], true
		}
	}
	last := Section{Markdown: trimLines(text[start:])}
	for i, parts := range figures {
		if !placed[i] {
			last.Figures = append(last.Figures, parts...)
		}
	}
	return append(sections, last), notices
}
