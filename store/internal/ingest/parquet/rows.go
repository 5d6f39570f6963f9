package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"reckon/store/internal/ingest/grid"
)

const (
	batch = 128 // values read at a time

	// maxValues is the most values that a cell can have: each takes a character and a comma.
	maxValues = grid.MaxCell / 2

	perLeaf = 8 << 10 // bytes in the buffers of a leaf
)

// A reader puts the values of the leaves together as rows. Unlike the library's, it stops at a row that is too long.
type reader struct {
	fields  []*field
	rows    *grid.Memory
	working *grid.Allowance
	reading *grid.Progress // in rows

	// The row being read.
	values []parquet.Value   // of one field
	leaves [][]parquet.Value // the same, by leaf
	row    grid.Row
	text   []byte
}

func (r *reader) readGroup(group parquet.RowGroup, chunks []measuredChunk) error {
	var size int64
	for _, chunk := range chunks {
		size += perLeaf + chunk.size
	}
	if err := r.working.Spend(size); err != nil {
		return err
	}
	defer r.working.Refund(size)
	var leaves []*leaf
	for i, chunk := range group.ColumnChunks() {
		l := &leaf{nullPages: chunks[i].nullPages}
		if others := chunks[i].others; others != nil {
			l.pages = chunk.(*parquet.FileColumnChunk).PagesFrom(others)
		} else {
			l.pages = chunk.Pages()
		}
		defer l.pages.Close()
		leaves = append(leaves, l)
	}
	for range group.NumRows() {
		if err := r.readRow(leaves); err != nil {
			return err
		}
	}
	for _, l := range leaves {
		if !errors.Is(l.fill(), io.EOF) {
			return errDamaged
		}
	}
	return nil
}

func (r *reader) readRow(leaves []*leaf) error {
	r.row = grid.Row{Cells: r.row.Cells[:0], Kinds: r.row.Kinds[:0], Line: r.row.Line + 1}
	r.text = r.text[:0]
	for _, f := range r.fields {
		if err := r.readValues(leaves[:f.leaves]); err != nil {
			return err
		}
		start := len(r.text)
		var kind grid.Kind
		r.text, kind = f.appendCell(r.text, r.leaves)
		r.row.Cells, r.row.Kinds = append(r.row.Cells, r.text[start:]), append(r.row.Kinds, kind)
		leaves = leaves[f.leaves:]
		// Every cell may repeat one long text of a dictionary.
		if err := r.working.Check(grid.RowCopies * int64(len(r.text))); err != nil {
			return err
		}
	}
	r.reading.Add(1)
	return r.rows.Add(&r.row)
}

// readValues reads the values that one row has in the leaves of a field.
func (r *reader) readValues(leaves []*leaf) error {
	r.values, r.leaves = r.values[:0], r.leaves[:0]
	size := 0
	for _, l := range leaves {
		start := len(r.values)
		for {
			err := l.fill()
			begun := len(r.values) > start
			if begun && (errors.Is(err, io.EOF) || err == nil && l.unread[0].RepetitionLevel() == 0) {
				break
			}
			if err != nil {
				return errDamaged
			}
			value := l.unread[0]
			r.values, l.unread = append(r.values, value), l.unread[1:]
			if kind := value.Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
				size += len(value.ByteArray())
			}
			if len(r.values) > maxValues || size > grid.MaxCell {
				return grid.TooLong(r.row.Line)
			}
		}
		r.leaves = append(r.leaves, r.values[start:])
	}
	return nil
}

// A leaf reads the values of one column of a row group. Its pages are left to
// the garbage collector, since a row's values may still point into one that is used up.
type leaf struct {
	pages     parquet.Pages
	nullPages map[int]nullPage
	read      int // pages

	page   parquet.ValueReader // or nil
	buffer [batch]parquet.Value
	unread []parquet.Value
}

// fill makes sure that a value is unread. It returns io.EOF after the last.
func (l *leaf) fill() error {
	for len(l.unread) == 0 {
		if l.page == nil {
			if err := l.turnPage(); err != nil {
				return err
			}
		}
		n, err := l.page.ReadValues(l.buffer[:])
		l.unread = l.buffer[:n]
		switch {
		case errors.Is(err, io.EOF):
			l.page = nil
		case err != nil || n == 0:
			return errDamaged
		}
	}
	return nil
}

func (l *leaf) turnPage() (err error) {
	nulls, isNull := l.nullPages[l.read]
	l.read++
	if isNull {
		l.page, err = nulls.values()
		return err
	}
	page, err := l.pages.ReadPage()
	if err == nil {
		l.page = page.Values()
	}
	return err
}
