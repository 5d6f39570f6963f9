package ingest

import (
	"fmt"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

func (p *part) notice(format string, args ...any) {
	p.notices = append(p.notices, fmt.Sprintf(format, args...))
}

func (p *part) raise(d doubt.Doubt) { p.doubts = append(p.doubts, d) }

// showing quotes the start of a row that is not data, unless it could be a hidden value.
func (p *part) showing(row *grid.Row) string {
	if p.hides {
		return ""
	}
	return ", beginning " + infer.Quote(row.Cell(row.First()))
}

func (p *part) remarkOnLayout() {
	for _, text := range p.Notices {
		p.notice("%s", text)
	}
	l := p.layout
	for _, d := range p.Doubts {
		if l.Header == nil || d.Line > l.Header.Line {
			p.raise(d.Doubt)
		}
	}
	if len(l.Skipped) > 0 {
		var skipped lines
		wide, dataLike := 0, 0
		for _, row := range l.Skipped {
			skipped.add(row.Line)
			if row.Filled() > 1 {
				wide++
			}
			if row.Filled() > 2 && slices.ContainsFunc(row.Cells, infer.IsValue) {
				dataLike++
			}
		}
		text := fmt.Sprintf("Skipped %s above the table (%s)%s.", skipped.rows(), skipped, p.showing(&l.Skipped[0]))
		if dataLike > 1 && dataLike*2 >= wide {
			p.raise(doubt.Doubt{
				Kind: doubt.Layout, Rows: skipped.count,
				Fact:   text,
				Remedy: "They look like a table too: if you need it, save it as a file of its own.",
			})
		} else {
			p.notice("%s", text)
		}
	}
	switch {
	case l.Header == nil && p.Columns == nil:
		p.notice("The first row looks like data and not a header, so it was kept and the columns are named column_1 and so on. " +
			"To name them, add a header row of words to the file.")
	case l.Groups != nil && l.Doubtful:
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: 1,
			Fact: fmt.Sprintf("The header is ambiguous: it was read as two rows, and columns are named by the lower one "+
				"(line %d), which has words over numbers or dates.", l.Header.Line),
			Remedy: "If that line is data, empty those cells. If not, remove the line above it.",
		})
	case l.Groups != nil:
		p.notice("The header has two rows (lines %d and %d). Columns are named by the lower one, with the upper one added where that is not enough.",
			l.Groups.Line, l.Header.Line)
	case l.Doubtful:
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: 1,
			Fact:   fmt.Sprintf("Line %d was read as the header, but it is much like the rows under it.", l.Header.Line),
			Remedy: "If it is data, add a header row above it.",
		})
	}
	if l.Units != nil {
		p.notice("Left out a row of units or marks under the header (line %d)%s.", l.Units.Line, p.showing(l.Units))
	}
}

func (p *part) remarkOnRows() {
	f := &p.found
	if f.short.count > 0 {
		p.notice("Padded %s with fewer cells than the header (%s): the missing cells are NULL.", f.short.rows(), f.short)
	}
	if f.long.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.long.count,
			Fact: fmt.Sprintf("Kept %s with extra cells (%s), which are in %s and any columns after it. "+
				"Other values there may be in the wrong columns.",
				f.long.rows(), f.long, p.field(min(len(p.layout.Names), grid.MaxColumns-1)).name),
			Remedy: "Look there for a separator inside a value, and put that value in quotes.",
		})
	}
	if f.slipped.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.slipped.count,
			Fact: fmt.Sprintf("Left out %s whose cells may be in the wrong columns (%s), since a hidden value could show there.",
				f.slipped.rows(), f.slipped),
			Remedy: "Give each such row one cell for each column, with quotes around any value that holds a separator.",
		})
	}
	if f.otherTable.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.otherTable.count,
			Fact: fmt.Sprintf("Left out %s from line %d on, where another table seems to begin, "+
				"since a hidden value could show there.", f.otherTable.rows(), f.otherTable.first[0]),
			Remedy: "Give it the header of the first table, or save it as a file of its own.",
		})
	}
	if f.openQuotes.count > 0 {
		p.notice("A quote opens a cell and is not closed in %s (%s). It was kept as part of the text.", f.openQuotes.rows(), f.openQuotes)
	}
	if f.spanningCells.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.spanningCells.count,
			Fact: fmt.Sprintf("A quoted cell is ambiguous in %s (%s): it was read as one text of several lines, "+
				"but these look like rows.", f.spanningCells.rows(), f.spanningCells),
			Remedy: "If they are, remove the stray quotes.",
		})
	}
}
