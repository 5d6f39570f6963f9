// Package header finds the tables among the rows of a file: where each begins and ends,
// and what its columns are called.
package header

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// How much of a file is looked at.
const (
	wideRows = 1000
	maxRows  = 20_000
	maxCells = 100_000
	maxBytes = 8 << 20
)

// A Layout is how a table stands in its file.
type Layout struct {
	Start Start    // its role is Begins, unless more was known
	Names []string // as written, so some may be empty or repeated
	Body  int64    // the position from which rows are data
	Notes int64    // the position from which they are notes under the table, if a row begins just there
	Cells int      // in a row that has not slipped, counting an empty one after a last separator
	Wordy []bool   // by column: it begins with hundreds of words and nothing else, so it is text whatever follows

	Shapes []infer.Shape // by column, in the first rows
	First  []grid.Row    // the first rows under the header

	Skipped   []grid.Row // above the header
	Header    *grid.Row  // nil if the table has none
	Groups    *grid.Row  // the upper row of a header of two
	Units     []grid.Row // under the header: units, or other metadata
	FirstNote *grid.Row  // the row at Notes
	NotesFit  bool       // some of the notes would also pass as data
	Doubtful  bool       // Header may be a row of data
	Prose     bool       // there is no table, only a few sentences
}

// A Start is what is known of where a table begins.
type Start struct {
	At   int64 // the position of a row
	Role Role
}

// A Role is what the row of a Start is to its table.
type Role uint8

// The roles.
const (
	Unknown Role = iota // the start is to be looked for
	Begins              // the row is the header, the upper row of one, or else the first row of data
	Heads               // it is the header
	IsData              // there is no header
)

// Line returns the line of the header or, with none, of the first row.
func (l *Layout) Line() int {
	if l.Header == nil {
		return l.First[0].Line
	}
	return l.Header.Line
}

// Find returns the layout of a source, or nil if it has no rows.
func Find(source grid.Source, start Start, working *grid.Allowance) (*Layout, error) {
	end, err := grid.End(source)
	if err != nil {
		return nil, err
	}
	h, err := readHead(source, end, working)
	if err != nil || len(h) == 0 {
		return nil, err
	}
	at := h.indexOf(start)
	l := &Layout{
		Start:   Start{h[at].At, max(start.Role, Begins)},
		Skipped: h[:at], Header: &h[at], Body: h[at].At + 1, Notes: math.MaxInt64,
	}
	body := h[at+1:]
	switch {
	case start.Role == Heads:
	case start.Role == IsData || h.isData(at):
		l.Header, l.Body, body = nil, h[at].At, h[at:]
	case h.isGroups(at):
		l.Groups, l.Header, l.Body, body = &h[at], &h[at+1], h[at+1].At+1, h[at+2:]
		l.Doubtful = at == 0 && l.Groups.Filled() == l.Header.Filled() && isDistinct(l.Groups)
		at++
	case at > 0 && !h.gapAbove(at) && completes(&h[at-1], &h[at]):
		l.Groups, l.Skipped = &h[at-1], h[:at-1]
	}
	if units := h.describing(at + 1); l.Header != nil && len(units) > 0 {
		l.Units, l.Body, body = units, units[len(units)-1].At+1, body[len(units):]
	}
	l.First = body
	l.name(body)
	l.Doubtful = l.Doubtful && start.Role != Heads
	l.Wordy = body.wordy(len(l.Names))
	l.Prose = h.isProse()
	l.findNotes(body, readTail(source, end))
	return l, nil
}

func readHead(source grid.Source, end int64, working *grid.Allowance) (rows, error) {
	var h rows
	var tooLarge error
	wide, cells, comments := 0, 0, 0
	_, err := source.Scan(0, end, func(row *grid.Row) bool {
		tooLarge = working.Spend(row.Size())
		if tooLarge != nil {
			return false
		}
		h = append(h, row.Clone())
		if isComment(row) && comments == len(h)-1 {
			comments++ // any number of them may come first
		} else {
			cells += len(row.Cells)
			if row.Filled() > 1 && !isComment(row) {
				wide++
			}
		}
		return wide < wideRows && len(h)-comments < maxRows && cells < maxCells && row.At-h[0].At < maxBytes
	})
	return h, cmp.Or(err, tooLarge)
}

func (l *Layout) name(body rows) {
	if l.Header == nil {
		l.Cells = body.usual(length)
		width := 0
		for _, row := range body {
			width = max(width, min(row.Extent(), l.Cells))
		}
		l.Names = make([]string, width)
		return
	}
	width := l.Header.Extent()
	if l.Groups != nil {
		width = max(width, l.Groups.Extent())
	}
	// A last column without a name is one only if rows fill it: else it is a separator at the end of each line.
	l.Names = make([]string, max(width, min(len(l.Header.Cells), body.usual((*grid.Row).Extent))))
	for i := range l.Names {
		l.Names[i] = Name(l.Header.Cell(i))
	}
	l.Cells = len(l.Header.Cells)
	if usual := body.usual(length); len(body) > 1 &&
		!slices.ContainsFunc(body, func(row grid.Row) bool { return len(row.Cells) < usual }) {
		l.Cells = max(l.Cells, usual)
	}
	if l.Groups != nil {
		l.addGroups()
	} else {
		l.Doubtful = body.resemble(l.Header)
	}
}

// TakeUpperRow makes the upper row of a header of two the only one, and the lower a row of data.
func (l *Layout) TakeUpperRow() {
	l.First, l.Body = append([]grid.Row{*l.Header}, l.First...), l.Header.At
	l.Header, l.Groups, l.Units = l.Groups, nil, nil
	l.name(l.First)
}

// addGroups puts a group's name before each name that is empty or repeated without it.
func (l *Layout) addGroups() {
	uses := map[string]int{}
	for _, name := range l.Names {
		uses[strings.ToLower(name)]++
	}
	group := ""
	for i, name := range l.Names {
		if above := Name(l.Groups.Cell(i)); above != "" || name == "" {
			group = above
		}
		if name == "" || uses[strings.ToLower(name)] > 1 {
			l.Names[i] = strings.TrimSpace(group + " " + name)
		}
	}
}

// Name returns the name that a cell of a header gives its column.
func Name(cell []byte) string {
	cell = bytes.ReplaceAll(bytes.TrimPrefix(cell, []byte("\ufeff")), []byte{0}, nil)
	return strings.TrimSpace(string(infer.Compose(cell)))
}

// Repeats reports whether a row is the header again, as in files that were joined end to end.
func (l *Layout) Repeats(row *grid.Row) bool {
	// In a single column it could well be a value.
	return l.Header != nil && len(l.Names) > 1 && repeats(row, l.Header)
}

func repeats(row, header *grid.Row) bool {
	for i := max(len(row.Cells), len(header.Cells)) - 1; i > 0; i-- {
		if !bytes.Equal(row.Cell(i), header.Cell(i)) {
			return false
		}
	}
	return Name(row.Cell(0)) == Name(header.Cell(0))
}
