package ingest

import (
	"fmt"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/infer"
)

func (p *part) notice(format string, args ...any) {
	p.notices = append(p.notices, fmt.Sprintf(format, args...))
}

func (p *part) raise(d doubt.Doubt) { p.doubts = append(p.doubts, d) }

// quoteStart quotes the start of a row that is not data, unless it could be a hidden value.
func (p *part) quoteStart(row *grid.Row) string {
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
	if p.Columns == nil && l.RepeatsItsNames() {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout,
			Fact: fmt.Sprintf("The header (line %d) has the same names over again, "+
				"so it may be that of tables side by side. "+
				"A count or a sum of one column then covers only one of them.", l.Line()),
			Remedy: "If they are separate, put an empty column between them. " +
				"If not, give each column a name of its own.",
		})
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
		text := fmt.Sprintf("Skipped %s above the table (%s)%s.", skipped.rows(), skipped, p.quoteStart(&l.Skipped[0]))
		switch {
		case dataLike > 1 && dataLike*2 >= wide:
			p.raise(doubt.Doubt{
				Kind: doubt.Layout, Rows: skipped.count,
				Fact:   text,
				Remedy: "They look like a table too. If it begins there, " + p.headerAmong(l.Skipped),
			})
		case wide > 0:
			p.notice("%s If the header is on another line, give its number as the setting header in reckon.yaml.", text)
		default:
			p.notice("%s", text)
		}
	}
	switch {
	case l.Start.Role == header.IsData: // the settings or the workbook say so
	case l.Header == nil && p.Columns == nil:
		p.notice("The first row looks like data and not a header, "+
			"so it was kept and the columns are named column_1 and so on. "+
			"If it is the header, %s", p.headerAt(l.Line()))
	case l.Groups != nil && l.Doubtful:
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: 1,
			Fact: fmt.Sprintf("The header is ambiguous: it was read as two rows, "+
				"and columns are named by the lower one "+
				"(line %d), which has words over numbers or dates.", l.Header.Line),
			Remedy: fmt.Sprintf("If that line is data, use header: %d. If it is the header, %s",
				l.Groups.Line, p.headerAt(l.Header.Line)),
		})
	case l.Groups != nil:
		p.notice("The header has two rows (lines %d and %d). "+
			"Columns are named by the lower one, with the upper one added where that is not enough. "+
			"To use the lower one alone, %s", l.Groups.Line, l.Header.Line, p.headerAt(l.Header.Line))
	case l.Doubtful:
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: 1,
			Fact: fmt.Sprintf("Line %d was read as the header, but it is much like the rows under it.",
				l.Header.Line),
			Remedy: fmt.Sprintf("If it is data, %s; if not, use header: %d", p.headerAt(0), l.Header.Line),
		})
	}
	if l.Units != nil {
		var units lines
		for _, row := range l.Units {
			units.add(row.Line)
		}
		p.notice("Left out %s of metadata, units or marks under the header (%s)%s.",
			units.rows(), units, p.quoteStart(&l.Units[0]))
	}
}

// remarkOnLeftOut tells of the rows that the survey could see were not data.
func (p *part) remarkOnLeftOut() {
	f := &p.found
	if f.repeats.count > 0 {
		p.notice("Left out %s repeating the header (%s).", f.repeats.rows(), f.repeats)
	}
	if f.notes.count == 0 {
		return
	}
	text := fmt.Sprintf("Left out %s of notes under the table (%s)%s.",
		f.notes.rows(), f.notes, p.quoteStart(p.layout.FirstNote))
	if !p.layout.NotesFit {
		p.notice("%s", text)
		return
	}
	p.raise(doubt.Doubt{
		Kind: doubt.Layout, Rows: f.notes.count,
		Fact:   text + " Some of them have values that fit the columns.",
		Remedy: "If they are data, remove the blank line or the text that sets them off.",
	})
}

const fixWidths = "Give each such row one cell for each column, with quotes around any value that holds a separator."

// remarkOnWidths tells of the rows that have too few cells or too many.
func (p *part) remarkOnWidths() {
	f := &p.found
	if f.misfits.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.misfits.count,
			Fact: fmt.Sprintf("In %s with the wrong number of cells (%s), a cell that is not the number or date "+
				"of its column became NULL. The other cells there may be in the wrong columns.",
				f.misfits.rows(), f.misfits),
			Remedy: fixWidths,
		})
	}
	if f.short.count+f.long.count+f.padded.count == f.misfits.count {
		return
	}
	isFrequent := func(l lines) bool { return l.count > 1 && 5*l.count >= f.rows }
	emptyAtEnd := f.rows - f.tallies[len(p.layout.Names)-1].Filled()
	padded := fmt.Sprintf("Padded %s with fewer cells than the header (%s): the missing cells are NULL.",
		f.short.rows(), f.short)
	switch {
	case isFrequent(f.short) && emptyAtEnd == f.short.count: // the file leaves the empty cells off the ends of its rows
		p.notice("%s", padded)
	case f.short.count > 0:
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.short.count,
			Fact:   padded + " If they are not the last ones, other values there are in the wrong columns.",
			Remedy: fixWidths,
		})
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
	// A slip pushes the last cell out of its row. That leaves no other trace only if the cell can be empty.
	if f.padded.count > 0 && !isFrequent(f.padded) && emptyAtEnd > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.padded.count,
			Fact: fmt.Sprintf("Kept %s with an extra, empty cell (%s). "+
				"The values there may have slipped into the wrong columns.",
				f.padded.rows(), f.padded),
			Remedy: fixWidths,
		})
	}
}

func (p *part) remarkOnRows() {
	p.remarkOnWidths()
	f := &p.found
	if f.slipped.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: f.slipped.count,
			Fact: fmt.Sprintf("Left out %s whose cells may be in the wrong columns (%s), "+
				"since a hidden value could show there.",
				f.slipped.rows(), f.slipped),
			Remedy: fixWidths,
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
		p.notice("A quote opens a cell and is not closed in %s (%s). It was kept as part of the text.",
			f.openQuotes.rows(), f.openQuotes)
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
