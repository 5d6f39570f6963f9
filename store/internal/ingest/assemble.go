package ingest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// maxRemarks is how many notices on single files a stack passes on, of each of the two kinds.
const maxRemarks = 10

// A column gathers the fields of one name from all parts.
type column struct {
	field
	groups []*infer.Group
	places map[*part]int
}

// assemble makes one table of parts that were surveyed.
func assemble(ctx context.Context, parts []*part, s Settings) (Table, error) {
	t := Table{Name: s.Dataset}
	t.addRemarks(parts)
	columns := gather(parts)
	slots := map[*part][]slot{}
	for _, c := range columns {
		if c.Hide {
			t.Hidden = append(t.Hidden, c.name)
			continue
		}
		d := infer.Decide(c.request(s.Dataset), c.groups)
		t.Columns, t.Notices = append(t.Columns, d.Column), append(t.Notices, d.Notices...)
		var lacking []string
		for _, p := range parts {
			if place, ok := c.places[p]; ok {
				slots[p] = append(slots[p], slot{place, d.Readers[c.group(p)]})
			} else {
				slots[p], lacking = append(slots[p], slot{place: grid.MaxColumns + 1}), append(lacking, p.label())
			}
		}
		if len(lacking) > 3 {
			lacking = append(lacking[:3], fmt.Sprintf("%d more", len(lacking)-3))
		}
		if len(lacking) > 0 {
			last := &t.Columns[len(t.Columns)-1]
			last.Doubts = append(last.Doubts, fmt.Sprintf("Column %q is missing from %s, so it is NULL in those rows.", c.name, strings.Join(lacking, ", ")))
		}
	}
	if len(t.Columns) == 0 {
		return t, errors.New("has no column that is not hidden. Remove the file, or a hide from reckon.yaml.")
	}
	if len(t.Columns) > grid.MaxColumns {
		return t, grid.TooWide(1)
	}
	header := 0
	for _, c := range t.Columns {
		header += len(c.Name)
	}
	if header > grid.MaxHeader {
		return t, errors.New("has a header larger than the limit of 1 MiB. Shorten the names of its columns.")
	}
	var err error
	t.Pages, err = write(ctx, parts, slots)
	return t, err
}

func (p *part) label() string {
	if p.Name != "" {
		return fmt.Sprintf("%s (sheet %q)", path.Base(p.file.Name), p.Name)
	}
	return path.Base(p.file.Name)
}

// gather returns the columns of all parts, in the order in which they first appear.
func gather(parts []*part) []*column {
	var columns []*column
	byKey := map[string]*column{}
	for _, p := range parts {
		for _, place := range p.used(&p.found) {
			f, tally := p.fields[place], &p.found.tallies[place]
			c := byKey[key(f.name)]
			if c == nil {
				c = &column{field: f, places: map[*part]int{}}
				byKey[key(f.name)], columns = c, append(columns, c)
			}
			if c.group(p) < 0 {
				c.groups = append(c.groups, &infer.Group{Tally: infer.NewTally(f.Type), Separator: p.Separator})
			}
			if len(parts) > 1 {
				tally.Locate(p.label())
			}
			c.groups[c.group(p)].Merge(tally, 0)
			c.places[p], c.Hide = place, c.Hide || f.Hide
		}
	}
	return columns
}

func (c *column) group(p *part) int {
	return slices.IndexFunc(c.groups, func(g *infer.Group) bool { return g.Separator == p.Separator })
}

func (t *Table) addRemarks(parts []*part) {
	counts := map[bool]int{}
	add := func(r remark) {
		if r.isDoubt {
			t.Doubts = append(t.Doubts, r.text)
		} else {
			t.Notices = append(t.Notices, r.text)
		}
	}
	for _, p := range parts {
		for _, r := range p.remarks {
			if len(parts) > 1 {
				r.text = p.label() + ": " + r.text
			}
			if counts[r.isDoubt]++; counts[r.isDoubt] <= maxRemarks {
				add(r)
			}
		}
	}
	for _, isDoubt := range []bool{false, true} {
		if more := counts[isDoubt] - maxRemarks; more > 0 {
			add(remark{fmt.Sprintf("Other files of %s have %s like these. Describe a file alone to see its own.", t.Name, infer.Count(int64(more), "more notice")), isDoubt})
		}
	}
}
