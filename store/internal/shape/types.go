package shape

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"reckon/store/internal/columns"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// cells are the values of a new column, as SQL gave them.
type cells struct {
	pages.Part
	found    kinds
	expected rel.Type // the type that the binder worked out for them
}

// addColumn gives the cells one type, and adds them to the product. Numbers stay numbers and texts stay texts,
// which are dates if all are written as dates are stored. A mix of the two, or cells that do not have
// the type which reckon.yaml asks for, are read as those of a file would be.
func (p *product) addColumn(ctx context.Context, c cells, r infer.Request) error {
	if c.found&blobs != 0 {
		return fmt.Errorf("%.60q has blobs, which a dataset cannot hold. Put hex(...) around them.", r.Column)
	}
	column, isOneType := c.column(r)
	var write func(*pages.Writer, table.Value)
	switch {
	case !isOneType:
		decision, err := c.infer(ctx, r)
		if err != nil {
			return err
		}
		column, p.notices = decision.Column, append(p.notices, decision.Notices...)
		for _, raised := range decision.Doubts {
			raised.Column = column.Name
			p.doubts = append(p.doubts, raised)
		}
		write = func(w *pages.Writer, v table.Value) {
			reader := decision.Readers[0] // it holds a buffer, so each core needs a copy
			cell, kind := asCell(v, column.Type)
			reader.Write(w, cell, kind)
		}
	case column.Type == table.Number && !column.Whole && c.found&integers != 0:
		write = func(w *pages.Writer, v table.Value) { w.Real(v.Float()) }
	case column.Timed && c.found&days != 0:
		write = func(w *pages.Writer, v table.Value) { w.Text([]byte((v.String() + " 00:00:00")[:len(time.DateTime)])) }
	}
	part, err := c.rewritten(ctx, write)
	p.columns, p.parts = append(p.columns, column), append(p.parts, part)
	return err
}

// column describes the cells. It reports false unless they are all of one type, and that is the one asked for.
func (c cells) column(r infer.Request) (table.Column, bool) {
	column, expected := table.Column{Name: r.Column, Type: table.String}, c.expected.Kind
	wanted := r.Type
	if wanted == "" && r.Dates != "" {
		wanted = table.Date
	} else if wanted == "" && r.Decimal != "" {
		wanted = table.Number
	}
	isEmpty := c.found == 0
	switch {
	case isEmpty && wanted != "":
		column.Type = wanted
	case isEmpty && expected.IsNumber(), !isEmpty && c.found.only(numbers):
		column.Type, column.Unit = table.Number, c.expected.Unit
		column.Whole = c.found.only(integers) && expected != rel.Number
	case wanted != table.String && (isEmpty && expected.IsDate() || !isEmpty && c.found.only(dates)):
		column.Type, column.Timed = table.Date, c.found&timestamps != 0
	case c.found&numbers != 0:
		return column, false
	}
	return column, wanted == "" || wanted == column.Type
}

// infer decides the type of the cells as the import does.
func (c cells) infer(ctx context.Context, r infer.Request) (infer.Decision, error) {
	group := &infer.Group{Tally: infer.NewTally(r.Type)}
	err := columns.InBlocks(ctx, int(c.Table.Rows()), 1, func(_, first, end int) error {
		for _, stored := range c.Table.Column(c.Index, first, end) {
			if cell, kind := asCell(stored.Value(), r.Type); len(cell) > 0 {
				group.Add(cell, kind, infer.NoLine)
			}
		}
		return nil
	})
	return infer.Decide(r, []*infer.Group{group}), err
}

// asCell returns a value as a file would hold it, for a column of that type.
func asCell(v table.Value, t table.Type) ([]byte, grid.Kind) {
	switch {
	case v.Kind() == table.KindReal && t == table.Number:
		return strconv.AppendFloat(nil, v.Float(), 'g', -1, 64), grid.Number
	case v.IsNumber():
		return []byte(v.String()), grid.Number
	default:
		return []byte(v.String()), grid.Untyped
	}
}

// rewritten returns the cells as write writes them. NULLs stay NULL. If write is nil, all cells stay as they are.
func (c cells) rewritten(ctx context.Context, write func(*pages.Writer, table.Value)) (pages.Part, error) {
	if write == nil {
		return c.Part, nil
	}
	rows := int(c.Table.Rows())
	writers := make([]*pages.Writer, columns.Shares(rows))
	for share := range writers {
		writers[share] = pages.NewWriter(int64(columns.ShareStart(rows, share, len(writers))))
	}
	err := columns.InBlocks(ctx, rows, len(writers), func(share, first, end int) error {
		w := writers[share]
		for _, cell := range c.Table.Column(c.Index, first, end) {
			if cell.IsNull() {
				w.Null()
			} else {
				write(w, cell.Value())
			}
			w.EndCell()
		}
		return nil
	})
	if err != nil {
		return pages.Part{}, err
	}
	return pages.Part{Table: pages.Join(writers...)}, nil
}
