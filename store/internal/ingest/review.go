package ingest

import (
	"bytes"
	"context"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/number"
	"reckon/store/internal/ingest/totals"
)

const maxFootnotes = 30

// isLone reports whether a row is a single text in a wider table, as a footnote is.
func (p *part) isLone(row *grid.Row) bool {
	if n := len(row.Cells); n > 1 && len(row.Cells[0]) > 0 && len(row.Cells[1]) > 0 || p.Columns != nil || len(p.layout.Names) < 2 {
		return false
	}
	first := row.First()
	return first == row.Extent()-1 && !slices.ContainsFunc(p.layout.Names[:min(first, len(p.layout.Names))], func(name string) bool { return name != "" }) &&
		(first == 0 || p.layout.Header != nil) && infer.ShapeOf(row.Cells[first]) == infer.Worded
}

// review settles the rows that the survey held back: each is left out with a notice, or tallied.
func (p *part) review(ctx context.Context) error {
	p.remarkOnLayout()
	var repeats lines
	held := slices.DeleteFunc(p.found.held, func(row grid.Row) bool {
		if !p.layout.Repeats(&row) {
			return false
		}
		repeats.add(row.Line)
		p.dropped = append(p.dropped, row.At)
		return true
	})
	if repeats.count > 0 {
		p.notice("Left out %s that repeat the header (%s).", repeats.rows(), repeats)
	}
	held = p.dropFootnotes(held)
	slices.Sort(p.dropped)
	if err := p.dropTotals(ctx, held); err != nil {
		return err
	}
	slices.Sort(p.dropped)
	for _, row := range held {
		if !p.isDropped(row.At) {
			p.tally(&p.found, &row)
			p.chunks[sort.Search(len(p.chunks), func(i int) bool { return p.chunks[i].scanned.End > row.At })].rows++
		}
	}
	p.found.held = nil
	p.remarkOnRows()
	return nil
}

func (p *part) isDropped(at int64) bool {
	_, found := slices.BinarySearch(p.dropped, at)
	return found
}

var footnote = regexp.MustCompile("^(?:[#*]+ |```|©|(?i:sources?|notes?|generated|exported|printed|end of)\\b.* )|: ")

// dropFootnotes leaves out the lone texts under the table, from the first that cannot be a short row.
func (p *part) dropFootnotes(held []grid.Row) (rest []grid.Row) {
	start := len(held)
	for start > 0 && held[start-1].At > p.found.last.At && p.isLone(&held[start-1]) {
		start--
	}
	if p.found.rows == 0 || len(held)-start > maxFootnotes {
		return held
	}
	for i := start; i < len(held); i++ {
		row, before := &held[i], &p.found.last
		if i > 0 && held[i-1].At > before.At {
			before = &held[i-1]
		}
		text := row.Cells[row.First()]
		setOff := row.Line > before.LastLine+1 && bytes.ContainsRune(text, ' ') || totals.HasLabel(before.Cells)
		if setOff || footnote.Match(text) || row.First() < len(p.found.tallies) && p.found.tallies[row.First()].Shape().IsValue() {
			var notes lines
			for _, note := range held[i:] {
				notes.add(note.Line)
				p.dropped = append(p.dropped, note.At)
			}
			p.notice("Left out %s of notes under the table (%s)%s.", notes.rows(), notes, p.showing(text))
			return held[:i]
		}
	}
	return held
}

// A measure is a column that a total could sum.
type measure struct {
	place int
	infer.Reader
}

// dropTotals leaves out the held rows that are totals, and warns of those that only look it.
func (p *part) dropTotals(ctx context.Context, held []grid.Row) error {
	var labelled []*grid.Row
	for i := range held {
		if totals.HasLabel(held[i].Cells) {
			labelled = append(labelled, &held[i])
		}
	}
	var t totals.Table
	var measures []measure
	for i, tally := range p.found.tallies {
		if tally.Shape() == infer.Numeric {
			reader, decimals := (&infer.Group{Tally: tally, Separator: p.Separator}).Numbers(p.fields[i].Decimal)
			measures, t.Steps = append(measures, measure{i, reader}), append(t.Steps, math.Pow10(-decimals))
		}
	}
	if len(labelled) == 0 || len(measures) == 0 {
		return nil
	}
	if err := p.sumBetween(ctx, labelled, measures, &t); err != nil {
		return err
	}
	var dropped, kept lines
	for i, isTotal := range t.Find() {
		if isTotal {
			dropped.add(labelled[i].Line)
			p.dropped = append(p.dropped, labelled[i].At)
		} else if t.Suspect(i) {
			kept.add(labelled[i].Line)
		}
	}
	if dropped.count > 0 {
		p.notice("Left out %s with the total of other rows (%s), so that sums do not count them twice.", dropped.rows(), dropped)
	}
	if kept.count > 0 {
		p.doubt("Kept %s labelled as a total (%s), because the other rows do not add up to it. "+
			"If it is a total, sums count it too: remove it from the file, or filter it out.", kept.rows(), kept)
	}
	return nil
}

// sumBetween fills t with the labelled rows and the sums of the rows between them.
func (p *part) sumBetween(ctx context.Context, labelled []*grid.Row, measures []measure, t *totals.Table) error {
	t.Below = totals.NewBlock(len(measures))
	for _, c := range p.chunks {
		err := p.rescan(ctx, c, func(row *grid.Row) {
			if next := len(t.Rows); next < len(labelled) && row.At == labelled[next].At {
				t.Rows = append(t.Rows, p.describeTotal(labelled[next], measures, t.Below))
				t.Below = totals.NewBlock(len(measures))
				return
			}
			t.Below.Rows++
			for i := range measures {
				n, _ := measures[i].Number(row.Cell(measures[i].place), row.Kind(measures[i].place)) // anything else adds 0
				t.Below.Sums[i] += n.Real
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *part) describeTotal(row *grid.Row, measures []measure, above totals.Block) totals.Row {
	total := totals.Row{Above: above}
	for i, m := range measures {
		cell := row.Cell(m.place)
		if n, ok := m.Number(cell, row.Kind(m.place)); ok {
			total.Figures = append(total.Figures, totals.Figure{
				Column: i, Value: n.Real, Step: math.Pow10(-n.Decimals), Percent: bytes.Contains(cell, []byte(number.Percent)),
			})
		}
	}
	for i := range max(len(row.Cells), len(p.found.tallies)) {
		cell, usual := row.Cell(i), infer.Empty
		if i < len(p.found.tallies) && p.found.tallies[i].Filled() == p.found.rows {
			usual = p.found.tallies[i].Shape()
		}
		switch label := totals.LabelOf(cell); {
		case label != totals.None:
			if label > total.Label {
				total.Label, total.Text = label, strings.ToLower(string(cell))
			}
			total.Sparse = total.Sparse || usual.IsValue()
		case len(cell) == 0:
			total.Sparse = total.Sparse || usual != infer.Empty
		case usual != infer.Empty && usual != infer.Numeric:
			total.Record = true
		}
	}
	total.Record = total.Record && !total.Sparse
	return total
}

// rescan visits the data rows of a chunk that was surveyed, and fails if it is no longer what it was then.
func (p *part) rescan(ctx context.Context, c *chunk, visit func(*grid.Row)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	scanned, err := p.Scan(c.from, c.to, func(row *grid.Row) bool {
		if row.At >= p.layout.Body && !p.isDropped(row.At) {
			visit(row)
		}
		return true
	})
	if err != nil || scanned != c.scanned {
		return grid.ErrChanged
	}
	return nil
}
