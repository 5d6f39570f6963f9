package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/slips"
)

// watchHidden prepares a part for settings that hide a column. It learns what the part's rows are like, and ends the
// part where another table begins that could show a hidden value. A format that names its own columns needs neither.
func (p *part) watchHidden(ctx context.Context, s Settings) error {
	if !p.hides || p.Columns != nil {
		return nil
	}
	var hidden []int
	for place, f := range p.fields {
		if f.Hide {
			hidden = append(hidden, place)
		}
	}
	var err error
	p.end, err = slips.FindHeading(ctx, p, p.layout, s.hiddenNames(), hidden)
	if err != nil || hidden == nil {
		return err
	}
	p.slips = slips.NewJudge(p.layout, hidden, p.Separator)
	other, err := p.slips.FindOtherTable(ctx, p)
	p.end = min(p.end, other)
	return err
}

// hiddenNames returns a test for the names of the hidden columns.
// It runs on every cell, so it first rules most out by their first byte.
func (s Settings) hiddenNames() slips.Names {
	keys, initials := map[string]bool{}, ""
	for name, c := range s.Columns {
		if c.Hide && key(name) != "" {
			keys[key(name)] = true
			initials += key(name)[:1] + strings.ToUpper(key(name))[:1]
		}
	}
	return func(cell []byte) bool {
		if len(cell) == 0 || cell[0] > ' ' && cell[0] < utf8.RuneSelf && strings.IndexByte(initials, cell[0]) < 0 {
			return false
		}
		return keys[key(string(cell))]
	}
}

// findCovers returns the cells that lie under a hidden column's name, for the names before a position of the sheet.
func (p *part) findCovers(ctx context.Context, s Settings, before int64) ([]slips.Cover, error) {
	if !s.hides() {
		return nil, nil
	}
	return slips.FindCovers(ctx, p.Source, before, s.hiddenNames())
}

// coveredFrom returns the line of a hidden column's name under which the part begins, or 0.
// If there is one, what was taken for the part's header may be a row with a hidden value.
func (p *part) coveredFrom(covers []slips.Cover, s Settings) int {
	names, l := s.hiddenNames(), p.layout
	own := cmp.Or(l.Groups, l.Header, &grid.Row{}) // the upper of two rows may be the last of another table
	for _, c := range covers {
		place := c.Place - p.view.Left
		if !c.Holds(l.Start.At) || place < 0 || c.Place >= p.view.Right {
			continue
		}
		// Above a header that has a hidden name itself, it is a title or a key of the preamble.
		if !slices.ContainsFunc(slips.Around(own, place), names) {
			return c.Line
		}
	}
	return 0
}

// checkUncovered returns an error if a sheet that is read as one table begins under a hidden name.
func (p *part) checkUncovered(ctx context.Context, s Settings) error {
	covers, err := p.findCovers(ctx, s, p.layout.Start.At)
	if line := p.coveredFrom(covers, s); line > 0 {
		return fmt.Errorf("names a hidden column in line %d, "+
			"but its table seems to begin under that, in line %d, so hidden values could show. "+
			"Set header to the line of the table's header, or put a blank line above it.", line, p.line())
	}
	return err
}

// mayUncover reports whether a hidden value may stand in one of the row's visible cells.
func (p *part) mayUncover(row *grid.Row) bool { return p.slips != nil && p.slips.MayUncover(row) }

var errMayUncover = errors.New("lacks a hidden column of its dataset and has a column that the other files lack, " +
	"which could be the hidden one under another name. Give it the same header as the others, or hide that column too.")

