// Package parquet reads a Parquet file as rows, formatting each value by its logical type.
//
// The library makes room for whatever a file claims, and running out of memory
// cannot be recovered. So the footer and every page are measured before it sees them.
package parquet

import (
	"context"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"reckon/store/internal/ingest/grid"
)

// Read returns the one table of a file. The library can panic on a damaged one.
func Read(ctx context.Context, data *io.SectionReader, budget *grid.Budget) ([]grid.Sheet, error) {
	if err := measureFooter(data, &budget.Working); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, errDamaged
	}
	r := reader{rows: grid.NewMemory(ctx, budget), working: &budget.Working, reading: &budget.Reading}
	sheet := grid.Sheet{Source: r.rows}
	var columns []*parquet.Column
	halves := halfFloats(file.Metadata().Schema)
	for _, column := range file.Root().Columns() {
		f := newField(column, halves)
		r.fields, columns = append(r.fields, f), f.appendLeaves(columns)
		sheet.Columns = append(sheet.Columns, strings.ToValidUTF8(column.Name(), "\ufffd"))
	}
	if len(r.fields) > grid.MaxColumns {
		return nil, grid.TooWide(1)
	}
	if len(columns) == 0 {
		return nil, nil
	}
	var rows int64
	for _, group := range file.RowGroups() {
		rows += group.NumRows()
	}
	r.reading.Expect(rows)
	meter := &pageMeter{ctx: ctx, data: data, budget: budget}
	for i, group := range file.RowGroups() {
		if group.NumRows() == 0 {
			continue
		}
		chunks, err := meter.measureGroup(&file.Metadata().RowGroups[i], columns, r.row.Line+1)
		if err != nil {
			return nil, err
		}
		if err := r.readGroup(group, chunks); err != nil {
			return nil, err
		}
	}
	// Some writers leave the footer's count at 0.
	if file.NumRows() != 0 && r.rows.Rows() != file.NumRows() {
		return nil, errDamaged
	}
	return []grid.Sheet{sheet}, nil
}
