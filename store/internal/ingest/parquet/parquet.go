// Package parquet reads a Parquet file as rows, spelling each value by its logical type.
package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"reckon/store/internal/ingest/grid"
)

const batch = 256 // rows read at a time

// errDamaged leaves out the library's words, which can quote a hidden value.
var errDamaged = errors.New("is not a whole Parquet file: it is cut short, damaged or encrypted. Export it again.")

// Read returns the one table of a file. The library can panic on a damaged one.
func Read(ctx context.Context, data *io.SectionReader, budget *grid.Budget) ([]grid.Sheet, error) {
	if !hasSoundFooter(data) {
		return nil, errDamaged
	}
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, errDamaged
	}
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			// Each value counts as at least a byte, however well it is packed.
			if err := budget.Unpacked.Spend(max(chunk.MetaData.TotalUncompressedSize, chunk.MetaData.NumValues)); err != nil {
				return nil, err
			}
		}
	}
	r := reader{rows: grid.NewMemory(ctx, budget), leaves: make([][]parquet.Value, len(file.Schema().Columns()))}
	sheet := grid.Sheet{Source: r.rows}
	for _, column := range file.Root().Columns() {
		r.fields, sheet.Columns = append(r.fields, newField(column)), append(sheet.Columns, column.Name())
	}
	if len(r.fields) > grid.MaxColumns {
		return nil, grid.TooWide(1)
	}
	for _, group := range file.RowGroups() {
		if err := r.readGroup(group); err != nil {
			return nil, err
		}
	}
	if r.rows.Rows() != file.NumRows() {
		return nil, errDamaged
	}
	return []grid.Sheet{sheet}, nil
}

// hasSoundFooter walks the footer without keeping any of it. The library makes
// room for as many entries as a list claims, and running out of memory cannot be recovered.
func hasSoundFooter(data *io.SectionReader) bool {
	var tail [8]byte
	if _, err := data.ReadAt(tail[:], data.Size()-int64(len(tail))); err != nil {
		return false
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	start := data.Size() - int64(len(tail)) - size
	if start < 0 {
		return false
	}
	footer := make([]byte, size)
	if _, err := data.ReadAt(footer, start); err != nil {
		return false
	}
	var nothing struct {
		Version int32 `thrift:"1"`
	}
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(footer)).Decode(&nothing) == nil
}

type reader struct {
	fields []*field
	rows   *grid.Memory

	// The row being read.
	leaves [][]parquet.Value
	row    grid.Row
	text   []byte
}

func (r *reader) readGroup(group parquet.RowGroup) error {
	rows := group.Rows()
	defer rows.Close()
	buffer := make([]parquet.Row, batch)
	for {
		n, err := rows.ReadRows(buffer)
		for _, row := range buffer[:n] {
			if err := r.add(row); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || n == 0 {
			return errDamaged
		}
	}
}

func (r *reader) add(row parquet.Row) error {
	for column, values := range row.Range {
		r.leaves[column] = values
	}
	r.row = grid.Row{Cells: r.row.Cells[:0], Kinds: r.row.Kinds[:0], Line: r.row.Line + 1}
	r.text = r.text[:0]
	leaves := r.leaves
	for _, f := range r.fields {
		start := len(r.text)
		var kind grid.Kind
		r.text, kind = f.appendCell(r.text, leaves[:f.leaves])
		r.row.Cells, r.row.Kinds, leaves = append(r.row.Cells, r.text[start:]), append(r.row.Kinds, kind), leaves[f.leaves:]
	}
	return r.rows.Add(&r.row)
}