// keepHidden leaves out the files of a stack in which a hidden column may go by another name.
func keepHidden(parts []*part, leaveOut func(File, error)) []*part {
	hidden := map[*part]int{}
	most := 0
	for _, p := range parts {
		for _, i := range p.used(&p.found) {
			if p.field(i).Hide {
				hidden[p]++
			}
		}
		most = max(most, hidden[p])
	}
	known := map[string]bool{}
	for _, p := range parts {
		for _, i := range p.used(&p.found) {
			known[key(p.field(i).name)] = known[key(p.field(i).name)] || hidden[p] == most
		}
	}
	return slices.DeleteFunc(parts, func(p *part) bool {
		isUnknown := func(i int) bool { return !known[key(p.field(i).name)] && !p.field(i).Hide }
		unsafe := slices.ContainsFunc(p.used(&p.found), isUnknown)
		if unsafe {
			leaveOut(p.file, errMayUncover)
		}
		return unsafe
	})
}

func (s Settings) hides() bool {
	for _, c := range s.Columns {
		if c.Hide {
			return true
		}
	}
	return false
}

// hidesByPlace reports whether a column is hidden by its number, as column_3 is.
func (s Settings) hidesByPlace() bool {
	for name, c := range s.Columns {
		if c.Hide && strings.HasPrefix(key(name), sparePrefix) {
			return true
		}
	}
	return false
}

// dropsHidden reports whether the header that was located names a hidden column, and the chosen one does not.
func dropsHidden(located, chosen *header.Layout, s Settings) bool {
	for name, c := range s.Columns {
		isName := func(written string) bool { return key(written) == key(name) }
		if c.Hide && slices.ContainsFunc(located.Names, isName) && !slices.ContainsFunc(chosen.Names, isName) {
			return true
		}
	}
	return false
}

// confineToShown keeps the division of a surveyed sheet from uncovering anything. Where the sheet,
// read as one table, has a hidden column, no table is made of rows that this one would leave out.
func (p *part) confineToShown(sheet *header.Sheet, s Settings) {
	sheet.KeepColumns = s.hidesByPlace()
	if p.slips == nil {
		return
	}
	sheet.View = sheet.View.Rows(0, grid.Span{To: p.end})
	sheet.SkipAbove = true
	sheet.KeepColumns = sheet.KeepColumns || p.found.slipped.count > 0 || s.inStack
}

// mayShow reports whether a table of a surveyed sheet may be a dataset. See confineToShown.
func (p *part) mayShow(other *part, isFirst bool) bool {
	start, slipped := other.layout.Start.At, p.found.slipped
	switch {
	case p.slips == nil:
		return true
	case start < p.layout.Start.At || !p.namesHiddenAlike(other):
		return false
	case isFirst && start <= p.layout.Body:
		return true
	case start >= p.layout.Notes || slipped.count > maxLinesShown:
		return false
	}
	// Its header may have been taken for a row that slipped.
	return slipped.count == 0 || slices.Max(slipped.first) <= other.line()
}

// namesHiddenAlike reports whether another table of the sheet gives the same name as p does
// to each hidden column that lies within it.
func (p *part) namesHiddenAlike(other *part) bool {
	nameAt := func(names []string, place int) string {
		if place < len(names) {
			return key(names[place])
		}
		return ""
	}
	for place, f := range p.fields {
		reached := place >= other.view.Left && place < other.view.Right
		if f.Hide && reached && nameAt(other.layout.Names, place-other.view.Left) != nameAt(p.layout.Names, place) {
			return false
		}
	}
	return true
}

// withoutOthers leaves out the tables of a sheet that have other columns than the first. In a stack that hides a
// column, any of them could be that column's table under another header.
func withoutOthers(tables []*part) []*part {
	var withheld lines
	first := tables[0]
	tables = slices.DeleteFunc(tables, func(p *part) bool {
		other := p.headerKey() != first.headerKey()
		if other {
			withheld.add(p.line())
		}
		return other
	})
	first.remarkOnWithheld(withheld)
	return tables
}

func (p *part) remarkOnWithheld(headers lines) {
	if headers.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Layout,
			Fact: fmt.Sprintf("Left out the rows where another table seems to begin (%s), "+
				"since a hidden value could show there.", headers),
			Remedy: "Give it the header of the first table, or save it as a file of its own.",
		})
	}
}
