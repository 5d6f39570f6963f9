package ingest

import (
	"context"
	"slices"
	"sort"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
	"reckon/store/table"
)

// repairs are the changes to cells that the review has decided on.
type repairs struct {
	groupings []totals.Grouping // whose labels are filled in
	typed     []typedColumn
}

// A typedColumn holds numbers or dates, in all rows of the usual width.
type typedColumn struct {
	place  int
	shape  infer.Shape
	reader infer.Reader
}

// repair changes the cells of a row as the review has decided. It reports whether it emptied any.
func (p *part) repair(row *grid.Row) (emptied bool) {
	for _, g := range p.repairs.groupings {
		fillLabel(row, g)
	}
	if len(row.Cells) == p.width {
		return false
	}
	for _, c := range p.repairs.typed {
		if !c.fits(row.Cell(c.place)) {
			row.Cells[c.place], emptied = nil, true
		}
	}
	return emptied
}

func fillLabel(row *grid.Row, g totals.Grouping) {
	i := sort.Search(len(g.Fills), func(i int) bool { return g.Fills[i].Last >= row.At })
	if i == len(g.Fills) || row.At < g.Fills[i].First || g.Place >= len(row.Cells) || len(row.Cells[g.Place]) > 0 {
		return
	}
	row.Cells[g.Place] = g.Fills[i].Cell
	if g.Place < len(row.Kinds) {
		row.Kinds[g.Place] = g.Fills[i].Kind
	}
}

func (c typedColumn) fits(cell []byte) bool {
	shape := infer.ShapeOf(cell)
	switch {
	case shape == infer.Empty || shape == infer.Missing:
		return true
	case c.shape == infer.Dated:
		return shape == infer.Dated
	}
	_, isNumber := c.reader.Number(cell, grid.Untyped)
	return isNumber
}

// emptyMisfits keeps the rows of the wrong width from deciding a column's type. If a column is mostly numbers or
// dates but would become text, it empties the cells of such rows that do not fit. It undoes that for a column
// that would still be text.
func (p *part) emptyMisfits(ctx context.Context) error {
	if !p.found.uneven {
		return nil
	}
	var typed []typedColumn
	for place, tally := range p.found.tallies {
		shape, field := tally.Shape(), p.field(place)
		if (shape == infer.Numeric || shape == infer.Dated) && !field.Hide && p.isText(place) {
			typed = append(typed, typedColumn{place, shape, p.figures(place).Reader})
		}
	}
	try := func(columns []typedColumn) error {
		if len(columns) == len(p.repairs.typed) {
			return nil
		}
		p.repairs.typed = columns
		for _, c := range p.chunks {
			c.stale = c.found.uneven
		}
		return p.surveyAgain(ctx)
	}
	if err := try(typed); err != nil {
		return err
	}
	return try(slices.DeleteFunc(slices.Clone(typed), func(c typedColumn) bool { return p.isText(c.place) }))
}

// isText reports whether the cells that were tallied at a place make a column of text.
func (p *part) isText(place int) bool {
	return infer.Decide(p.field(place).request(""), []*infer.Group{p.group(place)}).Column.Type == table.String
}

func (p *part) figures(place int) infer.Figures {
	return p.group(place).Figures(p.field(place).Decimal)
}

func (p *part) group(place int) *infer.Group {
	return &infer.Group{Tally: p.found.tallies[place], Separator: p.Separator}
}
