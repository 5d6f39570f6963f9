package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
)

// maxRemarks is how many notices, and how many doubts, a stack passes on from its single files.
const maxRemarks = 10

// A column gathers the fields of one name from all parts.
type column struct {
	field
	groups     []*infer.Group
	places     map[*part]int
	firstPlace int            // in the first part that has it
	readers    []infer.Reader // for each group
}

// assemble works out the table that the surveyed parts make: everything but its pages.
// It also returns the columns that are not hidden.
func assemble(parts []*part, s Settings) (Table, []*column, error) {
	t := Table{Name: s.Dataset}
	t.addRemarks(parts)
	t.doubtHiddenSheets(parts, s)
	t.doubtMissingPages(parts)
	var visible []*column
	header := 0
	for _, c := range gather(parts) {
		if c.Hide {
			t.Hidden = append(append(t.Hidden, c.name), c.From...)
		} else {
			visible = append(visible, c)
			header += len(c.name)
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
	conventions := infer.Conventions{}
	for _, c := range visible {
		conventions.Learn(c.request(s.Dataset), c.groups)
	}
	for _, c := range visible {
		request := c.request(s.Dataset)
		request.Conventions = conventions
		d := infer.Decide(request, c.groups)
		d.Doubts = append(d.Doubts, c.borrowedOrder(parts, request, d)...)
		if len(c.places) < len(parts) && !s.Wide.Turns(c.name) { // each year's file has its own months
			missing := c.missingFrom(parts)
			missing.Remedy = c.offerFrom(s.Dataset, visible)
			d.Doubts = append(d.Doubts, missing)
		}
		t.addDoubts(c.name, append(d.Doubts, c.unfilledLabels()...))
		c.readers = d.Readers
		t.Columns = append(t.Columns, d.Column)
		t.Notices = append(t.Notices, d.Notices...)
	}
	return t, visible, nil
}

// addDoubts ties doubts to one of the table's columns, or to the whole table if column is "".
func (t *Table) addDoubts(column string, doubts []doubt.Doubt) {
	for _, d := range doubts {
		d.Dataset, d.Column = t.Name, column
		t.Doubts = append(t.Doubts, d)
	}
}

// missingFrom returns the doubt on a column that some parts lack.
func (c *column) missingFrom(parts []*part) doubt.Doubt {
	var lacking []string
	var rows int64
	for _, p := range parts {
		if _, ok := c.places[p]; ok {
			continue
		}
		rows += p.found.rows
		lacking = append(lacking, p.label())
	}
	return doubt.Doubt{
		Kind: doubt.Missing, Rows: rows,
		Fact: fmt.Sprintf("Column %q is missing from %s, so it is NULL in those rows.", c.name, listFiles(lacking)),
	}
}

// listFiles joins the first few labels of some parts, and counts the rest.
func listFiles(labels []string) string {
	const shown = 3
	if more := len(labels) - shown; more > 0 {
		return fmt.Sprintf("%s, %d more", strings.Join(labels[:shown], ", "), more)
	}
	return strings.Join(labels, ", ")
}

// slotsIn returns where the part's rows hold each of the columns.
func (p *part) slotsIn(columns []*column) []slot {
	slots := make([]slot, len(columns))
	for i, c := range columns {
		slots[i].place = noPlace
		if place, ok := c.places[p]; ok {
			slots[i] = p.slotAt(place, c.readers[c.group(p)])
		}
	}
	return slots
}

func (p *part) label() string {
	if p.Name != "" {
		return fmt.Sprintf("%s (sheet %q)", p.file.Name, p.Name)
	}
	return p.file.Name
}

// gather returns the columns of all parts, in the order in which they first appear, and then the added ones.
func gather(parts []*part) []*column {
	var columns []*column
	byKey := map[string]*column{}
	add := func(p *part, place int, f field, tally *infer.Tally) {
		c := byKey[key(f.name)]
		if c == nil {
			c = &column{field: f, places: map[*part]int{}, firstPlace: place}
			byKey[key(f.name)] = c
			columns = append(columns, c)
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
	for _, p := range parts {
		for _, place := range p.used(&p.found) {
			add(p, place, p.field(place), &p.found.tallies[place])
		}
	}
	for _, p := range parts {
		for i, a := range p.added {
			add(p, addedPlace(i), a.field, a.tally())
		}
	}
	return columns
}

func (c *column) group(p *part) int {
	return slices.IndexFunc(c.groups, func(g *infer.Group) bool { return g.Separator == p.Separator })
}

// addRemarks passes on the notices and the doubts of the parts.
func (t *Table) addRemarks(parts []*part) {
	var doubts []doubt.Doubt
	for _, p := range parts {
		prefix := ""
		if len(parts) > 1 {
			prefix = p.label() + ": "
		}
		for _, notice := range p.notices {
			t.Notices = append(t.Notices, prefix+notice)
		}
		for _, n := range p.Listed {
			n.Text = fmt.Sprintf("%s, from %s: %s", t.Name, p.file.Name, n.Text)
			t.Listed = append(t.Listed, n)
		}
		for _, d := range p.doubts {
			d.Fact = prefix + d.Fact
			doubts = append(doubts, d)
		}
	}
	const remedy = "Describe a file alone to see its own."
	others := func(count int) string {
		return fmt.Sprintf("Other files of %s have %s like these.", t.Name, infer.Count(int64(count), "more notice"))
	}
	if more := len(t.Notices) - maxRemarks; more > 0 {
		t.Notices = append(t.Notices[:maxRemarks], others(more)+" "+remedy)
	}
	if more := len(doubts) - maxRemarks; more > 0 {
		doubts = append(doubts[:maxRemarks], doubt.Doubt{Kind: doubt.Layout, Fact: others(more), Remedy: remedy})
	}
	t.addDoubts("", doubts)
}
