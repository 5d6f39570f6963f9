package grid

import (
	"context"
	"encoding/binary"
	"sort"
)

const blockSize = 256 << 10

// RowCopies is how many times over a row is in memory while it is put together and added.
const RowCopies = 4

// Memory is the Source for formats that can only be read from start to end.
// Its positions are row numbers.
type Memory struct {
	ctx    context.Context
	budget *Budget
	blocks []block
	rows   int64
	left   int // the first column that any row fills

	// SkipMargin leaves out the empty columns to the left of all cells.
	SkipMargin bool
}

// A block packs rows as varints: the line, the number of filled cells, and
// for each of these its column, kind and length, followed by its bytes.
type block struct {
	first int64
	data  []byte
}

// NewMemory returns a Memory whose Add fails when ctx is done or the budget is spent.
func NewMemory(ctx context.Context, budget *Budget) *Memory {
	return &Memory{ctx: ctx, budget: budget, left: MaxColumns}
}

// Rows returns the number of rows added.
func (m *Memory) Rows() int64 { return m.rows }

// Margin returns the number of columns that SkipMargin leaves out.
func (m *Memory) Margin() int { return m.left }

// Add copies a row.
func (m *Memory) Add(row *Row) error {
	if row.Extent() > MaxColumns {
		return TooWide(row.Line)
	}
	if len(m.blocks) == 0 || len(m.blocks[len(m.blocks)-1].data) >= blockSize {
		if err := m.ctx.Err(); err != nil {
			return err
		}
		next := block{first: m.rows}
		if m.rows > 0 { // a second block is likely to fill up
			next.data = make([]byte, 0, blockSize+blockSize/16)
		}
		m.blocks = append(m.blocks, next)
	}
	b := &m.blocks[len(m.blocks)-1]
	before := len(b.data)
	b.data = binary.AppendUvarint(b.data, uint64(row.Line))
	b.data = binary.AppendUvarint(b.data, uint64(row.Filled()))
	for i, cell := range row.Cells {
		if len(cell) > MaxCell {
			return TooLong(row.Line)
		}
		if len(cell) > 0 {
			b.data = binary.AppendUvarint(b.data, uint64(i))
			b.data = binary.AppendUvarint(b.data, uint64(row.Kind(i).With(row.Marks(i))))
			b.data = append(binary.AppendUvarint(b.data, uint64(len(cell))), cell...)
			m.left = min(m.left, i)
		}
	}
	m.rows++
	// An empty cell takes no room here, but will take a byte in the table.
	return m.budget.Working.Spend(int64(max(len(b.data)-before, len(row.Cells))))
}

// Cuts implements Source. Every cut begins a row.
func (m *Memory) Cuts(size int64) ([]int64, error) {
	cuts := []int64{0}
	step := int(max(1, size/blockSize))
	for i := step; i < len(m.blocks); i += step {
		cuts = append(cuts, m.blocks[i].first)
	}
	return append(cuts, m.rows), nil
}

// Tail implements Source.
func (m *Memory) Tail() (int64, error) { return max(0, m.rows-100), nil }

// Scan implements Source.
func (m *Memory) Scan(from, to int64, visit func(*Row) bool) (Scanned, error) {
	var row Row
	after := sort.Search(len(m.blocks), func(i int) bool { return m.blocks[i].first > from })
	for _, b := range m.blocks[max(0, after-1):] {
		for row.At = b.first; len(b.data) > 0; row.At++ {
			b.data = m.unpack(b.data, &row)
			if row.At >= to || row.At >= from && !visit(&row) {
				return Scanned{End: to}, nil
			}
		}
	}
	return Scanned{End: to}, nil
}

func (m *Memory) unpack(data []byte, row *Row) (rest []byte) {
	next := func() int {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return int(n)
	}
	row.Line = next()
	row.LastLine, row.Cells, row.Kinds = row.Line, row.Cells[:0], row.Kinds[:0]
	for range next() {
		column, kind, size := next(), Kind(next()), next()
		if m.SkipMargin {
			column -= m.left
		}
		for len(row.Cells) < column {
			row.Cells, row.Kinds = append(row.Cells, nil), append(row.Kinds, Untyped)
		}
		row.Cells, row.Kinds, data = append(row.Cells, data[:size]), append(row.Kinds, kind), data[size:]
	}
	return data
}
