package ingest

import (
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
	groups  []*infer.Group
	places  map[*part]int
	readers []infer.Reader // for each group
}

// assemble describes the table that surveyed parts make, all but its pages. It also returns the visible columns.
func assemble(parts []*part, s Settings) (Table, []*column, error) {
	t := Table{Name: s.Dataset}
	t.addRemarks(parts)
	var visible []*column
	header := 0
	for _, c := range gather(parts) {
		if c.Hide {
			t.Hidden = append(t.Hidden, c.name)
		} else {
			visible, header = append(visible, c), header+len(c.name)
		}
	}
	switch {
	case len(visible) == 0:
		return t, nil, errors.New("has no column that is not hidden. Remove the file, or a hide from reckon.yaml.")
	case len(visible) > grid.MaxColumns:
		return t, nil, grid.TooWide(1)
	case header > grid.MaxHeader:
		return t, nil, errors.New("has a header larger than the limit of 1 MiB. Shorten the names of its columns.")
	}
	for _, c := range visible {
		d := infer.Decide(c.request(s.Dataset), c.groups)
		if len(c.places) < len(parts) {
			d.Column.Doubts = append(d.Column.Doubts, c.missingFrom(parts))
		}
		c.readers = d.Readers
		t.Columns, t.Notices = append(t.Columns, d.Column), append(t.Notices, d.Notices...)
	}
	return t, visible, nil
}

// missingFrom words the doubt on a column that some parts lack.
func (c *column) missingFrom(parts []*part) string {
	const shown = 3
	var lacking []string
	for _, p := range parts {
		if _, ok := c.places[p]; !ok && len(lacking) < shown {
			lacking = append(lacking, p.label())
		}
	}
	if more := len(parts) - len(c.places) - shown; more > 0 {
		lacking = append(lacking, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("Column %q is missing from %s, so it is NULL in those rows.", c.name, strings.Join(lacking, ", "))
}

// slotsIn returns where the part's rows hold each of the columns.
func (p *part) slotsIn(columns []*column) []slot {
	slots := make([]slot, len(columns))
	for i, c := range columns {
		slots[i].place = grid.MaxColumns + 1
		if place, ok := c.places[p]; ok {
			slots[i] = slot{place, c.readers[c.group(p)]}
		}
	}
	return slots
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
			f, tally := p.field(place), &p.found.tallies[place]
			c := byKey[key(f.name)]
			if c == nil {
				c = &column{field: f, places: map[*part]int{}}
				byKey[key(f.name)], columns = c, append(columns, c)
			}
			if c.group(p) < 0 {
				c.groups = append(c.groups, &infer.Group{Tally: infer.NewTally(f.Type), Separator: p.Separator})
			}
			if len(parts) > 1 {
				tally = tally.In(p.label())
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
