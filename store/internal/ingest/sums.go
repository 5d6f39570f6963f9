package ingest

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/number"
	"reckon/store/internal/ingest/totals"
)

// A measure is a column that a total could sum.
type measure struct {
	place int
	infer.Figures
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
			figures := (&infer.Group{Tally: tally, Separator: p.Separator}).Figures(p.field(i).Decimal)
			measures, t.Steps = append(measures, measure{i, figures}), append(t.Steps, math.Pow10(-figures.Decimals))
			t.Signed = append(t.Signed, figures.Least < 0)
		}
	}
	if len(measures) == 0 {
		return nil
	}
	if len(labelled) == 0 {
		return p.checkLastRow(measures)
	}
	if err := p.sumBetween(ctx, labelled, measures, &t); err != nil {
		return err
	}
	var dropped, kept lines
	found := t.Find()
	for i, isSuspect := range t.Suspects(found) {
		if found[i] {
			dropped.add(labelled[i].Line)
			p.dropped = append(p.dropped, labelled[i].At)
		} else if isSuspect {
			kept.add(labelled[i].Line)
		}
	}
	if dropped.count > 0 {
		p.notice("Left out %s with the total of other rows (%s), so that sums do not count them twice.", dropped.rows(), dropped)
	}
	if kept.count > 0 {
		p.raise(doubt.Doubt{
			Kind: doubt.Aggregate, Rows: kept.count,
			Fact: fmt.Sprintf("Kept %s labelled as a total (%s), because the other rows do not add up to it.",
				kept.rows(), kept),
			Remedy: "If it is a total, sums count it too: remove it from the file, or filter it out.",
		})
	}
	return nil
}

// sumBetween fills t with the labelled rows and the sums of the rows between them.
func (p *part) sumBetween(ctx context.Context, labelled []*grid.Row, measures []measure, t *totals.Table) error {
	t.Below = totals.NewBlock(len(measures))
	var peers peers
	blocks := make([]*totals.Block, len(labelled))
	for i, row := range labelled {
		blocks[i] = peers.of(row, measures)
	}
	for _, c := range p.chunks {
		err := p.rescan(ctx, c, func(row *grid.Row) bool {
			if next := len(t.Rows); next < len(labelled) && row.At == labelled[next].At {
				t.Rows = append(t.Rows, p.describeTotal(labelled[next], measures, t.Below))
				t.Rows[next].Peers, t.Below = blocks[next], totals.NewBlock(len(measures))
				return true
			}
			addRow(&t.Below, row, measures)
			peers.add(row, measures)
			return true
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func addRow(b *totals.Block, row *grid.Row, measures []measure) {
	b.Rows++
	for i := range measures {
		n, _ := measures[i].Number(row.Cell(measures[i].place), row.Kind(measures[i].place)) // anything else adds 0
		b.Sums[i] += n.Real
	}
}

func (p *part) describeTotal(row *grid.Row, measures []measure, above totals.Block) totals.Row {
	total := totals.Row{Above: above}
	label := slices.IndexFunc(row.Cells, func(cell []byte) bool { return totals.LabelOf(cell) != totals.None })
	for i, m := range measures {
		cell := row.Cell(m.place)
		if n, ok := m.Number(cell, row.Kind(m.place)); ok {
			total.Figures = append(total.Figures, totals.Figure{
				Column: i, Value: n.Real, Step: math.Pow10(-n.Decimals), Percent: bytes.Contains(cell, []byte(number.Percent)),
				Leads: m.place < label,
			})
		}
	}
	others := p.found.rows
	if row.At == p.found.last.At {
		others-- // it was tallied itself
	}
	for i := range max(len(row.Cells), len(p.found.tallies)) {
		cell, usual := row.Cell(i), infer.Empty
		if i < len(p.found.tallies) && p.found.tallies[i].Filled() >= others {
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

// checkLastRow warns of a last row that sums up the others under no label that is known, such as "All" or none.
func (p *part) checkLastRow(measures []measure) error {
	last := p.found.last
	_, err := p.Scan(last.At, last.At+1, func(row *grid.Row) bool {
		total := p.describeTotal(row, measures, totals.NewBlock(len(measures)))
		total.Above.Rows = int(p.found.rows) - 1
		for _, f := range total.Figures {
			total.Above.Sums[f.Column] = measures[f.Column].Sum - f.Value
		}
		if total.IsUnlabelledTotal() {
			p.raise(doubt.Doubt{
				Kind: doubt.Aggregate, Rows: 1,
				Fact:   fmt.Sprintf("Kept the last row (line %d), although it equals the sum of the others.", last.Line),
				Remedy: "If it is a total, sums count it too: label it Total in the file, and it will be left out.",
			})
		}
		return false
	})
	return err
}
