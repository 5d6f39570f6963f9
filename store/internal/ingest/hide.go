package ingest

import (
	"context"
	"errors"
	"slices"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/slips"
)

// watchHidden prepares a part that has a hidden column and no fixed columns: it learns what its rows are like,
// and ends it where another table begins.
func (p *part) watchHidden(ctx context.Context) error {
	var hidden []int
	for place, f := range p.fields {
		if f.Hide {
			hidden = append(hidden, place)
		}
	}
	if hidden == nil || p.Columns != nil {
		return nil
	}
	p.slips = slips.NewJudge(p.layout, hidden, p.Separator)
	var err error
	p.end, err = p.slips.FindOtherTable(ctx, p)
	return err
}

// mayUncover reports whether a hidden value may stand in one of the row's visible cells.
func (p *part) mayUncover(row *grid.Row) bool { return p.slips != nil && p.slips.MayUncover(row) }

var errMayUncover = errors.New("lacks a hidden column of its dataset and has a column that the other files lack, which could be " +
	"the hidden one under another name. Give it the same header as the others, or hide that column too.")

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
		unsafe := slices.ContainsFunc(p.used(&p.found), func(i int) bool { return !known[key(p.field(i).name)] && !p.field(i).Hide })
		if unsafe {
			leaveOut(p.file, errMayUncover)
		}
		return unsafe
	})
}
