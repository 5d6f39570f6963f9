package ingest

import (
	"errors"
	"slices"

	"reckon/store/internal/ingest/grid"
)

// safeCells returns the cells of a row up to the first that a hidden value may have slipped into.
func (p *part) safeCells(row *grid.Row) [][]byte {
	if p.firstHidden < 0 || p.Separator == 0 {
		return row.Cells
	}
	safe, width := len(row.Cells), len(p.layout.Names)
	switch {
	case row.Flaw == grid.MaySpan:
		safe = 0
	case safe > p.layout.Cells || row.Extent() > max(width, p.firstHidden+1):
		safe = p.firstHidden
	case safe < width && p.layout.HasSlipped(row):
		safe = max(0, p.firstHidden-(width-safe))
	}
	return row.Cells[:min(safe, len(row.Cells))]
}

var errMayUncover = errors.New("lacks a hidden column of its dataset and has a column that the other files lack, which could be " +
	"the hidden one under another name. Give it the same header as the others, or hide that column too.")

// keepHidden leaves out the files of a stack in which a hidden column may go by another name.
func keepHidden(parts []*part, leaveOut func(File, error)) []*part {
	hidden := map[*part]int{}
	most := 0
	for _, p := range parts {
		for _, i := range p.used(&p.found) {
			if p.fields[i].Hide {
				hidden[p]++
			}
		}
		most = max(most, hidden[p])
	}
	known := map[string]bool{}
	for _, p := range parts {
		for _, i := range p.used(&p.found) {
			known[key(p.fields[i].name)] = known[key(p.fields[i].name)] || hidden[p] == most
		}
	}
	return slices.DeleteFunc(parts, func(p *part) bool {
		unsafe := slices.ContainsFunc(p.used(&p.found), func(i int) bool { return !known[key(p.fields[i].name)] && !p.fields[i].Hide })
		if unsafe {
			leaveOut(p.file, errMayUncover)
		}
		return unsafe
	})
}
