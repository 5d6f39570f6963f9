package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reckon/tools/internal/figure"
	"reckon/tools/internal/newfile"
)

// markdown saves the pictures, so that a report never exists without them, and returns the text.
func (w *writer) markdown() ([]byte, error) {
	pictures, err := w.savePictures()
	if err != nil {
		return nil, err
	}
	blocks := []string{"# " + inline(w.Title), paragraph(w.Subtitle)}
	if s := w.summary(); len(s.Entries) > 0 {
		blocks = append(blocks, grid(s.table()))
		for i, note := range s.Notes {
			blocks = append(blocks, fmt.Sprintf("> Note %d: %s", i+1, inline(note)))
		}
	}
	blocks = append(blocks, noteBlocks(w.Notes)...)
	for _, s := range w.Sections {
		if s.Title != "" {
			blocks = append(blocks, "## "+inline(s.Title))
		}
		blocks = append(blocks, paragraph(s.About), paragraph(s.Finding), s.Markdown)
		if s.Summary != nil {
			blocks = append(blocks, noteBlocks(s.Summary.Notes)...)
		}
		for _, f := range s.Figures {
			blocks = slices.Concat(blocks, figureBlocks(f, pictures[f.Number]), noteBlocks(s.ownNotes(f)))
		}
	}
	if sources := w.sources(); len(sources) > 0 {
		blocks = append(blocks, "## Sources", sourceList(sources))
	}
	if queries := w.queries(); len(queries) > 0 {
		blocks = append(blocks, "## Queries")
		for _, q := range queries {
			blocks = append(blocks, paragraph(q.Title), fenced("sql", q.SQL))
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	return []byte(strings.Join(blocks, "\n\n") + "\n"), nil
}

// savePictures returns the name of each figure's picture, by its number. It saves none unless all can be drawn.
func (w *writer) savePictures() (map[string]string, error) {
	var numbers []string
	var pictures [][]byte
	for _, s := range w.Sections {
		for _, f := range s.Figures {
			if !f.HasChart() {
				continue
			}
			png, err := w.png(f)
			if err != nil {
				return nil, err
			}
			numbers, pictures = append(numbers, f.Number), append(pictures, png)
		}
	}
	names := map[string]string{}
	for i, png := range pictures {
		path, err := newfile.Save(w.dir, w.stem+"-chart", "png", png)
		if err != nil {
			return nil, err
		}
		names[numbers[i]] = filepath.Base(path)
	}
	return names, nil
}

func figureBlocks(f figure.Figure, picture string) []string {
	title := inline(caption(f))
	blocks := []string{"**" + title + "**", paragraph(f.Scope)}
	if f.IsSingle() {
		blocks = append(blocks, paragraph(f.Headline.Sentence()))
	}
	if picture != "" {
		blocks = append(blocks, fmt.Sprintf("![%s](%s)", title, picture))
	}
	if f.HasTable() {
		blocks = append(blocks, grid(f.Table))
	}
	return blocks
}

func noteBlocks(notes []string) (blocks []string) {
	for _, note := range notes {
		blocks = append(blocks, "> Note: "+inline(note))
	}
	return blocks
}

// grid returns a table with its numbers set to the right, and its total in bold.
func grid(t figure.Table) string {
	var headings, rules []string
	for _, c := range t.Columns {
		rule := "---"
		if c.Numeric {
			rule = "---:"
		}
		headings, rules = append(headings, cell(c.Heading)), append(rules, rule)
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	formatRow := func(row []figure.Cell, emphasis string) string {
		cells := make([]string, len(row))
		for i, c := range row {
			if text := c.Text(); text != "" {
				cells[i] = emphasis + cell(text) + emphasis
			}
		}
		return line(cells)
	}
	lines := []string{line(headings), line(rules)}
	for _, row := range t.Rows {
		lines = append(lines, formatRow(row, ""))
	}
	if t.Total != nil {
		lines = append(lines, formatRow(t.Total, "**"))
	}
	return strings.Join(lines, "\n")
}

func sourceList(sources []source) string {
	var items []string
	for _, s := range sources {
		item := "- " + code(s.File)
		if s.Modified != "" {
			item += ", modified " + s.Modified
		}
		items = append(items, item)
	}
	return strings.Join(items, "\n")
}
