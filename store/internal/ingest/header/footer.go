package header

import (
	"bytes"
	"regexp"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
)

const maxFootnotes = 30

var (
	// footnote matches a text that is a note if it is alone in its row.
	footnote = regexp.MustCompile("^(?:[#*]+ |```|©|(?i:(?:sources?|notes?|total)\\b.*:|" +
		"(?:generated|exported|printed|end of)\\b.* ))")
	// imprint matches the start of a note that a separator may have cut into cells.
	imprint = regexp.MustCompile(`^(?:# |(?i:(?:report )?(?:generated|exported|printed|created|downloaded) ` +
		`(?:on|at|by)\b|` +
		`sources?:|notes?:))`)
	// statistic matches the label of a row that goes with a total.
	statistic = regexp.MustCompile(`^(?i:average|avg|mean|median|min|max|minimum|maximum|count|` +
		`durchschnitt|mittelwert|moyenne|promedio|media):?$`)
)

// readTail returns the last rows of a source. A fault among them is left to the survey, which knows its line.
func readTail(source grid.Source, end int64) rows {
	var tail rows
	from, err := source.Tail()
	if err == nil {
		_, err = source.Scan(from, end, func(row *grid.Row) bool {
			tail = append(tail[max(0, len(tail)-maxFootnotes):], row.Clone())
			return true
		})
	}
	if err != nil {
		return nil
	}
	return tail
}

// A footer is the last rows of a file, with what its usual data row is like to compare them to.
type footer struct {
	*Layout
	tail           rows
	filled, extent int // of the usual data row
}

// findNotes sets Shapes from the first rows of the body, and Notes from the last.
func (l *Layout) findNotes(body, tail rows) {
	if len(body) == 0 || len(l.Names) < 2 {
		return
	}
	sample := 1
	for sample < min(len(body), lookBelow) && !body.gapAbove(sample) && !l.isLone(&body[sample]) {
		sample++
	}
	body = body[:sample]
	l.Shapes = body.shapes()
	f := footer{l, tail, body.usual((*grid.Row).Filled), body.usual((*grid.Row).Extent)}
	start := len(tail)
	for start > 1 && tail[start-1].At > body[0].At && f.mayBeNote(&tail[start-1]) {
		start--
	}
	for i := start; i < len(tail); i++ {
		if f.opensNotes(i) {
			l.Notes, l.FirstNote, l.NotesFit = tail[i].At, &tail[i], slices.ContainsFunc(tail[i:], f.couldBeData)
			return
		}
	}
}

// isLone reports whether a row is a single text, with no named column before it.
func (l *Layout) isLone(row *grid.Row) bool {
	first := row.First()
	isNamed := func(name string) bool { return name != "" }
	return first == row.Extent()-1 && !slices.ContainsFunc(l.Names[:min(first, len(l.Names))], isNamed) &&
		(first == 0 || l.Header != nil) && infer.ShapeOf(row.Cells[first]) == infer.Worded
}

func (f footer) isNarrow(row *grid.Row) bool {
	return row.Filled() < f.filled && row.Extent() < f.extent
}

// isWordAmongValues reports whether a row has a word in a column of numbers, dates or codes.
func (f footer) isWordAmongValues(row *grid.Row, column int) bool {
	return column < len(f.Shapes) && f.Shapes[column].IsValue() && infer.ShapeOf(row.Cell(column)) == infer.Worded
}

func (f footer) misfits(row grid.Row) bool {
	for i := range row.Cells {
		if f.isWordAmongValues(&row, i) {
			return true
		}
	}
	return false
}

// couldBeData reports whether a note has a value that fits its column, and nothing that does not.
func (f footer) couldBeData(row grid.Row) bool {
	for i, shape := range f.Shapes {
		if shape.IsValue() && infer.ShapeOf(row.Cell(i)) == shape {
			text := row.Cell(row.First())
			return !f.misfits(row) && !statistic.Match(text) && !imprint.Match(text)
		}
	}
	return false
}

func (f footer) mayBeNote(row *grid.Row) bool {
	text := row.Cell(row.First())
	if f.isLone(row) {
		return true
	}
	return !totals.HasLabel(row.Cells) && (f.isNarrow(row) || imprint.Match(text) || statistic.Match(text))
}

func isTotal(cell []byte) bool { return totals.LabelOf(cell) > totals.NameLike }

// opensNotes reports whether the notes begin at row i of the tail: it may be a note, and cannot be a short row of data.
func (f footer) opensNotes(i int) bool {
	row := &f.tail[i]
	text, gap := row.Cell(row.First()), f.tail.gapAbove(i)
	underTotal := slices.ContainsFunc(f.tail[i-1].Cells, isTotal)
	switch {
	case f.isLone(row):
		return underTotal || footnote.Match(text) || f.misfits(*row) ||
			len(row.Cells) < len(f.Names) && bytes.Contains(text, []byte(": ")) ||
			gap && (bytes.ContainsRune(text, ' ') || slices.ContainsFunc(f.tail[i:], f.misfits))
	case statistic.Match(text):
		return underTotal
	case imprint.Match(text):
		return gap || underTotal || f.misfits(*row) || f.isNarrow(row) && text[0] != '#'
	case gap || underTotal:
		return f.misfits(*row)
	}
	return f.isWordAmongValues(row, row.First()) && len(row.Cells) < len(f.Names)-1 // as a closing balance is
}
