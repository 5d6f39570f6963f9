package shape

import (
	"context"
	"fmt"
	"time"

	"reckon/store/internal/columns"
	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// chargeEvery is how many bytes a writer writes before it counts them against the limit.
const chargeEvery = 64 << 10

// A meter holds the writers of one table to the limit on its size.
type meter struct{ *grid.Allowance }

func newMeter(limit int64) meter { return meter{&grid.NewBudget(limit).Stored} }

func (m meter) spend(bytes int64) error {
	if err := m.Spend(bytes); err != nil {
		return fmt.Errorf("The dataset %w", err)
	}
	return nil
}

// zip returns a table whose columns are the parts, each of which has that many rows.
// It takes the rows that are true in keep, or all rows if there is no keep.
func zip(ctx context.Context, parts []pages.Part, rows int, keep []bool, limit int64) (*pages.Table, error) {
	writers, written := make([]*pages.Writer, columns.Shares(rows)), int64(0)
	for share := range writers {
		writers[share] = pages.NewWriter(written)
		first, end := columns.ShareStart(rows, share, len(writers)), columns.ShareStart(rows, share+1, len(writers))
		for row := first; row < end; row++ {
			if keep == nil || keep[row] {
				written++
			}
		}
	}
	size := newMeter(limit)
	err := columns.InBlocks(ctx, rows, len(writers), func(share, first, end int) error {
		w := writers[share]
		before := w.Size()
		w.Zip(parts, first, end, keep)
		return size.spend(w.Size() - before)
	})
	if err != nil {
		return nil, err
	}
	return pages.Join(writers...), nil
}

// A result stores rows that arrive in shares, and notes what kinds of value each column has.
// A result with a single column is stored as a strip.
type result struct {
	names  []string
	shares []*share
	size   meter
	table  *pages.Table
}

func newResult(limit int64) *result { return &result{size: newMeter(limit)} }

// share returns the sink for the rows from first on. It must be called in the order of the rows.
func (r *result) share(first int) *share {
	s := &share{result: r, writer: pages.NewWriter(int64(first)), isFirst: r.shares == nil}
	r.shares = append(r.shares, s)
	return s
}

// column returns the cells of a column, once all rows are there.
func (r *result) column(index int) cells {
	var writers []*pages.Writer
	var found kinds
	for _, s := range r.shares {
		writers = append(writers, s.writer)
		if index < len(s.found) {
			found |= s.found[index]
		}
	}
	if r.table == nil {
		r.table = pages.Join(writers...)
	}
	return cells{Part: pages.Part{Table: r.table, Index: index}, found: found}
}

type share struct {
	*result
	isFirst bool
	writer  *pages.Writer
	found   []kinds // in each column
	charged int64
}

func (s *share) Columns(names []string) error {
	if s.isFirst {
		s.names = names
	}
	return nil
}

func (s *share) Row(row []table.Value) error {
	if len(row) == 1 {
		return s.cells(row)
	}
	if s.found == nil {
		s.found = make([]kinds, len(row))
	}
	for i, v := range row {
		s.found[i] |= kindOf(v)
	}
	s.writer.Row(row)
	return s.charge()
}

// cells stores the next values of a result with one column.
func (s *share) cells(values []table.Value) error {
	if s.found == nil {
		s.found = make([]kinds, 1)
	}
	found := s.found[0]
	for _, v := range values {
		found |= kindOf(v)
		s.writer.Value(v)
		s.writer.EndCell()
		if s.writer.Size()-s.charged >= chargeEvery {
			if err := s.charge(); err != nil {
				return err
			}
		}
	}
	s.found[0] = found
	return nil
}

// charge counts what was written against the limit, once that has reached chargeEvery bytes.
func (s *share) charge() error {
	fresh := s.writer.Size() - s.charged
	if fresh < chargeEvery {
		return nil
	}
	s.charged += fresh
	return s.size.spend(fresh)
}

// kinds is a set of the kinds of value below.
type kinds uint8

const (
	integers kinds = 1 << iota
	reals
	days
	timestamps
	texts
	blobs

	numbers = integers | reals
	dates   = days | timestamps
)

// only reports whether the set has no kind but those.
func (k kinds) only(those kinds) bool { return k&^those == 0 }

func kindOf(v table.Value) kinds {
	switch v.Kind() {
	case table.KindNull:
		return 0
	case table.KindInt:
		return integers
	case table.KindReal:
		return reals
	case table.KindBlob:
		return blobs
	}
	switch text := v.String(); {
	case len(text) != len(time.DateOnly) && len(text) != len(time.DateTime) || !date.IsStored([]byte(text)):
		return texts
	case len(text) == len(time.DateOnly):
		return days
	default:
		return timestamps
	}
}
